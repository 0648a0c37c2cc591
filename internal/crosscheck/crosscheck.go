// Package crosscheck holds the static analysis against a run of the simulator.
//
// The two sides share the instruction syntax and the costs, and nothing else: the
// simulator records the registers and addresses that its own semantics touch. Each
// step is compared with the static claims as it happens, so memory grows with the
// code and the waves of a group, never with the length of the run.
//
// Agreement shows that the analysis is right about the code. It says nothing of
// the machine's constants, which both sides take from one file.
package crosscheck

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// Options say how to run and analyze a kernel.
type Options struct {
	// Run describes the run. Its Observer and GroupSize are set here.
	Run emu.Options
	// Resources are the user's word. With a launch, they must not state a group size.
	Resources occupancy.Overrides
	Memory    model.Level
	Detail    analysis.Detail
	// Simulate, if set, stands in for emu.Run, as to show progress.
	Simulate func(*kernel.Kernel, emu.Options) (*emu.Result, error)

	// These let a test spoil the static side: its claims, and the counts that it is given.
	corrupt         func(*function)
	corruptProfiles func(map[*kernel.Kernel]*analysis.Profile)
}

// A Report is the outcome for one kernel.
type Report struct {
	Code *kernel.Kernel
	// Kernel is the analysis given the run's counts, with Checks filled and the
	// findings among its Diagnostics.
	Kernel *analysis.Kernel
	// Findings are by check, with each check's failures before its notes.
	Findings []Finding
	Ran      *emu.Result
	// Profiles are the counts of the run.
	Profiles map[*kernel.Kernel]*analysis.Profile
	// RunCycles is the mean time of the run's groups: that of each one's slowest wave.
	RunCycles float64
}

// Failed returns the names of the checks that failed.
func (r *Report) Failed() (names []string) {
	for _, check := range r.Kernel.Checks {
		if !check.OK {
			names = append(names, check.Name)
		}
	}
	return names
}

// Run runs a kernel of a module and checks its analysis. A run that goes wrong
// is a failed check; an error means bad input, or that the context ended.
func Run(ctx context.Context, k *kernel.Kernel, m *machines.Machine, opts Options) (*Report, error) {
	if err := opts.settleGroup(k, m); err != nil {
		return nil, err
	}
	c := &checker{
		Profiler: NewProfiler(m), findings: findings{seen: map[findingKey]struct{}{}}, opts: &opts,
		machine: m, scheduler: sched.New(m), root: k, functions: map[*kernel.Kernel]*function{},
	}
	opts.Run.Observer = c
	if opts.Simulate == nil {
		opts.Simulate = func(k *kernel.Kernel, run emu.Options) (*emu.Result, error) { return emu.Run(ctx, k, run) }
	}
	ran, err := opts.Simulate(k, opts.Run)
	fault, faulted := errors.AsType[*emu.Fault](err)
	if err != nil && !faulted {
		return nil, err
	}
	c.wave = noWave
	if opts.Run.Launch != nil {
		opts.Resources = Resources(k, opts.Run.Launch, ran, opts.Resources)
	}
	if opts.corruptProfiles != nil {
		opts.corruptProfiles(c.Profiles)
	}
	reported := analysis.Options{Resources: opts.Resources, Memory: opts.Memory, Detail: opts.Detail, Profiles: c.Profiles}
	static, err := analyzeAlone(ctx, k, m, reported)
	if err != nil {
		return nil, err
	}
	timed := static
	if opts.Memory == model.Auto { // a run's steps are costed before their traffic is known, and so as hits
		reported.Memory, reported.Detail = model.FromL1, analysis.FiguresOnly
		if timed, err = analyzeAlone(ctx, k, m, reported); err != nil {
			return nil, err
		}
	}
	predicted, err := c.predictTraffic(ctx)
	if err != nil {
		return nil, err
	}
	return c.report(analyses{static, timed, predicted}, ran, fault), nil
}

// analyses are those that the checks read: the report's own, the one at the level at which
// the run was timed, and the one without the run's addresses, which may be nil.
type analyses struct{ static, timed, predicted *analysis.Kernel }

// settleGroup gives the run and the analysis the same group.
func (o *Options) settleGroup(k *kernel.Kernel, m *machines.Machine) error {
	switch {
	case o.Run.Launch != nil && o.Resources.GroupShape != [3]int{}:
		return errors.New("the launch file gives the group size, so leave out --group-size")
	case o.Run.Launch != nil:
		o.Resources = withShape(k, o.Run.Launch, o.Resources)
	case k.IsCompute():
		resources, _ := occupancy.ResourcesOf(m, k, o.Resources)
		o.Run.GroupSize = cmp.Or(resources.GroupShape, [3]int{resources.GroupSize, 1, 1})
	}
	return nil
}

func (c *checker) report(all analyses, ran *emu.Result, fault *emu.Fault) *Report {
	static := all.static
	for _, k := range slices.SortedFunc(maps.Keys(c.functions), func(a, b *kernel.Kernel) int { return cmp.Compare(a.Address, b.Address) }) {
		for _, v := range c.functions[k].views {
			c.closeView(c.functions[k], v)
		}
	}
	n := &c.compared
	details := [numChecks]string{
		runCheck:          c.checkRun(ran, fault),
		dependenciesCheck: words.Count(n[dependenciesCheck], "dependency") + " seen",
		livenessCheck:     words.Count(n[livenessCheck], "register read"),
		inFlightCheck:     words.Count(n[inFlightCheck], "operation") + " followed",
		waitsCheck:        words.Count(n[waitsCheck], "operation") + " retired",
		allocationCheck:   c.checkAllocation(&static.Resources),
		tripsCheck:        words.Count(n[tripsCheck], "entry") + " into loops with inferred trips",
		branchesCheck:     words.Count(n[branchesCheck], "uniform or decided branch"),
		conflictsCheck:    words.Count(n[conflictsCheck], "LDS access") + " with inferred addresses",
		coalescingCheck:   words.Count(n[coalescingCheck], "memory access") + " with inferred addresses",
		timingCheck:       c.checkTiming(all.timed.Regions[0], ran),
		portsCheck:        c.checkPorts(all.timed.Regions[0]),
		cachesCheck:       c.checkCaches(static, all.predicted, ran),
	}
	r := &Report{Code: c.root, Kernel: static, Ran: ran, Profiles: c.Profiles, RunCycles: c.clock.mean()}
	for which := range numChecks {
		failures, notes := c.failures[which], c.notes[which]
		sortFindings(failures)
		sortFindings(notes)
		static.Checks = append(static.Checks, summary(which, details[which], failures, notes))
		r.Findings = append(append(r.Findings, failures...), notes...)
	}
	for _, f := range r.Findings {
		d := kernel.Diagnostic{Severity: kernel.SeverityNote, Code: "crosscheck-" + f.Check, Line: f.Line, Message: f.Message}
		if f.Failure {
			d.Severity = kernel.SeverityError
		}
		static.Diagnostics = append(static.Diagnostics, d)
	}
	slices.SortStableFunc(static.Diagnostics, func(a, b kernel.Diagnostic) int { return cmp.Compare(a.Line, b.Line) })
	return r
}

func summary(which check, detail string, failures, notes []Finding) analysis.Check {
	out := analysis.Check{Name: which.String(), OK: len(failures) == 0, Detail: detail}
	add := func(list []Finding, noun string) {
		if len(list) >= maxFindings {
			out.Detail += "; at least " + words.Count(len(list), noun)
		} else if len(list) > 0 {
			out.Detail += "; " + words.Count(len(list), noun)
		}
	}
	add(failures, "failure")
	add(notes, "note")
	for _, f := range failures {
		out.Lines = append(out.Lines, f.Line, f.Other)
	}
	slices.Sort(out.Lines)
	out.Lines = slices.Compact(out.Lines)
	return out
}

func (c *checker) checkRun(ran *emu.Result, fault *emu.Fault) string {
	if fault != nil {
		at := place{c.function(fault.Kernel), fault.Index}
		c.fail(runCheck, at, at, "wave %d, lane %d: %s", fault.Wave.Number, fault.Lane, fault.Message)
	} else if stop := ran.Stopped; stop != nil {
		c.note(runCheck, place{c.function(stop.Kernel), stop.Index}, "stopped here: %s", stop.Message)
	}
	for _, k := range c.root.Module.Kernels {
		if fn := c.functions[k]; fn != nil && len(k.Hints) > 0 {
			c.note(runCheck, place{fn, min(k.Hints[0].Index, len(k.Code)-1)}, "hint comments are set aside, since the run gives the counts")
		}
	}
	return fmt.Sprintf("reached %d of %s (%d%%) in %s of %s", ran.Reached, words.Count(ran.Instructions, "instruction"),
		100*ran.Reached/max(ran.Instructions, 1), words.Count(ran.Steps, "step"), words.Count(ran.Waves, "wave"))
}
