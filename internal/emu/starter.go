package emu

// A launch to start from is found by trial. A run that leaves a buffer or the LDS
// says how much it lacked, and the next trial has that much. Among the integer
// arguments that let a run end, those that reach the most instructions win.

import (
	"bytes"
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/kernel"
)

// The limits of the search. A trial costs its steps, and one for each so many bytes of data.
const (
	trialSteps   = 1 << 20
	trialBytes   = 1 << 26
	searchCost   = 1 << 23
	bytesPerStep = 64
)

// A trial is a launch that was run.
type trial struct {
	launch.Starter
	reached, instructions int
	err                   error
}

func (t *trial) perfect() bool { return t.err == nil && t.reached == t.instructions }

type search struct {
	kernel *kernel.Kernel
	cost   int64
	best   *trial
}

// FindStarter returns a launch of one group for a user to edit. The error says why
// it does not run, if it does not.
func FindStarter(ctx context.Context, k *kernel.Kernel) (launch.Starter, error) {
	s := search{kernel: k}
	for _, first := range launch.Starters(k) {
		if s.best == nil || s.best.err != nil {
			s.tune(ctx, s.findPointers(ctx, first))
		}
	}
	return s.best.Starter, s.best.err
}

func (s *search) tune(ctx context.Context, first launch.Starter) {
	const few = 4
	try := func(base launch.Starter, value int, args ...int) {
		if s.best != nil && (s.best.perfect() || s.cost > searchCost) {
			return
		}
		base.Args = slices.Clone(base.Args)
		for _, i := range args {
			base.Args[i].Value = value
		}
		if t := s.grow(ctx, base); s.best == nil || t.err == nil && (s.best.err != nil || t.reached > s.best.reached) {
			s.best = t
		}
	}
	integers, width := first.Integers(), first.GroupSize[0]
	try(first, 0)
	for _, value := range []int{few * width, few, 1} {
		if len(integers) > 0 && (s.best.err != nil || value > width) {
			try(first, value, integers...)
		}
	}
	for _, i := range integers {
		for _, value := range []int{few * width, few, 1, 0} {
			try(s.best.Starter, value, i)
		}
	}
}

// findPointers serves arguments that are known only as dwords. It gives each a value
// of its own, so that the top half of a wild address tells which two make a pointer.
func (s *search) findPointers(ctx context.Context, st launch.Starter) launch.Starter {
	for st.Unlisted && s.cost <= searchCost {
		probe := st
		probe.Args = slices.Clone(st.Args)
		for i := range probe.Args {
			probe.Args[i].Value += i
		}
		fault, ok := errors.AsType[*Fault](s.grow(ctx, probe).err)
		if !ok || fault.Kind != WildAddress || !st.JoinPointer(slices.IndexFunc(probe.Args, func(a launch.Guess) bool {
			return uint64(a.Value) == fault.address>>32
		})) {
			break
		}
	}
	return st
}

// grow runs a launch, with more memory each time that it lacked some.
func (s *search) grow(ctx context.Context, st launch.Starter) *trial {
	t := &trial{Starter: st}
	for t.Args = slices.Clone(st.Args); ; {
		var text bytes.Buffer
		t.Write(&text)
		l, err := launch.Parse("the launch", text.Bytes())
		if t.err = err; err != nil {
			return t
		}
		var lds ldsUse
		result, err := Run(ctx, s.kernel, Options{Launch: l, MaxSteps: trialSteps, Observer: &lds})
		if t.err = err; result == nil {
			return t
		}
		t.reached, t.instructions = result.Reached, result.Instructions
		s.cost += result.Steps + l.Bytes/bytesPerStep + int64(len(s.kernel.Code))
		fault, _ := errors.AsType[*Fault](err)
		switch {
		case s.cost > 2*searchCost:
			return t
		case fault != nil && fault.needs > 0 && fault.needs <= trialBytes && t.GrowBuffer(fault.buffer, 1<<bits.Len64(fault.needs-1)):
		case lds.end > uint64(result.LDSBytes) && t.GrowLDS(result.LDSBytes, int(min(lds.end, trialBytes)), result.ldsLimit):
		default:
			return t
		}
	}
}

// ldsUse finds the end of the LDS that a run addresses.
type ldsUse struct{ end uint64 }

func (*ldsUse) Start(*Wave)     {}
func (*ldsUse) End(*Wave, bool) {}
func (u *ldsUse) Step(s *Step)  { u.end = max(u.end, s.Memory.LDSEnd) }
