package timing

import (
	"slices"

	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// A Class is those waves of a work-group for which one listing holds.
type Class struct {
	Function *Function
	Waves    []int // their numbers in the group
}

// A Group is the same code as each class of a work-group's waves runs it.
type Group []Class

// Alone returns the group whose waves all run one function.
func Alone(f *Function) Group { return Group{{f, []int{0}}} }

// AtLevel returns the group, and all that it calls, with vector memory served from another level.
func (g Group) AtLevel(level model.Level) Group {
	other, done := slices.Clone(g), map[*Function]*Function{}
	for i := range other {
		other[i].Function = g[i].Function.atLevel(level, done)
	}
	return other
}

// Whole returns the pass through all of the code.
func (g Group) Whole() *Pass {
	return g.pass(func(*Function) bool { return true }, func(f *Function) *classPass { return f.whole })
}

// Trip returns the pass through one trip of a loop, of the waves that enter it.
func (g Group) Trip(loop int) *Pass {
	return g.pass(
		func(f *Function) bool { return f.Entries(loop) > 0 },
		func(f *Function) *classPass {
			p := newClassPass(Trip, f.whole.graph, loop)
			if len(g) > 1 {
				p.barriers = f.barriersBefore(loop)
			}
			return p
		})
}

// Range returns the pass through the instructions from first to end, of the waves that reach the first.
func (g Group) Range(first, end int) (*Pass, error) {
	part, err := rangeGraph(g[0].Function.listing.Kernel, first, end)
	if err != nil {
		return nil, err
	}
	return g.pass(
		func(f *Function) bool { return f.Runs(first) > 0 },
		func(f *Function) *classPass { return newClassPass(Range, f.routeThrough(part, first), kernel.None) }), nil
}

// pass gathers the ways of the classes that enter, or of the first if none does. Classes
// that go the same way at the same costs share a member.
func (g Group) pass(enters func(*Function) bool, way func(*Function) *classPass) *Pass {
	p, waves := &Pass{}, 0
	anyEnters := slices.ContainsFunc(g, func(c Class) bool { return enters(c.Function) })
	for i, class := range g {
		if anyEnters && !enters(class.Function) || !anyEnters && i > 0 {
			continue
		}
		own := way(class.Function)
		at := slices.IndexFunc(p.members, func(m member) bool {
			return own.barriers == m.pass.barriers && own.sameWay(m.pass) && class.Function.sameCosts(g[m.class].Function, own)
		})
		if at < 0 {
			at, p.members = len(p.members), append(p.members, member{class: i, pass: own})
		}
		p.members[at].waves = append(p.members[at].waves, class.Waves...)
		waves += len(class.Waves)
	}
	for i := range p.members {
		slices.Sort(p.members[i].waves)
		p.members[i].share = float64(len(p.members[i].waves)) / float64(waves)
	}
	p.Extent = p.members[0].pass.extent
	p.findLeads()
	return p
}

// sameCosts reports whether what a pass runs costs the same in another function.
func (f *Function) sameCosts(other *Function, p *classPass) bool {
	for b := range p.blocks() {
		if b.Runs == 0 {
			continue
		}
		sameCall := func(a, b Call) bool { return a.Work() == b.Work() }
		if !slices.Equal(f.ops[b.First:b.End], other.ops[b.First:b.End]) ||
			!slices.EqualFunc(f.CallsIn(b.First, b.End), other.CallsIn(b.First, b.End), sameCall) {
			return false
		}
	}
	return true
}

// MeanCost gives the cost of an instruction over its executions in a pass.
func (g Group) MeanCost(p *Pass, index int) *model.Cost {
	first := g[p.members[0].class].Function.Cost(index)
	if len(p.members) == 1 {
		return first
	}
	mean := meanCost{}
	for class, share := range p.Shares(index) {
		mean.add(g[class].Function.Cost(index), share)
	}
	return new(mean.of(*first))
}
