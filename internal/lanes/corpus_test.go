package lanes_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// eachBuild analyzes the first kernel of each file that matches a pattern.
func eachBuild(t *testing.T, corpus codetest.Corpus, pattern string, check func(file string, k *kernel.Kernel, facts *lanes.Facts)) {
	t.Helper()
	for _, file := range corpus.Files(t, pattern) {
		module, err := load.File(file, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		k := module.Kernels[0]
		shape := k.Declared.GroupShape
		check(file, k, lanes.Analyze(k, lanes.Options{Shape: shape, ShapeStated: shape[0] > 0}))
	}
}

func TestTransposesBanks(t *testing.T) {
	codetest.EachCorpus(t, transposesBanks)
}

func transposesBanks(t *testing.T, corpus codetest.Corpus) {
	for pattern, want := range map[string]int{"kernels/transpose_conflicts/hsa-*.s": 32, "kernels/transpose_padded/hsa-*.s": 1} {
		eachBuild(t, corpus, pattern, func(file string, k *kernel.Kernel, facts *lanes.Facts) {
			worst := 0
			for _, a := range facts.Accesses {
				if !a.Proved() {
					t.Fatalf("%s:%d is not proved: %q", file, k.Code[a.Inst].Line, a.Assumed.Phrases())
				}
				if k.Code[a.Inst].Enc == isa.DS {
					var banks [32]int
					for _, address := range a.Lanes[:32] {
						banks[address/4%32]++
					}
					worst = max(worst, slices.Max(banks[:]))
				}
			}
			if worst != want {
				t.Errorf("%s: %d lanes share a bank, want %d", file, worst, want)
			}
		})
	}
}

func TestCompiledLoops(t *testing.T) {
	codetest.EachCorpus(t, compiledLoops)
}

func compiledLoops(t *testing.T, corpus codetest.Corpus) {
	runs := map[string][]uint64{
		"kernels/marked/*.s":                         {16},
		"kernels/transpose_padded/hsa-pitcairn-O2.s": {4, 4},
		"kernels/lds_minmax/mesa-verde-O1.s":         {6},
		"kernels/matmul/mesa-verde-O1.s":             {0, 16},
		"kernels/sort_in_scratch/mesa-verde-O1.s":    {80, 0, 80},
		"shaders/lds_conflict.pitcairn.aco.txt":      {35, 0},
	}
	if corpus.Shared {
		runs["shaders/branch_cost_script.pitcairn.aco.txt"] = []uint64{501}
	}
	for pattern, want := range runs {
		eachBuild(t, corpus, pattern, func(file string, _ *kernel.Kernel, facts *lanes.Facts) {
			var got []uint64
			for _, l := range facts.Loops {
				if got = append(got, l.Runs); l.AtMost || l.Waterfall || l.Endless {
					t.Errorf("%s: %+v", file, l)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: runs %v, want %v", file, got, want)
			}
		})
	}
}

func TestCompiledWaterfalls(t *testing.T) {
	codetest.EachCorpus(t, compiledWaterfalls)
}

func compiledWaterfalls(t *testing.T, corpus codetest.Corpus) {
	example := "examples/waterfall.s"
	if corpus.Shared {
		example = "examples/waterfall-rga.hlsl"
	}
	for _, pattern := range []string{example, "kernels/waterfall/*.s", "shaders/waterfall.*.txt"} {
		eachBuild(t, corpus, pattern, func(file string, _ *kernel.Kernel, facts *lanes.Facts) {
			if len(facts.Loops) != 1 || !facts.Loops[0].Waterfall || !facts.Loops[0].Divergent {
				t.Errorf("%s: %+v", file, facts.Loops)
			}
		})
	}
}

// openFacts counts what is not known of a build: its loops with no trips, and its accesses with no pattern.
func openFacts(t *testing.T, b codetest.Build) (loops, accesses int) {
	t.Helper()
	l, err := launch.Load(b.Launch())
	if err != nil {
		t.Fatal(err)
	}
	module, err := load.File(b.Listing(t), codetest.AnyArch)
	if err != nil {
		t.Fatal(err)
	}
	facts := lanes.Analyze(module.Select(l.Kernel)[0], lanes.Options{Shape: l.GroupSize, ShapeStated: true})
	for _, loop := range facts.Loops {
		if loop.Runs == 0 {
			loops++
		}
	}
	for _, a := range facts.Accesses {
		if !a.Known() {
			accesses++
		}
	}
	return loops, accesses
}

func TestLaterChipsLoseNoFactOfSouthernIslands(t *testing.T) {
	codetest.EachLaterBuild(t, func(t *testing.T, b codetest.Build, _ string) {
		if filepath.Base(filepath.Dir(b.Dir)) != "kernels" {
			return
		}
		oldLoops, oldAccesses := openFacts(t, codetest.Build{Dir: b.Dir, Target: "gfx601"})
		loops, accesses := openFacts(t, b)
		if loops > oldLoops || accesses > oldAccesses {
			t.Errorf("%d loops and %d accesses are open, and on gfx6 only %d and %d", loops, accesses, oldLoops, oldAccesses)
		}
	})
}
