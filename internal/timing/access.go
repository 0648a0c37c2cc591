package timing

import (
	"math"
	"sort"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// An Access is what is known of one memory instruction.
type Access struct {
	Index int // in the kernel's code
	model.Access
	OwnLevel bool // Level holds whatever the listing's is
	// Mix holds the patterns that its executions have, the commonest first. It may be
	// nil if all have Pattern.
	Mix []PatternShare
}

// A PatternShare is a pattern with the share of an instruction's executions that have it.
type PatternShare struct {
	model.Pattern
	Share float64
}

// At gives the access when a level serves all that have none of their own.
func (a *Access) At(level model.Level) model.Access {
	access := a.Access
	if !a.OwnLevel {
		access.Level = level
	}
	return access
}

// WorstWays gives the worst bank conflict that the instruction has; 1 is none.
func (a *Access) WorstWays() int {
	ways := max(1, int(a.Pattern.Ways))
	for _, part := range a.Mix {
		ways = max(ways, int(part.Ways))
	}
	return ways
}

// cost gives the mean cost of the instruction's executions.
func (a *Access) cost(m *model.Model, in *isa.Inst, place model.Place, level model.Level) model.Cost {
	access := a.At(level)
	commonest := m.Cost(in, place, access)
	if len(a.Mix) <= 1 {
		return commonest
	}
	mean := meanCost{}
	for _, part := range a.Mix {
		access.Pattern = part.Pattern
		mean.add(new(m.Cost(in, place, access)), part.Share)
	}
	return mean.of(commonest)
}

// A meanCost sums, by their shares, the parts of costs that depend on the addresses.
type meanCost struct{ pipe, l2, dram, latency, pairPort float64 }

func (m *meanCost) add(c *model.Cost, share float64) {
	m.pipe += share * float64(c.Pipe)
	m.l2 += share * float64(c.L2)
	m.dram += share * float64(c.DRAM)
	m.latency += share * float64(c.Latency)
	m.pairPort += share * float64(c.PairPort)
}

// of gives a cost with those parts replaced.
func (m *meanCost) of(c model.Cost) model.Cost {
	c.Pipe, c.L2, c.DRAM = float32(m.pipe), float32(m.l2), float32(m.dram)
	c.Latency, c.PairPort = int32(math.Round(m.latency)), uint16(math.Round(m.pairPort))
	return c
}

// addTo counts the bytes and the traffic of so many executions.
func (a *Access) addTo(w *Work, times float64, m *model.Model, in *isa.Inst, level model.Level) {
	access, writes := a.At(level), in.Memory().Store
	add := func(times float64) {
		requested, moved := m.Bytes(in, access)
		if writes {
			w.Stored += times * float64(requested)
		} else {
			w.Loaded += times * float64(requested)
		}
		w.Bytes += times * float64(moved)
		w.Traffic.add(m.Traffic(in, access), times)
	}
	if a.Mix == nil {
		add(times)
	}
	for _, part := range a.Mix {
		access.Pattern = part.Pattern
		add(times * part.Share)
	}
}

// AccessAt returns the listing's access for an instruction, or nil.
func (l *Listing) AccessAt(index int) *Access {
	at := sort.Search(len(l.Accesses), func(a int) bool { return l.Accesses[a].Index >= index })
	if at < len(l.Accesses) && l.Accesses[at].Index == index {
		return &l.Accesses[at]
	}
	return nil
}

// ConflictCycles gives what bank conflicts add to an access's time on its port. A
// write has time to spare, so a small conflict can cost it nothing.
func (f *Function) ConflictCycles(a *Access) float64 {
	op := &f.ops[a.Index]
	if a.WorstWays() == 1 || op.Port != model.LDS {
		return 0
	}
	simds := f.timer.machine.Unit.SIMDs
	free := f.timer.model.Cost(&f.listing.Kernel.Code[a.Index].Inst, model.Place{}, model.Access{})
	return op.Pressure(simds).Busy(model.LDS) - free.Pressure(simds).Busy(model.LDS)
}
