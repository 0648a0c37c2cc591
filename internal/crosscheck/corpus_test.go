package crosscheck

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

func pitcairn(t testing.TB) *machines.Machine {
	t.Helper()
	m, err := machines.Load("pitcairn")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t testing.TB, k *kernel.Kernel, m *machines.Machine, opts Options) *Report {
	t.Helper()
	r, err := Run(t.Context(), k, m, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantNoFailure(t testing.TB, r *Report) {
	t.Helper()
	shown := map[string]int{}
	for _, f := range r.Findings {
		if f.Failure && shown[f.Check] < 2 {
			shown[f.Check]++
			t.Errorf("%s: %s: line %d: %s", r.Kernel.Name, f.Check, f.Line, f.Message)
		}
	}
}

func checkBuilds(t *testing.T, launches []string) {
	t.Helper()
	m := pitcairn(t)
	builds, worst := 0, 0.0
	for _, path := range launches {
		l, err := launch.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*-*-O?.*"))
		for _, file := range files {
			t.Run(l.Kernel+"/"+filepath.Base(file), func(t *testing.T) {
				module, err := load.File(file, load.Options{})
				if err != nil {
					t.Fatal(err)
				}
				for _, k := range module.Kernels {
					if k.Name == l.Kernel {
						r := run(t, k, m, Options{Run: emu.Options{Launch: l}})
						wantNoFailure(t, r)
						builds, worst = builds+1, max(worst, math.Abs(r.Kernel.Regions[0].Latency/r.RunCycles-1))
					}
				}
			})
		}
	}
	if builds < len(launches) || builds == 0 {
		t.Errorf("%d builds ran for %d launches", builds, len(launches))
	}
	t.Logf("%d builds; the timing is at worst %.2f%% apart", builds, 100*worst)
}

func TestEveryBuildPassesWithItsLaunch(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the whole corpus")
	}
	checkBuilds(t, testenv.SharedGlob(t, "kernels/*/launch.toml"))
}

func TestKernelsInTestdataPassWithTheirLaunches(t *testing.T) {
	launches, _ := filepath.Glob(filepath.Join(testenv.Root(t), "testdata", "kernels", "*", "launch.toml"))
	checkBuilds(t, launches)
}

// checkListings runs each kernel and function with no launch. Files that hold no gfx6 code are left out.
func checkListings(t *testing.T, files []string) {
	t.Helper()
	m := pitcairn(t)
	kernels := 0
	for _, file := range files {
		module, err := load.File(file, load.Options{})
		if err != nil {
			t.Logf("left out: %.160v", err)
			continue
		}
		name := filepath.Base(filepath.Dir(file)) + "/" + filepath.Base(file)
		t.Run(name, func(t *testing.T) {
			for _, k := range module.Kernels {
				if len(k.Code) == 0 {
					continue
				}
				kernels++
				r := run(t, k, m, Options{Run: emu.Options{MaxSteps: 200_000}})
				if want := trueFailures[name]; want == "" {
					wantNoFailure(t, r)
				} else if got := strings.Join(r.Failed(), " "); got != want {
					t.Errorf("failed %q, want %q", got, want)
				}
			}
		})
	}
	if kernels == 0 {
		t.Error("no kernel ran")
	}
	t.Logf("%d kernels and functions", kernels)
}

// trueFailures names the checks that a listing deserves to fail.
var trueFailures = map[string]string{
	"multi2sim/m2c-Template.s": "in-flight", // it reads the results of its scalar loads with no wait
}

func TestSharedListingsPassWithNoLaunch(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the whole corpus")
	}
	var files []string
	for _, pattern := range []string{"kernels/*/*-*-O?.*", "listings/*/*", "shaders/*.txt", "shaders/*.bin", "examples/waterfall-rga.hlsl"} {
		files = append(files, testenv.SharedGlob(t, pattern)...)
	}
	checkListings(t, files)
}

func TestExamplesPassWithNoLaunch(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Root(t), "testdata", "examples", "*.s"))
	checkListings(t, files)
}
