package analysis

import (
	"context"

	"github.com/gcnca/gcnca/internal/advice"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
)

// advise gives the changes that speed up the focus, and counts those that there was no time to try.
func advise(ctx context.Context, s *study) (list []Advice, untimed int, err error) {
	subject := &advice.Subject{
		Machine: s.setup.machine, Kernel: s.fn.kernel, Group: s.group, Function: s.slowestIn(s.focus.measure).timed,
		Focus: s.focus.forAdvice(), Whole: s.whole().forAdvice(), Load: s.load,
		Usage: s.fn.resources.Usage, Facts: s.fn.groupFacts, WaitEdits: s.flow.lint.Edits,
		Budget: s.setup.whatIfBudget(), TimeAll: s.setup.opts.Full,
	}
	if s.setup.opts.Waves == 0 {
		subject.NextStep = s.occupancy.Next
	}
	found, err := advice.Find(ctx, subject)
	if err != nil {
		return nil, 0, err
	}
	for _, note := range found.Notes {
		s.note(kernel.SeverityNote, note.Code, note.Index, note.Message)
	}
	for _, a := range found.Advice {
		list = append(list, Advice{
			Kind: a.Kind, Message: a.Message, Lines: a.Lines, Method: Method(a.After.Method),
			Gain: words.Round(s.focus.steady.Cycles - a.After.Cycles), After: words.Round(a.After.Cycles), Error: words.Round(a.After.Error),
			Share: words.Round(1 - a.After.Cycles/s.focus.steady.Cycles), Basis: OfThroughput,
		})
	}
	return list, found.Untimed, nil
}

func (r *region) forAdvice() advice.Region {
	return advice.Region{
		Name: r.out.Name, First: r.out.First, End: r.out.End, Passes: r.out.Passes, Measure: r.measure, Cycles: r.steady.Cycles,
	}
}
