package driver

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
)

// Comparing is everything but the file that decides a comparison of machines.
type Comparing struct {
	// Machines are chips, boards or machine files. With none, each file chooses its own.
	Machines []string
	Sets     []string // figures to override on all, each KEY=VALUE
	// SweepKey is a figure to vary over SweepValues, or "".
	SweepKey    string
	SweepValues []string

	Source   Source
	Run      Run
	Analysis analysis.Options
	// WithSourceText fills each kernel's SourceText.
	WithSourceText bool
}

// A ComparedFile is one file on several machines. Its File is that of the first machine.
type ComparedFile struct {
	File
	*compare.Comparison
}

// CompareAll is AnalyzeAll for comparisons. Of the batch's settings it reads only
// whether the analysis is Lenient.
func (p *Pipeline) CompareAll(ctx context.Context, b *Batch, c *Comparing, t *Tally) iter.Seq[ComparedFile] {
	return eachFile(ctx, b, t, only(func(ctx context.Context, path string) (ComparedFile, error) { return p.compare(ctx, path, c) }))
}

func (p *Pipeline) compare(ctx context.Context, path string, c *Comparing) (file ComparedFile, err error) {
	subjects, err := p.subjects(ctx, path, c)
	if err != nil {
		return file, err
	}
	if err := p.setOptions(ctx, subjects, c); err != nil {
		return file, err
	}
	var keepFirst sync.Once // a sweep analyzes the first subject many times, in parallel
	first := subjects[0]
	subjects[0].Analyze = func(ctx context.Context, m *machines.Machine, opts analysis.Options) (*analysis.Result, error) {
		result, err := first.Analyze(ctx, m, opts)
		keepFirst.Do(func() { file.File = File{result, first.Module.Diagnostics} })
		return result, err
	}
	if c.SweepKey != "" {
		file.Comparison, err = compare.Sweep(ctx, subjects, c.SweepKey, c.SweepValues)
	} else {
		file.Comparison, err = compare.Machines(ctx, subjects)
	}
	return file, err
}

// setOptions runs the launch, if there is one, once for each different code.
func (p *Pipeline) setOptions(ctx context.Context, subjects []compare.Subject, c *Comparing) (err error) {
	ofModule := map[*kernel.Module]analysis.Options{}
	for i := range subjects {
		s := &subjects[i]
		key := differingPatternFigure(s.Machine, subjects[0].Machine)
		if swept := strings.ToLower(strings.TrimSpace(c.SweepKey)); slices.Contains(patternFigures, swept) {
			key = swept
		}
		if key != "" && c.Run.Launch != "" {
			return fmt.Errorf("with --launch, %s must be the same on every machine, since the run's access patterns depend on it", key)
		}
		opts, known := ofModule[s.Module]
		if !known {
			if opts, err = p.Profile(ctx, s.Module, s.Machine, c.Run, c.Analysis); err != nil {
				return err
			}
		}
		s.Options, ofModule[s.Module] = opts, opts
	}
	return nil
}

// patternFigures are those by which a run's addresses become conflicts and coalescing.
var patternFigures = []string{"lds.banks", "lds.conflict_lanes", "vmem.coalesce_lanes", "cache.line_bytes"}

// differingPatternFigure names a figure by which one run's counts cannot serve both machines, or is "".
func differingPatternFigure(a, b *machines.Machine) string {
	for _, key := range patternFigures {
		inA, _ := a.Figure(key)
		if inB, _ := b.Figure(key); inA.Value != inB.Value {
			return key
		}
	}
	return ""
}
