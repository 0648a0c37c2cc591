// Package analysis joins the facts of the code, the machine model and the
// scheduler into a Result: how many cycles each region takes, what limits it,
// and what would help.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/sched"
)

// The scheduler's allowances, in issued instructions. The whole kernel and the
// focus are always scheduled. The other regions share one allowance that grows
// with the code, and the advice, the memory levels and the curve a fixed one,
// which is smaller for each kernel of a file of very many.
const (
	regionAllowance      = 1_500_000
	regionAllowanceEach  = 40 // more for each instruction
	sideFiguresAllowance = 200_000
	sideFiguresInAll     = 20 * sideFiguresAllowance
)

// A session analyzes the kernels of one module on one machine.
type session struct {
	ctx            context.Context
	module         *kernel.Module
	machine        *machines.Machine
	model          *model.Model
	scheduler      *sched.Scheduler
	opts           *Options
	base           variant
	units          map[*kernel.Kernel]*unit
	matched        map[string]bool // the entries of opts that some kernel has used
	ops            opcodes
	rowPorts       portCache
	machineFigures []machines.Figure // made on demand
}

// opcodes are those that the analysis treats by name.
type opcodes struct {
	skipIfNoLane, jumpIfAnyLane isa.Op
	fma, mad                    isa.Op
	mulLow, mulLowSigned, mul24 isa.Op
}

func lookUpOpcodes() opcodes {
	op := func(name string) isa.Op {
		op, _ := isa.Lookup(name)
		return op
	}
	return opcodes{
		op("s_cbranch_execz"), op("s_cbranch_execnz"), op("v_fma_f32"), op("v_mad_f32"),
		op("v_mul_lo_u32"), op("v_mul_lo_i32"), op("v_mul_u32_u24"),
	}
}

// Analyze analyzes a module's kernels, shader stages and functions on a machine.
// The same input always gives the same Result.
func Analyze(ctx context.Context, module *kernel.Module, machine *machines.Machine, opts Options) (*Result, error) {
	if err := opts.check(machine); err != nil {
		return nil, err
	}
	s := &session{
		ctx: ctx, module: module, machine: machine, model: model.New(machine), scheduler: sched.New(machine),
		opts: &opts, base: variant{level: opts.Memory}, ops: lookUpOpcodes(),
		units: map[*kernel.Kernel]*unit{}, matched: map[string]bool{}, rowPorts: portCache{all: map[portUse]*Ports{}},
	}
	selected, err := s.selectKernels()
	if err != nil {
		return nil, err
	}
	result := &Result{Schema: Schema, Kernels: []*Kernel{}}
	side := min(sideFiguresAllowance, sideFiguresInAll/allowance(len(selected)))
	if opts.Full {
		side = unlimited
	}
	var regionNames []string
	for _, k := range selected {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		u, err := s.unit(k)
		if err != nil {
			return nil, err
		}
		r, err := u.newReport(len(result.Kernels) == 0, side)
		if errors.Is(err, errNoFocus) {
			regionNames = append(regionNames, r.regionNames()...)
			continue
		}
		if err == nil {
			err = r.fill()
		}
		if err != nil {
			return nil, err
		}
		result.Kernels = append(result.Kernels, r.Kernel)
		s.release(u)
	}
	if len(result.Kernels) == 0 && opts.Region != "" {
		return nil, noMatch("%s has no region %q; it has %s", module.File, opts.Region, listed(regionNames))
	}
	if result.Unmatched, err = s.checkMatched(selected); err != nil {
		return nil, err
	}
	return result, nil
}

// fill runs every step from a planned kernel to its result.
func (r *report) fill() error {
	if !r.figuresOnly() {
		r.liveness = r.code().Liveness()
		r.waits = r.code().Waits(lint.Limits(r.machine))
		r.lint = lint.Check(r.code(), r.waits, r.machine)
	}
	if err := r.measureRegions(); err != nil {
		return err
	}
	steps := []func() error{r.timeDispatch}
	if !r.figuresOnly() {
		steps = append(steps, r.advise, r.compareLevels, r.drawCurve, r.drawTimeline)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	r.listBranches()
	r.listAccesses()
	if !r.figuresOnly() {
		r.explainWaits()
		r.findPeak()
		r.costSourceLines()
		r.drawGraphs()
		r.drawRuler()
	}
	r.stateAssumptions()
	r.gatherDiagnostics()
	return r.ctx.Err()
}

func (o *Options) check(m *machines.Machine) error {
	if o.Waves < 0 || o.Waves > m.Unit.WavesPerSIMD {
		return fmt.Errorf("a SIMD of %s holds 1 to %d waves, not %d", m.Name, m.Unit.WavesPerSIMD, o.Waves)
	}
	if o.Memory > model.FromDRAM {
		return fmt.Errorf("there is no memory level %d", o.Memory)
	}
	if g := o.Groups; g != [3]int{} && (g[0] < 1 || g[1] < 0 || g[2] < 0) {
		return fmt.Errorf("a dispatch cannot have %d,%d,%d groups", g[0], g[1], g[2])
	}
	for _, label := range sortedKeys(o.Trips) {
		if trips := o.Trips[label]; !(trips >= 0 && trips <= MaxTrips) {
			return fmt.Errorf("the trips of %s must be from 0 to %.0e, not %v", label, float64(MaxTrips), trips)
		}
	}
	for _, line := range sortedKeys(o.Branches) {
		if odds := o.Branches[line]; !(odds >= 0 && odds <= 1) {
			return fmt.Errorf("the probability of the branch on line %d must be from 0 to 1, not %v", line, odds)
		}
	}
	for _, line := range sortedKeys(o.Loads) {
		if l := o.Loads[line]; l.Level > model.FromDRAM || l.Latency < 0 || l.Latency > MaxLoadLatency || l.TexelBytes < 0 || l.TexelBytes > 16 {
			return fmt.Errorf("the level, latency or texel size of the load on line %d is out of range", line)
		}
	}
	return nil
}

func (s *session) selectKernels() ([]*kernel.Kernel, error) {
	var all, named, staged []*kernel.Kernel
	var names []string
	for _, k := range s.module.Kernels {
		if len(k.Code) == 0 {
			continue
		}
		all, names = append(all, k), append(names, k.Name)
		if k.Name == s.opts.Kernel {
			named = append(named, k)
		} else if strings.EqualFold(k.Name, s.opts.Kernel) || strings.EqualFold(string(k.Stage), s.opts.Kernel) {
			staged = append(staged, k)
		}
	}
	switch {
	case len(all) == 0:
		return nil, &kernel.Error{File: s.module.File, Cause: "there is no instruction to analyze"}
	case s.opts.Kernel == "":
		return all, nil
	case len(named) > 0:
		return named, nil
	case len(staged) > 0:
		return staged, nil
	}
	return nil, noMatch("%s has no kernel %q; it has %s", s.module.File, s.opts.Kernel, listed(names))
}
