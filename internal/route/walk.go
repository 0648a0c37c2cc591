package route

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/kernel"
)

// A Step is one run of a block on a sample path.
type Step struct {
	Block int
	Taken bool
	// Weight is how many runs of the true pass it stands for. The later trips of a
	// shortened loop stand for those that were cut, so a first trip's stall counts once.
	Weight float64
}

// A Walker makes sample paths through a Flow's pass. Branches of fractional odds
// take turns evenly, within one path and from each path to the next.
type Walker struct {
	flow   *Flow
	runs   []float64           // by inner loop: the shortened runs of its header
	spare  []float64           // by inner loop: the fraction of a run carried over
	credit [][numModes]float64 // by place: the fraction of a taken branch carried over
	frames []frame
}

// A frame is a loop that a walk is in.
type frame struct {
	*scope
	trip, trips int
	outer       float64 // the weight around the loop
	whole       bool    // no trip was cut
}

// Walker returns a walker that shortens loops as a Shortening says.
func (f *Flow) Walker(s Shortening) *Walker {
	return &Walker{flow: f, runs: s.runs, spare: make([]float64, len(s.runs)), credit: make([][numModes]float64, len(f.runs))}
}

// Pass appends one more pass to steps. It gives up, and returns false, once
// steps hold more than limit: odds can make a pass longer than expected.
func (w *Walker) Pass(steps []Step, limit int) ([]Step, bool) {
	p, sc := w.flow.plan, w.flow.scope
	w.frames = w.frames[:0]
	place := sc.first
	if place == sc.end {
		return steps, true
	}
	for len(steps) < limit {
		w.enter(place)
		n := &p.nodes[place]
		m, weight := staying, 1.0
		if len(w.frames) > 0 {
			top := &w.frames[len(w.frames)-1]
			weight = top.weight()
			if top.trip == 0 {
				m = entering
			} else if top.trip >= top.trips {
				m = lastTrip
			}
		}
		credit := &w.credit[place-sc.first][m]
		*credit += n.odds[m]
		taken := *credit >= 0.5
		if place = n.next; taken {
			*credit--
			place = n.taken
		}
		steps = append(steps, Step{Block: n.block, Taken: taken, Weight: weight})
		if place = w.leave(place); !sc.holds(place) || sc.repeats(place) {
			return steps, true
		}
	}
	return steps, false
}

// enter opens a frame for each loop that holds place and has none.
func (w *Walker) enter(place int) {
	p, innermost := w.flow.plan, w.flow.scope.index
	depth := len(w.frames)
	if depth > 0 {
		innermost = w.frames[depth-1].index
	}
	for l := p.nodes[place].loop; l != innermost && l != kernel.None; l = p.loops[l].parent {
		w.frames = append(w.frames, frame{scope: &p.loops[l]})
	}
	slices.Reverse(w.frames[depth:])
	for i := depth; i < len(w.frames); i++ {
		fr := &w.frames[i]
		inner := fr.index - w.flow.scope.index - 1
		runs := w.runs[inner] + w.spare[inner]
		fr.trips = max(1, int(math.Round(runs)))
		w.spare[inner] = runs - float64(fr.trips)
		if fr.outer = 1; i > 0 {
			fr.outer = w.frames[i-1].weight()
		}
		if place == fr.first {
			fr.trip = 1
		}
		if w.runs[inner] == fr.runs {
			fr.whole = true
		}
	}
}

// leave closes the frames that an edge to place leaves, counts a new trip, and
// returns where the walk goes on.
func (w *Walker) leave(place int) int {
	for len(w.frames) > 0 {
		top := &w.frames[len(w.frames)-1]
		if top.repeats(place) {
			if top.trip++; top.trip <= top.trips {
				break
			}
			place = top.exits[len(top.exits)-1].to
		} else if top.holds(place) {
			break
		}
		w.frames = w.frames[:len(w.frames)-1]
	}
	return place
}

func (fr *frame) weight() float64 {
	early := fr.trips / 2
	if fr.whole || fr.trip <= early {
		return fr.outer
	}
	return fr.outer * (fr.runs - float64(early)) / float64(fr.trips-early)
}
