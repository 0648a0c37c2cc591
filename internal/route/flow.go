package route

import (
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// A Flow is the expected counts of one pass: through the whole code, or through
// one trip of a loop that another trip follows.
type Flow struct {
	plan        *Plan
	scope       *scope
	runs, taken []float64 // by place, from the scope's first
	entries     []float64 // by loop, from the one after the scope
}

// Flow counts a pass through one trip of a loop, or through the whole code for kernel.None.
func (p *Plan) Flow(loop int) *Flow {
	sc := p.scope(loop)
	places := sc.end - sc.first
	counts := make([]float64, 2*places+sc.lastInner-loop)
	f := &Flow{plan: p, scope: sc, runs: counts[:places], taken: counts[places : 2*places], entries: counts[2*places:]}
	pass := func(place int, flow, odds float64) {
		f.runs[place-sc.first] += flow
		f.taken[place-sc.first] += flow * odds
	}
	enter := func(inner int, entries float64) { f.entries[inner-loop-1] += entries }

	p.sweep(sc, 1, staying, pass, enter)
	for inner := loop + 1; inner <= sc.lastInner; inner++ {
		if entries := f.Entries(inner); entries > 0 {
			p.sweep(&p.loops[inner], entries*p.loops[inner].runs, overall, pass, enter)
		}
	}
	return f
}

// Block gives how often a block runs, and how often it ends in a taken branch.
func (f *Flow) Block(block int) (runs, taken float64) {
	place := f.plan.blocks[block].Order
	if !f.scope.holds(place) {
		return 0, 0
	}
	return f.runs[place-f.scope.first], f.taken[place-f.scope.first]
}

// Inner gives the range of loop numbers within which the pass's loops lie.
func (f *Flow) Inner() (first, end int) { return f.scope.index + 1, f.scope.lastInner + 1 }

// Entries gives how often the pass enters a loop of the Inner range.
func (f *Flow) Entries(loop int) float64 { return f.entries[loop-f.scope.index-1] }

// Mixed reports whether passes differ from each other: a branch that is no
// loop's counted exit goes now one way and now the other, or trips are fractional.
func (f *Flow) Mixed() bool {
	fractional := func(odds float64) bool { return odds > 1e-9 && odds < 1-1e-9 }
	for i, runs := range f.runs {
		n := &f.plan.nodes[f.scope.first+i]
		if runs == 0 {
			continue
		}
		if fractional(n.odds[staying]) {
			return true
		}
		if n.loop == f.scope.index {
			continue
		}
		trips := f.plan.loops[n.loop].runs
		if f.plan.loops[n.loop].irreducible && fractional(n.odds[entering]) || fractional(n.odds[lastTrip]) || trips < 1e6 && fractional(trips-float64(int(trips))) {
			return true
		}
	}
	return false
}

// sweep sends an amount of flow from a scope's first block through one trip. It
// calls pass for each block and enter for each inner loop that the flow meets,
// and leaves the flows out of the scope in p.leaving. Inner loops are jumped,
// but for the part of a trip that a side entry makes before it meets the header.
func (p *Plan) sweep(sc *scope, amount float64, m mode, pass func(place int, flow, odds float64), enter func(loop int, entries float64)) {
	p.leaving, p.open = p.leaving[:0], p.open[:0]
	if sc.first == sc.end {
		return
	}
	p.inflow[sc.first] = amount
	for place := sc.first; place < sc.end; {
		n, flow := &p.nodes[place], p.inflow[place]
		p.inflow[place] = 0
		switch {
		case n.heads && n.loop != sc.index:
			p.entered[n.loop] += flow
			p.open = append(p.open, n.loop)
			if !p.loops[n.loop].irreducible {
				place = p.loops[n.loop].end - 1
			}
		case flow > 0:
			odds := n.odds[entering]
			if n.loop == sc.index {
				odds = n.odds[m]
			}
			pass(place, flow, odds)
			p.send(sc, place, n.taken, flow*odds)
			p.send(sc, place, n.next, flow*(1-odds))
		}
		place++

		for len(p.open) > 0 && p.loops[p.open[len(p.open)-1]].end == place {
			inner := p.open[len(p.open)-1]
			p.open = p.open[:len(p.open)-1]
			if entries := p.entered[inner]; entries > 0 {
				p.entered[inner] = 0
				enter(inner, entries)
				for _, e := range p.loops[inner].exits {
					p.send(sc, place-1, e.to, entries*e.flow)
				}
			}
		}
	}
}

func (p *Plan) send(sc *scope, from, to int, flow float64) {
	switch {
	case flow == 0:
	case !sc.holds(to):
		p.leaving = append(p.leaving, edge{to, flow})
	case sc.repeats(to):
		if sc.cut > 0 {
			p.leaving = append(p.leaving, edge{sc.cutTo, flow * sc.cut})
		}
	case to <= from:
		p.entered[p.nodes[to].loop] += flow
	default:
		p.inflow[to] += flow
	}
}

// Lead returns the likeliest blocks before a block of the whole code's flow, in
// the order in which they run, until they hold the given number of instructions.
// It never passes through a block for which stop is true.
func (f *Flow) Lead(block, instructions int, stop func(block int) bool) []Step {
	p := f.plan
	var steps []Step
	circled := map[int]float64{} // by header: the back edges followed so far
	for instructions > 0 {
		at := &p.blocks[block]
		best, most := Step{Block: kernel.None}, -1.0
		for _, pred := range at.Preds {
			from := &p.blocks[pred]
			if from.Order == kernel.None || stop(pred) ||
				from.Order >= at.Order && circled[block]+1 >= p.loops[at.Loop].runs {
				continue
			}
			runs, taken := f.Block(pred)
			step, flow := Step{Block: pred, Taken: true}, taken
			if from.Next == block {
				step.Taken, flow = false, runs-taken
			}
			if flow > most || flow == most && from.Order >= at.Order {
				best, most = step, flow
			}
		}
		if best.Block == kernel.None {
			break
		}
		from := &p.blocks[best.Block]
		if from.Order >= at.Order {
			circled[block]++
		}
		steps = append(steps, best)
		instructions -= from.End - from.First
		block = best.Block
	}
	slices.Reverse(steps)
	return steps
}
