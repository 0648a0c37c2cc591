package main

import (
	"errors"
	"strconv"
	"time"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/spf13/cobra"
)

// inputFlags say how to read an input, and how to compile it if it is source.
type inputFlags struct{ driver.Source }

func (f *inputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.Raw, "raw", false, "the input is bare machine code (a .bin name implies it)")
	flags.StringVarP(&f.Kind, "source-kind", "s", "", "compile the input as `KIND`: opencl, hip, llvm, hlsl, glsl, spirv or amber")
	f.registerDefinitions(cmd)
	flags.StringVarP(&f.Compile.Optimize, "optimize", "O", "", "source: optimization `LEVEL` for OpenCL C, HIP and LLVM IR: 0, 1, 2, 3, s or z (default 2; HIP: 3)")
	flags.StringVar(&f.Entry, "entry", "", "source: the `NAME` of the entry point, kernel or Amber shader (default for HLSL: main)")
	flags.StringVarP(&f.Entry, "function", "f", "", "source: the same as --entry `NAME`")
	flags.StringVar(&f.Stage, "stage", "", "source: the shader's `STAGE`: compute, vertex, hull, domain, geometry or fragment (default: inferred)")
	flags.StringVarP(&f.Profile, "profile", "p", "", "source: the stage as an HLSL `PROFILE`, such as cs_5_0")
	flags.Bool("intrinsics", false, "source: accepted as in RGA; the AGS intrinsics are always on")
	flags.StringVar(&f.Link, "link", "", "source: the `FILE` with another stage of the same graphics pipeline")
	flags.StringVar(&f.LinkEntry, "link-entry", "", "source: the `NAME` of that stage's entry point")
	flags.StringVar(&f.ISA, "isa", "", "source: save the compiled listing, in which the report's lines count, as `FILE`")
	flags.StringArrayVar(&f.Compile.Flags, "compiler-flag", nil, "source: pass `ARG` on to clang, hipcc, llc, glslang or dxc (may be repeated)")
	registerToolFlags(cmd, &f.Tools, &f.Compile.Timeout)
	complete(cmd, "source-kind", cobra.FixedCompletions([]string{"opencl", "hip", "llvm", "hlsl", "glsl", "spirv", "amber"}, cobra.ShellCompDirectiveNoFileComp))
	complete(cmd, "stage", cobra.FixedCompletions([]string{"compute", "vertex", "hull", "domain", "geometry", "fragment"}, cobra.ShellCompDirectiveNoFileComp))
}

func (f *inputFlags) registerDefinitions(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.Compile.Defines, "define", "D", nil, "define a macro of source or a symbol of assembly, as `NAME[=VALUE]` (may be repeated)")
	cmd.Flags().StringArrayVarP(&f.Compile.Includes, "include", "I", nil, "look for included files in `DIR` (may be repeated)")
}

func registerToolFlags(cmd *cobra.Command, tools *[]string, timeout *time.Duration) {
	cmd.Flags().StringArrayVar(tools, "tool", nil, "source: use this compiler, as `NAME=PATH`; gcnca doctor lists the names (may be repeated)")
	cmd.Flags().Var((*timeoutValue)(timeout), "timeout", "source: stop a compiler after this `TIME`, such as 90s or 5m (default: 10m for clang and llc, else 1m)")
}

// A timeoutValue is a flag such as 90s or 5m. A bare number counts seconds.
type timeoutValue time.Duration

func (v *timeoutValue) Type() string { return "time" }

func (v *timeoutValue) String() string {
	if *v == 0 {
		return ""
	}
	return time.Duration(*v).String()
}

func (v *timeoutValue) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("want a time above zero, such as 90s or 5m")
	}
	*v = timeoutValue(limit)
	return nil
}
