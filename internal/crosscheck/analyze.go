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
			copies[original], queue = &bare, append(queue, original)
		}
		return copies[original]
	}
	profiles := map[*kernel.Kernel]*analysis.Profile{}
	module := *k.Module
	module.Kernels = []*kernel.Kernel{copyOf(k)}
	for ; len(queue) > 0; queue = queue[1:] {
		bare := copies[queue[0]]
		for i := range bare.Calls {
			if call := &bare.Calls[i]; call.Callee != nil {
				call.Callee = copyOf(call.Callee)
			}
		}
		profiles[bare] = withCallees(opts.Profiles[queue[0]], copyOf)
	}
	opts.Profiles = profiles
	result, err := analysis.Analyze(ctx, &module, m, opts)
	if err != nil {
		return nil, err
	}
	return result.Kernels[0], nil
}

// withCallees returns a profile, which may be nil, whose calls reach the functions' copies.
func withCallees(p *analysis.Profile, copyOf func(*kernel.Kernel) *kernel.Kernel) *analysis.Profile {
	if p == nil {
		return nil
	}
	renamed := *p
	renamed.Callees, renamed.Waves = map[int]map[*kernel.Kernel]uint64{}, nil
	for index, callees := range p.Callees {
		for callee, count := range callees {
			addCount(renamed.Callees, index, copyOf(callee), count)
		}
	}
	for _, wave := range p.Waves {
		renamed.Waves = append(renamed.Waves, withCallees(wave, copyOf))
	}
	return &renamed
}
