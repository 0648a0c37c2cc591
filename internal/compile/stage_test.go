package compile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/kernel"
)

// Each shader multiplies an input by a number of its own, which stays in the code
// only if the generated stages around it write that input and read the product.
var middleStages = []struct {
	name, text string
	stage      kernel.Stage
}{
	{"a.tesc", `#version 450
		layout(vertices = 4) out; layout(location = 0) in vec2 a[]; layout(location = 0) out vec2 b[]; layout(location = 1) patch out float p;
		void main() { b[gl_InvocationID] = a[gl_InvocationID] * 1234.5; p = a[0].x * 77.0; gl_TessLevelOuter[0] = gl_TessLevelInner[1] = 3; }`, kernel.Hull},
	{"a.tese", `#version 450
		layout(quads) in; layout(location = 0) in vec2 a[]; layout(location = 1) patch in float p; layout(location = 0) out vec2 b;
		void main() { b = sin(a[3] + gl_TessCoord.xy) * 1234.5; gl_Position = vec4(gl_TessCoord, sin(p + gl_TessCoord.x) * 77.0); }`, kernel.Domain},
	{"a.glsl", `#version 450
		layout(lines_adjacency) in; layout(points, max_vertices = 1) out; layout(location = 0) in vec2 a[]; layout(location = 0) out vec2 b;
		void main() { b = a[3] * 1234.5; gl_Position = gl_in[0].gl_Position * 77.0; EmitVertex(); }`, kernel.Geometry},
	{"hull.hlsl", `struct V { [[vk::location(0)]] float w[2] : W; }; struct P { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };
		P factors(InputPatch<V, 3> v) { P p; p.e[0] = p.e[1] = p.e[2] = p.i = v[0].w[0] * 77.0; return p; }
		[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("factors")] [maxtessfactor(9.0)]
		V main(InputPatch<V, 3> v, uint i : SV_OutputControlPointID) { V o = v[i]; o.w[1] *= 1234.5; return o; }`, kernel.Hull},
	{"domain.hlsl", `struct V { float4 p : P; }; struct P { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };
		[domain("tri")] float4 main(P p, float3 at : SV_DomainLocation, const OutputPatch<V, 3> v) : SV_Position { return float4(v[2].p.xy * 1234.5, at.xy * 77.0); }`, kernel.Domain},
	{"geometry.hlsl", `struct V { float4 p : SV_Position; float2 uv : UV; };
		[maxvertexcount(1)] void main(triangle V v[3], inout PointStream<V> s) { V o; o.p = v[0].p * 77.0; o.uv = v[2].uv * 1234.5; s.Append(o); }`, kernel.Geometry},
}

func TestTessellationAndGeometry(t *testing.T) {
	needsShaderTools(t)
	for _, c := range middleStages {
		for _, chip := range []string{"pitcairn", "gfx900"} {
			t.Run(c.name+"/"+chip, func(t *testing.T) {
				t.Parallel()
				out, module := build(t, sourceOf(c.name, c.text), Options{Chip: chip})
				code := fmt.Sprint(codeOf(module))
				if len(module.Kernels) != 1 || module.Kernels[0].Stage != c.stage || !strings.Contains(code, "0x449a5000") || !strings.Contains(code, "0x429a0000") {
					t.Errorf("want a %s shader with both products:\n%s", c.stage, out.Listing)
				}
				merges := chip == "gfx900" && c.stage != kernel.Domain
				if notes := remarks(out, "generated-partner"); notes == "" || strings.Contains(notes, "as one shader") != merges || remarks(out, "compiler-warning") != "" {
					t.Errorf("got %v", out.Diagnostics)
				}
			})
		}
	}
}

func TestLinkedTessellationStages(t *testing.T) {
	needsShaderTools(t)
	domain := sourceOf(middleStages[1].name, middleStages[1].text)
	out, module := build(t, sourceOf(middleStages[0].name, middleStages[0].text), Options{Link: &domain})
	if len(module.Kernels) != 2 || module.Kernels[0].Stage != kernel.Hull || module.Kernels[1].Stage != kernel.Domain || remarks(out, "unwritten-input") != "" {
		t.Errorf("got %v and\n%s", out.Diagnostics, out.Listing)
	}
}

func TestTheStageIsFoundWhereTheCompilerFindsIt(t *testing.T) {
	needsShaderTools(t)
	t.Chdir(t.TempDir())
	writeFile(t, "body.h", `RWStructuredBuffer<float> o;
		#ifdef PAINT
		float4 main() : SV_Target { return o[0]; }
		#else
		[numthreads(SIZE, 1, 1)] void main(uint i : SV_DispatchThreadID) { o[i] *= 3; }
		#endif`)
	for _, c := range []struct {
		name, text string
		want       kernel.Stage
	}{
		{"a.hlsl", "#define SIZE 32\n#include \"body.h\"", kernel.Compute},
		{"a.hlsl", "#define PAINT\n#include \"body.h\"", kernel.Pixel},
		{"a.comp", "#define SIZE 32\n#include \"body.h\"", kernel.Compute},
		{"a.shader", "#define PAINT\n#include \"body.h\"", kernel.Pixel},
	} {
		if _, module := build(t, sourceOf(c.name, c.text), Options{}); module.Kernels[0].Stage != c.want {
			t.Errorf("%s, %q: a %s shader, want %s", c.name, c.text, module.Kernels[0].Stage, c.want)
		}
	}
}
