package compare

// Whether two versions do the same work. What a kernel stores, and the matrix flops
// that it does, follow from its job, while tuning changes almost everything else.

import (
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

// The factors by which two amounts of work must differ. A branch of unknown direction
// blurs the counts, and tuning changes the loads more than the stores.
const (
	leastStoreFactor = 1.4
	leastLoadFactor  = 1.8
)

// A workGap is a measure of work that differs between two kernels.
type workGap struct {
	verb, unit    string
	before, after float64
}

func (g workGap) factor() float64 { return ratio(g.after, g.before) }

func (g workGap) atLeast(factor float64) bool {
	return g.before > 0 && g.after > 0 && max(g.factor(), 1/g.factor()) >= factor
}

func (g workGap) String() string { return g.verb + " " + arrow(g.before, g.after) + " " + g.unit }

// findWorkGap compares one wave of each kernel, or with whole, their dispatches.
func findWorkGap(old, now *analysis.Kernel, whole bool) (workGap, bool) {
	gap := func(verb, unit string, ofWave func(*analysis.Kernel) float64) workGap {
		g := workGap{verb, unit, ofWave(old), ofWave(now)}
		if whole {
			g.before, g.after = g.before*old.Dispatch.Waves, g.after*now.Dispatch.Waves
		}
		return g
	}
	if old.Focus == 0 && now.Focus == 0 {
		if flops := gap("does", "matrix flops", matrixFlops); flops.atLeast(leastStoreFactor) {
			return flops, true
		}
	}
	if old.Resources.ScratchBytes != now.Resources.ScratchBytes { // spills are loads and stores too
		return workGap{}, false
	}
	stores := gap("stores", "bytes", func(k *analysis.Kernel) float64 { return k.Headline().StoredBytes })
	if stores.atLeast(leastStoreFactor) {
		return stores, true
	}
	if whole || old.Focus+now.Focus > 0 || old.Expected == nil || now.Expected == nil || (old.Resources.LDSBytes == 0) != (now.Resources.LDSBytes == 0) {
		return workGap{}, false
	}
	// As in a reduction that takes more elements to a wave: it loads more, and the data is new.
	loads := gap("loads", "bytes", func(k *analysis.Kernel) float64 { return k.Headline().LoadedBytes })
	fresh := gap("", "", func(k *analysis.Kernel) float64 { return k.Expected.WaveDRAMBytes - k.Headline().StoredBytes })
	return loads, loads.atLeast(leastLoadFactor) && fresh.atLeast(leastLoadFactor) && (loads.factor() > 1) == (fresh.factor() > 1)
}

func matrixFlops(k *analysis.Kernel) float64 {
	if k.Regions[0].Matrix == nil || k.Expected == nil || k.Expected.Roofline == nil {
		return 0
	}
	return k.Expected.Roofline.Operations
}

// speedForSameData says how the pair compares for equal work, from a whole kernel's figures.
func speedForSameData(old, now *analysis.Kernel, factor float64) string {
	text := words.Speed(old.Headline().Throughput*factor, now.Headline().Throughput)
	if old.Expected == nil || now.Expected == nil || now.Memory != "l1" {
		return text
	}
	if expected := words.Speed(old.Expected.Throughput*factor, now.Expected.Throughput); expected != text {
		text += " where all loads hit, and " + expected + " with the expected cache misses"
	}
	return text
}

// warnOfWork says where the judged figures are for different amounts of work.
func (p *Pair) warnOfWork(old, now *digest, timesAsked bool) {
	if p.Time == nil && now.Focus == 0 && hasTime(old.Kernel) != hasTime(now.Kernel) && timesAsked {
		p.warnf("dispatch", "only one side has a dispatch, so cycles per wave decide; give --groups to analyze when you save a report")
	}
	gap, differs := findWorkGap(old.Kernel, now.Kernel, p.Time != nil)
	switch c := p.Judged(); {
	case !differs:
	case p.Time != nil:
		p.warnf("work", "the work differs: the whole dispatch %s; --old-groups and --new-groups give each side its own", gap)
	case p.Headline.Kind != analysis.KernelRegion:
		p.warnf("work", "the work per pass differs: it %s, so for the same data the new code would be %s", gap, words.Speed(c.Old*gap.factor(), c.New))
	default:
		p.SameData = speedForSameData(old.Kernel, now.Kernel, gap.factor())
		p.warnf("work", "the work per wave differs: a wave %s; --old-groups and --new-groups compare whole dispatches", gap)
	}
}

// WorkDiffers reports whether the judged figures seem to be for different amounts of work.
func (p *Pair) WorkDiffers() bool {
	return slices.ContainsFunc(p.Warnings, func(w Remark) bool { return w.Kind == "work" })
}
