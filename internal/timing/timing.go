// Package timing times a listing whose open questions have all been answered: the
// trips of each loop, the odds of each branch and the pattern of each access.
//
// A Timer prepares a Listing into a Function, which holds each instruction's cost and
// a route through the code. A Group has a function for each class of a work-group's
// waves. A Pass is their way through a part of the code, and a Measure is what it costs:
//
//	g := timing.Alone(timer.Prepare(listing))
//	m := g.Measure(g.Whole())            // the ports' work and a lone wave's time
//	steady, err := m.Throughput(ctx, load, budget)
//
// Group.MeasureChanged times the same pass with instructions edited, and
// Group.AtLevel gives the code with its memory served from elsewhere.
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

// A Call is an instruction that calls functions whose code is known.
type Call struct {
	Index   int
	Targets []Target // the commonest first
}

// A Target is a function, with how often it runs for one execution of a call: less than
// once where the call has others, and more where the function calls itself. Those
// inner calls then have 0, and cost only what the loads in flight add to their callee.
type Target struct {
	Function *Function
	Times    float64
}

// A Timer times listings on one machine. Its functions and measures share its
// scratch space, so together they serve one goroutine at a time.
type Timer struct {
	machine   *machines.Machine
	model     *model.Model
	scheduler *sched.Scheduler

	steps []route.Step
	path  path
	paths []path // of a sample, by class
	tally tally
	chain []chainLink

	exposed, matrixIdle []float64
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
	f.cost()
	f.inlineCallees()
	f.whole = newClassPass(Whole, f.routeThrough(l.Kernel, 0), kernel.None)
	return f
}
