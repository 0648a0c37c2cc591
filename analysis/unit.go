package analysis

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/occupancy"
)

// maxExecutions is how often one instruction may run in a pass, far enough below
// the largest float64 for every sum of cycles.
const maxExecutions = 1e200

// A unit is one kernel or function, with its loops and branches decided.
type unit struct {
	*session
	kernel    *kernel.Kernel
	resources occupancy.Resources
	notes     []kernel.Diagnostic
	facts     *lanes.Facts
	flow      *flow.Code // made on demand
	profile   *Profile

	userTrips map[int]float64 // by loop
	userOdds  map[int]float64 // by instruction
	userLoads map[int]Load    // by instruction

	accesses     []accessFacts // in code order
	jumps        []int         // the instructions that call or jump through registers
	callees      []callee      // in code order
	unknownCalls []int         // calls to code that is not in the module, or is recursive
	called       bool
	ready        bool

	timing *timing // of the code as it stands
	counts []loopCount
	whole  *course
	pass   *pass
	// tripLatency holds, by loop, the latency of a steady trip once it is known.
	tripLatency []float64

	// Scratch space, shared by the unit's regions.
	steps   []route.Step
	path    path
	tally   tally
	chain   []chainLink
	exposed []float64
}

type callee struct {
	index int
	unit  *unit
}

// unit prepares a kernel, and before it the functions that it calls.
func (s *session) unit(k *kernel.Kernel) (*unit, error) {
	if u, ok := s.units[k]; ok {
		return u, nil
	}
	u := &unit{session: s, kernel: k, profile: s.opts.Profiles[k]}
	s.units[k] = u
	if p, n := u.profile, len(k.Code); p != nil && (len(p.Executions) != n || len(p.Taken) != n) {
		return nil, fmt.Errorf("the profile of %s does not have a count for each of its %d instructions", k.Name, n)
	}
	if err := u.readHints(); err != nil {
		return nil, err
	}
	if err := u.findCallees(); err != nil {
		return nil, err
	}
	u.resources, u.notes = occupancy.ResourcesOf(s.machine, k, s.opts.Resources)
	shape := u.resources.GroupShape
	u.facts = lanes.Analyze(k, lanes.Options{GroupSize: u.resources.GroupSize, Shape: shape, ShapeStated: shape != [3]int{}})
	u.findAccesses()
	n := len(k.Code)
	u.tally = tally{weight: make([]float64, n), first: make([]int32, n), critical: make([]bool, n)}
	u.timing = s.base.timing(u)
	u.planWhole()
	u.ready = true
	return u, u.checkSize()
}

func (u *unit) findCallees() error {
	k := u.kernel
	for i := range k.Code {
		if !k.Code[i].Op.Has(isa.Call | isa.IndirectJump) {
			continue
		}
		u.jumps = append(u.jumps, i)
		call := flow.CallAt(k, i)
		if call == nil && !k.Code[i].Op.Has(isa.Call) {
			continue
		}
		if call != nil && call.Callee != nil && len(call.Callee.Code) > 0 {
			target, err := u.unit(call.Callee)
			if err != nil {
				return err
			}
			if target.ready {
				target.called = true
				u.callees = append(u.callees, callee{i, target})
				continue
			}
		}
		u.unknownCalls = append(u.unknownCalls, i)
	}
	return nil
}

// checkSize refuses trip counts whose product no figure could hold.
func (u *unit) checkSize() error {
	k := u.kernel
	runs := make([]float64, len(k.Loops))
	for l := range k.Loops {
		if runs[l] = u.whole.plan.Runs(l); k.Loops[l].Parent != kernel.None {
			runs[l] *= runs[k.Loops[l].Parent]
		}
		if !(runs[l] <= maxExecutions) {
			return u.errorAt(k.Blocks[k.Loops[l].Header].First,
				fmt.Sprintf("the trips of %s and the loops around it multiply to more than %.0e", k.Loops[l].Name, maxExecutions))
		}
	}
	for _, c := range u.timing.calls {
		times := 1.0
		if l := k.Blocks[k.BlockAt(c.index)].Loop; l != kernel.None {
			times = runs[l]
		}
		if !(times*c.callee.pass.executed <= maxExecutions) {
			return u.errorAt(c.index, fmt.Sprintf("this call runs more than %.0e instructions", maxExecutions))
		}
	}
	return nil
}

func (u *unit) errorAt(index int, cause string) error {
	in := &u.kernel.Code[index]
	return &kernel.Error{File: u.module.File, Line: int(in.Line), Column: int(in.Column), Cause: cause}
}

// release lets go of a kernel that is done and that nothing can call.
func (s *session) release(u *unit) {
	if u.flow = nil; !u.called && u.kernel.Stage != kernel.Function {
		delete(s.units, u.kernel)
		delete(s.base.timings, u)
	}
}

func (u *unit) code() *flow.Code {
	if u.flow == nil {
		u.flow = flow.New(u.kernel)
	}
	return u.flow
}

func (u *unit) line(index int) int {
	if index == kernel.None {
		return 0
	}
	return int(u.kernel.Code[index].Line)
}
