package project

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/gcnca/gcnca/internal/driver"
)

// A file is an input's path from the working folder, and its name in the baseline.
type file struct{ path, name string }

// filesOf lists an input's files, sorted by name. A pattern that matches nothing is an error.
func (p *Project) filesOf(in *input) (files []file, err error) {
	for _, pattern := range in.exclude.texts {
		if !doublestar.ValidatePattern(pattern) {
			return nil, p.errorAt(in.exclude.line, "exclude: %q is no valid pattern", pattern)
		}
	}
	for _, pattern := range in.files.texts {
		paths, err := p.match(pattern)
		if err != nil {
			return nil, p.errorAt(in.files.line, "files: %q: %v", pattern, err)
		}
		if len(paths) == 0 {
			fault := p.errorAt(in.files.line, "files: %q matches no file", pattern)
			fault.Suggestion = "paths count from the project file's folder, and have / between their parts; ** stands for any folders"
			return nil, fault
		}
		for _, path := range paths {
			if f := (file{path, p.nameOf(path)}); !in.excludes(f.name) {
				files = append(files, f)
			}
		}
	}
	if len(files) == 0 {
		return nil, p.errorAt(in.exclude.line, "exclude leaves this input no file")
	}
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(files), nil
}

// match expands a pattern. One that is the very name of a file or folder means that, as it would on the command line.
func (p *Project) match(pattern string) ([]string, error) {
	if _, err := os.Stat(p.resolve(pattern)); err == nil {
		list := driver.ListFiles(p.resolve(pattern))
		return list.Paths, errors.Join(list.Faults...)
	}
	base, rest := doublestar.SplitPattern(pattern)
	folder := p.resolve(base)
	paths, err := doublestar.Glob(os.DirFS(folder), rest, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithNoHidden(), doublestar.WithFailOnIOErrors())
	for i := range paths {
		paths[i] = filepath.Join(folder, paths[i])
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path) // a link may lead to a folder, and a pipe would never end
		return err == nil && !info.Mode().IsRegular() || path == filepath.Clean(p.Path) || path == filepath.Clean(p.Baseline)
	}), err
}

// nameOf gives a path from the project's folder, which is the same wherever gcnca runs.
func (p *Project) nameOf(path string) string {
	folder, folderErr := filepath.Abs(filepath.Dir(p.Path))
	whole, pathErr := filepath.Abs(path)
	if relative, err := filepath.Rel(folder, whole); errors.Join(folderErr, pathErr, err) == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// excludes reports whether a pattern of exclude matches the file, or a folder that holds it.
func (in *input) excludes(name string) bool {
	return slices.ContainsFunc(in.exclude.texts, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}
