package advice

// What fewer or more registers do to code is the compiler's choice: it may spill, recompute or
// reorder. So where there is source, such advice is compiled, and the build's figures replace the model's.

import (
	"context"
	"fmt"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

// A BuildChange is another way to compile the source, as in package analysis.
type BuildChange struct {
	Waves, GroupSize int
	FloatLiterals    bool
}

// Recompiled is the kernel as it is built with a change.
type Recompiled struct {
	timing.Steady  // of the focus
	ExpectedCycles float64
	Resources      occupancy.Resources
	WavesPerSIMD   float64
	Classes        []string // of cost, that the focus runs
}

// A rebuild is the way to check a proposal with the compiler.
type rebuild struct {
	BuildChange
	// attempt names it, as in "for 5 waves".
	attempt string
	// message takes the place of the proposal's once the build has gained.
	message func(*Recompiled) string
}

// recompile gives advice the figures of its build. If that does not gain, it returns a sentence on why.
func (s *Subject) recompile(ctx context.Context, c *candidate, a *Advice) (refuted string, err error) {
	if c.rebuild == nil || s.Recompile == nil {
		return "", nil
	}
	built, err := s.Recompile(ctx, c.rebuild.BuildChange)
	if built == nil {
		return "", err
	}
	a.After, a.ExpectedAfter, a.Recompiled, a.Message = built.Steady, built.ExpectedCycles, true, c.rebuild.message(built)
	a.Share = 1 - built.Cycles/s.Focus.Cycles
	expected, spills := 1-built.ExpectedCycles/a.ExpectedBefore, (built.Resources.ScratchBytes-s.Resources.ScratchBytes)/4
	switch {
	case s.Level != model.FromL1:
	case a.Basis == OfExpected || spills > 0 && expected < a.Share:
		a.Basis, a.Share = OfExpected, expected
	default:
		a.Message += underMisses(a.Share, expected)
	}
	if a.Share >= c.least {
		return "", nil
	}
	outcome := "saves only " + percent(a.Share)
	if a.Share < 0.005 {
		outcome = "is no faster"
	}
	if spills > 0 {
		outcome = "spills " + words.Count(spills, "value") + " and " + outcome
	}
	return fmt.Sprintf(" Recompiled %s, it %s.", c.rebuild.attempt, outcome), nil
}
