package timing

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A Function is a listing with a cost for each instruction and a route through them.
type Function struct {
	timer   *Timer
	listing Listing
	jumps   []int // the instructions that call or jump through registers
	whole   *classPass
	change  Change // with its edits in code order; none unless the function is being tried out

	// ops has a cost for each instruction, and after those the samples of the callees.
	ops     []model.Cost
	inlined []*inlined // by entry of listing.Calls
	detours []detour   // where the change takes a path out of code order
	called  *callTime  // made once the function is called
}

// Listing returns what the function was prepared from.
func (f *Function) Listing() *Listing { return &f.listing }

// Cost returns the cost of one execution of an instruction, without its callee's.
func (f *Function) Cost(index int) *model.Cost { return &f.ops[index] }

// Runs gives how often a pass through the whole function runs an instruction.
func (f *Function) Runs(index int) float64 {
	return f.whole.runs(index)
}

// Entries gives how often a pass through the whole function enters a loop.
func (f *Function) Entries(loop int) float64 { return f.whole.flow.Entries(loop) }

func (f *Function) atLevel(level model.Level, done map[*Function]*Function) *Function {
	if done[f] != nil {
		return done[f]
	}
	l := f.listing
	l.Level, l.Calls = level, slices.Clone(l.Calls)
	for i := range l.Calls {
		c := &l.Calls[i]
		c.Targets = slices.Clone(c.Targets)
		for t := range c.Targets {
			c.Targets[t].Function = c.Targets[t].Function.atLevel(level, done)
		}
	}
	done[f] = f.recosted(l, Change{})
	return done[f]
}

// recosted gives a function with the route of f, for a listing with the same branches.
func (f *Function) recosted(l Listing, change Change) *Function {
	g := &Function{timer: f.timer, listing: l, jumps: f.jumps, whole: f.whole, change: change, detours: change.detours()}
	g.cost()
	g.inlineCallees()
	return g
}

// cost fills ops from the listing and the change.
func (f *Function) cost() {
	l, costs := &f.listing, f.timer.model
	code := l.Kernel.Code
	f.ops = make([]model.Cost, len(code))
	offsetOf := f.change.offsets(l.Kernel)
	accesses, edits := l.Accesses, f.change.Edits
	for i := range code {
		in, place := &code[i].Inst, model.Place{Offset: offsetOf(i)}
		if target := int(code[i].Target); target != kernel.None {
			if place.Target = offsetOf(target); target < len(code) {
				place.TargetBytes = uint32(code[target].Size())
			}
		}
		var access *Access
		if len(accesses) > 0 && accesses[0].Index == i {
			access, accesses = &accesses[0], accesses[1:]
		}
		if len(edits) > 0 && edits[0].Index == i {
			e := &edits[0]
			if edits = edits[1:]; e.Drop {
				continue
			}
			if in, access = &e.Inst, cmp.Or(e.Access, access); e.moves() && !f.change.KeepOffsets {
				place.Offset = offsetOf(e.Before) - uint32(in.Size())
			}
		}
		if access != nil {
			f.ops[i] = access.cost(costs, in, place, l.Level)
		} else {
			f.ops[i] = costs.Cost(in, place, model.Access{})
		}
	}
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
		for _, target := range call.Targets {
			cost += target.Times * target.Function.called.lone.Total
		}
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
