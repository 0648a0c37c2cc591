package crosscheck

import (
	"context"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// analyzeAlone analyzes one kernel alone, without the hint comments that would
// overrule a run's counts.
func analyzeAlone(ctx context.Context, k *kernel.Kernel, m *machines.Machine, opts analysis.Options) (*analysis.Kernel, error) {
	copies := map[*kernel.Kernel]*kernel.Kernel{}
	var queue []*kernel.Kernel
	copyOf := func(original *kernel.Kernel) *kernel.Kernel {
		if copies[original] == nil {
			bare := *original
			bare.Hints, bare.Calls = nil, slices.Clone(original.Calls)
			copies[original], queue = &bare, append(queue, &bare)
		}
		return copies[original]
	}
	module := *k.Module
	module.Kernels = []*kernel.Kernel{copyOf(k)}
	for ; len(queue) > 0; queue = queue[1:] {
		for i := range queue[0].Calls {
			if call := &queue[0].Calls[i]; call.Callee != nil {
				call.Callee = copyOf(call.Callee)
			}
		}
	}
	profiles := map[*kernel.Kernel]*analysis.Profile{}
	for original, bare := range copies {
		profiles[bare] = opts.Profiles[original]
	}
	opts.Profiles = profiles
	result, err := analysis.Analyze(ctx, &module, m, opts)
	if err != nil {
		return nil, err
	}
	return result.Kernels[0], nil
}
