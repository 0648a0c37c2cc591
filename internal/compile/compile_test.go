package compile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func TestMain(m *testing.M) {
	ServeChild()
	serveFakeTool()
	os.Exit(m.Run())
}

// needs ends a test unless the tools are installed.
func needs(t *testing.T, tools ...Tool) {
	t.Helper()
	for _, tool := range tools {
		if tool == RADV && !radv.Built {
			t.Skip("this build has no driver loader")
		}
		if path, _ := (&job{Options: Options{Chip: "pitcairn"}, ctx: t.Context(), dir: t.TempDir()}).find(tool); path == "" {
			testenv.Missing(t, string(tool))
		}
	}
}

func needsShaderTools(t *testing.T) { t.Helper(); needs(t, Glslang, SPIRVVal, RADV) }

func sourceOf(name, text string) Source {
	return Source{Path: name, Data: []byte(text), Kind: Detect(name, []byte(text))}
}

func sourceAt(t *testing.T, path string) Source {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return sourceOf(path, string(data))
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// build compiles a source, and loads the listing.
func build(t *testing.T, src Source, opts Options) (*Output, *kernel.Module) {
	t.Helper()
	out, err := Compile(t.Context(), src, opts)
	if err != nil {
		t.Fatal(err)
	}
	module, err := load.Bytes("listing", out.Listing, load.Options{Archs: isa.ArchSetOf(isa.Archs()...)})
	if err != nil {
		t.Fatalf("%v\n%s", err, out.Listing)
	}
	return out, module
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error = %v, want one with %q", err, part)
		}
	}
}

func count(k *kernel.Kernel, mnemonic string) (n int) {
	for i := range k.Code {
		if k.Code[i].Op == isa.MustOp(mnemonic) {
			n++
		}
	}
	return n
}

func remarks(out *Output, code string) (messages string) {
	for _, d := range out.Diagnostics {
		if d.Code == code {
			messages += d.Message + "\n"
		}
	}
	return messages
}

// complains reports whether there is a diagnostic that the source is to blame for.
func complains(out *Output) bool {
	return slices.ContainsFunc(out.Diagnostics, func(d kernel.Diagnostic) bool { return d.Code != "no-source-lines" })
}

func statistic(s *Shader, name string) int {
	for _, figure := range s.Statistics {
		if figure.Name == name {
			return int(figure.Value)
		}
	}
	return -1
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       Kind
	}{
		{"a.CL", "", OpenCL},
		{"a.frag", "", GLSL},
		{"a.hlsl", "\x03\x02\x23\x07", SPIRV},
		{"a", "\x07\x23\x02\x03", SPIRV},
		{"a", "BC\xc0\xde", LLVMIR},
		{"-", "#!amber\nSHADER compute s GLSL\n#version 450\n", Amber},
		{"-", "\xff\xfe#\x00v\x00e\x00r\x00s\x00i\x00o\x00n\x00 \x004\x00", GLSL},
		{"-", "[numthreads(1,1,1)] void main() {}", HLSL},
		{"-", "__kernel void k() {}", OpenCL},
		{"-", "title\ndefine void @f() {\n", LLVMIR},
		{"-", "OpMemoryModel Logical GLSL450", SPIRV},
		{"notes.txt", "the kernel is slow // numthreads", ""},
	} {
		if got := Detect(c.name, []byte(c.text)); got != c.want {
			t.Errorf("Detect(%q, %q) = %q, want %q", c.name, c.text, got, c.want)
		}
	}
}

func TestInferStage(t *testing.T) {
	const both = `float4 vs(float4 p : POSITION) : SV_Position { return p; }
		float4 ps(float4 p : SV_Position) : SV_TARGET0 { return p; }
		[numthreads(1, 1, 1)] void cs() {}`
	for _, c := range []struct {
		name, entry, text string
		want              kernel.Stage
	}{
		{"a.hlsl", "vs", both, kernel.Vertex},
		{"a.hlsl", "ps", both, kernel.Pixel},
		{"a.hlsl", "cs", both, kernel.Compute},
		{"a.hlsl", "", both, ""},
		{"blur_ps.hlsl", "", "Out main(In i) {}", kernel.Pixel},
		{"blur_ps.hlsl", "", "[numthreads(8,8,1)] void main() {}", kernel.Compute},
		{"a.hlsl", "", "// numthreads\nstruct O { float4 p : SV_Position; }; O main() {}", kernel.Vertex},
		{"a.vert", "", "", kernel.Vertex},
		{"a.frag.glsl", "", "", kernel.Pixel},
		{"a.glsl", "", "layout(local_size_x = 1) in;", kernel.Compute},
		{"a.glsl", "", "void main() {}", ""},
	} {
		src := sourceOf(c.name, c.text)
		src.Entry = c.entry
		if got := inferStage(src, c.text); got != c.want {
			t.Errorf("%s, entry %q, %q: stage %q, want %q", c.name, c.entry, c.text, got, c.want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	src := sourceOf("a.cl", "")
	for want, opts := range map[string]Options{
		`-D "-o=x"`:    {Defines: []string{"-o=x"}},
		`-D "@file"`:   {Defines: []string{"@file"}},
		`-D "A=1\nB"`:  {Defines: []string{"A=1\nB"}},
		`-O "fast"`:    {Optimize: "fast"},
		`"gfx1030"`:    {Chip: "gfx1030"},
		"--link joins": {Link: &src},
	} {
		_, err := Compile(t.Context(), src, opts)
		wantError(t, err, want)
	}
	_, err := ParseStage("vertex", "cs_5_0")
	wantError(t, err, "disagree")
	_, err = ParseOverrides([]string{"gcc=/usr/bin/gcc"})
	wantError(t, err, "clang, libclc")
}
