package load_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
)

// sourceLines gives the source line of each instruction that has one.
func sourceLines(m *kernel.Module) (places []string) {
	for _, k := range m.Kernels {
		for n, s := range k.Sources {
			end := len(k.Code)
			if n+1 < len(k.Sources) {
				end = k.Sources[n+1].Index
			}
			for i := s.Index; i < end && s.Line > 0; i++ {
				places = append(places, fmt.Sprintf("%s+%d %s:%d", k.Name, k.Code[i].Offset, filepath.Base(s.File), s.Line))
			}
		}
	}
	return places
}

func TestLineTablesGiveTheListingsLines(t *testing.T) {
	file := filepath.Join(t.TempDir(), "k")
	writeFile(t, file+".h", "__attribute__((noinline)) float twice(float x) {\n return x * x + 2;\n}\n")
	writeFile(t, file+".cl", "#include \"k.h\"\nkernel void a(global float *p, int n) {\n for (int i = 0; i < n; i++)\n  p[i] += i;\n}\n"+
		"kernel void b(global float *p) {\n p[1] = twice(p[0]);\n}\n")
	for _, flags := range []string{"-mcpu=gfx942 -g", "-mcpu=pitcairn -gdwarf-4 -ffunction-sections -gz=zlib"} {
		flags += " -target amdgcn-amd-amdhsa -O2 -nogpulib"
		want := sourceLines(mustLoadAny(t, "k.s", runTool(t, "clang-19", "", flags+" -S -o -", file+".cl")))
		runTool(t, "clang-19", "", flags+" -c -o", file+".o", file+".cl")
		runTool(t, "ld.lld-19", "", "-shared -o", file+".hsaco", file+".o")
		expect(t, "the listing has the header's line", strings.Contains(fmt.Sprint(want), "k.h:2"), true)
		for _, name := range []string{file + ".o", file + ".hsaco"} {
			m := mustLoadAny(t, name, readFile(t, name))
			expect(t, flags+" "+name+note(t, m), fmt.Sprint(sourceLines(m)), fmt.Sprint(want))
		}
		if !strings.Contains(flags, "gfx942") {
			continue
		}
		// llvm-objdump prints nothing for code of no line, so that joins the line before.
		dump := sourceLines(mustLoadAny(t, "k.txt", runTool(t, "llvm-objdump-22", "", "-d -l", file+".hsaco")))
		expect(t, "lines that the dump lacks", fmt.Sprint(slices.DeleteFunc(want, func(s string) bool { return slices.Contains(dump, s) })), "[]")

		writeFile(t, file+".junk", strings.Repeat("\x7f", 64))
		runTool(t, "llvm-objcopy-22", "", "--update-section", ".debug_line="+file+".junk", file+".hsaco")
		damaged := mustLoadAny(t, "k", readFile(t, file+".hsaco"))
		expect(t, "damaged", fmt.Sprint(len(damaged.Kernels), sourceLines(damaged), damaged.Diagnostics[0].Code), "3 []bad-metadata")
	}
}
