package driver

import (
	"context"
	"fmt"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/machines"
)

// recompiler gives analysis.Options.Recompile for an input, or nil if its compiler takes no limits.
func (p *Pipeline) recompiler(in *Input, m *machines.Machine, run Run) func(context.Context, analysis.RegisterLimits, analysis.Options) (*analysis.Result, error) {
	if in.Compiled == nil || in.Compiled.Kind != compile.OpenCL && in.Compiled.Kind != compile.HIP {
		return nil
	}
	var builds once[analysis.RegisterLimits, *Input]
	run.Simulate = nil // the user's progress is that of the first run
	return func(ctx context.Context, limits analysis.RegisterLimits, opts analysis.Options) (*analysis.Result, error) {
		build, err := builds.get(limits, func() (*Input, error) { return in.rebuild(ctx, limitFlags(in.Compiled.Kind, limits)) })
		if err != nil {
			return nil, err
		}
		if opts, err = p.Profile(ctx, build.Module, m, run, opts); err != nil {
			return nil, err
		}
		return analysis.Analyze(ctx, build.Module, m, opts)
	}
}

// limitFlags make clang act as if the source had these limits and no others. The macros
// leave the source's own attributes empty.
func limitFlags(kind compile.Kind, limits analysis.RegisterLimits) []string {
	flags := []string{"-Damdgpu_waves_per_eu(...)=", "-Damdgpu_num_vgpr(n)=", "-Damdgpu_num_sgpr(n)="}
	if limits.Waves > 0 {
		flags = append(flags, "-Xclang", "-default-function-attr", "-Xclang", fmt.Sprintf("amdgpu-waves-per-eu=%d", limits.Waves))
	}
	if limits.GroupSize > 0 && kind == compile.HIP {
		flags = append(flags, "-Damdgpu_flat_work_group_size(...)=", fmt.Sprintf("--gpu-max-threads-per-block=%d", limits.GroupSize))
	}
	return flags
}

// rebuilder compiles a source again, with more flags.
func (p *Pipeline) rebuilder(src compile.Source, chip string, s Source) func(context.Context, []string) (*Input, error) {
	return func(ctx context.Context, flags []string) (*Input, error) {
		other := s
		other.ISA, other.Compile.Flags = "", slices.Concat(s.Compile.Flags, flags)
		return p.compile(ctx, src, chip, other)
	}
}
