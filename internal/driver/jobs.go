package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/kernel"
)

// A Job is a file with settings of its own, such as one build of a source.
type Job struct {
	Path string
	// Label tells it from the file's other jobs, as "TILE=16 on rx580". It may be "".
	Label    string
	Settings Settings
}

// An Outcome is what became of a job. It may have both kernels and faults.
type Outcome struct {
	Kernels []*analysis.Kernel
	// Notes tell how the file was read, and Asides what was left out of a library.
	Notes  []kernel.Diagnostic
	Asides []Note
	Faults []error
	// NoMatch says why a job without kernels has none of those asked for.
	NoMatch error
	// Unmatched lists the lenient options that match nothing in the file.
	Unmatched []string
}

// AnalyzeJobs analyzes the jobs in parallel, and yields the index and the outcome of each in their order.
func (p *Pipeline) AnalyzeJobs(ctx context.Context, jobs []Job) iter.Seq2[int, *Outcome] {
	analyze := func(ctx context.Context, job Job) iter.Seq2[File, error] {
		if job.Label != "" {
			job.Settings.Source.prefixListing(strings.Map(inFileName, job.Label))
		}
		return p.Analyze(ctx, job.Path, job.Settings)
	}
	return func(yield func(int, *Outcome) bool) {
		index := 0
		for _, parts := range inOrder(ctx, jobs, analyze) {
			o := new(Outcome)
			for part, err := range parts {
				if err != nil {
					o.fail(err)
				} else {
					o.add(part)
				}
			}
			if len(o.Kernels) > 0 {
				o.NoMatch = nil
			}
			if ctx.Err() != nil || !yield(index, o) {
				return
			}
			index++
		}
	}
}

func inFileName(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("=.-", r) {
		return r
	}
	return '_'
}

func (o *Outcome) fail(err error) {
	switch note, isNote := errors.AsType[Note](err); {
	case isNote:
		o.Asides = append(o.Asides, note)
	case errors.Is(err, analysis.ErrNoMatch):
		o.NoMatch = cmp.Or(o.NoMatch, err)
	default:
		o.Faults = append(o.Faults, err)
	}
}

func (o *Outcome) add(part File) {
	for _, fault := range part.Result.Faults {
		o.fail(fault)
	}
	if len(part.Result.Kernels) == 0 {
		return
	}
	o.Unmatched = stillUnmatched(o.Unmatched, part.Result.Unmatched, len(o.Kernels) == 0)
	o.Kernels, o.Notes = append(o.Kernels, part.Result.Kernels...), append(o.Notes, part.Notes...)
}

// stillUnmatched keeps, of the options that nothing has matched so far, those that the next result does not match either.
func stillUnmatched(soFar, next []string, isFirst bool) []string {
	if isFirst {
		return slices.Clone(next)
	}
	return slices.DeleteFunc(soFar, func(option string) bool { return !slices.Contains(next, option) })
}

// Launchable drops the functions of a file that has a kernel, since they count in their callers.
func Launchable(kernels []*analysis.Kernel) []*analysis.Kernel {
	inCallers := func(k *analysis.Kernel) bool { return IsFunction(k) && k.Focus == 0 }
	if !slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return !IsFunction(k) }) {
		return kernels
	}
	return slices.DeleteFunc(slices.Clone(kernels), inCallers)
}

// Labelled returns copies of the kernels with a label, if there is one, after their names.
func Labelled(kernels []*analysis.Kernel, label string) []*analysis.Kernel {
	labelled := make([]*analysis.Kernel, len(kernels))
	for i, k := range kernels {
		labelled[i] = new(*k)
		if labelled[i].Name = WithLabel(k.Name, label); k.Demangled != "" {
			labelled[i].Demangled = WithLabel(k.Demangled, label)
		}
	}
	return labelled
}

// WithLabel puts a job's label, if it has one, after a kernel's name.
func WithLabel(name, label string) string {
	if label == "" {
		return name
	}
	return name + " (" + label + ")"
}

// A JobTally counts what became of jobs that share their options.
type JobTally struct {
	*Tally

	matched, failed bool // some job has a kernel, or a fault
	noMatch         error
	unmatched       []string
}

// Add passes on a job's faults and notes, and returns its first fault. A job that only
// lacks the kernel or region asked for has none, since another may have it.
func (t *JobTally) Add(job *Job, o *Outcome) (first error) {
	for _, note := range o.Asides {
		t.OnNote(note)
	}
	for _, fault := range o.Faults {
		if first = cmp.Or(first, fault); job.Label != "" {
			fault = fmt.Errorf("%w\nnote: this is in the build %s", fault, WithLabel(job.Path, job.Label))
		}
		t.failed = true
		t.Fault(fault)
	}
	if t.noMatch = cmp.Or(t.noMatch, o.NoMatch); len(o.Kernels) > 0 {
		t.unmatched = stillUnmatched(t.unmatched, o.Unmatched, !t.matched)
		t.matched, t.Analyzed = true, t.Analyzed+1
	}
	t.OnFile()
	return first
}

// NoMatch is an error if no job has the kernel or region asked for.
func (t *JobTally) NoMatch() error {
	if t.matched || t.failed {
		return nil
	}
	return t.noMatch
}

// UnusedOptions lists the options that match nothing in any job. After a fault that is not known.
func (t *JobTally) UnusedOptions() []string {
	if t.failed {
		return nil
	}
	return t.unmatched
}
