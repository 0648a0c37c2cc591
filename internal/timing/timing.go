// Package timing times a listing whose open questions have all been answered: the
// trips of each loop, the odds of each branch and the pattern of each access.
//
// A Timer prepares a Listing into a Function, which holds each instruction's cost and
// a route through the code. A Pass is one way through a part of it, and a Measure is
// what that pass costs:
//
//	f := timer.Prepare(listing)
//	m := f.Measure(f.Whole())            // the ports' work and a lone wave's time
//	steady, err := m.Throughput(ctx, load, &budget)
//
// Function.With and Function.AtLevel give the same code with a change. They keep the
// route, so a pass of the original can be measured under them.
package timing

import (
	"github.com/gcnca/gcnca/internal/route"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// A Listing is one kernel or function with everything that its code leaves open.
type Listing struct {
	Kernel   *kernel.Kernel
	Branches []route.Branch // by block
	Loops    []route.Count  // by loop
	Accesses []Access       // in code order; an instruction without one gets the model's defaults
	Calls    []Call         // in code order; a call without one costs only its jump
	Level    model.Level    // serves each access that has no level of its own
}

// A Call is an instruction that calls a function whose code is known.
type Call struct {
	Index  int
	Callee *Function
}

// A Timer times listings on one machine. Its functions and measures share its
// scratch space, so together they serve one goroutine at a time.
type Timer struct {
	machine   *machines.Machine
	model     *model.Model
	scheduler *sched.Scheduler

	steps   []route.Step
	path    path
	tally   tally
	chain   []chainLink
	exposed []float64
}

// New returns a timer for a machine.
func New(m *machines.Machine) *Timer {
	return &Timer{machine: m, model: model.New(m), scheduler: sched.New(m)}
}

// Model returns the model by which the timer costs instructions.
func (t *Timer) Model() *model.Model { return t.model }

// Prepare costs a listing and settles its route. Its callees must be this timer's.
func (t *Timer) Prepare(l Listing) *Function {
	t.tally.reserve(len(l.Kernel.Code))
	f := &Function{timer: t, listing: l, jumps: indirectJumps(l.Kernel)}
	f.cost(nil)
	f.inlineCallees()
	f.whole = newPass(Whole, f.routeThrough(l.Kernel, 0), kernel.None)
	return f
}
