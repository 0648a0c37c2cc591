package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

// A unitLoop is a loop of the kernel or of a function that it calls.
type unitLoop struct {
	unit *unit
	loop int
}

// A term is an assumed loop of a pass that lies in no other assumed loop of it.
type term struct {
	unitLoop
	entries float64
}

// formulaVariables name the trips of the loops in a formula.
var formulaVariables = [...]string{"N", "M", "K", "J"}

func (m *measure) formulaTerms() (terms []term) {
	u, graph := m.timing.unit, m.course.graph
	first, end := m.flow.Inner()
	covered := make([]bool, end-first)
	for l := first; l < end; l++ {
		own, parent := m.course.loopOf[l], graph.Loops[l].Parent
		if m.flow.Entries(l) == 0 || own == kernel.None {
			continue
		}
		covered[l-first] = parent >= first && covered[parent-first]
		if !covered[l-first] && u.counts[own].from == Assumed {
			covered[l-first] = true
			terms = append(terms, term{unitLoop{u, own}, m.flow.Entries(l)})
		}
	}
	if len(m.timing.calls) == 0 {
		return terms
	}
	found := map[unitLoop]int{}
	for s := range m.stretches() {
		if l := graph.Blocks[s.block].Loop; s.runs == 0 || l >= first && covered[l-first] {
			continue
		}
		for _, c := range m.timing.callsIn(s.first, s.end) {
			for _, t := range c.callee.largestTerms() {
				at, ok := found[t.unitLoop]
				if !ok {
					at, found[t.unitLoop] = len(terms), len(terms)
					terms = append(terms, term{unitLoop: t.unitLoop})
				}
				terms[at].entries += s.runs * t.entries
			}
		}
	}
	return terms
}

// largestTerms gives a callee's terms, as many as a formula shows.
func (t *timing) largestTerms() []term {
	if !t.hasTerms {
		t.terms, t.hasTerms = largest(t.pass.formulaTerms()), true
	}
	return t.terms
}

func largest(terms []term) []term {
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(b.slope(), a.slope()) })
	return terms[:min(len(terms), len(formulaVariables))]
}

// slope gives the cycles that one more trip of the loop adds to the pass.
func (t term) slope() float64 {
	u := t.unit
	if u.tripLatency[t.loop] == 0 {
		u.tripLatency[t.loop] = round(u.timing.measure(newPass(LoopRegion, u.whole, t.loop)).lone.total)
	}
	return round(t.entries * u.tripLatency[t.loop])
}

// writeFormulas gives each latency that rests on assumed trips as a constant plus
// the steady trip of each loop. Past the largest few, loops join the constant.
func (r *report) writeFormulas() {
	for _, reg := range r.regions {
		if reg.Kind == LoopRegion {
			r.tripLatency[reg.loop] = reg.Latency
		}
	}
	for _, reg := range r.regions {
		constant := reg.Latency
		var text strings.Builder
		for i, t := range largest(reg.terms) {
			constant -= t.slope() * t.unit.tripsOf(t.loop)
			fmt.Fprintf(&text, " + %s × %s", number(t.slope()), formulaVariables[i])
			reg.FormulaLoops = append(reg.FormulaLoops, t.unit.kernel.Loops[t.loop].Name)
		}
		switch sum := strings.TrimPrefix(text.String(), " + "); {
		case sum == "" || round(constant) == 0:
			reg.Formula = sum
		case constant < 0: // the last trip leaves before its end
			reg.Formula = sum + " - " + number(-constant)
		default:
			reg.Formula = number(constant) + " + " + sum
		}
	}
}
