// Package gcnca_test holds the tests of the project as a whole.
package gcnca_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const modulePrefix = "github.com/gcnca/gcnca/"

// documentedRows reads each package's row from the table of the architecture page.
func documentedRows(t *testing.T) map[string]int {
	t.Helper()
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for _, m := range regexp.MustCompile("(?m)^\\| (\\d+) \\| `([^|]+)` \\|").FindAllStringSubmatch(string(page), -1) {
		for name := range strings.SplitSeq(m[2], "`, `") {
			rows[name], _ = strconv.Atoi(m[1])
		}
	}
	return rows
}

// owner gives the documented package that a folder is, or lies in.
func owner(rows map[string]int, dir string) (string, bool) {
	for ; dir != "."; dir = filepath.ToSlash(filepath.Dir(dir)) {
		if _, ok := rows[dir]; ok {
			return dir, true
		}
	}
	return "", false
}

func TestPackagesImportOnlyFromRowsAbove(t *testing.T) {
	rows, found := documentedRows(t), map[string]bool{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		from, ok := owner(rows, filepath.ToSlash(filepath.Dir(path)))
		if found[from] = true; !ok {
			t.Errorf("%s is in no package of the architecture page", path)
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if dir, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), modulePrefix); ours {
				if to, _ := owner(rows, dir); to != from && rows[to] >= rows[from] {
					t.Errorf("%s (row %d) imports %s (row %d)", path, rows[from], dir, rows[to])
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for name := range rows {
		if !found[name] {
			t.Errorf("the architecture page lists %s, which has no code", name)
		}
	}
}
