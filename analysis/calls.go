package analysis

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A callTarget is a function that a call reaches, with its share of the call's executions.
type callTarget struct {
	kernel *kernel.Kernel
	share  float64
	calls  uint64 // in a run; 0 without one
}

// targetsOf lists where a call goes, the commonest first: as in the run, or else as the loader found.
func targetsOf(fn *function, index int) (targets []callTarget) {
	p := fn.evidence.profile
	if p != nil && p.Executions[index] > 0 {
		for callee, calls := range p.Callees[index] {
			targets = append(targets, callTarget{callee, float64(calls) / float64(p.Executions[index]), calls})
		}
	}
	if call := flow.CallAt(fn.kernel, index); targets == nil && call != nil && call.Callee != nil {
		if targets = []callTarget{{kernel: call.Callee, share: 1}}; p != nil {
			targets[0].calls = p.Executions[index]
		}
	}
	slices.SortFunc(targets, func(a, b callTarget) int {
		return cmp.Or(cmp.Compare(b.calls, a.calls), cmp.Compare(a.kernel.Name, b.kernel.Name))
	})
	return slices.DeleteFunc(targets, func(t callTarget) bool { return len(t.kernel.Code) == 0 })
}

// planCalls plans the functions that fn calls, and notes the calls that it cannot time.
func (p *planner) planCalls(fn *function, v *view) (calls []timing.Call, err error) {
	k := fn.kernel
	for i := range k.Code {
		if !k.Code[i].Op.Has(isa.Call | isa.IndirectJump) {
			continue
		}
		targets := targetsOf(fn, i)
		if len(targets) == 0 && (k.Code[i].Op.Has(isa.Call) || flow.CallAt(k, i) != nil) {
			fn.unknownCalls = append(fn.unknownCalls, i)
		}
		call := timing.Call{Index: i}
		// A recursion is counted where it starts. Its inner calls only show how the loads in flight delay the callee.
		var reentered []timing.Target
		for _, target := range targets {
			callee, err := p.plan(target.kernel, v)
			if err != nil {
				return nil, err
			}
			if callee.timed == nil {
				fn.recursiveCalls, callee.reentries = append(fn.recursiveCalls, i), callee.reentries+target.calls
				reentered = append(reentered, timing.Target{Function: callee.withoutCalls()})
				continue
			}
			if fn.callees == nil {
				fn.callees = map[int][]*function{}
			}
			fn.callees[i] = append(fn.callees[i], callee)
			call.Targets = append(call.Targets, timing.Target{Function: callee.timed, Times: target.share * callee.activations()})
		}
		if call.Targets = append(call.Targets, reentered...); call.Targets != nil {
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// activations gives how often the function ran for each call from outside its recursion.
func (fn *function) activations() float64 {
	if fn.reentries == 0 || fn.evidence.profile == nil {
		return 1
	}
	k, p := fn.kernel, fn.evidence.profile
	all := float64(p.Executions[0])
	for _, pred := range k.Blocks[0].Preds {
		all -= p.edgeRuns(k, pred, 0)
	}
	return max(1, all/max(1, all-float64(fn.reentries)))
}

// untimedCalls finds the calls of which the figures count only the jump.
type untimedCalls struct {
	root  *function
	found map[*function]bool // whether a pass through a callee makes one
}

func newUntimedCalls(root *function) *untimedCalls { return &untimedCalls{root, map[*function]bool{}} }

// in lists those of one function. With a run, a recursion is counted at the call that
// starts it, unless that lies outside the function that is reported on.
func (u *untimedCalls) in(fn *function) []int {
	if fn.evidence.profile != nil && u.root.reentries == 0 {
		return fn.unknownCalls
	}
	return slices.Concat(fn.unknownCalls, fn.recursiveCalls)
}

// madeBy reports whether code that runs each instruction of fn so often makes such a call, itself or in a callee.
func (u *untimedCalls) madeBy(fn *function, runs func(index int) float64) bool {
	if slices.ContainsFunc(u.in(fn), func(index int) bool { return runs(index) > 0 }) {
		return true
	}
	for index, callees := range fn.callees {
		if runs(index) > 0 && slices.ContainsFunc(callees, u.madeByCallee) {
			return true
		}
	}
	return false
}

func (u *untimedCalls) madeByCallee(callee *function) bool {
	if _, ok := u.found[callee]; !ok {
		u.found[callee] = u.madeBy(callee, callee.timed.Runs)
	}
	return u.found[callee]
}

// warnOfUntimedCalls warns at each call of the kernel through which it runs code that is not timed.
func warnOfUntimedCalls(s *study) {
	causes := map[int]string{}
	for class, fn := range s.classes {
		untimed := s.untimed[class]
		blame := func(index int, cause string) {
			if fn.timed.Runs(index) > 0 {
				causes[index] = cause
			}
		}
		for index, callees := range fn.callees {
			if at := slices.IndexFunc(callees, untimed.madeByCallee); at >= 0 {
				blame(index, callees[at].kernel.Name+" makes a call that is recursive or cannot be followed, of which only the jump is timed")
			}
		}
		for _, index := range untimed.in(fn) {
			blame(index, "this call is recursive, so only its jump is timed")
		}
		for _, index := range fn.unknownCalls {
			blame(index, "this call goes to code that the file does not hold, or to an address that is not known, so only its jump is timed")
		}
	}
	indices := sortedKeys(causes)
	for _, index := range indices[:min(len(indices), lint.MaxPerCode)] {
		s.note(kernel.SeverityWarning, diag.UntimedCall, index, causes[index]+"; the cycles are lower bounds, and --launch times what a run calls")
	}
}
