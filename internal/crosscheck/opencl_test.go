package crosscheck

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/randcl"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

var (
	openCLCount  = flag.Int("cl.count", 3, "how many random OpenCL programs to build")
	openCLSeed   = flag.Uint64("cl.seed", 0, "the seed of the first random OpenCL program")
	openCLChip   = flag.String("cl.chip", "pitcairn", "the chip for random OpenCL programs")
	openCLLevels = flag.String("cl.levels", "0123", "the optimization levels of random OpenCL programs")
	openCLCache  = flag.String("cl.cache", "", "a folder that keeps the builds of random OpenCL programs for the next run")
	openCLKeep   = flag.String("cl.keep", "", "the folder for failing OpenCL programs (default: a new temporary one)")
)

const (
	// throughputTolerance is how far the static throughput may lie from that with the launch.
	throughputTolerance = 0.05
	programsPerFile     = 10
)

func TestOpenCLThroughputNeedsNoLaunch(t *testing.T) {
	var gaps []float64
	eachOpenCLBuild(t, randcl.Constants, func(t *testing.T, k *kernel.Kernel, m *machines.Machine, ran *Report) {
		result, err := analysis.Analyze(t.Context(), k.Module, m, analysis.Options{Kernel: k.Name, Detail: analysis.FiguresOnly})
		if err != nil {
			t.Fatal(err)
		}
		at := slices.IndexFunc(result.Kernels, func(found *analysis.Kernel) bool { return found.Name == k.Name })
		static, launched := result.Kernels[at].Regions[0].Throughput, ran.Kernel.Regions[0].Throughput
		gap := math.Abs(static/launched - 1)
		if gaps = append(gaps, gap); !(gap <= throughputTolerance) {
			t.Errorf("throughput: static %.1f, with the launch %.1f: %+.1f%%", static, launched, 100*(static/launched-1))
		}
	})
	if slices.Sort(gaps); len(gaps) > 0 {
		at := func(percentile int) float64 { return 100 * gaps[(len(gaps)-1)*percentile/100] }
		t.Logf("the throughputs lie apart by %.2f%% at the median, %.2f%% at the 90th percentile, %.2f%% at the 99th and %.2f%% at worst",
			at(50), at(90), at(99), at(100))
	}
}

// At -O3 the first two have loops of several entries, and in the third only the second wave loads.
func TestOpenCLProgramsOfRareShapes(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles programs")
	}
	for _, seed := range []uint64{1166, 1169, 1225} {
		p := randcl.Generate(seed, randcl.Constants)
		module, _ := buildOpenCL(t, []randcl.Program{p}, "3")
		l, err := launch.Parse(p.Name+".toml", []byte(p.Launch))
		if err != nil {
			t.Fatal(err)
		}
		wantNoFailure(t, run(t, named(module, p.Name), codetest.Machine(t, module), Options{Run: emu.Options{Launch: l}}))
	}
}

func TestOpenCLThatBranchesOnDataPasses(t *testing.T) {
	eachOpenCLBuild(t, randcl.Data, func(*testing.T, *kernel.Kernel, *machines.Machine, *Report) {})
}

// eachOpenCLBuild cross-checks each program at each level, and hands the report to more.
func eachOpenCLBuild(t *testing.T, mode randcl.Mode, more func(*testing.T, *kernel.Kernel, *machines.Machine, *Report)) {
	if testing.Short() {
		t.Skip("compiles programs")
	}
	m, err := machines.Load(*openCLChip)
	if err != nil {
		t.Fatal(err)
	}
	var all []randcl.Program
	for i := range uint64(*openCLCount) {
		all = append(all, randcl.Generate(*openCLSeed+i, mode))
	}
	builds, passed, worst := 0, 0, 0.0
	for programs := range slices.Chunk(all, programsPerFile) {
		for level := range strings.SplitSeq(*openCLLevels, "") {
			module, listing := buildOpenCL(t, programs, level)
			for _, p := range programs {
				builds++
				t.Run(p.Name+"-O"+level, func(t *testing.T) {
					defer keepIfFailed(t, p, listing)
					l, err := launch.Parse(p.Name+".toml", []byte(p.Launch))
					if err != nil {
						t.Fatal(err)
					}
					k := named(module, p.Name)
					ran := run(t, k, m, Options{Run: emu.Options{Launch: l}})
					worst = max(worst, math.Abs(ran.Kernel.Regions[0].Latency/ran.RunCycles-1))
					wantNoFailure(t, ran)
					if more(t, k, m, ran); !t.Failed() {
						passed++
					}
				})
			}
		}
	}
	t.Logf("%d of %d builds passed; the latency is at worst %.2f%% apart", passed, builds, 100*worst)
}

func named(module *kernel.Module, name string) *kernel.Kernel {
	return module.Kernels[slices.IndexFunc(module.Kernels, func(k *kernel.Kernel) bool { return k.Name == name })]
}

func buildOpenCL(t *testing.T, programs []randcl.Program, level string) (*kernel.Module, []byte) {
	t.Helper()
	var source []byte
	for _, p := range programs {
		source = append(source, p.Source...)
	}
	listing, err := compileOpenCL(t.Context(), source, level)
	if _, missing := errors.AsType[*compile.MissingError](err); missing {
		testenv.Missing(t, err.Error())
	} else if err != nil {
		t.Fatalf("from %s on, at -O%s: %v", programs[0].Name, level, err)
	}
	module, err := load.Bytes("random.s", listing, load.Options{Archs: isa.ArchSetOf(isa.Archs()...)})
	if err != nil {
		t.Fatalf("from %s on, at -O%s: %v", programs[0].Name, level, err)
	}
	return module, listing
}

func compileOpenCL(ctx context.Context, source []byte, level string) ([]byte, error) {
	kept := filepath.Join(*openCLCache, fmt.Sprintf("%s-O%s-%x.s", *openCLChip, level, sha256.Sum256(source)))
	if listing, err := os.ReadFile(kept); err == nil {
		return listing, nil
	}
	out, err := compile.Compile(ctx, compile.Source{Path: "random.cl", Data: source, Kind: compile.OpenCL}, compile.Options{Chip: *openCLChip, Optimize: level})
	if err != nil {
		return nil, err
	}
	if *openCLCache != "" {
		err = errors.Join(os.MkdirAll(*openCLCache, 0o750), os.WriteFile(kept, out.Listing, 0o600))
	}
	return out.Listing, err
}

// keepIfFailed leaves a failing program's source and launch, and the listing in which the failures' lines count.
func keepIfFailed(t *testing.T, p randcl.Program, listing []byte) {
	if !t.Failed() {
		return
	}
	folder := cmp.Or(*openCLKeep, filepath.Join(os.TempDir(), fmt.Sprint("gcnca-random-", os.Getpid())))
	base := filepath.Join(folder, t.Name())
	err := errors.Join(
		os.MkdirAll(filepath.Dir(base), 0o750), os.WriteFile(base+".cl", []byte(p.Source), 0o600),
		os.WriteFile(base+".toml", []byte(p.Launch), 0o600), os.WriteFile(base+".s", listing, 0o600))
	if err != nil {
		t.Error(err)
	}
	t.Logf("kept as %s.cl, .toml and .s", base)
}
