package compare

import (
	"math"
	"slices"

	"github.com/gcnca/gcnca/analysis"
)

const unmatched = -1

const (
	// leastLikeness is the least likeness at which two loops of different names are one loop.
	leastLikeness = 0.5
	// lookAhead is how many free loops are tried for each loop, which keeps the time linear.
	lookAhead = 32
)

// matchRegions gives, for each new region, the index of the old one or unmatched.
//
// Marks have the user's names, and go by those. A loop's name is a compiler's label,
// which passes to another loop when code is added, so loops go by shape first: the
// same name and instructions, the same instructions, the most similar mix of instructions
// at that depth, the same name, and at last the same place among the loops.
func matchRegions(old, now []*analysis.Region) []int {
	m := &matcher{old: old, now: now, match: slices.Repeat([]int{unmatched}, len(now)), taken: make([]bool, len(old))}
	if len(old) == 0 || len(now) == 0 {
		return m.match
	}
	m.join(0, 0)
	m.byKey(func(r *analysis.Region) (regionKey, bool) { return regionKey{r.Kind, r.Name, shapeOf(r)}, true })
	m.byKey(func(r *analysis.Region) (regionKey, bool) {
		return regionKey{kind: r.Kind, shape: shapeOf(r)}, r.Loop != nil
	})
	m.byLikeness()
	m.byKey(func(r *analysis.Region) (regionKey, bool) { return regionKey{kind: r.Kind, name: r.Name}, true })
	m.byPlace()
	return m.match
}

type matcher struct {
	old, now []*analysis.Region
	match    []int  // by new region: the old one, or unmatched
	taken    []bool // by old region
}

type regionKey struct {
	kind  analysis.RegionKind
	name  string
	shape shape
}

// A shape is what stays of a loop when labels, registers and the machine change.
type shape struct {
	depth, instructions, classes int
	executed                     float64
}

func shapeOf(r *analysis.Region) shape {
	if r.Loop == nil {
		return shape{}
	}
	return shape{r.Depth, r.Instructions, len(r.Classes), r.Executed}
}

func (m *matcher) join(old, now int) { m.match[now], m.taken[old] = old, true }

// byKey joins free regions that have equal keys, in order.
func (m *matcher) byKey(keyOf func(*analysis.Region) (regionKey, bool)) {
	free := map[regionKey][]int{}
	for i, r := range m.old {
		if key, ok := keyOf(r); ok && !m.taken[i] {
			free[key] = append(free[key], i)
		}
	}
	for i, r := range m.now {
		key, ok := keyOf(r)
		if !ok || m.match[i] != unmatched {
			continue
		}
		// Of loops that only their mix of instructions tells apart, take the most similar.
		if candidates := free[key]; len(candidates) > 0 {
			best := m.mostAlike(candidates, r, func(*analysis.Region) float64 { return 0 })
			if r.Loop == nil {
				best = 0
			} else if key.shape != (shape{}) && likeness(m.old[candidates[best]], r) < leastLikeness {
				continue
			}
			m.join(candidates[best], i)
			free[key] = without(candidates, best)
		}
	}
}

// without drops an element near the front, in time that does not grow with the rest.
func without(list []int, at int) []int {
	copy(list[1:], list[:at])
	return list[1:]
}

// mostAlike returns the place, among the first candidates, of the one whose likeness
// to r is greatest once its bonus is added.
func (m *matcher) mostAlike(candidates []int, r *analysis.Region, bonus func(*analysis.Region) float64) (best int) {
	most := -1.0
	for at, i := range candidates[:min(len(candidates), lookAhead)] {
		if score := likeness(m.old[i], r) + bonus(m.old[i]); score > most {
			best, most = at, score
		}
	}
	return best
}

func (m *matcher) freeLoops() (old, now []int) {
	for i, r := range m.old {
		if r.Loop != nil && !m.taken[i] {
			old = append(old, i)
		}
	}
	for i, r := range m.now {
		if r.Loop != nil && m.match[i] == unmatched {
			now = append(now, i)
		}
	}
	return old, now
}

// byLikeness asks for a close likeness first, so that a new loop does not take
// the partner of one that changed little.
func (m *matcher) byLikeness() {
	for _, least := range [...]float64{0.9, 0.7, leastLikeness} {
		old, now := m.freeLoops()
		for _, i := range now {
			if len(old) == 0 {
				break
			}
			r := m.now[i]
			best := m.mostAlike(old, r, func(other *analysis.Region) float64 {
				if other.Name == r.Name {
					return 0.05 // settles a near tie
				}
				return 0
			})
			if likeness(m.old[old[best]], r) >= least {
				m.join(old[best], i)
				old = without(old, best)
			}
		}
	}
}

// byPlace joins what is left if both sides have the same nest of loops left.
func (m *matcher) byPlace() {
	old, now := m.freeLoops()
	if slices.EqualFunc(old, now, func(o, n int) bool { return m.old[o].Depth == m.now[n].Depth }) {
		for i := range old {
			m.join(old[i], now[i])
		}
	}
}

// likeness is the overlap of two loops' executed classes, from 0 to 1.
func likeness(a, b *analysis.Region) float64 {
	if a.Loop != nil && b.Loop != nil && a.Depth != b.Depth {
		return 0
	}
	var shared, sumA, sumB float64
	for _, x := range a.Classes {
		sumA += x.Executions
		for _, y := range b.Classes {
			if x.Name == y.Name {
				shared += math.Min(x.Executions, y.Executions)
			}
		}
	}
	for _, y := range b.Classes {
		sumB += y.Executions
	}
	return ratio(shared, max(sumA, sumB))
}
