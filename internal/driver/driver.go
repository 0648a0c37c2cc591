// Package driver takes the files that a user names to results:
//
//	file → compile → load → choose the machine → run the launch → analyze
//
// It knows no flags and prints nothing. What to do is said by plain values that
// may be copied and changed for each file; a Pipeline holds what the files share.
package driver

import (
	"cmp"
	"context"
	"iter"
	"sync"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// The program runs itself to host Mesa's driver. This is here and not in main,
// so that a test binary does the same.
func init() { compile.ServeChild() }

// A Pipeline holds what one command reads only once. Its zero value is ready, and
// its methods are safe in parallel.
type Pipeline struct {
	// OnKernel is called, from several goroutines, with the share of its file that each
	// analyzed kernel stands for. It may be nil.
	OnKernel func(share float64)

	pipes    once[string, []byte] // a pipe gives its bytes once, however many chips they are compiled for
	machines once[machineKey, *machines.Machine]
	launches once[string, *launch.Launch]
	listings savedListings
}

// Settings are everything but the file that decides a result.
type Settings struct {
	Source   Source
	Machine  MachineChoice
	Run      Run
	Analysis analysis.Options
	// MemoryChosen says that Analysis.Memory is the user's. Otherwise a thread trace is held against the cache model.
	MemoryChosen bool
	// WithSourceText fills each kernel's SourceText.
	WithSourceText bool
}

// A File is an analyzed file, or a part of a library.
type File struct {
	Result *analysis.Result
	// Notes tell how the file was read, as when its source was not compiled.
	Notes []kernel.Diagnostic
}

// manyKernels is the count above which a bad kernel does not hold back the report on the others,
// and a summary may be quick.
const manyKernels = 64

// Analyze takes the file at path through every step. A library comes a part at a time.
func (p *Pipeline) Analyze(ctx context.Context, path string, s Settings) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		// Reading the likeliest machine takes as long as reading a small file. Any error comes again when it is asked for.
		var ahead sync.WaitGroup
		defer ahead.Wait()
		choice := s.Machine
		ahead.Go(func() { _, _ = p.Machine(choice, "") })
		if s.Source.Kernel = s.Analysis.Kernel; s.Run.Launch != "" { // a launch is of one kernel
			var file File
			in, err := p.Open(ctx, path, s.Machine.ASIC, p.forLaunch(s.Source, s.Run))
			if err == nil {
				file, err = p.analyzeInput(ctx, in, s)
			}
			yield(file, err)
			return
		}
		for in, err := range p.Inputs(ctx, path, s.Machine.ASIC, s.Source) {
			var file File
			if err == nil {
				file, err = p.analyzeInput(ctx, in, s)
			}
			if !yield(file, err) {
				return
			}
		}
	}
}

func (p *Pipeline) analyzeInput(ctx context.Context, in *Input, s Settings) (File, error) {
	m, err := p.MachineFor(in, s.Machine)
	if err != nil {
		return File{}, err
	}
	opts, err := p.Profile(ctx, in.Module, m, s.Run, s.Analysis)
	if err != nil {
		return File{}, err
	}
	opts.Kernels, opts.Lenient = in.kernels, opts.Lenient || in.partial
	opts.KeepGoing = in.partial || len(in.Module.Kernels) > manyKernels
	if cmp.Or(in.picked, len(in.Module.Kernels)) <= manyKernels || in.picked == 0 && opts.Kernel != "" {
		opts.Detail &^= analysis.Quick
	}
	if p.OnKernel != nil {
		share := cmp.Or(in.kernelShare, 1/float64(len(in.Module.Kernels)))
		opts.OnKernel = func() { p.OnKernel(share) }
	}
	if in.trace != nil && !s.MemoryChosen {
		opts.Memory = model.Auto
	}
	opts.Recompile = p.recompiler(in, m, s.Run)
	result, err := in.Analyze(ctx, m, opts)
	if err == nil && s.Machine.ASIC == "" {
		stateAssumedTarget(in, result)
	}
	if err == nil && s.WithSourceText {
		addSourceText(in, result)
	}
	return File{result, in.Module.Diagnostics}, err
}

// OpenOn opens a file for the chosen machine, and returns that machine too.
func (p *Pipeline) OpenOn(ctx context.Context, path string, source Source, choice MachineChoice) (*Input, *machines.Machine, error) {
	in, err := p.Open(ctx, path, choice.ASIC, source)
	if err != nil {
		return nil, nil, err
	}
	m, err := p.MachineFor(in, choice)
	return in, m, err
}

// MachineFor returns the machine on which an input is analyzed, if it can run there.
func (p *Pipeline) MachineFor(in *Input, choice MachineChoice) (*machines.Machine, error) {
	m, err := p.Machine(choice, in.Module.Target)
	if err != nil {
		return nil, err
	}
	return m, checkGeneration(in.Module, m)
}

// Analyze is analysis.Analyze with what a compiler adds: its statistics,
// and an Amber script's dispatch where opts has none.
func (in *Input) Analyze(ctx context.Context, m *machines.Machine, opts analysis.Options) (*analysis.Result, error) {
	if in.trace != nil {
		return in.analyzeTrace(ctx, m, opts)
	}
	if in.Compiled != nil {
		opts.Language = string(in.Compiled.Kind)
	}
	result, err := analysis.Analyze(ctx, in.Module, m, opts)
	if err != nil || in.Compiled == nil {
		return result, err
	}
	for _, k := range result.Kernels {
		k.Compiler = &analysis.Compiler{Name: in.Compiled.Compilers(), Listing: in.listing}
		shader := in.Compiled.Shader(k.Name)
		if shader == nil {
			continue
		}
		for _, s := range shader.Statistics {
			k.Compiler.Statistics = append(k.Compiler.Statistics, analysis.Statistic{Name: s.Name, Value: float64(s.Value)})
		}
		if opts.Groups != [3]int{} || shader.Groups[0]*shader.Groups[1]*shader.Groups[2] == 0 {
			continue
		}
		// Each shader of a script has a dispatch of its own.
		own := opts
		own.Kernel, own.Groups, own.Lenient, own.Detail = k.Name, shader.Groups, true, analysis.FiguresOnly
		timed, err := analysis.Analyze(ctx, in.Module, m, own)
		if err != nil {
			return nil, err
		}
		k.TakeDispatch(timed.Kernels[0])
	}
	return result, nil
}

// A once computes the value of each key one time, even when asked in parallel.
type once[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() (V, error)
}

func (o *once[K, V]) get(key K, compute func() (V, error)) (V, error) {
	o.mu.Lock()
	if o.values == nil {
		o.values = map[K]func() (V, error){}
	}
	if o.values[key] == nil {
		o.values[key] = sync.OnceValues(compute)
	}
	value := o.values[key]
	o.mu.Unlock()
	return value()
}
