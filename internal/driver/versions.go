package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
)

// ErrOnlyFaults says that a side has no kernel, for reasons that the Tally has passed on.
var ErrOnlyFaults = errors.New("no input could be analyzed")

// A Side is the old or the new version of a diff.
type Side struct {
	*compare.Version
	Saved, Piped bool
	Files        FileList // empty for a saved report
	Settings     Settings

	unmatched []string // the options that none of its files has matched
}

// Versions are the two sides of a diff, and how to fill them with kernels.
type Versions struct {
	Old, New *Side
	// SavedFiles keeps, of a saved report, only the kernels of these files.
	SavedFiles []string
	// Budgets are held against the new side.
	Budgets *Budgets
	// OnNotes is called for each analyzed file that has notes.
	OnNotes func(File)
}

// FindVersions sees what two paths stand for, and reads no kernel yet.
func (p *Pipeline) FindVersions(old, now string) *Versions {
	side := func(path string) *Side {
		s := &Side{Version: &compare.Version{Name: path}, Saved: p.IsReport(path), Piped: IsPiped(path)}
		if !s.Saved {
			s.Files = ListFiles(path)
			s.Folder = s.Files.Many
		}
		return s
	}
	return &Versions{Old: side(old), New: side(now)}
}

// Paths lists the files to analyze.
func (v *Versions) Paths() []string { return slices.Concat(v.Old.Files.Paths, v.New.Files.Paths) }

// Inputs counts what could fail to be read.
func (v *Versions) Inputs() (n int) {
	for _, s := range []*Side{v.Old, v.New} {
		if n += len(s.Files.Paths) + len(s.Files.Faults); s.Saved {
			n++
		}
	}
	return n
}

// Many reports whether a side is a folder or, once it is loaded, a report of several files.
func (v *Versions) Many() bool {
	return slices.ContainsFunc([]*Side{v.Old, v.New}, func(s *Side) bool {
		kernels := slices.Collect(s.Kernels())
		return s.Folder || slices.ContainsFunc(kernels, func(k *analysis.Kernel) bool { return k.File != kernels[0].File })
	})
}

// LoadVersions fills both sides. A side with no kernel at all is an error.
func (p *Pipeline) LoadVersions(ctx context.Context, v *Versions, t *Tally) error {
	sides := []*Side{v.Old, v.New}
	for _, s := range sides { // first, since a bad report fails at once
		if s.Saved {
			if err := p.readSide(ctx, v, s); err != nil {
				return err
			}
		}
	}
	var empty error
	for _, s := range sides {
		if s.Saved {
			continue
		}
		switch noMatch := p.analyzeSide(ctx, v, s, t).NoMatch; {
		case s.Len() > 0:
		case noMatch != nil && s.Folder:
			empty = fmt.Errorf("no file in %s matches; %w", s.Name, noMatch)
		case noMatch != nil:
			empty = noMatch
		case empty == nil:
			empty = ErrOnlyFaults
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if empty == nil && len(t.Unmatched) > 0 {
		return fmt.Errorf("nothing in either version matches %s", strings.Join(t.Unmatched, ", "))
	}
	return cmp.Or(empty, v.Old.checkOwnArguments(v.New), v.New.checkOwnArguments(v.Old))
}

// checkOwnArguments refuses an argument that only this side was given, and that none of its kernels has.
func (s *Side) checkOwnArguments(other *Side) error {
	for _, name := range slices.Sorted(maps.Keys(s.Settings.Analysis.Args)) {
		if _, shared := other.Settings.Analysis.Args[name]; !shared && len(s.Failed) == 0 && slices.Contains(s.unmatched, "--arg "+name) {
			return fmt.Errorf("nothing in %s matches --arg %s", s.Name, name)
		}
	}
	return nil
}

func (p *Pipeline) readSide(ctx context.Context, v *Versions, s *Side) (err error) {
	given := s.Version
	if s.Version, err = p.ReadReport(ctx, s.Name); err != nil {
		return err
	}
	s.Flags, s.ByTime = given.Flags, given.ByTime
	if len(v.SavedFiles) > 0 {
		if s.SelectFiles(v.SavedFiles); s.Len() == 0 {
			return fmt.Errorf("%s has no file %s; give its path as the report has it", s.Name, strings.Join(v.SavedFiles, " or "))
		}
	}
	if err := SelectSaved(s.Version, s.Settings.Analysis); err != nil {
		return err
	}
	if s == v.New {
		v.Budgets.Check(slices.Collect(s.Kernels()))
	}
	return nil
}

// analyzeSide adds the kernels of a side's files to it, and returns the finished batch.
func (p *Pipeline) analyzeSide(ctx context.Context, v *Versions, s *Side, t *Tally) *Batch {
	batch := &Batch{Files: s.Files, Settings: s.Settings}
	batch.Settings.Source.Many = len(v.Paths()) > 1
	if v.Old.Name == v.New.Name { // two builds of one file
		batch.Settings.Source.prefixListing(map[*Side]string{v.Old: "old", v.New: "new"}[s])
	}
	batch.Settings.Analysis.Lenient = true // a label or a line may be in one version only
	for file := range p.AnalyzeAll(ctx, batch, t) {
		if len(file.Notes) > 0 {
			v.OnNotes(file)
		}
		s.unmatched = stillUnmatched(s.unmatched, file.Result.Unmatched, s.Len() == 0)
		if s.Add(file.Result.Kernels...); s == v.New {
			v.Budgets.Check(file.Result.Kernels)
		}
	}
	s.Failed = batch.Failed
	return batch
}
