package timing

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A Function is a listing with a cost for each instruction and a route through them.
type Function struct {
	timer   *Timer
	listing Listing
	jumps   []int // the instructions that call or jump through registers
	whole   *Pass

	// ops has a cost for each instruction, and after those the samples of the callees.
	ops     []model.Cost
	inlined []*inlined // by entry of listing.Calls
	dropped []int      // instructions that a change leaves out, in code order
	called  *callTime  // made once the function is called
}

// Listing returns what the function was prepared from.
func (f *Function) Listing() *Listing { return &f.listing }

// Cost returns the cost of one execution of an instruction, without its callee's.
func (f *Function) Cost(index int) *model.Cost { return &f.ops[index] }

// Whole returns the pass through all of the function.
func (f *Function) Whole() *Pass { return f.whole }

// AtLevel returns the function, and all that it calls, with vector memory served from another level.
func (f *Function) AtLevel(level model.Level) *Function {
	return f.atLevel(level, map[*Function]*Function{})
}

func (f *Function) atLevel(level model.Level, done map[*Function]*Function) *Function {
	if done[f] != nil {
		return done[f]
	}
	g := f.uncosted()
	g.listing.Level, g.listing.Calls = level, make([]Call, len(f.listing.Calls))
	for i, c := range f.listing.Calls {
		g.listing.Calls[i] = Call{c.Index, c.Callee.atLevel(level, done)}
	}
	g.cost(nil)
	g.inlineCallees()
	done[f] = g
	return g
}

// With returns the function's listing with a change.
func (f *Function) With(change Change) *Function {
	g := f.uncosted()
	g.cost(&change)
	g.inlineCallees()
	return g
}

func (f *Function) uncosted() *Function {
	return &Function{timer: f.timer, listing: f.listing, jumps: f.jumps, whole: f.whole}
}

// cost fills ops from the listing, with a change unless that is nil.
func (f *Function) cost(change *Change) {
	l, costs := &f.listing, f.timer.model
	code := l.Kernel.Code
	f.ops = make([]model.Cost, len(code))
	offsetOf := change.offsets(l.Kernel)
	accesses, edits := l.Accesses, change.edits()
	for i := range code {
		in, place := &code[i].Inst, model.Place{Offset: offsetOf(i)}
		if code[i].Target != kernel.None {
			place.Target = offsetOf(int(code[i].Target))
		}
		var access *Access
		if len(accesses) > 0 && accesses[0].Index == i {
			access, accesses = &accesses[0], accesses[1:]
		}
		if len(edits) > 0 && edits[0].Index == i {
			e := &edits[0]
			if edits = edits[1:]; e.Drop {
				f.dropped = append(f.dropped, i)
				continue
			}
			if in = &e.Inst; e.Access != nil {
				access = e.Access
			}
		}
		if access != nil {
			f.ops[i] = access.cost(costs, in, place, l.Level)
		} else {
			f.ops[i] = costs.Cost(in, place, model.Access{})
		}
	}
	change.move(f.ops)
}

// PathCost gives a rough time for the instructions from first to end, by which paths
// are compared: their issue, their use of the pipes, and the longest latency once. It
// is the same at every memory level, so that the levels are compared on one path.
func (f *Function) PathCost(first, end int) float64 {
	latencies := &f.timer.machine.Latency
	cost, latency := 0.0, 0
	for i := first; i < end; i++ {
		op := &f.ops[i]
		cost += max(float64(op.Hold), float64(op.Pipe))
		switch op.Port {
		case model.SMEM:
			latency = max(latency, latencies.ScalarHit)
		case model.LDS:
			latency = max(latency, latencies.LDS)
		case model.VMEM:
			latency = max(latency, latencies.L1)
		}
	}
	for _, call := range f.CallsIn(first, end) {
		cost += call.Callee.called.lone.Total
	}
	return cost + float64(latency)
}

func indirectJumps(k *kernel.Kernel) (jumps []int) {
	for i := range k.Code {
		if k.Code[i].Op.Has(isa.Call | isa.IndirectJump) {
			jumps = append(jumps, i)
		}
	}
	return jumps
}

func alwaysJumps(op isa.Op) bool {
	return op.Has(isa.Branch|isa.Call|isa.IndirectJump) && !op.Has(isa.Conditional)
}
