package expand

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/gcnca/gcnca/internal/textfile"
)

const includeKind = "the included file"

// identity is the same for the names of one file, as far as links allow.
func identity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// findInclude looks beside the including file, then in the working folder, and
// then in the given folders. A pipe or a device, which may never end, is no file.
func (x *expander) findInclude(name string) (path string, found bool) {
	folders := slices.Concat([]string{filepath.Dir(x.file()), "."}, x.Folders)
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	for _, folder := range folders {
		path = filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, true
		}
	}
	return "", false
}

func (x *expander) include(operands string) error {
	name := unquote(operands)
	if name == operands || name == "" {
		return x.failf(".include needs a file's name in quotes")
	}
	if x.inclusions++; x.inclusions > x.Includes {
		return x.refusef("files are included more than the limit of %d times", x.Includes)
	}
	path, found := x.findInclude(name)
	if !found {
		e := x.failf("cannot find the included file %s", name)
		e.Suggestion = "name its folder with -I"
		return e
	}
	// A file may include itself once, as two files with guards around their content do.
	id, open := identity(path), 0
	for _, other := range x.including {
		if other == id {
			open++
		}
	}
	if open > 1 {
		return x.refusef("%s includes itself without end", path)
	}
	f, err := x.enter(includeKind, path)
	if err != nil {
		return err
	}
	lines, read := x.files[id]
	if !read {
		data, err := textfile.ReadFile(path, int64(x.Bytes))
		if err != nil {
			return x.failf("%s: %s", path, textfile.Cause(err))
		}
		if err := x.spend(0, len(data)); err != nil {
			return err
		}
		lines = x.splitFile(string(textfile.Clean(data)))
		x.files[id] = lines
	}
	x.Included, x.including = true, append(x.including, id)
	err = x.run(&cursor{frame: f, lines: lines})
	x.including = x.including[:len(x.including)-1]
	return err
}
