package compare

// Cycles per wave compare two versions only if a wave does the same work in both.
// Where each side has its own dispatch, the expected time of the whole does.

import (
	"fmt"
	"math"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/words"
)

// A TimeChange is the expected time of a kernel's dispatch in both versions.
type TimeChange struct {
	Microseconds Change `json:"microseconds"`
	// Noise is the largest change in Microseconds that the two sides' errors can make.
	Noise    float64 `json:"noise_microseconds"`
	OldBasis Basis   `json:"old_basis"`
	NewBasis Basis   `json:"new_basis"`
	// Best is Microseconds if every access hits L1.
	Best      Change `json:"best_microseconds"`
	DRAMBytes Change `json:"dram_bytes"`
	OldGroups [3]int `json:"old_groups"`
	NewGroups [3]int `json:"new_groups"`
	Waves     Change `json:"waves"`
	// Cycles is Waves times the throughput of the headline: the SIMDs' work at the report's memory level.
	Cycles   Change `json:"total_cycles"`
	Memory   string `json:"memory"`
	OldLimit string `json:"old_limit"`
	NewLimit string `json:"new_limit"`
	// Causes are those that a wave's figures do not show. Their kinds: "dispatch", "traffic" and "bound".
	Causes []Remark `json:"causes"`
}

// Judged returns the change by which the pair is helped or hurt: the expected time
// if it has one, and else the headline's throughput.
func (p *Pair) Judged() Change {
	if p.Time != nil {
		return p.Time.Microseconds
	}
	return p.Headline.Throughput
}

// hasTime reports whether the time of k's dispatch is known, and concerns its headline.
func hasTime(k *analysis.Kernel) bool {
	return k.Focus == 0 && k.Dispatch != nil && k.Expected != nil && k.Expected.ExpectedDispatch != nil
}

// errorShare gives the share by which k's expected throughput may be off. Its schedule
// states no error of its own, so that of the kernel's stands in.
func errorShare(k *analysis.Kernel) float64 {
	if k.Expected.Method == analysis.Bounded {
		return boundsAllowance
	}
	return ratio(k.Regions[0].Error, k.Regions[0].Throughput)
}

// timeBasis says how firm a dispatch's time is. Its fixed costs have no error.
func timeBasis(k *analysis.Kernel) Basis {
	e := k.Expected
	return Basis{e.Method, round(errorShare(k) * max(e.Microseconds-e.LaunchMicroseconds-e.ColdMicroseconds, 0)), k.Regions[0].AtLeast}
}

// changeWithin judges a figure of which less is better, and which may be off by noise.
func changeWithin(before, after, noise float64) Change {
	c := change(before, after)
	if c.Verdict != Same && c.size() <= noise {
		c.Verdict = Noise
	}
	return c
}

// timeChange is nil where cycles per wave decide: a dispatch is not known, or both
// have one size and the user did not ask for times.
func timeChange(old, now *digest, asked bool) *TimeChange {
	if !hasTime(old.Kernel) || !hasTime(now.Kernel) {
		return nil
	}
	from, to, a, b := old.Dispatch, now.Dispatch, old.Expected, now.Expected
	if !asked && from.Groups == to.Groups && old.Resources.GroupSize == now.Resources.GroupSize {
		return nil
	}
	t := &TimeChange{
		OldBasis: timeBasis(old.Kernel), NewBasis: timeBasis(now.Kernel),
		Best: change(a.BestMicroseconds, b.BestMicroseconds), DRAMBytes: change(a.DRAMBytes, b.DRAMBytes),
		OldGroups: from.Groups, NewGroups: to.Groups, Waves: change(from.Waves, to.Waves),
		Memory: now.Memory, OldLimit: a.Limit, NewLimit: b.Limit, Causes: []Remark{},
	}
	before, after := old.Headline(), now.Headline()
	t.Cycles = changeWithin(round(from.Waves*before.Throughput), round(to.Waves*after.Throughput), math.Hypot(from.Waves*errorOf(before), to.Waves*errorOf(after)))
	t.Noise = round(math.Hypot(t.OldBasis.Error, t.NewBasis.Error))
	t.Microseconds = changeWithin(a.Microseconds, b.Microseconds, t.Noise)
	t.explain()
	return t
}

func (t *TimeChange) explain() {
	verdict := t.Microseconds.Verdict
	add := func(kind string, leads bool, format string, args ...any) {
		t.Causes = append(t.Causes, Remark{Kind: kind, Message: fmt.Sprintf(format, args...), Minor: !leads})
	}
	changed, byDRAM := verdict == Helped || verdict == Hurt, t.OldLimit == "dram" || t.NewLimit == "dram"
	if math.Abs(t.DRAMBytes.Percent) >= 100*leastMove {
		add("traffic", byDRAM && t.DRAMBytes.Verdict == verdict, "DRAM traffic: %s -> %s", words.Bytes(t.DRAMBytes.Old), words.Bytes(t.DRAMBytes.New))
	}
	if t.Waves.Verdict != Same {
		add("dispatch", t.Waves.Verdict == verdict, "the dispatch has %s waves", arrow(t.Waves.Old, t.Waves.New))
	}
	switch {
	case t.OldLimit != t.NewLimit:
		add("bound", changed, "what limits the dispatch moved from %s to %s", t.OldLimit, t.NewLimit)
	case t.NewLimit == "launch":
		add("bound", true, "starting the dispatch and its waves takes most of the time in both")
	case byDRAM && (!changed || math.Abs(t.DRAMBytes.Percent) < 100*leastMove):
		add("bound", !changed, "DRAM limits both, with %s to move", words.Bytes(t.DRAMBytes.New))
	}
}

// FirstCause returns the likeliest cause of the judged change, or "".
func (p *Pair) FirstCause() string {
	if p.Time != nil {
		for _, c := range p.Time.Causes {
			if !c.Minor {
				return c.Message
			}
		}
		if p.Headline.Throughput.Verdict != p.Time.Microseconds.Verdict { // a wave's causes point the other way
			return ""
		}
	}
	if len(p.Causes) == 0 {
		return ""
	}
	return p.Causes[0].Message
}

func (d *Diff) addUpTimes() {
	var all Change
	timed, moved := false, false
	for _, p := range d.Pairs {
		if p.Time != nil && !p.Guessed {
			c := p.Time.Microseconds
			all.Old, all.New, timed, moved = all.Old+c.Old, all.New+c.New, true, moved || c.Verdict == Helped || c.Verdict == Hurt
		}
	}
	if !timed {
		return
	}
	if all = change(round(all.Old), round(all.New)); !moved && all.Verdict != Same {
		all.Verdict = Noise
	}
	d.Microseconds = &all
}
