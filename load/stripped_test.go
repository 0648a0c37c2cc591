package load_test

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// strippedSource needs constants, a relocated pointer, zeroed data and two local functions.
const strippedSource = `
constant int table[4] = {1, 5, 9, 33};
constant int *constant volatile pointer = table;
global volatile int zeroed;
__attribute__((noinline)) static int pick(int x) { return x > 2 ? 0 : pointer[x]; }
__attribute__((noinline)) static int twice(int x) { return 2 * pick(x) + zeroed; }
kernel void first(global int *p) { *p = 1; }
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global int *p) {
	uint i = __builtin_amdgcn_workitem_id_x();
	p[i] = twice(i) + table[i];
}`

const strippedLaunch = `groups = 1
group_size = 4
arg = [{name = "p", type = "i32", count = 4, expect = [3, 15, 27, 33]}]`

func linked(t *testing.T, linkFlags string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "k.o")
	runTool(t, "clang-19", strippedSource, "-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=pitcairn -nogpulib -O2 -fPIC -c - -o", path)
	runTool(t, "ld.lld-19", "", linkFlags+" -shared -o", path+".hsaco", path)
	return path + ".hsaco"
}

func strippedCopy(t *testing.T, path, how string) []byte {
	t.Helper()
	return []byte(runTool(t, "llvm-objcopy-19", "", how, path, "-"))
}

func wantSameButForNames(t *testing.T, what string, got, want *kernel.Module) {
	t.Helper()
	names := regexp.MustCompile(`(?m)^\S+ function `)
	expect(t, what, names.ReplaceAllString(outline(got), ""), names.ReplaceAllString(outline(want), ""))
	expect(t, what+" target", got.Target, want.Target)
}

func TestStrippedCodeObjectsRun(t *testing.T) {
	for _, linkFlags := range []string{"", "--hash-style=gnu", "--hash-style=sysv -z rel", "--no-rosegment"} {
		path := linked(t, linkFlags)
		for _, how := range []string{"--strip-sections", "--strip-all"} {
			what := linkFlags + " " + how
			m := mustLoadText(t, string(strippedCopy(t, path, how)))
			wantSameButForNames(t, what, m, mustLoad(t, path))
			l, err := launch.Parse("launch.toml", []byte(strippedLaunch))
			at := slices.IndexFunc(m.Kernels, func(k *kernel.Kernel) bool { return k.Name == "k" })
			if err != nil || at < 0 {
				t.Fatalf("%s: %v in\n%s", what, err, outline(m))
			}
			result, err := emu.Run(t.Context(), m.Kernels[at], emu.Options{Launch: l})
			if err != nil {
				t.Fatalf("%s: %v", what, err)
			}
			if out := result.Outputs[0]; !bytes.Equal(out.Got, out.Expect) {
				t.Errorf("%s: got %v, want %v", what, out.Got, out.Expect)
			}
		}
	}
}

func TestSharedCodeObjectsNeedNoSectionHeaders(t *testing.T) {
	for _, path := range testenv.SharedGlob(t, "kernels/*/*.hsaco") {
		wantSameButForNames(t, path, mustLoadText(t, string(strippedCopy(t, path, "--strip-sections"))), mustLoad(t, path))
	}
}

// Whatever byte of the headers and tables is damaged, the loader must not panic.
func TestDamagedFileWithNoSectionHeaders(t *testing.T) {
	data := strippedCopy(t, linked(t, "--hash-style=gnu"), "--strip-sections")
	for at := range data {
		damaged := bytes.Clone(data)
		damaged[at] ^= 0xff
		_, _ = load.Bytes("k", damaged, load.Options{})
	}
	if _, err := load.Bytes("k", data[:len(data)-8], load.Options{}); err == nil || !strings.Contains(err.Error(), "past the file's end") {
		t.Errorf("a cut file gives %v", err)
	}
}
