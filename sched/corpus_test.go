package sched

// These tests hold the procedure's shortcuts against long runs on compiled code.
// With -v they print the errors that docs/scheduler.md gives.

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/kernel"
	loader "github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

var wholeCorpus = flag.Bool("corpus", false, "use every shared listing, not a sample")

// A region is a kernel run straight through, or the body of an innermost loop.
type region struct {
	name      string
	scheduler *Scheduler
	program   Program
	load      Load // at the kernel's occupancy
}

// sampleRegions gives the regions of every listing in testdata, or of every nth shared
// one, served from L1 and from DRAM.
func sampleRegions(tb testing.TB, corpus codetest.Corpus, nth int) (regions []region) {
	tb.Helper()
	if !corpus.Shared {
		nth = 1
	}
	if testing.Short() {
		nth *= 4
	}
	for i, path := range corpus.Files(tb, "kernels/*/*.s") {
		if i%nth != 0 && !*wholeCorpus {
			continue
		}
		module, err := loader.File(path, codetest.AnyArch)
		if err != nil {
			tb.Fatal(err)
		}
		m, err := machines.Builtin(module.Target)
		if err != nil {
			tb.Fatal(err)
		}
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		for _, k := range module.Kernels {
			regions = append(regions, regionsOf(tb, name+" "+k.Name+" l1", m, k, model.FromL1)...)
			regions = append(regions, regionsOf(tb, name+" "+k.Name+" dram", m, k, model.FromDRAM)...)
		}
	}
	return regions
}

func regionsOf(tb testing.TB, name string, m *machines.Machine, k *kernel.Kernel, level model.Level) []region {
	resources, _ := occupancy.ResourcesOf(m, k, occupancy.Overrides{})
	fit, err := occupancy.Of(m, resources.Usage)
	if err != nil {
		tb.Fatal(err)
	}
	costs, ops := model.New(m), make([]model.Cost, len(k.Code))
	for i := range k.Code {
		in := &k.Code[i]
		place := model.Place{Offset: in.Offset}
		if in.Target != kernel.None && int(in.Target) < len(k.Code) {
			place.Target = k.Code[in.Target].Offset
		}
		ops[i] = costs.Cost(&in.Inst, place, model.Access{Level: level})
	}
	s, load := New(m), Load{Waves: fit.Groups * fit.WavesPerGroup, GroupWaves: fit.WavesPerGroup}
	regions := []region{{name, s, straight(ops...), load}}
	regions[0].load.Kernel = true
loops:
	for i, l := range k.Loops {
		p := Program{Ops: ops}
		for j, index := range l.Blocks {
			b := k.Blocks[index]
			if b.Loop != i {
				continue loops
			}
			p.Path = append(p.Path, Span{int32(b.First), int32(b.End), b.Next != l.Blocks[(j+1)%len(l.Blocks)]})
		}
		regions = append(regions, region{name + " " + l.Name, s, p, load})
	}
	return regions
}

// loads gives the region's load at its occupancy, and at about a half and a quarter of it.
func (r region) loads() []Load {
	loads := []Load{r.load}
	for groups := r.load.groups() / 2; groups*r.load.GroupWaves >= simds && len(loads) < 3; groups /= 2 {
		loads = append(loads, Load{groups * r.load.GroupWaves, r.load.GroupWaves, r.load.Kernel})
	}
	return loads
}

func TestFiguresAgainstLongRuns(t *testing.T) {
	codetest.EachCorpus(t, figuresAgainstLongRuns)
}

func figuresAgainstLongRuns(t *testing.T, corpus codetest.Corpus) {
	var saturated, scheduled, boundOnly []float64
	var issued int64
	covered := 0
	for _, r := range sampleRegions(t, corpus, 11) {
		for _, load := range r.loads() {
			truth := throughput(t, r.scheduler, r.program, load, Options{raw: true, leastIssues: max(400_000, 8*r.program.Len()*int64(load.Waves))})
			quick := throughput(t, r.scheduler, r.program, load, Options{})
			if truth.Cycles < 0.99*truth.Bound {
				t.Errorf("%s, %+v: a long run takes %g cycles, below the bound of %g", r.name, load, truth.Cycles, truth.Bound)
			}
			e := math.Abs(quick.Cycles/truth.Cycles - 1)
			if e > 0.015 {
				t.Logf("%s, %+v, %d instructions: %.1f ± %.1f cycles after %d issues, against %.1f ± %.1f",
					r.name, load, r.program.Len(), quick.Cycles, quick.Error, quick.Issued, truth.Cycles, truth.Error)
			}
			if quick.Saturated {
				saturated = append(saturated, e)
				continue
			}
			scheduled, boundOnly, issued = append(scheduled, e), append(boundOnly, 1-truth.Bound/truth.Cycles), issued+quick.Issued
			if math.Abs(quick.Cycles-truth.Cycles) <= math.Hypot(quick.Error, truth.Error)+atBound*truth.Cycles {
				covered++
			}
		}
	}
	t.Logf("\nsaturated:    %s\nsettled run:  %s\n  %d lie within their error; the mean run issues %d\nbounds alone: %s",
		summary(saturated), summary(scheduled), covered, issued/int64(len(scheduled)), summary(boundOnly))
	if quantile(saturated, 1) > 0.02 || quantile(scheduled, 0.95) > 0.015 || quantile(scheduled, 1) > 0.05 {
		t.Errorf("the figures are too far from long runs")
	}
}

func TestOneMoreWaveIsNeverMuchSlower(t *testing.T) {
	codetest.EachCorpus(t, oneMoreWaveIsNeverMuchSlower)
}

func oneMoreWaveIsNeverMuchSlower(t *testing.T, corpus codetest.Corpus) {
	worst, where := 0.0, "nowhere"
	for _, r := range sampleRegions(t, corpus, 3) {
		before := math.Inf(1)
		for waves := 1; waves <= 10; waves++ {
			load := r.load
			load.Waves = simds * waves
			cycles := throughput(t, r.scheduler, r.program, load, Options{}).Cycles
			if slower := cycles/before - 1; slower > 0.05 {
				t.Errorf("%s, %+v: %g cycles, but %g with a wave fewer", r.name, load, cycles, before)
			} else if slower > worst {
				worst, where = slower, fmt.Sprintf("%s, %+v", r.name, load)
			}
			before = cycles
		}
	}
	t.Logf("at worst %.2f%% slower: %s", 100*worst, where)
}

// BenchmarkCorpus times an issue on compiled code.
func BenchmarkCorpus(b *testing.B) {
	regions := sampleRegions(b, codetest.Shared(b), 3)
	for name, run := range map[string]func(region) int64{
		"lone": func(r region) int64 {
			r.scheduler.Lone(r.program, r.load.Kernel, func(*Event) {})
			return r.program.Len()
		},
		"full": func(r region) int64 { return throughput(b, r.scheduler, r.program, r.load, Options{raw: true}).Issued },
	} {
		b.Run(name, func(b *testing.B) {
			var issued int64
			for b.Loop() {
				for _, r := range regions {
					issued += run(r)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(issued), "ns/issue")
		})
	}
}
