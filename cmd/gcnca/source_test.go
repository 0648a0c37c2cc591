package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/machines"
)

// firstLoop analyzes a file, and returns the first loop of its only kernel.
func firstLoop(t *testing.T, path string) *analysis.Loop {
	t.Helper()
	in, err := new(driver.Pipeline).Open(t.Context(), path, "", driver.Source{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := machines.Builtin(in.Module.Target)
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze(t.Context(), in.Module, m, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if regions := result.Kernels[0].Regions; len(regions) > 1 && regions[1].Loop != nil {
		return regions[1].Loop
	}
	t.Fatalf("%s has no loop", path)
	return nil
}

func TestAmberLoopIsInferred(t *testing.T) {
	if !radv.Built {
		t.Skip("this build has no driver loader")
	}
	testenv.Tool(t, "glslangValidator")
	if loop := firstLoop(t, testenv.Shared(t, "examples", "branch-cost.amber")); loop.Trips != 1000 || loop.TripsFrom != "inferred" {
		t.Errorf("got %+v, want 1000 inferred trips", loop)
	}
}

func TestExampleListingsHaveTheirSourcesLoops(t *testing.T) {
	dir := filepath.Join(testenv.Root(t), "testdata", "examples")
	for name, trips := range map[string]float64{"branch.s": 1000, "minmax.s": 8} {
		if loop := firstLoop(t, filepath.Join(dir, name)); loop.Trips != trips || loop.TripsFrom != "inferred" {
			t.Errorf("%s: got %+v, want %v inferred trips", name, loop, trips)
		}
	}
	if loop := firstLoop(t, filepath.Join(dir, "waterfall.s")); !loop.Waterfall {
		t.Errorf("waterfall.s: got %+v, want a waterfall", loop)
	}
}

// crossLaneResults gives the rows that cross_lane.cl stores, from the definitions
// of AMD_shader_ballot. A lane whose value is 0 is inactive.
func crossLaneResults(values [64]int32, chosen uint32) (rows [][64]uint32) {
	row := func(result func(lane int) uint32) {
		var r [64]uint32
		for lane, v := range values {
			if v != 0 {
				r[lane] = result(lane)
			}
		}
		rows = append(rows, r)
	}
	first := slices.IndexFunc(values[:], func(v int32) bool { return v != 0 })
	row(func(int) uint32 { return uint32(values[first]) })
	row(func(int) uint32 { return uint32(values[chosen]) })
	row(func(lane int) uint32 {
		if lane == 7 {
			return chosen
		}
		return uint32(values[lane])
	})
	row(func(lane int) uint32 { return uint32(values[lane^3]) })
	row(func(lane int) uint32 { return uint32(values[lane^16]) })

	// Every value, sum and identity is exact as a float64.
	signed, unsigned := func(v int32) float64 { return float64(v) }, func(v int32) float64 { return float64(uint32(v)) }
	floatBits, intBits := func(v float64) uint32 { return math.Float32bits(float32(v)) }, func(v float64) uint32 { return uint32(int64(v)) }
	add := func(a, b float64) float64 { return a + b }
	for _, op := range []struct {
		read     func(int32) float64
		combine  func(a, b float64) float64
		identity float64
		bits     func(float64) uint32
	}{
		{signed, add, 0, floatBits}, {signed, add, 0, intBits},
		{signed, math.Min, math.Inf(1), floatBits}, {signed, math.Min, math.MaxInt32, intBits}, {unsigned, math.Min, math.MaxUint32, intBits},
		{signed, math.Max, math.Inf(-1), floatBits}, {signed, math.Max, math.MinInt32, intBits}, {unsigned, math.Max, 0, intBits},
	} {
		below := func(end int) uint32 {
			total := op.identity
			for _, v := range values[:end] {
				if v != 0 {
					total = op.combine(total, op.read(v))
				}
			}
			return op.bits(total)
		}
		row(func(int) uint32 { return below(64) })
		row(func(lane int) uint32 { return below(lane + 1) })
		row(below)
	}
	return rows
}

func TestCrossLaneExampleComputesWhatItSays(t *testing.T) {
	const chosen = 41
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		var values [64]int32
		for lane := range values {
			if lane == chosen || random.Uint64N(4) >= seed { // fewer lanes are active with each seed
				values[lane] = random.Int32N(2001) - 1000 | 1
			}
		}
		rows := crossLaneResults(values, chosen)
		input, _ := binary.Append(nil, binary.LittleEndian, values)
		want, _ := binary.Append(nil, binary.LittleEndian, rows)
		launch := fmt.Appendf(nil, "groups = [1, 1, 1]\ngroup_size = [64, 1, 1]\n"+
			"[[arg]]\nname = 'results'\ntype = 'u32'\ncount = %d\nexpect = 'want.bin'\n"+
			"[[arg]]\nname = 'values'\ntype = 'i32'\nfile = 'values.bin'\n"+
			"[[arg]]\nname = 'chosen'\ntype = 'u32'\nvalue = %d\n", 64*len(rows), chosen)
		dir := t.TempDir()
		for name, data := range map[string][]byte{"values.bin": input, "want.bin": want, "launch.toml": launch} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
		listing := filepath.Join(testenv.Root(t), "testdata", "examples", "cross_lane.s")
		if err := execute(t.Context(), []string{"simulate", listing, "--launch", filepath.Join(dir, "launch.toml")}, io.Discard); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// The example's lanes leave at the top of the trip after their own. Each trip must still serve one value.
func TestWaterfallServesOneValueOnEachTrip(t *testing.T) {
	in, err := new(driver.Pipeline).Open(t.Context(), filepath.Join(testenv.Root(t), "testdata", "examples", "waterfall.s"), "", driver.Source{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := machines.Builtin(in.Module.Target)
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze(t.Context(), in.Module, m, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	regions := result.Kernels[0].Regions
	at := slices.IndexFunc(regions[0].Rows, func(r analysis.Row) bool { return strings.HasPrefix(r.Text, "v_readfirstlane_b32") })
	if at < 0 || regions[0].Rows[at].Executions != regions[1].Trips {
		t.Errorf("%v trips, but the rows are %+v", regions[1].Trips, regions[0].Rows)
	}
}
