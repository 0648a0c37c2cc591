package driver

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/threadtrace"
	"github.com/gcnca/gcnca/load"
)

// A FileList holds the files that some paths stand for.
type FileList struct {
	Paths []string
	// Many says that several paths or a folder were given, even if they hold one file.
	Many bool
	// Faults are those of folders; a file's fault shows when it is opened.
	Faults []error
}

// ListFiles replaces each folder among paths by the inputs below it, in the order of
// their names, and drops repeats.
func ListFiles(paths ...string) FileList {
	list := FileList{Many: len(paths) > 1}
	seen := map[string]bool{}
	for _, path := range paths {
		found := []string{path}
		if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() && !threadtrace.Is(path) {
			var faults []error
			found, faults = filesBelow(path)
			list.Many, list.Faults = true, append(list.Faults, faults...)
		}
		for _, file := range found {
			if key := filepath.Clean(file); !seen[key] {
				seen[key], list.Paths = true, append(list.Paths, file)
			}
		}
	}
	return list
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
			if threadtrace.Is(path) {
				files = append(files, path)
				return fs.SkipDir
			}
		case looksLikeInput(path) && !load.Redundant(path) || holdsHIP(path):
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

// holdsHIP reports whether a file of C++ has a kernel. Most have none.
func holdsHIP(path string) bool {
	if !compile.MayBeHIP(path) || strings.HasPrefix(filepath.Base(path), ".") {
		return false
	}
	data, err := compile.ReadSource(path)
	return err == nil && compile.KindOfFile(path, data) == compile.HIP
}

// looksLikeInput reports whether a file in a folder is worth opening. Files that
// often hold something else (.txt, .log, .bin, headers) count only when they are named.
func looksLikeInput(name string) bool {
	if strings.HasPrefix(filepath.Base(name), ".") {
		return false
	}
	return compile.KindOfName(name) != "" || slices.Contains(
		[]string{".s", ".asm", ".isa", ".amdisa", ".gcn", ".clrx", ".disasm", ".o", ".co", ".hsaco", ".elf", ".hex", ".amdgcn", ".hipfb"},
		strings.ToLower(filepath.Ext(name)))
}
