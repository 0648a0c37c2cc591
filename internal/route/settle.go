package route

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// avoided is added to the cost of a loop of no trips, so that any other way wins.
const avoided = 1e250

// A settler gives the branches of one scope after another their odds.
type settler struct {
	*Plan
	own    []int     // the scope's own blocks and its inner loops' headers, as places
	value  []float64 // by place: the result of the latest backward pass
	passed []float64 // by place: the flow of the latest measure
}

func newSettler(p *Plan) *settler {
	return &settler{Plan: p, value: make([]float64, len(p.nodes)), passed: make([]float64, len(p.nodes))}
}

func (s *settler) listOwn(sc *scope) {
	s.own = s.own[:0]
	for place := sc.first; place < sc.end; {
		s.own = append(s.own, place)
		if l := s.nodes[place].loop; l != sc.index {
			place = s.loops[l].end
		} else {
			place++
		}
	}
}

func (s *settler) settleWhole() {
	s.listOwn(&s.whole)
	s.steer(&s.whole, lastTrip, func(int) bool { return true })
	for _, place := range s.own {
		if n := &s.nodes[place]; n.loop == kernel.None {
			n.odds[staying], n.odds[lastTrip] = n.odds[overall], n.odds[overall]
		}
	}
}

func (s *settler) settleLoop(sc *scope) {
	s.listOwn(sc)
	s.steer(sc, staying, func(int) bool { return true })
	s.condition(sc, staying)
	for _, place := range s.own {
		if n := &s.nodes[place]; n.loop == sc.index {
			n.odds[entering] = n.odds[staying]
			if branch := s.rules.Branches[n.block]; branch.Conditional && branch.Known {
				n.odds[entering] = branch.Odds
			}
		}
	}
	leaves := s.measure(sc)

	count := s.rules.Counts[sc.index]
	want := 1 / wantedRuns(count, leaves)
	if math.Abs(want-leaves) > 1e-9*want {
		leaves = s.openExit(sc, count.Exit, leaves, want)
	}
	if leaves == 0 {
		sc.cut, sc.cutTo = want, s.anyExit(sc)
		leaves = s.measure(sc)
	}
	sc.runs = 1 / leaves
	sc.cost *= sc.runs
	if count.Runs == 0 {
		sc.cost = s.worst()
	}
	sc.exits = mergeEdges(s.leaving, sc.runs)
	s.condition(sc, lastTrip)
}

func (s *settler) worst() float64 {
	if s.rules.Shortest {
		return avoided
	}
	return -avoided
}

// wantedRuns combines a count with the probability that a trip leaves by a branch
// whose odds are known.
func wantedRuns(count Count, leaves float64) float64 {
	runs := max(count.Runs, 1)
	switch {
	case leaves == 0 || count.Firmness == Exact:
		return runs
	case leaves >= 1 || count.Firmness == Guess:
		return 1 / leaves
	default:
		return -math.Expm1(runs*math.Log1p(-leaves)) / leaves
	}
}

// measure sends one trip through a loop. It sets the trip's cost and the flow
// past each block, and returns the probability that the trip leaves.
func (s *settler) measure(sc *scope) (leaves float64) {
	for _, place := range s.own {
		s.passed[place] = 0
	}
	sc.cost = 0
	s.sweep(sc, 1, overall,
		func(place int, flow, _ float64) {
			s.passed[place] = flow
			sc.cost += flow * s.rules.Cost[s.nodes[place].block]
		},
		func(loop int, entries float64) {
			if s.rules.Counts[loop].Runs > 0 {
				sc.cost += entries * s.loops[loop].cost
			}
		})
	for _, e := range s.leaving {
		leaves += e.flow
	}
	return leaves
}

// valueAt reads a backward pass at an edge's target. An edge that reaches the
// goal is worth reached, and one that ends the trip otherwise is worth missed.
func (s *settler) valueAt(sc *scope, goal mode, to int, reached, missed float64) float64 {
	if repeats := sc.repeats(to); repeats || !sc.holds(to) {
		if repeats == (goal == staying) {
			return reached
		}
		return missed
	}
	// A side entry into an inner loop is valued as an entry at its header.
	for l := s.nodes[to].loop; l != sc.index; l = s.loops[l].parent {
		to = s.loops[l].first
	}
	return s.value[to]
}

// steer points the unknown branches that free allows at the longest way to the
// goal. It leaves in value each block's cost to the goal, or NaN where there is no way.
func (s *settler) steer(sc *scope, goal mode, free func(place int) bool) {
	toGoal := func(to int) float64 { return s.valueAt(sc, goal, to, 0, math.NaN()) }
	for _, place := range slices.Backward(s.own) {
		n := &s.nodes[place]
		if n.loop != sc.index {
			var after mean
			for _, e := range s.loops[n.loop].exits {
				after.add(toGoal(e.to), e.flow)
			}
			s.value[place] = s.loops[n.loop].cost + after.get()
			continue
		}
		taken, next := toGoal(n.taken), toGoal(n.next)
		odds := n.odds[overall]
		if branch := s.rules.Branches[n.block]; branch.Conditional {
			if odds = branch.Odds; !branch.Known {
				odds = s.choose(branch.Prefer, taken, next)
			}
			if free(place) {
				n.odds[overall] = odds
			}
		}
		var after mean
		after.add(taken, odds)
		after.add(next, 1-odds)
		s.value[place] = s.rules.Cost[n.block] + after.get()
	}
}

// choose gives the odds, 0 or 1, of a branch whose sides cost taken and next.
func (s *settler) choose(prefer Side, taken, next float64) float64 {
	var take bool
	switch {
	case math.IsNaN(taken) || math.IsNaN(next):
		take = !math.IsNaN(taken)
	case s.rules.Shortest:
		take = taken < next
	case prefer != Either && math.Abs(taken-next) < avoided/2:
		take = prefer == Taken
	default:
		take = taken > next
	}
	if take {
		return 1
	}
	return 0
}

// A mean is a weighted mean that leaves out NaN, and is NaN if nothing remains.
type mean struct{ sum, weight float64 }

func (m *mean) add(value, weight float64) {
	if weight > 0 && !math.IsNaN(value) {
		m.sum += value * weight
		m.weight += weight
	}
}

func (m *mean) get() float64 { return m.sum / m.weight }

// condition sets the odds of a loop's branches on the trips that reach the goal.
func (s *settler) condition(sc *scope, goal mode) {
	chance := func(to int) float64 { return s.valueAt(sc, goal, to, 1, 0) }
	for _, place := range slices.Backward(s.own) {
		n := &s.nodes[place]
		if n.loop != sc.index {
			s.value[place] = 0
			for _, e := range s.loops[n.loop].exits {
				s.value[place] += e.flow * chance(e.to)
			}
			continue
		}
		taken := n.odds[overall] * chance(n.taken)
		s.value[place] = taken + (1-n.odds[overall])*chance(n.next)
		switch {
		case s.value[place] > 0:
			n.odds[goal] = taken / s.value[place]
		case goal == staying && sc.holds(n.taken) && !sc.holds(n.next):
			n.odds[goal] = 1
		case goal == staying && !sc.holds(n.taken):
			n.odds[goal] = 0
		default:
			n.odds[goal] = n.odds[overall]
		}
	}
}

// openExit sets the odds of the best way out of a loop so that a trip leaves
// with probability want, or as near to it as can be, and returns that probability.
func (s *settler) openExit(sc *scope, counted int, leaves, want float64) float64 {
	// Code that no trip runs yet may become the way out. Where an exit is to be
	// narrowed instead, it becomes part of the trip, and keeps its longest way.
	s.steer(sc, lastTrip, func(place int) bool { return s.passed[place] == 0 && want > leaves })
	best, bestRank, takenLeaves := kernel.None, 0, false
	for _, place := range s.own {
		n := &s.nodes[place]
		if n.loop != sc.index || s.passed[place] == 0 || n.taken == n.next {
			continue
		}
		taken, next := s.exitRank(sc, n, n.taken, n.odds[overall]), s.exitRank(sc, n, n.next, 1-n.odds[overall])
		rank := max(taken, next)
		if rank > 0 && n.block == counted {
			rank = math.MaxInt
		}
		if rank > 0 && rank >= bestRank {
			best, bestRank, takenLeaves = place, rank, taken > next
		}
	}
	if best == kernel.None {
		return leaves
	}

	sc.exit = s.nodes[best].block
	leaveWith := func(odds float64) float64 {
		if !takenLeaves {
			odds = 1 - odds
		}
		s.nodes[best].odds[overall] = odds
		return s.measure(sc)
	}
	least, most := leaveWith(0), leaveWith(1)
	if most <= least || want <= least*(1+1e-9) {
		return leaveWith(0)
	}
	if want >= most*(1-1e-9) {
		return most
	}
	odds := (want - least) / (most - least)
	leaves = leaveWith(odds)
	// 1-odds loses the low digits of small odds, and with them of a large count.
	if exact := least + odds*(most-least); leaves > 0 {
		for i := range s.leaving {
			s.leaving[i].flow *= exact / leaves
		}
		return exact
	}
	return leaves
}

// exitRank rates an edge as the way out of a loop; 0 means that it is none.
func (s *settler) exitRank(sc *scope, from *node, to int, odds float64) int {
	rank := 0
	switch {
	case sc.repeats(to):
		return 0
	case !sc.holds(to) && s.scope(sc.parent).holds(to):
		rank = 3
	case !sc.holds(to):
		rank = 2
	case odds == 0 && !math.IsNaN(s.valueAt(sc, lastTrip, to, 0, 0)):
		rank = 1
	default:
		return 0
	}
	if !s.rules.Branches[from.block].Known {
		rank += 3
	}
	return rank
}

// anyExit finds where a loop goes on when only its inner loops can leave it.
func (s *settler) anyExit(sc *scope) int {
	for place := sc.end - 1; place >= sc.first; place-- {
		for _, to := range [...]int{s.nodes[place].taken, s.nodes[place].next} {
			if !sc.holds(to) {
				return to
			}
		}
	}
	return len(s.nodes)
}

// mergeEdges returns a copy of edges with one edge to each target, scaled.
func mergeEdges(edges []edge, scale float64) []edge {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.to, b.to) })
	var merged []edge
	for _, e := range edges {
		if last := len(merged) - 1; last >= 0 && merged[last].to == e.to {
			merged[last].flow += e.flow * scale
		} else {
			merged = append(merged, edge{e.to, e.flow * scale})
		}
	}
	return merged
}
