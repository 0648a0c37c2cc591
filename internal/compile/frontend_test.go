package compile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

func TestGlslangLogOnEitherStream(t *testing.T) {
	needsShaderTools(t)
	glslang := testenv.Tool(t, "glslangValidator", "glslang")
	for name, body := range map[string]string{
		"as installed":   `exec ` + glslang + ` "$@"`,
		"standard error": `exec ` + glslang + ` "$@" >&2`, // as from version 16.5 on
		"beside noise":   `echo "a remark of the loader" >&2; exec ` + glslang + ` "$@"`,
	} {
		wrapper := filepath.Join(t.TempDir(), "glslang")
		script(t, wrapper, body)
		opts := Options{Tools: Overrides{Glslang: wrapper}}
		t.Run(name, func(t *testing.T) {
			if out, _ := build(t, sourceAt(t, "testdata/opengl.frag"), opts); remarks(out, "opengl-source") == "" {
				t.Errorf("no word of OpenGL: %v", out.Diagnostics)
			}
			if out, _ := build(t, sourceAt(t, "testdata/warning.frag"), opts); !strings.Contains(remarks(out, "compiler-warning"), "GL_FOO_bar") {
				t.Errorf("the warning is lost: %v", out.Diagnostics)
			}
			_, err := Compile(t.Context(), sourceAt(t, "testdata/two-entries.hlsl"), opts)
			wantError(t, err, "no function main", "--entry")

			for _, c := range []struct {
				src  Source
				want []string
			}{
				{sourceAt(t, "testdata/missing-include.hlsl"), []string{"missing-include.hlsl:1", "nothere.hlsl"}},
				{sourceAt(t, "testdata/error-directive.hlsl"), []string{"error-directive.hlsl:2", "define TILE"}},
				{sourceOf("a.hlsl", "nonsense here;\n[numthreads(1,1,1)] void main() {}"), []string{"a.hlsl:1"}},
				// Nothing in these tells the stage.
				{sourceOf("a.hlsl", "\n#include \"all.hlsl\"\n"), []string{"a.hlsl:2", "all.hlsl"}},
				{sourceOf("a.glsl", "#version 450\n#error choose one\n"), []string{"a.glsl:2", "choose one"}},
				{sourceOf("a.glsl", "#version 140\nvoid main() {}\n"), []string{"--stage"}},
			} {
				_, err := Compile(t.Context(), c.src, opts)
				wantError(t, err, c.want...)
				if err != nil && strings.Contains(strings.ToLower(err.Error()), "entry point") {
					t.Errorf("the entry point is blamed: %v", err)
				}
			}
		})
	}
}

func TestAmberIncludesBesideTheIncluderFirst(t *testing.T) {
	needsShaderTools(t)
	t.Chdir(t.TempDir())
	const body = "RWBuffer<int> p; [numthreads(1,1,1)] void main() { p[0] = A + B + C + D; }\n"
	writeFile(t, "job/lib/disk.h", "#define D 4\n")
	writeFile(t, "lib/disk.h", "#error this is beside the working folder\n")
	writeFile(t, "job/own/main.hlsl", "#include \"near.h\"\n#include \"top.h\"\n"+body)
	writeFile(t, "job/own/near.h", "#define A 0x1000\n#define C 0x30\n#define D 4\n")
	const files = `#!amber
VIRTUAL_FILE "near.h"
#error this is the top folder's
END
VIRTUAL_FILE "./lib/near.h"
#define A 0x1000
#include "top.h"
#include "../other/up.h"
#include "disk.h"
END
VIRTUAL_FILE "top.h"
#define B 0x200
END
VIRTUAL_FILE "other\up.h"
#define C 0x30
END
VIRTUAL_FILE "lib/main.hlsl"
#include "near.h"
` + body + "END\n"
	for _, shader := range []string{"VIRTUAL_FILE lib/main.hlsl", "\n#include \"lib/main.hlsl\"\nEND", "FILE own/main.hlsl"} {
		out, _ := build(t, sourceOf("job/a.amber", files+"SHADER compute s HLSL "+shader+"\n"), Options{})
		if !strings.Contains(string(out.Listing), "0x1234") {
			t.Errorf("%s: want the sum in\n%s", shader, out.Listing)
		}
	}
}
