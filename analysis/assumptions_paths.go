package analysis

// What is assumed of the way through the code: trips, branches and calls.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/sourceline"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// mostAssumedLoops is how many assumptions a kernel's trips get. The last stands for all the rest.
const mostAssumedLoops = 8

func assumedTrips(s *study, scopes []scope) []Assumption {
	var headlines, others []Assumption
	var irreducible places
	for _, sc := range scopes {
		k := sc.fn.kernel
		for l := range k.Loops {
			name, header := k.Loops[l].Name, k.Blocks[k.Loops[l].Header].First
			trips := words.CountPrecise(sc.fn.trips(l), "trip", "trips")
			a := Assumption{
				Topic: "trips", Message: tripsMessage(sc, l, trips, s.setup.machine.Assume.Trips),
				Flag:     "--trips " + name + "=N",
				Headline: sc.inHeadline(header) && (k != s.fn.kernel || s.focus.loop != l),
			}
			if wants := sc.fn.evidence.facts.Loops[l].Wants; wants != nil && sc.fn.loops[l].from == Assumed {
				a.Message += ". " + wantsMessage(wants, sc.fn.loops[l].testsOnly)
			}
			switch {
			case a.Message == "" || !sc.speaksFor(header):
			case a.Headline:
				if a.Brief = tripsBrief(sc, l, trips); len(headlines) < mostAssumedLoops && !sc.fn.evidence.facts.Loops[l].Waterfall {
					a.Flag = "--trips " + tripsPlace(k, l) + "=N"
				}
				headlines = append(headlines, a)
			default:
				others = append(others, a)
			}
			if k.Loops[l].Irreducible {
				irreducible.add(sc, header)
			}
		}
	}
	list := slices.Concat(headlines, others)
	if len(list) > mostAssumedLoops {
		rest, more := &list[mostAssumedLoops-1], len(list)-mostAssumedLoops+1
		rest.Message = fmt.Sprintf("The trips of %d more loops are assumed; the regions give each", more)
		if rest.Flag = "--trips LABEL=N"; rest.Headline {
			rest.Brief = fmt.Sprintf("the trips of %d more loops", more)
		}
		list = list[:mostAssumedLoops]
	}
	return append(list, irreducible.state("trips", "A loop with several entries has its trips counted at its header, on LINES", "", "")...)
}

// loopName names a loop by its source line where it has one.
func loopName(k *kernel.Kernel, l int) string {
	if source := loopPosition(k, l); !source.IsZero() {
		return "the loop at " + source.Short()
	}
	return k.Loops[l].Name
}

func tripsBrief(sc scope, l int, trips string) string {
	brief, facts := trips+" of "+loopName(sc.fn.kernel, l), &sc.fn.evidence.facts.Loops[l]
	switch from := sc.fn.loops[l].from; {
	case from == Assumed && facts.Waterfall:
		return brief + ", one for each distinct value"
	case from == Assumed && facts.Wants != nil && len(facts.Wants.Arguments) == 1 && !facts.Wants.GroupSize && !facts.Wants.Groups:
		return brief + ", which --arg " + facts.Wants.Arguments[0] + "=N would fix"
	case from == Inferred && facts.AtMost:
		return brief + ", with no early exit"
	}
	return brief
}

// tripsMessage says what a loop's count rests on, or gives "" if it is certain.
func tripsMessage(sc scope, l int, trips string, usual int) string {
	k := sc.fn.kernel
	name, facts, count := k.Loops[l].Name, &sc.fn.evidence.facts.Loops[l], &sc.fn.loops[l]
	if source := loopPosition(k, l); !source.IsZero() {
		name += " (" + source.Short() + ")"
	}
	switch asked := sc.fn.timed.Listing().Loops[l].Runs; {
	case count.from == Assumed && facts.Waterfall:
		return fmt.Sprintf("%s is a waterfall loop, with one trip for each distinct value among the lanes (1 to 64); %s assumed", name, trips)
	case count.from == Assumed && count.nested:
		return fmt.Sprintf("The trips of %s are not known; %s assumed inside another assumed loop, and %d once that has a count", name, trips, usual)
	case count.from == Assumed:
		return fmt.Sprintf("The trips of %s are not known; %s assumed", name, trips)
	case count.from == Inferred && facts.AtMost:
		return fmt.Sprintf("%s makes at most %s; it is taken not to leave early", name, trips)
	case count.from == Inferred && facts.Assumed != 0:
		return fmt.Sprintf("%s makes %s, given that %s", name, trips, strings.Join(facts.Assumed.Phrases(), "; "))
	case asked < 1 && sc.inHeadline(k.Blocks[k.Loops[l].Header].First):
		return fmt.Sprintf("The path enters %s, so it makes one trip and not %s", name, words.Precise(asked))
	}
	return ""
}

// wantsMessage says what a loop's trips, N, hang on and how to give that.
func wantsMessage(w *lanes.Wants, testsOnly bool) string {
	var names, flags []string
	for _, name := range w.Arguments {
		if flags = append(flags, "--arg "+name+"=…"); strings.ContainsAny(name[:1], "+0123456789") {
			name = "arg[" + name + "]"
		}
		names = append(names, name)
	}
	if w.GroupSize {
		names, flags = append(names, "the group's size"), append(flags, "--group-size X,Y,Z")
	}
	if w.Groups {
		names, flags = append(names, "the dispatch"), append(flags, "--groups X,Y,Z")
	}
	pass := ": pass " + strings.Join(flags, " ")
	formula, rest := names[0], w.Intercept
	switch divisor := math.Round(1 / w.Slope); {
	case w.Slope > 1 && w.Slope == math.Round(w.Slope):
		formula = fmt.Sprintf("%.0f * %s", w.Slope, formula)
	case w.Slope == 0 || math.Abs(divisor*w.Slope-1) > 1e-9:
		return "N depends on " + words.And(names) + pass
	case divisor > 1:
		formula = fmt.Sprintf("%s / %.0f", formula, divisor)
	}
	if testsOnly {
		rest--
	}
	if rest > 0 {
		formula += fmt.Sprintf(" + %.0f", rest)
	} else if rest < 0 {
		formula += fmt.Sprintf(" - %.0f", -rest)
	}
	if w.AtMost {
		return "N is at most " + formula + pass
	}
	return "N = " + formula + pass
}

func assumedBranches(s *study, scopes []scope) []Assumption {
	// A mark that holds a loop's exit without the loop has no trips to decide that branch.
	markGuesses := func(fn *function, index int) bool {
		return fn.kernel == s.fn.kernel && s.focus.out.Kind == MarkedRegion && s.focus.measure.Pass.GuessesOutsideLoops(index)
	}
	var uniform, divergent, shaped, sampled, entered places
	for _, sc := range scopes {
		fn := sc.fn
		for b, branch := range fn.timed.Listing().Branches {
			block, facts := &fn.kernel.Blocks[b], &fn.evidence.facts.Branches[b]
			switch last := block.End - 1; {
			case !branch.Conditional || block.Order == kernel.None || fn.setByTrips(b) && !markGuesses(fn, last):
			case branch.Known:
				if _, from := decideBranch(fn.kernel, b, &fn.evidence); from != Inferred {
					break
				}
				for assumed, p := range map[lanes.Assumptions]*places{lanes.AssumedShape: &shaped, lanes.AssumedSample: &sampled, lanes.AssumedActive: &entered} {
					if facts.Assumed&assumed != 0 {
						p.add(sc, last)
					}
				}
			case facts.Divergent:
				divergent.add(sc, last)
			default:
				uniform.add(sc, last)
			}
		}
	}
	const flag = "--branch LINE=taken|not|P"
	return slices.Concat(
		uniform.state("branches", "The direction of the branch on LINES is not known; the longest path is taken",
			"the longest path at the branch on LINES", flag),
		divergent.state("branches", "Lanes may disagree at the branch on LINES; both sides are taken to run",
			"both sides of the branch on LINES run", flag),
		shaped.state("branches", "The direction of the branch on LINES follows from the work-item ids, given that the group is one row",
			"the group is one row of work-items", "--group-size X,Y,Z"),
		sampled.state("branches", "The odds of the branch on LINES are those over a sample of the trips",
			"a sample of the trips gives the odds of the branch on LINES", "--launch TOML"),
		entered.state("branches", "The odds of the branch on LINES follow from constants, given that data leaves some lane active",
			"some lane is still active at the branch on LINES", flag),
	)
}

func assumedCalls(s *study, scopes []scope) []Assumption {
	var untimed, all places
	for _, sc := range scopes {
		for _, c := range sc.fn.timed.Listing().Calls {
			all.add(sc, c.Index)
		}
		for _, index := range s.untimed[0].in(sc.fn) {
			untimed.add(sc, index)
			all.add(sc, index)
		}
	}
	return slices.Concat(
		untimed.state("calls", "The call on LINES cannot be followed, or is recursive; only the jump is counted",
			"no time for the call on LINES, which cannot be followed", "--launch TOML"),
		all.usual("calls", "A callee is taken to leave EXEC and the scratch descriptor as it found them", "a callee leaves the same lanes active", ""),
	)
}

// tripsPlace names a loop for --trips: by its source line, if that reaches it.
func tripsPlace(k *kernel.Kernel, l int) string {
	source := loopPosition(k, l).Short()
	if file, line := sourceAt(k, source); file != nil {
		const anyTrips = 1000
		if loops, _ := file.Trips(line, anyTrips); slices.ContainsFunc(loops, func(t sourceline.LoopTrips) bool { return t.Loop == l }) {
			return source
		}
	}
	return k.Loops[l].Name
}
