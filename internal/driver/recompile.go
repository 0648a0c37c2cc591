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
func (p *Pipeline) recompiler(in *Input, m *machines.Machine, run Run) func(context.Context, analysis.BuildChange, analysis.Options) (*analysis.Result, error) {
	if in.Compiled == nil || in.Compiled.Kind != compile.OpenCL && in.Compiled.Kind != compile.HIP {
		return nil
	}
	var builds once[analysis.BuildChange, *Input]
	run.Simulate = nil // the user's progress is that of the first run
	return func(ctx context.Context, change analysis.BuildChange, opts analysis.Options) (*analysis.Result, error) {
		build, err := builds.get(change, func() (*Input, error) { return in.rebuild(ctx, flagsOf(in.Compiled.Kind, change)) })
		if err != nil {
			return nil, err
		}
		if opts, err = p.Profile(ctx, build.Module, m, run, opts); err != nil {
			return nil, err
		}
		return analysis.Analyze(ctx, build.Module, m, opts)
	}
}

// flagsOf gives clang's flags for a change. The macros leave the source's own limits empty.
func flagsOf(kind compile.Kind, change analysis.BuildChange) []string {
	if change.FloatLiterals {
		return []string{"-cl-single-precision-constant"}
	}
	flags := []string{"-Damdgpu_waves_per_eu(...)=", "-Damdgpu_num_vgpr(n)=", "-Damdgpu_num_sgpr(n)="}
	if change.Waves > 0 {
		flags = append(flags, "-Xclang", "-default-function-attr", "-Xclang", fmt.Sprintf("amdgpu-waves-per-eu=%d", change.Waves))
	}
	if change.GroupSize > 0 && kind == compile.HIP {
		flags = append(flags, "-Damdgpu_flat_work_group_size(...)=", fmt.Sprintf("--gpu-max-threads-per-block=%d", change.GroupSize))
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
