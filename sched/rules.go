package sched

// This file holds the rules that delay one wave, which the lone run and the
// multi-wave run share. Time is counted in turns: turn t of SIMD s is cycle 4t+s.
// Only the pipes, which serve all SIMDs, need a finer clock.

import (
	"math"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// The rotation defines the architecture: a machine file admits no other values.
const (
	simds        = 4
	turn         = simds
	simdsPerPort = 2 // of the LDS
)

// never is later than any turn, and still safe to add to.
const never = math.MaxInt64 / 8

// rules are the figures of a machine that no model.Cost carries. Times are in turns.
type rules struct {
	waveSlots      int
	issuesPerTurn  int
	counterMax     [isa.NumCounters]int
	saluDelay      int64
	saluAlways     bool // the delay needs no true dependency
	maskBranchWait int64
	sccBranchWait  int64
	packedAfter    int64 // for which packed arithmetic waits once the matrix unit is free

	// These are zero where there is no limit.
	ldsQueue, vmemQueue int
	inFlight            int64   // in bytes
	crowding            float32 // the share of their time on L2 by which loads in flight delay the next

	spread int64  // of latencies, in the fixed point of spreadBits
	upsets uint64 // the share of turns that favour the young, of 1<<64
}

// isUpset reports whether the youngest wave goes first in a turn. Were it always the oldest,
// one scalar instruction in its arithmetic would decide whether a new wave ever reaches its
// first load. Multiples of the golden ratio space such turns evenly, with no period.
func (r *rules) isUpset(now int64) bool { return uint64(now)*goldenRatio < r.upsets }

// turns rounds cycles up to whole turns.
func turns[T int | uint16 | int64](cycles T) int64 { return (int64(cycles) + turn - 1) / turn }

func holdTurns(c *model.Cost) int64 { return max(turns(c.Hold), 1) }

func slotTurns(c *model.Cost) int64 { return max(turns(c.Slot), 1) }

// branchTurns gives the delay that follows c.
func branchTurns(c *model.Cost, taken bool) int64 {
	if taken {
		return turns(c.Taken)
	}
	return turns(c.NotTaken)
}

// conditionTurns gives the delay of a branch that directly follows the write of
// its condition.
func (r *rules) conditionTurns(before, branch model.Flags) int64 {
	switch {
	case branch&model.TestsMask != 0 && before&model.WritesMask != 0:
		return r.maskBranchWait
	case branch&model.TestsSCC != 0 && before&(model.WritesMask|model.WritesSCC) != 0:
		return r.sccBranchWait
	}
	return 0
}

func raises(c *model.Cost) bool {
	return c.Raises[isa.VMCnt]|c.Raises[isa.ExpCnt]|c.Raises[isa.LGKMCnt] != 0
}

// outlivesIssue says whether c goes on in a pipe or a counter after it has issued.
func outlivesIssue(c *model.Cost) bool {
	bits := math.Float32bits(c.Pipe) | math.Float32bits(c.L2) | math.Float32bits(c.DRAM)
	return bits|uint32(c.PairPort) != 0 || raises(c)
}

// A history is what a wave's past instructions mean for its next ones.
type history struct {
	saluFrom int64 // no scalar ALU instruction issues before this turn
	luck     luck
	matrixHistory
	inOrder  [model.NumOrders]int64
	counters [isa.NumCounters]counter
	sgprFrom [64]int64 // saluFrom for each bit of Cost.SGPRs, where the delay needs a dependency
}

func (h *history) reset(r *rules) {
	for i := range h.counters {
		h.counters[i].raised = 0
	}
	h.restart(r)
}

// restart readies the history of a drained wave for the wave that takes its place.
func (h *history) restart(r *rules) {
	h.saluFrom, h.inOrder, h.matrixHistory = 0, [model.NumOrders]int64{}, matrixHistory{}
	if !r.saluAlways {
		clear(h.sgprFrom[:])
	}
}

// earliest gives the first turn in which c may issue, if its wave reaches it in
// turn at after an instruction with the flags before. The stalls go to e.
func (h *history) earliest(r *rules, c *model.Cost, before model.Flags, at int64, e *Event) int64 {
	if c.Fetch != 0 {
		at += turns(c.Fetch)
		e.stall(Fetch, turns(c.Fetch))
	}
	if n := r.conditionTurns(before, c.Flags); n != 0 {
		at += n
		e.stall(Branch, n)
	}
	if h.chainFrom|h.memoryFrom != 0 {
		at = h.afterMatrix(c, at, e)
	}
	if c.Flags&model.AwaitsVALU != 0 && h.saluFrom > at {
		from := h.saluFrom
		if !r.saluAlways {
			from = at
			for bit := range bitsOf(c.SGPRs) {
				from = max(from, h.sgprFrom[bit])
			}
		}
		e.stall(SALUDelay, from-at)
		at = from
	}
	if c.Flags&model.Waits != 0 {
		last, until := 0, at // the counter that falls last
		for i, most := range c.Wait {
			if falls := h.counters[i].downTo(int(most)); falls > until {
				last, until = i, falls
			}
		}
		at = h.counters[last].await(int(c.Wait[last]), at, Reason(last), e)
	}
	if raises(c) {
		for i, n := range c.Raises {
			if n != 0 {
				at = h.counters[i].await(max(r.counterMax[i]-int(n), 0), at, CounterFull, e)
			}
		}
	}
	return at
}

// delaySALU records that c, which has model.DelaysSALU, issued in turn now.
func (h *history) delaySALU(r *rules, c *model.Cost, now int64) {
	h.saluFrom = now + r.saluDelay
	if !r.saluAlways {
		for bit := range bitsOf(c.SGPRs) {
			h.sgprFrom[bit] = h.saluFrom
		}
	}
}

// launch sends c through the pipes and raises its counters. The wave would go on in
// turn next. It returns the turn in which the wave does go on, and the one in which the
// result is usable.
func (h *history) launch(r *rules, p *pipes, c *model.Cost, simd int, now, next int64, e *Event) (resume, ready int64) {
	service := p.serve(r, c, simd, now)
	if service.admitted > now {
		e.stall(portBusy(c.Port), service.admitted-now)
		next += service.admitted - now
	}
	ready = service.done + h.luck.turns(service.afterPipes)
	if c.Order != model.AnyOrder {
		ready = max(ready, h.inOrder[c.Order])
		h.inOrder[c.Order] = ready
	}
	if !raises(c) {
		// No counter limits such instructions, so the wave waits for their place in
		// the pipe. Otherwise the queue could grow for ever.
		if service.start > next {
			e.stall(portBusy(service.busiest), service.start-next)
			next = service.start
		}
		return next, ready
	}
	for i, n := range c.Raises {
		falls := ready
		if isa.Counter(i) == isa.ExpCnt && c.Category == model.IssueVMEM {
			falls = service.leftPipe
		}
		for range n {
			h.counters[i].raise(falls, e)
		}
	}
	return next, ready
}

// drained gives the first turn from at in which every counter is zero.
func (h *history) drained(at int64, e *Event) int64 {
	for i := range h.counters {
		at = h.counters[i].await(0, at, Drain, e)
	}
	return at
}
