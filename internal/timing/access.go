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
	mean := m.Cost(in, place, access)
	if len(a.Mix) <= 1 {
		return mean
	}
	var pipe, l2, dram, latency, pairPort float64
	for _, part := range a.Mix {
		access.Pattern = part.Pattern
		cost := m.Cost(in, place, access)
		pipe += part.Share * float64(cost.Pipe)
		l2 += part.Share * float64(cost.L2)
		dram += part.Share * float64(cost.DRAM)
		latency += part.Share * float64(cost.Latency)
		pairPort += part.Share * float64(cost.PairPort)
	}
	mean.Pipe, mean.L2, mean.DRAM = float32(pipe), float32(l2), float32(dram)
	mean.Latency, mean.PairPort = int32(math.Round(latency)), uint16(math.Round(pairPort))
	return mean
}

// bytes gives the mean bytes that an execution moves between the caches.
func (a *Access) bytes(m *model.Model, in *isa.Inst) (mean float64) {
	if a.Mix == nil {
		_, moved := m.Bytes(in, a.Access)
		return float64(moved)
	}
	access := a.Access
	for _, part := range a.Mix {
		access.Pattern = part.Pattern
		_, moved := m.Bytes(in, access)
		mean += part.Share * float64(moved)
	}
	return mean
}

// accessAt returns the listing's access for an instruction, or nil.
func (l *Listing) accessAt(index int) *Access {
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
