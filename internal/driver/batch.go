package driver

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"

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
	OnNote  func(Note)
	// OnFileFault is also called for each fault of a batch's file, with its path. It may be nil.
	OnFileFault func(path string, err error)

	Analyzed, Faults int
	RunFaults        int // the Faults that are of a launch's run, and not of bad input
	// Unmatched lists the options that no analyzed file has matched.
	Unmatched []string
	// Passed has the faults that OnFault got.
	Passed []error

	lastFault string
}

// AnalyzeAll counts the faults of the batch's folders at once. The sequence that it
// returns analyzes the files in parallel, and yields the good ones in their order.
func (p *Pipeline) AnalyzeAll(ctx context.Context, b *Batch, t *Tally) iter.Seq[File] {
	return eachFile(ctx, b, t, func(ctx context.Context, path string) iter.Seq2[File, error] { return p.Analyze(ctx, path, b.Settings) })
}

// An analyzed is a File, or a value that holds one.
type analyzed interface{ result() *analysis.Result }

func (f File) result() *analysis.Result { return f.Result }

// eachFile does the work of a batch, which gives one or more parts of each file.
func eachFile[T analyzed](ctx context.Context, b *Batch, t *Tally, work func(context.Context, string) iter.Seq2[T, error]) iter.Seq[T] {
	for _, fault := range b.Files.Faults {
		t.Fault(fault)
	}
	return func(yield func(T) bool) {
		for path, parts := range inOrder(ctx, b.Files.Paths, work) {
			file := fileTally{Tally: t, path: path}
			for part, err := range parts {
				if err != nil {
					file.failure(err)
				} else if file.success(part.result()) && !yield(part) {
					return
				}
			}
			if ctx.Err() == nil {
				file.end(b)
			}
		}
	}
}

// A fileTally counts what became of the parts of one file.
type fileTally struct {
	*Tally
	path             string
	reported, failed bool
	noMatch          error
}

func (f *fileTally) failure(err error) {
	switch note, isNote := errors.AsType[Note](err); {
	case isNote:
		f.OnNote(note)
	case errors.Is(err, analysis.ErrNoMatch): // another part may match
		f.noMatch = cmp.Or(f.noMatch, err)
	default:
		f.fail(err)
	}
}

func (f *fileTally) fail(err error) {
	if f.failed = true; f.OnFileFault != nil {
		f.OnFileFault(f.path, err)
	}
	f.Fault(err)
}

// success reports whether the result has a kernel.
func (f *fileTally) success(result *analysis.Result) bool {
	for _, fault := range result.Faults {
		f.failure(fault)
	}
	if len(result.Kernels) == 0 {
		return false
	}
	f.Unmatched = stillUnmatched(f.Unmatched, result.Unmatched, f.Analyzed == 0)
	if !f.reported {
		f.reported, f.Analyzed = true, f.Analyzed+1
	}
	return true
}

func (f *fileTally) end(b *Batch) {
	switch {
	case f.reported || f.noMatch == nil:
	case b.Settings.Analysis.Lenient:
		b.NoMatch = cmp.Or(b.NoMatch, f.noMatch)
	default:
		f.fail(f.noMatch)
	}
	if f.OnFile(); f.failed {
		b.Failed = append(b.Failed, f.path)
	}
}

// Fault counts a fault, and passes it on.
func (t *Tally) Fault(err error) {
	if t.Faults++; err.Error() != t.lastFault {
		t.Passed = append(t.Passed, err)
		t.OnFault(err)
	}
	if t.lastFault = err.Error(); IsRunFault(err) {
		t.RunFaults++
	}
}

// only is the work on a file that has one part.
func only[T any](work func(context.Context, string) (T, error)) func(context.Context, string) iter.Seq2[T, error] {
	return func(ctx context.Context, path string) iter.Seq2[T, error] {
		return func(yield func(T, error) bool) { yield(work(ctx, path)) }
	}
}

// inOrder runs work on the files in parallel, and yields each file with its parts in the
// files' order. Work runs only a few files, and a part or two of each, ahead of the reader,
// which bounds the memory. It stops early when ctx ends.
func inOrder[F, T any](ctx context.Context, files []F, work func(context.Context, F) iter.Seq2[T, error]) iter.Seq2[F, iter.Seq2[T, error]] {
	const aheadEach = 8 // files for each worker, so that one slow file does not idle the rest
	type part struct {
		value T
		err   error
	}
	return func(yield func(F, iter.Seq2[T, error]) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		workers := runtime.GOMAXPROCS(0)
		pending := make(chan chan part, aheadEach*workers)
		go func() {
			defer close(pending)
			var group errgroup.Group
			group.SetLimit(workers)
			for _, file := range files {
				if ctx.Err() != nil {
					break
				}
				parts := make(chan part, 1)
				pending <- parts
				group.Go(func() error {
					defer close(parts)
					for value, err := range work(ctx, file) {
						if parts <- (part{value, err}); ctx.Err() != nil {
							break
						}
					}
					return nil
				})
			}
			_ = group.Wait() // no work returns an error
		}()
		// After a stop the loops run on, so that the workers end and remove their files.
		next := 0
		for parts := range pending {
			read := func(yield func(T, error) bool) {
				for p := range parts {
					if ctx.Err() != nil || !yield(p.value, p.err) {
						return
					}
				}
			}
			if ctx.Err() == nil && !yield(files[next], read) {
				cancel()
			}
			for range parts { // it only drains them
			}
			next++
		}
	}
}
