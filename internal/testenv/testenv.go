// Package testenv finds what tests need from outside the repository. Without
// it a test skips, or fails when CI is set.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Root returns the repository's top folder.
func Root(tb testing.TB) string {
	tb.Helper()
	dir, err := os.Getwd()
	if err != nil {
		tb.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			tb.Fatal("no go.mod above the test's folder")
		}
		dir = parent
	}
}

// Shared returns a path under the data folder of the shared corpus, which is at
// GCNCA_SHARED or else beside the repository.
func Shared(tb testing.TB, elem ...string) string {
	tb.Helper()
	dir := os.Getenv("GCNCA_SHARED")
	if dir == "" {
		dir = filepath.Join(Root(tb), "..", "shared")
	}
	data := filepath.Join(dir, "data")
	if _, err := os.Stat(data); err != nil {
		Missing(tb, "the shared corpus (set GCNCA_SHARED)")
	}
	return filepath.Join(append([]string{data}, elem...)...)
}

// SharedGlob returns the files of the shared corpus that match a pattern, and
// fails the test if there are none.
func SharedGlob(tb testing.TB, pattern string) []string {
	tb.Helper()
	files, err := filepath.Glob(Shared(tb, pattern))
	if err != nil || len(files) == 0 {
		tb.Fatalf("no shared file matches %s (%v)", pattern, err)
	}
	return files
}

// Tool returns the path of the first of the named programs that is installed.
func Tool(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(tb, names[0])
	return ""
}

// Trials gives the number of random cases to try: full, or an eighth of it under -short.
func Trials(full int) int {
	if testing.Short() {
		return (full + 7) / 8
	}
	return full
}

// Missing ends a test that cannot run without what.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("needs %s", what)
	}
	tb.Skipf("needs %s", what)
}
