package cache_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

const (
	oracleTolerance = 0.2
	// A gather from a table that is a little larger than the cache is a limit that the docs state.
	gatherTolerance = 0.35
)

var oracleKernels = []struct {
	name   string
	groups [3]int
	floats int // in each buffer
}{
	{"stream", [3]int{500, 1, 1}, 1 << 17},
	{"strided", [3]int{50, 1, 1}, 1 << 19},
	{"fields", [3]int{100, 1, 1}, 1 << 19},
	{"table", [3]int{300, 1, 1}, 1 << 17},
	{"large_table", [3]int{150, 1, 1}, 1 << 16},
	{"wrapped", [3]int{40, 1, 1}, 1 << 17},
	{"two_passes", [3]int{60, 1, 1}, 1 << 17},
	{"counters", [3]int{200, 1, 1}, 1 << 15},
	{"stencil", [3]int{31, 15, 1}, 1 << 17},
	{"blur", [3]int{32, 6, 1}, 1 << 17},
	{"transpose", [3]int{32, 16, 1}, 1 << 17},
	{"naive", [3]int{8, 8, 1}, 1 << 14},
	{"tiled", [3]int{16, 16, 1}, 1 << 16},
	{"banded", [3]int{256, 1, 1}, 1 << 16},
}

// Each chip comes as it is, and then with few units and small caches.
var oracleChips = []struct {
	name, target string
	shrunk       []string
}{
	{"pitcairn", "pitcairn", []string{"chip.compute_units=2 chip.l2_kib=48", "chip.compute_units=4 chip.l2_kib=16 cache.l1_bytes=2048"}},
	{"mi210", "gfx90a", []string{"chip.compute_units=3 chip.l2_kib=96"}},
	{"mi300x", "gfx942", []string{"chip.compute_units=8 chip.dies=4 chip.l2_kib=192 chip.llc_mib=2", "chip.compute_units=4 chip.dies=2 chip.l2_kib=64 chip.llc_mib=1"}},
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compiled(t *testing.T, path string, kind compile.Kind, chip string) *kernel.Module {
	t.Helper()
	out, err := compile.Compile(t.Context(), compile.Source{Path: path, Data: must(os.ReadFile(path)), Kind: kind}, compile.Options{Chip: chip})
	if _, missing := errors.AsType[*compile.MissingError](err); missing {
		testenv.Missing(t, err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	return must(load.Bytes(path+".s", out.Listing, load.Options{Archs: isa.ArchSetOf(isa.Archs()...)}))
}

// observers show a run to several.
type observers []emu.Observer

func (all observers) Start(w *emu.Wave) {
	for _, o := range all {
		o.Start(w)
	}
}

func (all observers) Step(s *emu.Step) {
	for _, o := range all {
		o.Step(s)
	}
}

func (all observers) End(w *emu.Wave, finished bool) {
	for _, o := range all {
		o.End(w, finished)
	}
}

func TestDRAMTrafficAgainstTheOracle(t *testing.T) {
	chips := oracleChips
	if testing.Short() {
		chips = chips[:1]
	}
	for _, chip := range chips {
		module, board := compiled(t, "testdata/kernels.cl", compile.OpenCL, chip.target), must(machines.Load(chip.name))
		for _, c := range oracleKernels {
			t.Run(chip.name+"/"+c.name, func(t *testing.T) {
				k := module.Select(c.name)[0]
				shape := k.Declared.GroupShape
				text := fmt.Sprintf("groups = [%d, %d, 1]\ngroup_size = [%d, %d, 1]\n", c.groups[0], c.groups[1], shape[0], shape[1])
				for _, name := range []string{"c", "a", "b"} {
					text += fmt.Sprintf("[[arg]]\nname = %q\ntype = \"f32\"\ncount = %d\nrandom = { seed = 1 }\n", name, c.floats)
				}
				trace, profiler := &tracer{}, crosscheck.NewProfiler(board)
				must(emu.Run(t.Context(), k, emu.Options{Launch: must(launch.Parse("launch.toml", []byte(text))), Observer: observers{trace, profiler}}))
				for _, settings := range append([]string{""}, chip.shrunk...) {
					m := must(board.SetAll(strings.Fields(settings)...))
					opts := analysis.Options{Kernel: c.name, Groups: c.groups, Detail: analysis.FiguresOnly}
					static := must(analysis.Analyze(t.Context(), module, m, opts)).Kernels[0]
					opts.Profiles = profiler.Profiles
					recorded := must(analysis.Analyze(t.Context(), module, m, opts)).Kernels[0]
					want := float64(trace.dramBytes(m, static.Occupancy.Groups))
					staticGap, runGap := static.Expected.DRAMBytes/want-1, recorded.Expected.DRAMBytes/want-1
					t.Logf("%9.0f bytes, static %+6.1f%%, run %+6.1f%% %s", want, 100*staticGap, 100*runGap, settings)
					tolerance := oracleTolerance
					if c.name == "large_table" {
						tolerance = gatherTolerance
					}
					if !(math.Abs(staticGap) <= tolerance && math.Abs(runGap) <= tolerance) {
						t.Errorf("with %q the model is more than %.0f%% from the plain simulation", settings, 100*tolerance)
					}
				}
			})
		}
	}
}
