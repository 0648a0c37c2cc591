package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/spf13/cobra"
)

// A side is OLD or NEW.
type side struct {
	*compare.Version
	saved, piped bool
	files        driver.FileList // empty for a saved report
}

func (c *diffCommand) newSide(path string) *side {
	s := &side{Version: &compare.Version{Name: path}, saved: c.pipeline.IsReport(path), piped: driver.IsPiped(path)}
	if !s.saved {
		s.files = driver.ListFiles(path)
		s.Folder = s.files.Many
	}
	return s
}

// inputs counts what could fail to be read.
func (s *side) inputs() int {
	if s.saved {
		return 1
	}
	return len(s.files.Paths) + len(s.files.Faults)
}

// A diffLoader fills both sides with kernels, and holds NEW against the budgets.
type diffLoader struct {
	flags    *diffCommand
	cmd      *cobra.Command
	old, now *side
	bar      *fileProgress
	tally    *driver.Tally
	// many says that a side is a folder, or a report of several files.
	many bool
}

func newDiffLoader(c *diffCommand, cmd *cobra.Command, old, now *side) *diffLoader {
	l := &diffLoader{flags: c, cmd: cmd, old: old, now: now, many: old.Folder || now.Folder}
	l.bar = newFileProgress(cmd, l.fileCount(), l.many)
	l.tally = l.bar.newTally(cmd.ErrOrStderr())
	return l
}

func (l *diffLoader) fileCount() int { return len(l.old.files.Paths) + len(l.now.files.Paths) }

// load fills both versions. A side with no kernel at all is an error.
func (l *diffLoader) load() error {
	defer l.bar.wipe()
	sides := []*side{l.old, l.now}
	for _, s := range sides { // first, since a bad report fails at once
		if s.saved {
			if err := l.readSaved(s); err != nil {
				return err
			}
		}
	}
	var empty error
	for _, s := range sides {
		if s.saved {
			continue
		}
		switch noMatch := l.analyze(s).NoMatch; {
		case s.Len() > 0:
		case noMatch != nil && s.Folder:
			empty = fmt.Errorf("no file in %s matches; %w", s.Name, noMatch)
		case noMatch != nil:
			empty = noMatch
		case empty == nil:
			empty = &exitError{status: statusBadInput} // its faults are printed
		}
	}
	if err := l.cmd.Context().Err(); err != nil {
		return err
	}
	if empty == nil && len(l.tally.Unmatched) > 0 {
		return fmt.Errorf("nothing in either version matches %s", strings.Join(l.tally.Unmatched, ", "))
	}
	return empty
}

func (l *diffLoader) readSaved(s *side) (err error) {
	c := l.flags
	if s.Version, err = c.pipeline.ReadReport(l.cmd.Context(), s.Name); err != nil {
		return err
	}
	if len(c.files) > 0 {
		if s.SelectFiles(c.files); s.Len() == 0 {
			return fmt.Errorf("%s has no file %s; give its path as the report has it", s.Name, strings.Join(c.files, " or "))
		}
	}
	if err := driver.SelectSaved(s.Version, c.analysis.options()); err != nil {
		return err
	}
	kernels := slices.Collect(s.Kernels())
	l.many = l.many || slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.File != kernels[0].File })
	if s == l.now {
		c.budgets.Check(kernels)
	}
	return nil
}

// analyze adds the kernels of a side's files to it, and returns the finished batch.
func (l *diffLoader) analyze(s *side) *driver.Batch {
	c := l.flags
	settings := driver.Settings{Source: c.in.Source, Machine: c.asic.MachineChoice, Run: c.launch.settings(l.many), Analysis: c.analysis.options()}
	settings.Source.Many = l.fileCount() > 1
	settings.Analysis.Lenient = true // a label or a line may be in one version only
	batch := &driver.Batch{Files: s.files, Settings: settings}
	for file := range c.pipeline.AnalyzeAll(l.cmd.Context(), batch, l.tally) {
		if len(file.Notes) > 0 {
			l.bar.wipe()
			printInputNotes(l.cmd.ErrOrStderr(), file.Result.Kernels[0], file.Notes)
		}
		if s.Add(file.Result.Kernels...); s == l.now {
			c.budgets.Check(file.Result.Kernels)
		}
	}
	s.Failed = batch.Failed
	return batch
}
