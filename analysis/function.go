package analysis

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// maxExecutions is how often one instruction may run in a pass, far enough below
// the largest float64 for every sum of cycles.
const maxExecutions = 1e200

// A function is one kernel or function, with its loops, branches and accesses decided.
type function struct {
	kernel        *kernel.Kernel
	resources     occupancy.Resources
	resourceNotes []kernel.Diagnostic
	evidence      evidence

	loops         []loopCount    // by loop
	accessOrigins []accessOrigin // as timed's accesses
	callees       map[int]*function
	unknownCalls  []int // calls to code that is not in the module, or is recursive
	called        bool

	timed *timing.Function // nil until it is planned
	// tripLatency holds, by loop, the latency of a steady trip once it is known.
	tripLatency []float64
}

// The evidence is what can answer the questions that code leaves open, firmest first.
type evidence struct {
	hints   hints
	profile *Profile // nil without a run
	facts   *lanes.Facts
}

func (fn *function) line(index int) int {
	if index == kernel.None {
		return 0
	}
	return int(fn.kernel.Code[index].Line)
}

// A planner decides and costs the functions of a module, each once.
type planner struct {
	setup     *setup
	functions map[*kernel.Kernel]*function
	used      usedOptions
}

func newPlanner(s *setup) *planner {
	return &planner{setup: s, functions: map[*kernel.Kernel]*function{}, used: usedOptions{}}
}

// plan prepares a kernel, and before it the functions that it calls.
func (p *planner) plan(k *kernel.Kernel) (fn *function, err error) {
	if fn, ok := p.functions[k]; ok {
		return fn, nil
	}
	machine, opts := p.setup.machine, p.setup.opts
	fn = &function{kernel: k, tripLatency: make([]float64, len(k.Loops))}
	p.functions[k] = fn
	e := &fn.evidence
	if e.profile = opts.Profiles[k]; e.profile != nil && !e.profile.fits(k) {
		return nil, fmt.Errorf("the profile of %s does not have a count for each of its %d instructions", k.Name, len(k.Code))
	}
	if e.hints, err = readHints(p.setup.module.File, k, opts, p.used); err != nil {
		return nil, err
	}
	listing := timing.Listing{Kernel: k, Level: opts.Memory}
	if listing.Calls, err = p.planCallees(fn); err != nil {
		return nil, err
	}
	fn.resources, fn.resourceNotes = occupancy.ResourcesOf(machine, k, opts.Resources)
	shape := fn.resources.GroupShape
	e.facts = lanes.Analyze(k, lanes.Options{GroupSize: fn.resources.GroupSize, Shape: shape, ShapeStated: shape != [3]int{},
		SizeStated: fn.resources.GroupSizeFrom != occupancy.FromDefault})

	listing.Accesses, fn.accessOrigins = decideAccesses(k, e, p.setup.timer.Model())
	listing.Branches = decideBranches(k, e)
	listing.Loops, fn.loops = decideLoops(k, e, machine)
	fn.timed = p.setup.timer.Prepare(listing)
	fn.creditOverruledTrips()
	return fn, p.checkSize(fn)
}

func (p *planner) planCallees(fn *function) (calls []timing.Call, err error) {
	k := fn.kernel
	for i := range k.Code {
		if !k.Code[i].Op.Has(isa.Call | isa.IndirectJump) {
			continue
		}
		call := flow.CallAt(k, i)
		if call == nil && !k.Code[i].Op.Has(isa.Call) {
			continue
		}
		var callee *function
		if call != nil && call.Callee != nil && len(call.Callee.Code) > 0 {
			if callee, err = p.plan(call.Callee); err != nil {
				return nil, err
			}
		}
		if callee == nil || callee.timed == nil {
			fn.unknownCalls = append(fn.unknownCalls, i)
			continue
		}
		if fn.callees == nil {
			fn.callees = map[int]*function{}
		}
		fn.callees[i], callee.called = callee, true
		calls = append(calls, timing.Call{Index: i, Callee: callee.timed})
	}
	return calls, nil
}

// checkSize refuses trip counts whose product no figure could hold.
func (p *planner) checkSize(fn *function) error {
	k := fn.kernel
	runs := make([]float64, len(k.Loops))
	for l := range k.Loops {
		if runs[l] = fn.timed.Plan().Runs(l); k.Loops[l].Parent != kernel.None {
			runs[l] *= runs[k.Loops[l].Parent]
		}
		if !(runs[l] <= maxExecutions) {
			return p.setup.errorAt(k, k.Blocks[k.Loops[l].Header].First,
				fmt.Sprintf("the trips of %s and the loops around it multiply to more than %.0e", k.Loops[l].Name, maxExecutions))
		}
	}
	for _, c := range fn.timed.Listing().Calls {
		times := 1.0
		if l := k.Blocks[k.BlockAt(c.Index)].Loop; l != kernel.None {
			times = runs[l]
		}
		if !(times*c.Callee.CallWork().Executed <= maxExecutions) {
			return p.setup.errorAt(k, c.Index, fmt.Sprintf("this call runs more than %.0e instructions", maxExecutions))
		}
	}
	return nil
}

// release lets go of a kernel that is done and that nothing can call.
func (p *planner) release(fn *function) {
	if !fn.called && fn.kernel.Stage != kernel.Function {
		delete(p.functions, fn.kernel)
	}
}
