package analysis

// A latency that rests on assumed trips is also given as a formula in them.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// A term is an assumed loop of a pass, or of a function that it calls, that lies in no
// other assumed loop of it.
type term struct {
	fn      *function
	loop    int
	entries float64
}

// formulaVariables name the trips of the loops in a formula.
var formulaVariables = [...]string{"N", "M", "K", "J"}

// calleeTerms remembers the largest terms of each function that has been called.
type calleeTerms map[*function][]term

func (c calleeTerms) of(callee *function) []term {
	terms, ok := c[callee]
	if !ok {
		terms = largest(formulaTerms(callee, timing.Alone(callee.timed).Whole(), c))
		c[callee] = terms
	}
	return terms
}

func formulaTerms(fn *function, pass *timing.Pass, callees calleeTerms) (terms []term) {
	loops := pass.InnerLoops()
	covered := make([]bool, len(loops))
	for l, loop := range loops {
		if loop.Entries == 0 || loop.Loop == kernel.None {
			continue
		}
		covered[l] = loop.Parent >= 0 && covered[loop.Parent]
		if !covered[l] && fn.loops[loop.Loop].from == Assumed {
			covered[l] = true
			terms = append(terms, term{fn, loop.Loop, loop.Entries})
		}
	}
	if len(fn.callees) == 0 {
		return terms
	}
	found := map[term]int{} // by the term with no entries
	for b := range pass.Blocks() {
		if l := pass.InnerLoopOf(b); b.Runs == 0 || l >= 0 && covered[l] {
			continue
		}
		for _, c := range fn.timed.CallsIn(b.First, b.End) {
			for n, callee := range fn.callees[c.Index] {
				for _, t := range callees.of(callee) {
					bare := term{fn: t.fn, loop: t.loop}
					at, ok := found[bare]
					if !ok {
						at, found[bare] = len(terms), len(terms)
						terms = append(terms, bare)
					}
					terms[at].entries += b.Runs * c.Targets[n].Times * t.entries
				}
			}
		}
	}
	return terms
}

// largest gives as many terms as a formula shows.
func largest(terms []term) []term {
	slices.SortStableFunc(terms, func(a, b term) int { return cmp.Compare(b.slope(), a.slope()) })
	return terms[:min(len(terms), len(formulaVariables))]
}

// slope gives the cycles that one more trip of the loop adds to the pass.
func (t term) slope() float64 {
	trip, timed := &t.fn.tripLatency[t.loop], timing.Alone(t.fn.timed)
	if *trip == 0 {
		*trip = words.Round(timed.Measure(timed.Trip(t.loop)).Lone.Total)
	}
	return words.Round(t.entries * *trip)
}

// writeFormulas gives each latency that rests on assumed trips as a constant plus
// the steady trip of each loop. Past the largest few, loops join the constant.
func writeFormulas(regions []*region) {
	for _, reg := range regions {
		out := reg.out
		constant := out.Latency
		var text strings.Builder
		for i, t := range largest(reg.terms) {
			constant -= t.slope() * t.fn.trips(t.loop)
			fmt.Fprintf(&text, " + %s × %s", words.Precise(t.slope()), formulaVariables[i])
			out.FormulaLoops = append(out.FormulaLoops, t.fn.kernel.Loops[t.loop].Name)
		}
		switch sum := strings.TrimPrefix(text.String(), " + "); {
		case sum == "" || words.Round(constant) == 0:
			out.Formula = sum
		case constant < 0: // the last trip leaves before its end
			out.Formula = sum + " - " + words.Precise(-constant)
		default:
			out.Formula = words.Precise(constant) + " + " + sum
		}
	}
}
