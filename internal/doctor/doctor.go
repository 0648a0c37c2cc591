// Package doctor finds out which source languages work on this machine. For each
// it compiles a sample, simulates the code and checks the result, since compilers
// that start may still fail together or make wrong code.
package doctor

import (
	"bytes"
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"golang.org/x/sync/errgroup"
)

// Each sample stores 3i+1 in word i of its only buffer, for i below sampleWords.
//
//go:generate llvm-as-19 samples/fill.ll -o samples/fill.bc
//go:embed samples
var samples embed.FS

const sampleWords = 64

var languages = []struct{ name, sample string }{
	{"OpenCL C", "fill.cl"},
	{"HIP", "fill.hip"},
	{"LLVM IR", "fill.ll"},
	{"LLVM bitcode", "fill.bc"},
	{"HLSL", "fill.hlsl"},
	{"GLSL", "fill.comp"},
	{"SPIR-V assembly", "fill.spvasm"},
}

// kernelLaunch serves the samples that take their buffer as an argument.
const kernelLaunch = `groups = 2
group_size = 32
arg = [{name = "out", type = "u32", count = 64}]`

// A Report says what is installed, and what works.
type Report struct {
	Tools     []compile.Status `json:"tools"`
	Languages []Language       `json:"languages"`
}

// A Language is the outcome of one sample.
type Language struct {
	Name        string         `json:"language"`
	Works       bool           `json:"works"`       // for every generation that it has a compiler for
	Generations []string       `json:"generations"` // those for which it does
	Missing     []compile.Tool `json:"missing_tools,omitempty"`
	Problem     string         `json:"problem,omitempty"` // what went wrong first, if no tool is missing
}

// Examine looks for every tool, and tries every language on a chip of each generation.
func Examine(ctx context.Context, opts compile.Options) (*Report, error) {
	tools, err := compile.Survey(ctx, opts)
	if err != nil {
		return nil, err
	}
	chips, err := chipOfEachGeneration()
	if err != nil {
		return nil, err
	}
	report := &Report{Tools: tools}
	for _, language := range languages {
		report.Languages = append(report.Languages, tryLanguage(ctx, language.name, language.sample, chips, opts))
	}
	return report, ctx.Err()
}

// tryLanguage tries a sample on the chips that its language has a compiler for, in parallel.
func tryLanguage(ctx context.Context, name, sample string, chips []*machines.Machine, opts compile.Options) Language {
	chips = slices.DeleteFunc(slices.Clone(chips), func(m *machines.Machine) bool { return !compile.KindOfName(sample).CompilesFor(m.Processor) })
	faults := make([]error, len(chips))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, chip := range chips {
		own := opts
		own.Chip = chip.Processor
		group.Go(func() error {
			faults[i] = trySample(ctx, sample, own)
			return nil
		})
	}
	_ = group.Wait() // no trial returns an error
	outcome := Language{Name: name, Generations: []string{}}
	for i, err := range faults {
		if missing, ok := errors.AsType[*compile.MissingError](err); ok {
			outcome.Missing = missing.Tools
		} else if err == nil {
			outcome.Generations = append(outcome.Generations, chips[i].Arch.String())
		} else if outcome.Problem == "" {
			outcome.Problem = fmt.Sprintf("for %s: %v", chips[i].Name, err)
		}
	}
	outcome.Works = len(outcome.Generations) == len(chips)
	return outcome
}

func chipOfEachGeneration() (chips []*machines.Machine, err error) {
	for _, arch := range isa.Archs() {
		if arch != arch.Generation() {
			continue
		}
		m, err := machines.Builtin(arch.String())
		if err != nil {
			return nil, err
		}
		chips = append(chips, m)
	}
	return chips, nil
}

func trySample(ctx context.Context, name string, opts compile.Options) error {
	data, err := samples.ReadFile("samples/" + name)
	if err != nil {
		return err
	}
	out, err := compile.Compile(ctx, compile.Source{Path: name, Data: data, Kind: compile.KindOfName(name)}, opts)
	if err != nil {
		return err
	}
	if err := simulate(ctx, name, out); err != nil {
		return fmt.Errorf("the code from %s does not work: %w", out.Compilers(), err)
	}
	return nil
}

// simulate runs a compiled sample, and checks what it stores.
func simulate(ctx context.Context, name string, out *compile.Output) error {
	module, err := load.Bytes(name+" (compiled listing)", out.Listing, load.Options{Archs: isa.ArchSetOf(isa.Archs()...)})
	if err != nil {
		return err
	}
	for _, k := range module.Kernels {
		if k.Stage == kernel.Function {
			continue
		}
		text := bytes.NewBufferString(kernelLaunch)
		if len(out.Shaders) > 0 { // the driver chooses the registers that lead to the buffer
			text.Reset()
			launch.Starters(k)[0].Write(text)
		}
		l, err := launch.Parse("the sample's launch", text.Bytes())
		if err != nil {
			return err
		}
		result, err := emu.Run(ctx, k, emu.Options{Launch: l})
		if err != nil {
			return err
		}
		return checkOutputs(result.Outputs)
	}
	return errors.New("it has no kernel")
}

func checkOutputs(outputs []emu.Output) error {
	if len(outputs) != 1 || len(outputs[0].Got) < 4*sampleWords {
		return errors.New("it does not write one buffer")
	}
	for i := range uint32(sampleWords) {
		if got, want := binary.LittleEndian.Uint32(outputs[0].Got[4*i:]), 3*i+1; got != want {
			return fmt.Errorf("work-item %d stores %d in place of %d", i, got, want)
		}
	}
	return nil
}
