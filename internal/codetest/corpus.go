package codetest

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// A Corpus is a folder of compiled code: the project's testdata, or the larger
// shared corpus. Both keep builds in kernels/NAME/ and Mesa's dumps in shaders/.
type Corpus struct {
	Shared bool
	dir    string
}

// Testdata returns the project's own corpus.
func Testdata(tb testing.TB) Corpus {
	tb.Helper()
	return Corpus{dir: filepath.Join(testenv.Root(tb), "testdata")}
}

// Shared returns the shared corpus, or ends a test that cannot find it.
func Shared(tb testing.TB) Corpus {
	tb.Helper()
	return Corpus{Shared: true, dir: testenv.Shared(tb)}
}

// EachCorpus runs a test on each corpus, as the subtests "testdata" and "shared".
func EachCorpus(t *testing.T, test func(*testing.T, Corpus)) {
	t.Helper()
	t.Run("testdata", func(t *testing.T) { test(t, Testdata(t)) })
	t.Run("shared", func(t *testing.T) { test(t, Shared(t)) })
}

// Files returns the files that match the patterns. A pattern that matches nothing
// fails the test.
func (c Corpus) Files(tb testing.TB, patterns ...string) []string {
	tb.Helper()
	var files []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(c.dir, pattern))
		if err != nil || len(matches) == 0 {
			tb.Fatalf("no file in %s matches %s (%v)", c.dir, pattern, err)
		}
		files = append(files, matches...)
	}
	return files
}

// AnyArch has the loader read code of every generation.
var AnyArch = load.Options{Archs: isa.ArchSetOf(isa.Archs()...)}

// Machine returns Pitcairn if that runs a module's code, and else the module's own target.
func Machine(tb testing.TB, module *kernel.Module) *machines.Machine {
	tb.Helper()
	m, err := machines.Builtin("pitcairn")
	if err == nil && m.CheckArch(module.Arch) != nil {
		m, err = machines.Builtin(module.Target)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// Kernels returns the kernels of the files that match the patterns. The listings
// that the shared corpus keeps for testing refusals are left out.
func (c Corpus) Kernels(tb testing.TB, patterns ...string) []*kernel.Kernel {
	tb.Helper()
	var kernels []*kernel.Kernel
	for _, file := range c.Files(tb, patterns...) {
		if filepath.Base(filepath.Dir(file)) == "other-gen" || strings.HasPrefix(filepath.Base(file), "llvm3.4") {
			continue
		}
		m, err := load.File(file, AnyArch)
		if err != nil {
			tb.Error(err)
			continue
		}
		kernels = append(kernels, m.Kernels...)
	}
	return kernels
}
