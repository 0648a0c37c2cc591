package analysis

import (
	"sync"

	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// The scheduler's budgets, in issued instructions. The whole kernel and the focus are
// always scheduled. The other regions share one budget that grows with the code. The
// advice, the memory levels and the wave curve each have a fixed one, which is smaller
// for each kernel of a file of very many.
const (
	regionBudget     = 200_000
	regionBudgetEach = 150 // more for each instruction
	whatIfBudget     = 300_000
	whatIfKernels    = 20 // that have the whole of it
)

// A setup is what all the kernels of one analysis have in common.
type setup struct {
	module      *kernel.Module
	machine     *machines.Machine
	opts        *Options
	kernels     int // that are analyzed
	timer       *timing.Timer
	figures     func() []machines.Figure
	rowPorts    portCache
	calleeTerms calleeTerms
}

func newSetup(module *kernel.Module, machine *machines.Machine, opts *Options, kernels int) *setup {
	return &setup{
		module: module, machine: machine, opts: opts, kernels: kernels,
		timer: timing.New(machine), figures: sync.OnceValue(machine.Figures),
		rowPorts: newPortCache(machine.Unit.SIMDs), calleeTerms: calleeTerms{},
	}
}

// budget returns a budget of so many issues, which Options.Full lifts.
func (s *setup) budget(issues int) *timing.Budget {
	if s.opts.Full {
		return timing.Unlimited()
	}
	return &timing.Budget{Left: int64(issues)}
}

func (s *setup) isQuick() bool {
	o := s.opts
	return o.Detail&(SummaryOnly|Quick) == SummaryOnly|Quick && !o.Full && o.Memory != model.Auto && o.Groups == [3]int{} && len(o.Profiles) == 0
}

// focusBudget is that of the kernel and the focus, which are always scheduled.
func (s *setup) focusBudget() *timing.Budget {
	budget := timing.Unlimited()
	budget.Quick = s.isQuick()
	return budget
}

func (s *setup) whatIfBudget() *timing.Budget {
	return s.budget(whatIfBudget * whatIfKernels / max(s.kernels, whatIfKernels))
}

func (s *setup) errorAt(k *kernel.Kernel, index int, cause string) error {
	in := &k.Code[index]
	return &kernel.Error{File: s.module.File, Line: int(in.Line), Column: int(in.Column), Cause: cause}
}
