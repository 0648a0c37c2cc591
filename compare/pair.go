package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcnca/gcnca/analysis"
)

// A metric is a figure that every pair and the totals show.
type metric struct {
	key, label string
	of         func(*digest) float64
	moreIsGood bool
	timed      bool // it rests on trip counts
}

const (
	throughputKey = "throughput_cycles"
	latencyKey    = "latency_cycles"
	stallKey      = "waitcnt_stall_cycles"
)

// spillMetrics is how many of the metrics, from the first, concern spills and scratch.
const spillMetrics = 3

var metrics = [...]metric{
	{key: "spilled_vgprs", label: "spilled VGPRs", of: func(k *digest) float64 { return float64(k.Resources.SpilledVGPRs) }},
	{key: "spilled_sgprs", label: "spilled SGPRs", of: func(k *digest) float64 { return float64(k.Resources.SpilledSGPRs) }},
	{key: "scratch_bytes", label: "scratch bytes", of: func(k *digest) float64 { return float64(k.Resources.ScratchBytes) }},
	{key: throughputKey, label: "throughput cycles", timed: true, of: func(k *digest) float64 { return k.Headline().Throughput }},
	{key: latencyKey, label: "latency cycles", timed: true, of: func(k *digest) float64 { return k.Headline().Latency }},
	{key: stallKey, label: "wait stall cycles", timed: true, of: func(k *digest) float64 { return k.Headline().WaitStall }},
	{key: "waves_per_simd", label: "waves per SIMD", moreIsGood: true, of: func(k *digest) float64 { return k.Occupancy.WavesPerSIMD }},
	{key: "vgprs", label: "VGPRs", of: func(k *digest) float64 { return float64(k.Resources.VGPRs) }},
	{key: "sgprs", label: "SGPRs", of: func(k *digest) float64 { return float64(k.Resources.SGPRs) }},
	{key: "lds_bytes", label: "LDS bytes", of: func(k *digest) float64 { return float64(k.Resources.LDSBytes) }},
	{key: "instructions", label: "instructions", of: func(k *digest) float64 { return float64(k.Instructions) }},
	{key: "code_bytes", label: "code bytes", of: func(k *digest) float64 { return float64(k.CodeBytes) }},
	{key: "agprs", label: "AGPRs", of: func(k *digest) float64 { return float64(k.Resources.AGPRs) }},
}

func (m *metric) judge(before, after float64) Change {
	c := change(before, after)
	if m.moreIsGood && c.Verdict != Same {
		c.Verdict = change(after, before).Verdict
	}
	return c
}

// change judges a figure of which less is better.
func change(before, after float64) Change {
	c := Change{Old: before, New: after, Percent: round(ratio(100*(after-before), before)), Verdict: Same}
	if after < before {
		c.Verdict = Helped
	} else if after > before {
		c.Verdict = Hurt
	}
	return c
}

func throughputChange(old, now *analysis.Region) Change {
	c := change(old.Throughput, now.Throughput)
	if withinNoise(old, now) {
		c.Verdict = Noise
	}
	return c
}

func newPair(old, now *digest, timesAsked bool) *Pair {
	p := &Pair{
		Old: old.place(), New: now.place(), OldLimiter: string(old.Occupancy.Limiter), NewLimiter: string(now.Occupancy.Limiter),
		Causes: []Remark{}, Warnings: []Remark{}, Assumptions: append([]analysis.Assumption{}, now.Assumptions...),
		Classes: classChanges(old.Headline().Classes, now.Headline().Classes), Opcodes: opcodeChanges(old.Headline(), now.Headline()),
		Matrix: matrixChange(old, now),
	}
	p.pairRegions(old, now)
	p.Time = timeChange(old, now, timesAsked)
	p.Verdict = p.Judged().Verdict
	p.Metrics = make([]Metric, len(metrics))
	for i, m := range metrics {
		p.Metrics[i] = Metric{m.key, m.label, m.judge(m.of(old), m.of(now))}
		if m.key == throughputKey {
			p.Metrics[i].Change = p.Headline.Throughput
		}
	}
	p.warnOfWork(old, now, timesAsked)
	p.warn(old, now)
	p.noteAssumedTrips(old, now)
	p.explain(old, now)
	return p
}

func (p *Pair) pairRegions(old, now *digest) {
	match := matchRegions(old.Regions, now.Regions)
	kept := make([]bool, len(old.Regions))
	for i, r := range now.Regions {
		var before *analysis.Region
		if match[i] != unmatched {
			before, kept[match[i]] = old.Regions[match[i]], true
		}
		pair := newRegionPair(before, r)
		if before != nil || !old.partial || now.partial {
			p.Regions = append(p.Regions, pair)
		}
		if i == now.Focus && before == old.Headline() {
			p.Headline = pair
		}
	}
	if p.Headline == nil { // the name stands for regions of different kinds
		p.Headline = newRegionPair(old.Headline(), now.Headline())
	}
	for i, r := range old.Regions {
		if !kept[i] && (!now.partial || old.partial) {
			p.Regions = append(p.Regions, newRegionPair(r, nil))
		}
	}
}

func newRegionPair(old, now *analysis.Region) *RegionPair {
	r := &RegionPair{Kind: cmp.Or(now, old).Kind}
	if old != nil {
		r.OldName, r.OldBottleneck, r.Throughput.Old, r.Latency.Old = old.Name, old.Bottleneck, old.Throughput, old.Latency
		r.OldBasis, r.OldSource = basisOf(old), old.Source
		if old.Loop != nil {
			r.OldTrips, r.OldTripsFrom = old.Trips, old.TripsFrom
		}
	}
	if now != nil {
		r.NewName, r.NewBottleneck, r.Throughput.New, r.Latency.New = now.Name, now.Bottleneck, now.Throughput, now.Latency
		r.NewBasis, r.NewSource = basisOf(now), now.Source
		if now.Loop != nil {
			r.NewTrips, r.NewTripsFrom = now.Trips, now.TripsFrom
		}
	}
	switch {
	case old == nil:
		r.Throughput.Verdict, r.Latency.Verdict = Added, Added
	case now == nil:
		r.Throughput.Verdict, r.Latency.Verdict = Removed, Removed
	default:
		r.Throughput, r.Latency = throughputChange(old, now), change(old.Latency, now.Latency)
		r.Noise = noiseBetween(old, now)
	}
	return r
}

// classChanges lists the classes that moved, the largest change in cycles first.
func classChanges(old, now []analysis.Class) []ClassChange {
	changes := []ClassChange{}
	add := func(name, port string, before, after analysis.Class) {
		if before.Executions != after.Executions || before.Cycles != after.Cycles {
			changes = append(changes, ClassChange{name, port, change(before.Executions, after.Executions), change(before.Cycles, after.Cycles)})
		}
	}
	for _, after := range now {
		before, _ := classNamed(old, after.Name)
		add(after.Name, after.Port, before, after)
	}
	for _, before := range old {
		if _, ok := classNamed(now, before.Name); !ok {
			add(before.Name, before.Port, before, analysis.Class{})
		}
	}
	slices.SortStableFunc(changes, func(a, b ClassChange) int { return cmp.Compare(b.Cycles.size(), a.Cycles.size()) })
	return changes
}

func (c Change) size() float64 { return math.Abs(c.New - c.Old) }

func classNamed(classes []analysis.Class, name string) (analysis.Class, bool) {
	if at := slices.IndexFunc(classes, func(c analysis.Class) bool { return c.Name == name }); at >= 0 {
		return classes[at], true
	}
	return analysis.Class{}, false
}

// Exceeds reports whether the figure rose by more than a percentage, and by more than its noise.
func (c Change) Exceeds(percent float64) bool {
	return c.Verdict != Added && c.Verdict != Noise && (c.Percent > percent || c.Old == 0 && c.New > 0)
}
