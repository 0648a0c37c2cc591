package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// A scope is code whose assumptions a report states: the kernel, or a function that it calls.
type scope struct {
	*unit
	// headline reports whether the focus's pass runs an instruction.
	headline func(index int) bool
}

// A group gathers the places that share one assumption.
type group struct {
	lines    []int
	headline int // the first line that the focus runs, or 0
}

func (g *group) add(s scope, index int) {
	line := s.line(index)
	if g.lines = append(g.lines, line); g.headline == 0 && s.headline(index) {
		g.headline = line
	}
}

func (g *group) example() int {
	if g.headline != 0 {
		return g.headline
	}
	return g.lines[0]
}

func (r *report) assume(a Assumption) {
	if !a.Headline {
		a.Brief = ""
	}
	r.Assumptions = append(r.Assumptions, a)
}

func (r *report) stateAssumptions() {
	scopes := r.scopes()
	r.assumeTrips(scopes)
	r.assumeBranches(scopes)
	r.assumeLaunch()
	r.assumeMemory(scopes)
	r.assumeCalls(scopes)
	r.assumeMachine()
	r.assumeMethod()
}

func (r *report) scopes() []scope {
	m := r.focus().measure
	inFocus := func(index int) bool {
		if index -= m.course.base; index < 0 || index >= len(m.course.graph.Code) {
			return false
		}
		runs, _ := m.flow.Block(m.course.graph.BlockAt(index))
		return runs > 0
	}
	scopes := []scope{{r.unit, inFocus}}
	seen := map[*unit]bool{}
	// Callees that the focus runs are found first, so that they count as such.
	for _, onlyHeadline := range [...]bool{true, false} {
		for at := 0; at < len(scopes); at++ {
			for _, c := range scopes[at].callees {
				if runs := scopes[at].headline(c.index); !seen[c.unit] && (runs || !onlyHeadline) {
					seen[c.unit] = true
					scopes = append(scopes, scope{c.unit, func(int) bool { return runs }})
				}
			}
		}
	}
	return scopes
}

func (r *report) assumeTrips(scopes []scope) {
	var assumed []Assumption
	var irreducible group
	for _, s := range scopes {
		k := s.kernel
		for l := range k.Loops {
			name, header := k.Loops[l].Name, k.Blocks[k.Loops[l].Header].First
			trips, facts := counted(s.tripsOf(l), "trip", "trips"), &s.facts.Loops[l]
			a := Assumption{Topic: "trips", Flag: "--trips " + name + "=N", Brief: trips + " of " + name}
			a.Headline = s.headline(header) && (s.unit != r.unit || r.focus().loop != l)
			switch from := s.counts[l].from; {
			case from == Assumed && facts.Waterfall:
				a.Message = fmt.Sprintf("%s is a waterfall loop, with one trip for each distinct value among the lanes (1 to 64); %s assumed", name, trips)
			case from == Assumed && s.counts[l].nested:
				a.Message = fmt.Sprintf("The trips of %s are not known; %s assumed inside another assumed loop, and %d once that has a count",
					name, trips, r.machine.Assume.Trips)
			case from == Assumed:
				a.Message = fmt.Sprintf("The trips of %s are not known; %s assumed", name, trips)
			case from == Inferred && facts.AtMost:
				a.Message = fmt.Sprintf("%s makes at most %s; it is taken not to leave early", name, trips)
			case from == Inferred && facts.Assumed != 0:
				a.Message = fmt.Sprintf("%s makes %s, given that %s", name, trips, strings.Join(facts.Assumed.Phrases(), "; "))
			case s.counts[l].Runs < 1 && s.headline(header):
				a.Message = fmt.Sprintf("The path enters %s, so it makes one trip and not %s", name, number(s.counts[l].Runs))
			}
			if a.Message != "" {
				assumed = append(assumed, a)
			}
			if k.Loops[l].Irreducible {
				irreducible.add(s, header)
			}
		}
	}
	slices.SortStableFunc(assumed, func(a, b Assumption) int { return rank(b.Headline) - rank(a.Headline) })
	if len(assumed) > mostListed {
		rest := &assumed[mostListed-1]
		more := len(assumed) - mostListed + 1
		rest.Message = fmt.Sprintf("The trips of %d more loops are assumed; the regions give each", more)
		rest.Brief, rest.Flag = fmt.Sprintf("trips of %d more loops", more), "--trips LABEL=N"
		assumed = assumed[:mostListed]
	}
	for _, a := range assumed {
		r.assume(a)
	}
	if len(irreducible.lines) > 0 {
		r.assume(Assumption{Topic: "trips", Message: "A loop with several entries has its trips counted at its header, on " + onLines(irreducible.lines)})
	}
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (r *report) assumeBranches(scopes []scope) {
	var uniform, divergent, shaped group
	for _, s := range scopes {
		for b, block := range s.kernel.Blocks {
			switch {
			case block.Order == kernel.None || s.setByTrips(b) && (s.unit != r.unit || !r.markGuesses(block.End-1)):
			case !s.whole.unknown[b]:
				if facts := &s.facts.Branches[b]; facts.Assumed != 0 && facts.Direction != lanes.Undecided {
					if _, from := s.branchAt(b); from == Inferred {
						shaped.add(s, block.End-1)
					}
				}
			case s.facts.Branches[b].Divergent:
				divergent.add(s, block.End-1)
			default:
				uniform.add(s, block.End-1)
			}
		}
	}
	state := func(g group, message, brief string) {
		if len(g.lines) > 0 {
			r.assume(Assumption{
				Topic: "branches", Message: fmt.Sprintf(message, onLines(g.lines)), Headline: g.headline != 0,
				Flag: fmt.Sprintf("--branch %d=taken|not|P", g.example()), Brief: brief,
			})
		}
	}
	state(uniform, "The direction of the branch on %s is not known; the longest path is taken", "the longest path")
	state(divergent, "Lanes may disagree at the branch on %s; both sides are taken to run", "both sides of divergent branches")
	if len(shaped.lines) > 0 {
		r.assume(Assumption{
			Topic: "branches", Flag: "--group-size X,Y,Z", Headline: shaped.headline != 0, Brief: "a group of one row",
			Message: "The direction of the branch on " + onLines(shaped.lines) + " follows from the work-item ids, given that the group is one row",
		})
	}
}

// markGuesses reports whether the focus is a mark that holds a loop's exit without
// the loop, so that the trips do not decide that branch in its pass.
func (r *report) markGuesses(index int) bool {
	focus := r.focus()
	if focus.Kind != MarkedRegion || index < focus.First || index >= focus.End {
		return false
	}
	c := focus.measure.course
	b := c.graph.BlockAt(index - c.base)
	return c.unknown[b] && c.graph.Blocks[b].Loop == kernel.None
}

func (r *report) assumeLaunch() {
	res := &r.resources
	if res.GroupSizeFrom == occupancy.FromDefault && r.Stage == kernel.Compute {
		r.assume(Assumption{
			Topic: "group-size", Flag: "--group-size N", Headline: true, Brief: fmt.Sprintf("groups of %d", res.GroupSize),
			Message: fmt.Sprintf("The file gives no group size; %d work-items are assumed", res.GroupSize),
		})
	}
	if res.LDSFrom == occupancy.FromDefault && r.usesLDS() {
		r.assume(Assumption{
			Topic: "lds", Flag: "--lds BYTES", Headline: true, Brief: fmt.Sprintf("%d bytes of LDS", res.LDSBytes),
			Message: fmt.Sprintf("The file does not say how much LDS a group takes; %d bytes are assumed", res.LDSBytes),
		})
	}
	if waves := float64(r.opts.Waves); waves > r.Occupancy.WavesPerSIMD {
		r.assume(Assumption{
			Topic: "waves", Flag: "--waves N", Headline: true, Brief: "more waves than fit",
			Message: fmt.Sprintf("The throughput is for %s waves on a SIMD, although only %s fit", number(waves), number(r.Occupancy.WavesPerSIMD)),
		})
	} else if waves > 0 && waves < r.Occupancy.WavesPerSIMD {
		r.assume(Assumption{
			Topic: "waves", Flag: "--waves N", Headline: true, Brief: "an occupancy of " + number(waves),
			Message: fmt.Sprintf("The throughput is for an occupancy of %s, although %s waves fit on a SIMD", number(waves), number(r.Occupancy.WavesPerSIMD)),
		})
	}
}

func (r *report) usesLDS() bool {
	return r.resources.LDSBytes > 0 || slices.ContainsFunc(r.Accesses, func(a Access) bool { return a.Space == "lds" })
}

func (r *report) assumeCalls(scopes []scope) {
	var unknown, all group
	for _, s := range scopes {
		for _, c := range s.callees {
			all.add(s, c.index)
		}
		for _, index := range s.unknownCalls {
			unknown.add(s, index)
			all.add(s, index)
		}
	}
	if len(unknown.lines) > 0 {
		r.assume(Assumption{
			Topic: "calls", Headline: unknown.headline != 0, Brief: "callees not shown cost nothing",
			Message: "The call on " + onLines(unknown.lines) + " goes to code that the file does not hold, or is recursive; only the jump is counted",
		})
	}
	if len(all.lines) > 0 {
		r.assume(Assumption{Topic: "calls", Message: "A callee is taken to leave EXEC and the scratch descriptor as it found them"})
	}
}

// assumeMachine names the board, and the latencies in use that no source fixes.
func (r *report) assumeMachine() {
	m := r.machine
	r.assume(Assumption{
		Topic: "machine", Flag: "--asic NAME",
		Message: fmt.Sprintf("The board is a %s, with %d compute units at %s MHz", m.Board, m.Chip.ComputeUnits, number(m.Chip.ClockMHz)),
	})
	ports := &r.regions[0].Ports
	used := map[string]bool{"latency.lds": ports.LDS > 0, "latency." + r.Memory: ports.VMEM > 0, "latency.scalar_hit": ports.SMEM > 0, "export.latency": ports.Export > 0}
	var guesses []string
	for _, figure := range r.figures() {
		if used[figure.Key] && figure.Grade == machines.Estimate {
			guesses = append(guesses, figure.Key+"="+figure.Value)
		}
	}
	if len(guesses) > 0 {
		r.assume(Assumption{
			Topic: "machine", Flag: "--set " + strings.Split(guesses[0], "=")[0] + "=N",
			Message: "No published measurement gives these latencies, which are estimates: " + listed(guesses),
		})
	}
	if r.Stage != kernel.Function && r.runRate() > r.launchRate() {
		r.assume(Assumption{Topic: "machine", Message: "The chip cannot start waves as fast as they end, so its launch rate sets the waves per second"})
	}
}

func (s *session) figures() []machines.Figure {
	if s.machineFigures == nil {
		s.machineFigures = s.machine.Figures()
	}
	return s.machineFigures
}

func (r *report) assumeMethod() {
	var bounded []string
	add := func(what string, is bool) {
		if is {
			bounded = append(bounded, what)
		}
	}
	add("regions", slices.ContainsFunc(r.Regions, func(reg *Region) bool { return reg.Method == Bounded }))
	add("advice", slices.ContainsFunc(r.Advice, func(a Advice) bool { return a.Method == Bounded }))
	add("memory levels", slices.ContainsFunc(r.Levels, func(l Level) bool { return l.Method == Bounded }))
	add("wave curve", r.Curve != nil && slices.ContainsFunc(r.Curve.Points, func(p Point) bool { return p.Method == Bounded }))
	if len(bounded) > 0 {
		r.assume(Assumption{Topic: "method", Flag: "--full", Message: "To save time, some figures of the " + listed(bounded) + " come from the bounds and not from a schedule"})
	}
	if r.untimedEdits > 0 {
		r.assume(Assumption{Topic: "method", Flag: "--full", Message: fmt.Sprintf("To save time, %d more changes to waits were not timed; each could gain less than those that were", r.untimedEdits)})
	}
	if r.focus().steady.convoy {
		r.assume(Assumption{Topic: "method", Message: "The scheduled waves locked into step, which real ones seldom keep up; the throughput is that of a run that did not"})
	}
}
