// Package driver takes the files that a user names to results:
//
//	file → compile → load → choose the machine → run the launch → analyze
//
// It knows no flags and prints nothing. What to do is said by plain values that
// may be copied and changed for each file; a Pipeline holds what the files share.
package driver

import (
	"context"
	"sync"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// The program runs itself to host Mesa's driver. This is here and not in main,
// so that a test binary does the same.
func init() { compile.ServeChild() }

// A Pipeline holds what one command reads only once. Its zero value is ready, and
// its methods are safe in parallel.
type Pipeline struct {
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
}

// A File is an analyzed file.
type File struct {
	Result *analysis.Result
	// Notes tell how the file was read, as when its source was not compiled.
	Notes []kernel.Diagnostic
}

// Analyze takes the file at path through every step.
func (p *Pipeline) Analyze(ctx context.Context, path string, s Settings) (File, error) {
	in, m, err := p.OpenOn(ctx, path, s.Source, s.Machine)
	if err != nil {
		return File{}, err
	}
	opts, err := p.Profile(ctx, in.Module, m, s.Run, s.Analysis)
	if err != nil {
		return File{}, err
	}
	result, err := in.Analyze(ctx, m, opts)
	if err == nil && s.Machine.ASIC == "" {
		stateAssumedTarget(in.Module, result)
	}
	return File{result, in.Module.Diagnostics}, err
}

// OpenOn opens a file for the chosen machine, and returns that machine too.
func (p *Pipeline) OpenOn(ctx context.Context, path string, source Source, choice MachineChoice) (*Input, *machines.Machine, error) {
	in, err := p.Open(ctx, path, choice.ASIC, source)
	if err != nil {
		return nil, nil, err
	}
	m, err := p.Machine(choice, in.Module.Target)
	if err != nil {
		return nil, nil, err
	}
	return in, m, checkGeneration(in.Module, m)
}

// Analyze is analysis.Analyze with what a compiler adds: its statistics,
// and an Amber script's dispatch where opts has none.
func (in *Input) Analyze(ctx context.Context, m *machines.Machine, opts analysis.Options) (*analysis.Result, error) {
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
		k.Dispatch = timed.Kernels[0].Dispatch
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
