package analysis

import (
	"context"
	"slices"

	"github.com/gcnca/gcnca/internal/advice"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/model"
)

// A BuildChange is another way to compile a source. Its limits stand in the place of the source's own.
type BuildChange struct {
	Waves     int // the fewest for each SIMD that the registers must allow; 0 for no limit
	GroupSize int // the largest group that the kernel must allow; 0 for the source's own
	// FloatLiterals gives OpenCL's literals single precision, and leaves the limits alone.
	FloatLiterals bool
}

// recompiler lets advice time the kernel as the compiler builds it with a change.
func (s *study) recompiler(present *Kernel) func(context.Context, advice.BuildChange) (*advice.Recompiled, error) {
	return func(ctx context.Context, change advice.BuildChange) (*advice.Recompiled, error) {
		opts := *s.setup.opts
		opts.Kernel, opts.Kernels, opts.Detail, opts.KeepGoing = present.Name, nil, FiguresOnly, false
		opts.Recompile, opts.OnKernel, opts.Profiles, opts.Lenient = nil, nil, nil, true
		build := func() *Kernel {
			result, err := s.setup.opts.Recompile(ctx, BuildChange(change), opts)
			if err != nil || len(result.Kernels) != 1 || !slices.Equal(statedTrips(result.Kernels[0]), statedTrips(present)) {
				return nil // the advice then stays a model's, and says so
			}
			return result.Kernels[0]
		}
		k := build()
		if k == nil {
			return nil, ctx.Err()
		}
		focus := k.Headline()
		out := &advice.Recompiled{
			Steady:    timing.Steady{Cycles: focus.Throughput, Method: timing.Method(focus.Method), Error: focus.Error},
			Resources: k.Resources, WavesPerSIMD: k.Occupancy.WavesPerSIMD, ExpectedCycles: k.Expected.Throughput,
		}
		for _, class := range focus.Classes {
			out.Classes = append(out.Classes, class.Name)
		}
		if s.focus != s.whole() {
			opts.Memory = model.Auto
			if k = build(); k == nil {
				return nil, ctx.Err()
			}
			out.ExpectedCycles = k.Headline().Throughput
		}
		return out, nil
	}
}

// statedTrips lists the trips of a kernel's loops, by which two builds are seen to do the same work.
func statedTrips(k *Kernel) (trips []float64) {
	for _, r := range k.Regions {
		if r.Loop != nil {
			trips = append(trips, r.Trips)
		}
	}
	slices.Sort(trips)
	return trips
}
