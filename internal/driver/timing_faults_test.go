package driver

// Kernels whose figures were once far off with no warning. The right values are model-labelled.

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

func faultFile(name string) string { return filepath.Join("testdata", "faults", name) }

// kernelOf analyzes a file, and gives its kernel that is no function. The launch is "" or a file of testdata/faults.
func kernelOf(t *testing.T, path, launch string, opts analysis.Options) *analysis.Kernel {
	t.Helper()
	s := Settings{Analysis: opts, Run: Run{MaxSteps: 1 << 24}}
	if launch != "" {
		s.Run.Launch = faultFile(launch)
	}
	for file, err := range new(Pipeline).Analyze(t.Context(), path, s) {
		if _, missing := errors.AsType[*compile.MissingError](err); missing {
			testenv.Missing(t, err.Error())
		} else if err != nil {
			t.Fatal(err)
		}
		return file.Result.Kernels[slices.IndexFunc(file.Result.Kernels, func(k *analysis.Kernel) bool { return !IsFunction(k) })]
	}
	return nil
}

func wantNear(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got/want-1) <= share) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestTripsThatDifferAreMixed(t *testing.T) {
	for _, c := range []struct {
		file, launch string
		cycles       float64
	}{{"stride_up.cl", "stride.toml", 2154}, {"stride_down.cl", "stride.toml", 2154}, {"every64.cl", "every64.toml", 16600}} {
		for _, launch := range []string{"", c.launch} {
			wantNear(t, c.file+" "+launch, kernelOf(t, faultFile(c.file), launch, analysis.Options{}).Regions[0].Throughput, c.cycles, 0.02)
		}
	}
}

func TestAGroupWaitsForItsOneBusyWave(t *testing.T) {
	if k := kernelOf(t, faultFile("one_wave_works.cl"), "one_wave_works.toml", analysis.Options{}); k.Dispatch.Microseconds < 28.7 || k.Dispatch.Microseconds > 31 {
		t.Errorf("the dispatch takes %v microseconds", k.Dispatch.Microseconds)
	}
	// The idle waves ask nothing of the ports, but keep their slots: ten groups share the busy wave's time.
	static := kernelOf(t, faultFile("one_wave_small_lds.cl"), "", analysis.Options{}).Regions[0]
	run := kernelOf(t, faultFile("one_wave_small_lds.cl"), "one_wave_works.toml", analysis.Options{}).Regions[0]
	wantNear(t, "the throughput with no run", static.Throughput, run.Throughput, 0.02)
	wantNear(t, "the throughput", static.Throughput, static.Latency/10, 0.03)
	if static.Bottleneck != "latency" || static.Bounds[1].Cycles > 750 {
		t.Errorf("all four waves pay for the loop: %v", static.Bounds)
	}
}

func TestCallsAreTimedOrMarked(t *testing.T) {
	if r := kernelOf(t, faultFile("call_through_pc.s"), "", analysis.Options{}).Regions[0]; r.Ports.VALU != 32 || r.AtLeast {
		t.Errorf("the callee's two square roots cost %v cycles", r.Ports.VALU)
	}
	if r := kernelOf(t, faultFile("fib.cl"), "", analysis.Options{}).Regions[0]; !r.AtLeast {
		t.Error("recursion with no run gives a confident figure")
	}
	if r := kernelOf(t, faultFile("fib.cl"), "fib.toml", analysis.Options{}).Regions[0]; r.AtLeast || math.Abs(r.Latency/49692-1) > 0.01 {
		t.Errorf("the run's recursion takes %v cycles", r.Latency)
	}
}

func TestEnoughWavesAreThoseOfAFullRunOrMarked(t *testing.T) {
	check := func(path string, least, most int) {
		quick, full := kernelOf(t, path, "", analysis.Options{}).Curve, kernelOf(t, path, "", analysis.Options{Full: true}).Curve
		if full.Enough < least || full.Enough > most || quick.Enough != full.Enough && !quick.Estimated {
			t.Errorf("%s: %d waves are enough, or %d with all points run", path, quick.Enough, full.Enough)
		}
	}
	check(faultFile("scan.cl"), 10, 10)
	check(testenv.Shared(t, "kernels", "prefix_sum", "hsa-pitcairn-O2.s"), 10, 10)
	check(testenv.Shared(t, "kernels", "branch_chain", "hsa-pitcairn-O2.s"), 6, 7)
}

func TestALevelHasOneFigure(t *testing.T) {
	path := testenv.Shared(t, "shaders", "minmax_reduce.pitcairn.aco.txt")
	levels := kernelOf(t, path, "", analysis.Options{}).Levels
	for _, level := range []model.Level{model.FromL2, model.FromDRAM} {
		own, nearer := levels[level], levels[level-1]
		if got := kernelOf(t, path, "", analysis.Options{Memory: level}).Regions[0].Throughput; got != own.Throughput {
			t.Errorf("from %s it takes %v, and the table says %v", own.Name, got, own.Throughput)
		}
		if own.Throughput+own.Error < nearer.Throughput {
			t.Errorf("%s is faster than %s by more than its error: %+v", own.Name, nearer.Name, levels)
		}
	}
}

func TestTripsFollowFromTheGroupAndFromFloats(t *testing.T) {
	row := analysis.Options{Resources: occupancy.Overrides{GroupShape: [3]int{64, 1, 1}}}
	for _, c := range []struct {
		file  string
		opts  analysis.Options
		trips float64
	}{{"gstride.cl", row, 64}, {"tree.cl", row, 6}, {"floop.frag", analysis.Options{}, 256}, {"floop4096.frag", analysis.Options{}, 4096}} {
		if loop := kernelOf(t, faultFile(c.file), "", c.opts).Regions[1]; loop.Trips != c.trips || loop.TripsFrom == analysis.Assumed {
			t.Errorf("%s makes %v trips, %s", c.file, loop.Trips, loop.TripsFrom)
		}
	}
}

func TestRowsOfAnAssumedGroupCoalesce(t *testing.T) {
	for _, a := range kernelOf(t, faultFile("fill2d.cl"), "", analysis.Options{}).Accesses {
		if strings.HasPrefix(a.Mnemonic, "buffer_load") && !a.Coalesced {
			t.Errorf("line %d is %s", a.Line, a.Pattern)
		}
	}
}

func TestABoxFilterReadsEachTexelOnce(t *testing.T) {
	k := kernelOf(t, faultFile("box.comp"), "", analysis.Options{Groups: [3]int{240, 135, 1}})
	wantNear(t, "the DRAM traffic", k.Expected.DRAMBytes, 2*1920*1080*4, 0.1)
}

func TestAGatherMayAsWellHit(t *testing.T) {
	// Of three equal streams, one is read at addresses that another gives.
	wantNear(t, "the unknown share", kernelOf(t, faultFile("gather.cl"), "", analysis.Options{}).Expected.UnknownShare, 1.0/3, 0.05)
}
