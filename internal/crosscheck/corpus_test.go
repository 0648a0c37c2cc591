package crosscheck

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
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

func TestEveryBuildPassesWithItsLaunch(t *testing.T) {
	codetest.EachCorpus(t, everyBuildPassesWithItsLaunch)
}

func everyBuildPassesWithItsLaunch(t *testing.T, corpus codetest.Corpus) {
	if testing.Short() && corpus.Shared {
		t.Skip("runs the whole corpus")
	}
	launches := corpus.Files(t, "kernels/*/launch.toml")
	builds, worst := 0, 0.0
	for _, path := range launches {
		l, err := launch.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*-*-O?.*"))
		for _, file := range files {
			t.Run(l.Kernel+"/"+filepath.Base(file), func(t *testing.T) {
				module, err := load.File(file, codetest.AnyArch)
				if err != nil {
					t.Fatal(err)
				}
				for _, k := range module.Kernels {
					if k.Name == l.Kernel {
						r := run(t, k, codetest.Machine(t, module), Options{Run: emu.Options{Launch: l}})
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

// Each kernel and function runs with no launch. Shared files that hold no gfx6 code are left out.
func TestListingsPassWithNoLaunch(t *testing.T) {
	codetest.EachCorpus(t, listingsPassWithNoLaunch)
}

func listingsPassWithNoLaunch(t *testing.T, corpus codetest.Corpus) {
	if testing.Short() && corpus.Shared {
		t.Skip("runs the whole corpus")
	}
	others := []string{"examples/*.s"}
	if corpus.Shared {
		others = []string{"listings/*/*", "shaders/*.bin", "examples/waterfall-rga.hlsl"}
	}
	files := corpus.Files(t, append(others, "kernels/*/*-*-O?.*", "shaders/*.txt")...)
	kernels := 0
	for _, file := range files {
		module, err := load.File(file, codetest.AnyArch)
		if err != nil {
			if !corpus.Shared {
				t.Error(err)
			}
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
				r := run(t, k, codetest.Machine(t, module), Options{Run: emu.Options{MaxSteps: 200_000}})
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

func TestEveryLaterBuildPassesWithItsLaunch(t *testing.T) {
	codetest.EachLaterBuild(t, func(t *testing.T, b codetest.Build, listing string) {
		l, err := launch.Load(b.Launch())
		if err != nil {
			t.Fatal(err)
		}
		module, err := load.File(listing, codetest.AnyArch)
		if err != nil {
			t.Fatal(err)
		}
		wantNoFailure(t, run(t, named(module, l.Kernel), codetest.Machine(t, module), Options{Run: emu.Options{Launch: l}, Detail: analysis.FiguresOnly}))
	})
}
