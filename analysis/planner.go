package analysis

import (
	"fmt"
	"sync"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

// maxExecutions is how often one instruction may run in a pass, far enough below
// the largest float64 for every sum of cycles.
const maxExecutions = 1e200

// A planner decides and costs the functions of a module.
type planner struct {
	setup *setup
	used  usedOptions
	// surveys holds each function with what is true of it whoever runs it, and nothing decided.
	surveys map[*kernel.Kernel]*function
	// common is the view of waves of which nothing more is known than of the whole module.
	common *view
	// root is the survey of the kernel being planned, and recorded the traffic of its run, by site.
	root     *function
	recorded []model.Traffic
}

// A view is what is known of the code that one class of waves runs.
type view struct {
	waves    []int
	profiles map[*kernel.Kernel]*Profile
	facts    map[*kernel.Kernel]*lanes.Facts // where they are better than a function's own
	planned  map[*kernel.Kernel]*function
}

func newView(waves []int, profiles map[*kernel.Kernel]*Profile, facts map[*kernel.Kernel]*lanes.Facts) *view {
	return &view{waves, profiles, facts, map[*kernel.Kernel]*function{}}
}

func newPlanner(s *setup) *planner {
	return &planner{setup: s, used: usedOptions{}, surveys: map[*kernel.Kernel]*function{}, common: newView([]int{0}, s.opts.Profiles, nil)}
}

// planClasses prepares a kernel for each class of its waves.
func (p *planner) planClasses(k *kernel.Kernel) (classes []*function, group timing.Group, err error) {
	survey, err := p.survey(k)
	if err != nil {
		return nil, nil, err
	}
	p.root, p.recorded = survey, nil
	for _, v := range viewsOf(k, survey.groupFacts, p.common) {
		fn, err := p.plan(k, v)
		if err != nil {
			return nil, nil, err
		}
		classes, group = append(classes, fn), append(group, timing.Class{Function: fn.timed, Waves: v.waves})
	}
	p.serve(classes, group)
	if k.Stage != kernel.Function { // nothing calls it
		delete(p.surveys, k)
		delete(p.common.planned, k)
	}
	return classes, group, nil
}

// survey reads a function's hints, resources and facts, once.
func (p *planner) survey(k *kernel.Kernel) (fn *function, err error) {
	if fn, ok := p.surveys[k]; ok {
		return fn, nil
	}
	opts := p.setup.opts
	if profile := opts.Profiles[k]; profile != nil && !profile.fits(k) {
		return nil, fmt.Errorf("the profile of %s does not have a count for each of its %d instructions", k.Name, len(k.Code))
	}
	fn = &function{kernel: k}
	if fn.evidence.hints, err = readHints(p.setup.module.File, k, opts, p.used); err != nil {
		return nil, err
	}
	fn.resources, fn.resourceNotes = occupancy.ResourcesOf(p.setup.machine, k, opts.Resources)
	shape := fn.resources.GroupShape
	fn.launch = lanes.Options{
		GroupSize: fn.resources.GroupSize, Shape: shape, ShapeStated: shape != [3]int{},
		SizeStated: fn.resources.GroupSizeFrom != occupancy.FromDefault, Groups: opts.Groups,
	}
	if fn.launch.Arguments, err = argumentsOf(p.setup.module.File, k, opts, p.used); err != nil {
		return nil, err
	}
	fn.evidence.facts = lanes.Analyze(k, fn.launch)
	fn.groupFacts, p.surveys[k] = fn.evidence.facts, fn
	return fn, nil
}

// plan prepares a function for one class of waves, and before it the functions that it calls.
func (p *planner) plan(k *kernel.Kernel, v *view) (*function, error) {
	if fn, ok := v.planned[k]; ok {
		return fn, nil
	}
	survey, err := p.survey(k)
	if err != nil {
		return nil, err
	}
	fn := new(*survey)
	v.planned[k], fn.tripLatency = fn, make([]float64, len(k.Loops))
	e := &fn.evidence
	if e.profile = v.profiles[k]; v.facts[k] != nil {
		e.facts = v.facts[k]
	}
	listing := timing.Listing{Kernel: k, Level: p.setup.opts.Memory}
	listing.Accesses, fn.accessOrigins = decideAccesses(k, e, p.setup.timer.Model())
	listing.Branches = decideBranches(k, e)
	listing.Loops, fn.loops = decideLoops(k, e, p.setup.machine)
	withoutCalls := listing
	fn.withoutCalls = sync.OnceValue(func() *timing.Function { return p.setup.timer.Prepare(withoutCalls) })
	if listing.Calls, err = p.planCalls(fn, v); err != nil {
		return nil, err
	}
	fn.timed = p.setup.timer.Prepare(listing)
	fn.creditOverruledTrips()
	if err = p.checkSize(fn); err == nil && k != p.root.kernel {
		p.serve([]*function{fn}, timing.Alone(fn.timed))
	}
	return fn, err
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
		if !(times*c.Work().Executed <= maxExecutions) {
			return p.setup.errorAt(k, c.Index, fmt.Sprintf("this call runs more than %.0e instructions", maxExecutions))
		}
	}
	return nil
}
