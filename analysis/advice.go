package analysis

import (
	"context"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/internal/advice"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// mostlyGuessed is the share of the traffic from which a bound on memory is no more than a guess.
const mostlyGuessed = 0.3

// advise gives a result the changes that speed up the focus, and counts those that there was no time to try.
func advise(ctx context.Context, s *study, out *Kernel) (untimed int, err error) {
	opts := s.setup.opts
	subject := &advice.Subject{
		Machine: s.setup.machine, Kernel: s.fn.kernel, Language: advice.Language(opts.Language), Timer: s.setup.timer,
		Group: s.group, Function: s.slowestIn(s.focus.measure).timed,
		Focus: s.focus.forAdvice(), Whole: s.whole().forAdvice(), Load: s.load, Level: opts.Memory,
		Resources: s.fn.resources, NextStep: s.occupancy.Next, FixedWaves: opts.Waves != 0,
		Launch: s.fn.launch, Facts: s.fn.groupFacts, Code: s.flow.code, Waits: s.flow.waits, WaitEdits: s.flow.lint.Edits,
		Budget: adviceBudget(s), TimeAll: opts.Full,
	}
	if s.focus == s.whole() {
		subject.Focus.Expected, subject.Focus.ExpectedCycles = s.expected.measure, s.expected.steady.Cycles
	}
	subject.GuessedTrips = slices.ContainsFunc(s.regions, func(r *region) bool {
		return r != s.focus && r.out.Loop != nil && r.out.TripsFrom == Assumed && r.out.Passes > 0 && r.out.First >= s.focus.out.First && r.out.End <= s.focus.out.End
	})
	if out.Expected.UnknownShare >= mostlyGuessed {
		for _, a := range s.fn.timed.Listing().Accesses {
			if a.Traffic != nil && a.Traffic.L2Bytes > 0 && !a.OwnLevel && s.fn.guessesTraffic(a.Index) {
				subject.GuessedLoads = append(subject.GuessedLoads, a.Index)
			}
		}
	}
	if opts.Profiles == nil {
		subject.Relaunch = s.relaunch
	}
	if opts.Recompile != nil && len(opts.Branches)+len(opts.Loads)+len(opts.Ranges) == 0 { // another build has other lines
		subject.Recompile = s.recompiler(out)
	}
	if out.Expected.ExpectedDispatch != nil {
		subject.Microseconds = out.Expected.Microseconds
	}
	found, err := advice.Find(ctx, subject)
	if err != nil {
		return 0, err
	}
	for _, note := range found.Notes {
		s.note(kernel.SeverityNote, note.Code, note.Index, note.Message)
	}
	for _, a := range found.Advice {
		listed := Advice{
			Kind: a.Kind, Message: a.Message, Lines: a.Lines, Method: Method(a.After.Method),
			Gain: words.Round(s.focus.steady.Cycles - a.After.Cycles), After: words.Round(a.After.Cycles), Error: words.Round(a.After.Error),
			ExpectedGain: words.Round(a.ExpectedBefore - a.ExpectedAfter), ExpectedAfter: words.Round(a.ExpectedAfter),
			GainMicroseconds: words.Round(a.GainMicroseconds), Share: words.Round(a.Share), Basis: AdviceBasis(a.Basis), Recompiled: a.Recompiled,
		}
		for _, e := range a.Edits {
			listed.Edits = append(listed.Edits, ListingEdit(e))
		}
		out.Advice = append(out.Advice, listed)
	}
	out.NoAdvice = found.Bound
	return found.Untimed, nil
}

// adviceBudget lets no one run take all. It is larger where a compiler has already taken far
// longer, and for matrix code, whose bounds say little about its schedule.
func adviceBudget(s *study) *timing.Budget {
	const shortRuns, longRuns = 4, 24
	budget := s.setup.whatIfBudget()
	switch {
	case s.setup.opts.Full:
	case s.setup.opts.Language != "" || s.focus.out.Matrix != nil:
		budget.Left, budget.PerRun = longRuns*budget.Left, budget.Left
	default:
		budget.PerRun = budget.Left / shortRuns
	}
	return budget
}

func (r *region) forAdvice() advice.Region {
	return advice.Region{
		Name: r.out.Name, First: r.out.First, End: r.out.End, Loop: r.loop, Passes: r.out.Passes, Measure: r.measure, Steady: r.steady,
	}
}

// relaunch plans the kernel anew, for a launch that advice wants to try.
func (s *study) relaunch(l advice.Launch) (*advice.Relaunched, error) {
	setup, opts := *s.setup, *s.setup.opts
	setup.opts, opts.Detail, opts.Region = &opts, FiguresOnly|SummaryOnly, ""
	if l.Shape != [3]int{} {
		opts.Resources.GroupShape = l.Shape
	}
	if l.Groups != [3]int{} {
		opts.Groups = l.Groups
	}
	if l.Trips != nil {
		opts.Trips = map[string]float64{}
		maps.Copy(opts.Trips, s.setup.opts.Trips)
		maps.Copy(opts.Trips, l.Trips)
	}
	planner := newPlanner(&setup)
	classes, group, err := planner.planClasses(s.fn.kernel)
	if err != nil {
		return nil, err
	}
	other, err := newStudy(&setup, classes, group, planner.used)
	if err != nil {
		return nil, err
	}
	return &advice.Relaunched{Group: group, Load: other.load, Microseconds: func(ctx context.Context) (float64, error) {
		out, err := analyzeKernel(ctx, other)
		if err != nil {
			return 0, err
		}
		return out.Expected.Microseconds, nil
	}}, nil
}
