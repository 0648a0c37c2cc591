package driver

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"golang.org/x/sync/errgroup"
)

// A Batch is a list of files to analyze with the same settings.
type Batch struct {
	Files    FileList
	Settings Settings

	// Failed lists the files that could not be analyzed.
	Failed []string
	// NoMatch is the error of the first file that lacks the kernel or region asked
	// for. If the analysis is not Lenient, such a file is a fault instead.
	NoMatch error
}

// A Tally counts what became of the files of one command, over all its batches.
type Tally struct {
	// OnFile is called as each file ends, and OnFault for each fault. A fault of the
	// settings, which file after file repeats, is passed on once.
	OnFile  func()
	OnFault func(error)

	Analyzed, Faults int
	RunFaults        int // the Faults that are of a launch's run, and not of bad input
	// Unmatched lists the options that no analyzed file has matched.
	Unmatched []string

	lastFault string
}

// AnalyzeAll counts the faults of the batch's folders at once. The sequence that it
// returns analyzes the files in parallel, and yields the good ones in their order.
func (p *Pipeline) AnalyzeAll(ctx context.Context, b *Batch, t *Tally) iter.Seq[File] {
	return eachFile(ctx, b, t, func(ctx context.Context, path string) (File, *analysis.Result, error) {
		file, err := p.Analyze(ctx, path, b.Settings)
		return file, file.Result, err
	})
}

// eachFile does the work of a batch, which gives a value and the analysis behind it.
func eachFile[T any](ctx context.Context, b *Batch, t *Tally, work func(context.Context, string) (T, *analysis.Result, error)) iter.Seq[T] {
	for _, fault := range b.Files.Faults {
		t.fault(fault)
	}
	type outcome struct {
		path   string
		value  T
		result *analysis.Result
		err    error
	}
	analyze := func(ctx context.Context, path string) outcome {
		value, result, err := work(ctx, path)
		return outcome{path, value, result, err}
	}
	return func(yield func(T) bool) {
		for o := range inOrder(ctx, b.Files.Paths, analyze) {
			t.OnFile()
			switch {
			case b.Settings.Analysis.Lenient && errors.Is(o.err, analysis.ErrNoMatch):
				if b.NoMatch == nil {
					b.NoMatch = o.err
				}
			case o.err != nil:
				b.Failed = append(b.Failed, o.path)
				t.fault(o.err)
			default:
				if t.analyzed(o.result); !yield(o.value) {
					return
				}
			}
		}
	}
}

func (t *Tally) analyzed(result *analysis.Result) {
	if t.Analyzed++; t.Analyzed == 1 {
		t.Unmatched = slices.Clone(result.Unmatched)
	}
	t.Unmatched = slices.DeleteFunc(t.Unmatched, func(option string) bool { return !slices.Contains(result.Unmatched, option) })
}

func (t *Tally) fault(err error) {
	if t.Faults++; err.Error() != t.lastFault {
		t.OnFault(err)
	}
	if t.lastFault = err.Error(); IsRunFault(err) {
		t.RunFaults++
	}
}

// inOrder runs work on the files in parallel and yields the results in the files'
// order. Work runs only a few files ahead of the reader, which bounds the memory.
// It stops early when ctx ends.
func inOrder[T any](ctx context.Context, files []string, work func(context.Context, string) T) iter.Seq[T] {
	const aheadEach = 8 // files for each worker, so that one slow file does not idle the rest
	return func(yield func(T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		workers := runtime.GOMAXPROCS(0)
		pending := make(chan chan T, aheadEach*workers)
		go func() {
			defer close(pending)
			var group errgroup.Group
			group.SetLimit(workers)
			for _, file := range files {
				if ctx.Err() != nil {
					break
				}
				result := make(chan T, 1)
				pending <- result
				group.Go(func() error {
					result <- work(ctx, file)
					return nil
				})
			}
			_ = group.Wait() // no work returns an error
		}()
		defer cancel()
		// After a stop the loop runs on, so that the workers end and remove their files.
		for result := range pending {
			if value := <-result; ctx.Err() == nil && !yield(value) {
				cancel()
			}
		}
	}
}
