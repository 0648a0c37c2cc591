package compile

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/kernel"
)

// script writes a shell script that stands in for a tool.
func script(t *testing.T, path, body string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	writeFile(t, path, "#!/bin/sh\n"+body+"\n")
	if err := os.Chmod(path, 0o777); err != nil {
		t.Fatal(err)
	}
}

func clearToolVariables(t *testing.T) {
	t.Helper()
	for _, row := range toolTable {
		t.Setenv(row.tool.Variable(), "")
	}
}

const emptyKernel = "kernel void k() {}"

func TestClangMatchesLibclc(t *testing.T) {
	old, recent := testenv.Tool(t, "clang-19"), testenv.Tool(t, "clang-22")
	oldLibrary, recentLibrary := faultyLibclc(t, "llvm-as-19"), faultyLibclc(t, "llvm-as-22")
	clearToolVariables(t)
	// The names mislead, so only the versions can tell.
	bin := t.TempDir()
	script(t, filepath.Join(bin, "clang-40"), "echo broken >&2; exit 1")
	script(t, filepath.Join(bin, "clang-30"), `exec `+old+` "$@"`)
	script(t, filepath.Join(bin, "clang"), `exec `+recent+` "$@"`)
	t.Setenv("PATH", bin)
	for _, c := range []struct {
		tools Overrides
		want  string
	}{
		{Overrides{Libclc: oldLibrary}, "clang 19."},
		{Overrides{Libclc: recentLibrary}, "clang 22."},
		{Overrides{Libclc: oldLibrary, Clang: recent}, "clang 22."},
	} {
		if out, _ := build(t, sourceOf("a.cl", emptyKernel), Options{Tools: c.tools}); !strings.HasPrefix(out.Compilers(), c.want) {
			t.Errorf("with %v: compiled by %s, want %s", c.tools, out.Compilers(), c.want)
		}
	}

	if err := os.Remove(filepath.Join(bin, "clang-30")); err != nil {
		t.Fatal(err)
	}
	if out, _ := build(t, sourceOf("a.cl", emptyKernel), Options{Tools: Overrides{Libclc: oldLibrary}}); !strings.HasPrefix(out.Compilers(), "clang 22.") {
		t.Errorf("with no clang of libclc's release: compiled by %s", out.Compilers())
	}

	for want, tools := range map[string]Overrides{
		"clang 19 cannot read the bitcode of LLVM 22": {Clang: old, Libclc: recentLibrary},
		"faulty-libclc.ll is not LLVM bitcode":        {Clang: old, Libclc: "testdata/faulty-libclc.ll"},
		"clang failed:\nbroken":                       {Clang: "clang-40", Libclc: oldLibrary},
	} {
		_, err := Compile(t.Context(), sourceOf("a.cl", emptyKernel), Options{Tools: tools})
		wantError(t, err, "do not work together", want, "--tool clang=PATH")
	}
}

// The installed libclc may state a version of the code object that is not this clang's default.
func TestLaterClangLinksTheInstalledLibclc(t *testing.T) {
	needs(t, Libclc)
	_, module := build(t, sourceOf("a.cl", "kernel void k(global uint *p) { p[get_global_id(0)] = clz((uint)get_num_groups(0)); }"),
		Options{Tools: Overrides{Clang: testenv.Tool(t, "clang-22")}})
	wantWords(t, module, `kernel = "k"
		groups = 2
		group_size = 1
		arg = [{name = "p", type = "u32", count = 2}]`, []uint32{30, 30})
}

func TestBitcodeVersion(t *testing.T) {
	for _, assembler := range []string{"llvm-as-19", "llvm-as-22"} {
		path := faultyLibclc(t, assembler)
		banner, _ := exec.Command(assembler, "--version").Output()
		if version, err := bitcodeVersion(path); err != nil || !strings.Contains(string(banner), "version "+version+"\n") {
			t.Errorf("version %q, %v; but the assembler says\n%s", version, err, banner)
		}
		data := sourceAt(t, path).Data
		wrapped := append([]byte(wrapperMagic+"\x00\x00\x00\x00\x14\x00\x00\x00"+strings.Repeat("\x00", 8)), data...)
		if producer(wrapped) != producer(data) {
			t.Errorf("behind a wrapper the producer is %q", producer(wrapped))
		}
	}
}

func FuzzProducer(f *testing.F) {
	f.Add([]byte(bitcodeMagic + "\x35\x14\x00\x00\x05\x00\x00\x00\x62\x0c\x30\x24\x4a\x59\xbe\x66\xdd\xfb"))
	f.Add([]byte(wrapperMagic + "\x00\x00\x00\x00\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if text := producer(data); len(text) > 100 {
			t.Errorf("a producer of %d bytes", len(text))
		}
	})
}

func TestBitcodeIsReadByTheReleaseOfLLC(t *testing.T) {
	testenv.Tool(t, "llvm-dis-22")
	clearToolVariables(t)
	src := sourceAt(t, faultyLibclc(t, "llvm-as-19"))
	out, _ := build(t, src, Options{Tools: Overrides{LLC: testenv.Tool(t, "llc-19")}})
	if reader := out.Steps[0]; reader.Tool != LLVMDis || majorOf(reader.Version) != 19 {
		t.Errorf("the first step is %+v", reader)
	}
}

// libclc 23 has one file, for amdhsa, in clang's resource folder.
func TestLibclcInTheResourceFolder(t *testing.T) {
	clang := testenv.Tool(t, "clang-22")
	clearToolVariables(t)
	root := t.TempDir()
	resources, source := filepath.Join(root, "resources"), filepath.Join(root, "libclc.ll")
	writeFile(t, source, strings.Replace(string(sourceAt(t, "testdata/faulty-libclc.ll").Data), mesaTriple, "amdgcn-amd-amdhsa-llvm", 1))
	library := assembleIR(t, "llvm-as-22", source, filepath.Join(resources, "lib", "amdgcn-amd-amdhsa-llvm", "libclc.bc"))
	wrapper := filepath.Join(root, "bin", "clang")
	script(t, wrapper, `[ "$1" = -print-resource-dir ] && exec echo `+resources+"\nexec "+clang+` "$@"`)

	for _, opts := range []Options{
		{Tools: Overrides{Clang: wrapper}},
		{Tools: Overrides{Clang: clang, Libclc: filepath.Dir(library)}, Flags: []string{"-mcode-object-version=4"}},
	} {
		out, module := build(t, sourceOf("a.cl", workItemKernel), opts)
		if convention := module.Kernels[0].ABI.Convention; convention != kernel.AMDHSA || strings.Contains(remarks(out, "compiler-warning"), "triple") {
			t.Errorf("compiled for %q, with %v", convention, out.Diagnostics)
		}
		wantWords(t, module, workItemLaunch, workItemWords())
	}
	_, err := Compile(t.Context(), sourceOf("a.cl", emptyKernel), Options{Tools: Overrides{Libclc: root}})
	wantError(t, err, "--tool libclc", "holds no libclc for pitcairn")
}
