package main

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// listFiles replaces each folder among paths by the inputs below it, in the order of
// their names, and drops repeats. It reports whether the user asked for many files.
// The faults are of folders; a file's fault shows when it is opened.
func listFiles(paths []string) (files []string, many bool, faults []error) {
	many = len(paths) > 1
	seen := map[string]bool{}
	for _, path := range paths {
		found := []string{path}
		if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
			var folderFaults []error
			found, folderFaults = filesBelow(path)
			many, faults = true, append(faults, folderFaults...)
		}
		for _, file := range found {
			if key := filepath.Clean(file); !seen[key] {
				seen[key], files = true, append(files, file)
			}
		}
	}
	return files, many, faults
}

// filesBelow skips hidden folders, links to folders, and pipes, which would never end.
func filesBelow(folder string) (files []string, faults []error) {
	// With the separator, a root that is a link is followed.
	root := strings.TrimRight(folder, string(filepath.Separator)) + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // it gathers its faults
		switch {
		case err != nil:
			faults = append(faults, err)
		case entry.IsDir():
			if path != root && strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
		case looksLikeInput(path):
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
		return nil
	})
	if len(files) == 0 && len(faults) == 0 {
		faults = append(faults, fmt.Errorf("%s: error: this folder holds no listing, object file or source; "+
			"files such as .txt, .log and .bin count only when they are named", folder))
	}
	return files, faults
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

// refuseOverwrite keeps -o from replacing an input with its report.
func refuseOverwrite(output string, files []string) error {
	target, err := os.Stat(output)
	same := func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && os.SameFile(info, target)
	}
	if err == nil && target.Mode().IsRegular() && slices.ContainsFunc(files, same) {
		return fmt.Errorf("-o %s would overwrite an input", output)
	}
	return nil
}
