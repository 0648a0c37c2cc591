package codetest

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/outfile"
	"github.com/gcnca/gcnca/internal/testenv"
)

// LaterTargets are the chips after gfx6 for which tests build the shared kernels.
var LaterTargets = []string{"gfx701", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"}

// slowKernel takes clang 20 seconds for each chip, longer than all the others together.
const slowKernel = "sort_unrolled"

var allBuilds = flag.Bool("all-builds", false, "take every shared kernel on every chip, "+slowKernel+" too, where tests take a sample")

// InSample reports whether a slow test takes the build with this number. Five shares no
// factor with the number of chips, so each kernel and each chip has its turn.
func InSample(i int) bool { return i%5 == 0 || *allBuilds }

// A Build is a folder of the shared corpus's kernels or kernels-later, for one chip.
type Build struct{ Dir, Target string }

// Name returns a name such as "saxpy/gfx900".
func (b Build) Name() string { return filepath.Base(b.Dir) + "/" + b.Target }

// Launch returns the path of the kernel's launch file.
func (b Build) Launch() string { return filepath.Join(b.Dir, "launch.toml") }

// Builds pairs each shared kernel with each of the targets, unless the kernel
// lists its chips and leaves that one out. It compiles nothing.
func Builds(tb testing.TB, targets ...string) (builds []Build) {
	tb.Helper()
	for _, source := range Shared(tb).Files(tb, "kernels/*/kernel.cl", "kernels-later/*/kernel.cl") {
		dir := filepath.Dir(source)
		if filepath.Base(dir) == slowKernel && !*allBuilds {
			continue
		}
		listed, err := os.ReadFile(filepath.Join(dir, "targets"))
		for _, target := range targets {
			if os.IsNotExist(err) || slices.Contains(strings.Fields(string(listed)), target) {
				builds = append(builds, Build{dir, target})
			}
		}
	}
	return builds
}

// EachLaterBuild runs a subtest on each of the Builds for LaterTargets, with the
// path of its listing. Under -short it takes those InSample.
func EachLaterBuild(t *testing.T, test func(t *testing.T, b Build, listing string)) {
	t.Helper()
	eachLaterBuild(t, !testing.Short(), test)
}

// SomeLaterBuilds is EachLaterBuild for a slow test, which takes those InSample.
func SomeLaterBuilds(t *testing.T, test func(t *testing.T, b Build, listing string)) {
	t.Helper()
	eachLaterBuild(t, false, test)
}

func eachLaterBuild(t *testing.T, all bool, test func(t *testing.T, b Build, listing string)) {
	t.Helper()
	for i, b := range Builds(t, LaterTargets...) {
		if all || InSample(i) {
			t.Run(b.Name(), func(t *testing.T) { test(t, b, b.Listing(t)) })
		}
	}
}

// Listing returns the path of what the corpus's build-kernel makes, with these
// further flags for clang. The tests of all packages share the file, in the user's
// cache folder, for as long as the sources and the compiler stay the same.
func (b Build) Listing(tb testing.TB, flags ...string) string {
	tb.Helper()
	check := func(err error) {
		if err != nil {
			tb.Fatalf("%s: %v", b.Name(), err)
		}
	}
	script, clang := testenv.Shared(tb, "..", "build-kernel"), testenv.Tool(tb, "clang-22")
	key := sha256.New()
	for _, tool := range []string{clang, "/usr/lib/clc/amdgcn--amdhsa.bc"} {
		info, err := os.Stat(tool)
		if err != nil {
			testenv.Missing(tb, tool)
		}
		fmt.Fprintln(key, info.Size(), info.ModTime().Unix())
	}
	for _, source := range []string{script, filepath.Join(b.Dir, "kernel.cl"), filepath.Join(b.Dir, "..", "workitem.h")} {
		text, err := os.ReadFile(source)
		check(err)
		fmt.Fprintf(key, "%q %q\n", text, flags)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	path := filepath.Join(cache, "gcnca-tests", fmt.Sprintf("%s-%s-%x.s", filepath.Base(b.Dir), b.Target, key.Sum(nil)[:8]))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	var log bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), script, append([]string{b.Dir, b.Target}, flags...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CLANG="+clang), &log
	listing, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", b.Name(), err, &log)
	}
	check(outfile.Write(tb.Context(), path, func(w io.Writer) error {
		_, err := w.Write(listing)
		return err
	}))
	return path
}
