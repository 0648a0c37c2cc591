package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/kernel"
	"github.com/spf13/cobra"
)

// A side is OLD or NEW.
type side struct {
	*compare.Version
	saved, piped bool
	files        []string // to analyze
	faults       []error  // of the folder
}

func (c *diffCommand) newSide(path string) *side {
	s := &side{Version: &compare.Version{Name: path}, saved: c.in.isReport(path), piped: isPiped(path)}
	if !s.saved {
		s.files, s.Folder, s.faults = listFiles([]string{path})
	}
	return s
}

// isReport reports whether path is a saved report, by its name or its first bytes.
func (f *inputFlags) isReport(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return false
	}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return true
	}
	file, err := f.openReport(path)
	if err != nil {
		return false // the error shows when it is opened as code
	}
	defer func() { _ = file.Close() }() // it was only read
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	return compare.IsReport(start)
}

// openReport streams a regular file, which may be larger than any listing.
func (f *inputFlags) openReport(path string) (io.ReadCloser, error) {
	if isPiped(path) {
		data, err := f.piped.read(path)
		return io.NopCloser(bytes.NewReader(data)), err
	}
	return os.Open(path)
}

func (f *inputFlags) readReport(ctx context.Context, path string) (*compare.Version, error) {
	name := path
	if path == "-" {
		name = stdinName
	}
	file, err := f.openReport(path)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return nil, &kernel.Error{File: name, Cause: "cannot read it: " + err.Error(), Err: err}
	}
	defer func() { _ = file.Close() }() // it was only read
	return compare.ReadReport(name, &stoppableReader{ctx, file})
}

type stoppableReader struct {
	ctx context.Context
	r   io.Reader
}

func (r *stoppableReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.r.Read(p)
}

// A diffRun loads both sides.
type diffRun struct {
	*diffCommand
	cmd      *cobra.Command
	old, now *side
	progress *fileProgress
	// many says that a side is a folder, or a report of several files.
	many bool

	inputs, faults int
	lastFault      string
	noMatch        error
	// unmatched lists the options that no file has matched, once one was analyzed.
	unmatched []string
	analyzed  bool
}

func newDiffRun(c *diffCommand, cmd *cobra.Command, old, now *side) *diffRun {
	r := &diffRun{diffCommand: c, cmd: cmd, old: old, now: now, many: old.Folder || now.Folder}
	r.progress = newFileProgress(nil, len(old.files)+len(now.files))
	if r.many && isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		r.progress.w = cmd.ErrOrStderr()
	}
	c.in.many = len(old.files)+len(now.files) > 1
	return r
}

// load fills both versions. A side with no kernel at all is an error.
func (r *diffRun) load() error {
	defer r.progress.wipe()
	sides := []*side{r.old, r.now}
	for _, s := range sides { // first, since a bad report fails at once
		if s.saved {
			if err := r.readSaved(s); err != nil {
				return err
			}
		}
	}
	var empty error
	for _, s := range sides {
		if s.saved {
			continue
		}
		r.noMatch = nil
		r.analyze(s)
		switch {
		case s.Len() > 0:
		case r.noMatch != nil && s.Folder:
			empty = fmt.Errorf("no file in %s matches; %w", s.Name, r.noMatch)
		case r.noMatch != nil:
			empty = r.noMatch
		case empty == nil:
			empty = &exitError{status: statusBadInput} // its faults are printed
		}
	}
	if err := r.cmd.Context().Err(); err != nil {
		return err
	}
	if empty == nil && len(r.unmatched) > 0 {
		return fmt.Errorf("nothing in either version matches %s", strings.Join(r.unmatched, ", "))
	}
	return empty
}

func (r *diffRun) readSaved(s *side) (err error) {
	if s.Version, err = r.in.readReport(r.cmd.Context(), s.Name); err != nil {
		return err
	}
	r.inputs++
	if len(r.files) > 0 {
		if s.SelectFiles(r.files); s.Len() == 0 {
			return fmt.Errorf("%s has no file %s; give its path as the report has it", s.Name, strings.Join(r.files, " or "))
		}
	}
	if err := selectSaved(s.Version, r.analysis.options()); err != nil {
		return err
	}
	kernels := slices.Collect(s.Kernels())
	r.many = r.many || slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.File != kernels[0].File })
	if s == r.now {
		r.budgets.check(kernels)
	}
	return nil
}

// selectSaved applies --kernel and --region to a saved report.
func selectSaved(v *compare.Version, opts analysis.Options) error {
	if v.Select(opts.Kernel, ""); v.Len() == 0 {
		return fmt.Errorf("%s has no kernel %q", v.Name, opts.Kernel)
	}
	if v.Select("", opts.Region); v.Len() == 0 {
		return fmt.Errorf("%s has no region %q", v.Name, opts.Region)
	}
	return nil
}

type analyzedFile struct {
	path  string
	notes []kernel.Diagnostic // of the file
	fileResult
}

func (r *diffRun) analyze(s *side) {
	opts := r.analysis.options()
	opts.Lenient = true // a label or a line may be in one version only
	work := func(ctx context.Context, path string) analyzedFile {
		file := analyzedFile{path: path}
		in, err := r.in.open(ctx, path, r.asic.asic)
		if file.err = err; err != nil {
			return file
		}
		file.notes = in.Module.Diagnostics
		m, err := r.asic.machine(in.Module.Target)
		if file.err = err; err != nil {
			return file
		}
		own := opts
		if file.err = r.launch.profile(ctx, in.Module, m, &own, !r.many); file.err == nil {
			file.result, file.err = analyzeInput(ctx, in, m, own)
		}
		return file
	}
	r.inputs += len(s.files) + len(s.faults)
	for _, fault := range s.faults {
		r.fault(fault)
	}
	for file := range inOrder(r.cmd.Context(), s.files, work) {
		r.progress.step()
		switch {
		case errors.Is(file.err, analysis.ErrNoMatch):
			if r.noMatch == nil {
				r.noMatch = file.err
			}
		case file.err != nil:
			s.Failed = append(s.Failed, file.path)
			r.fault(file.err)
		default:
			if len(file.notes) > 0 {
				r.progress.wipe()
				printInputNotes(r.cmd.ErrOrStderr(), file.result.Kernels[0], file.notes)
			}
			r.keep(s, file.result)
		}
	}
}

func (r *diffRun) keep(s *side, result *analysis.Result) {
	if !r.analyzed {
		r.analyzed, r.unmatched = true, result.Unmatched
	}
	r.unmatched = slices.DeleteFunc(slices.Clone(r.unmatched), func(option string) bool { return !slices.Contains(result.Unmatched, option) })
	s.Add(result.Kernels...)
	if s == r.now {
		r.budgets.check(result.Kernels)
	}
}

// fault reports a bad input at once. A fault of the flags, which every file repeats, shows once.
func (r *diffRun) fault(err error) {
	if r.faults++; err.Error() != r.lastFault {
		r.progress.wipe()
		printError(r.cmd.ErrOrStderr(), err)
	}
	r.lastFault = err.Error()
}
