package compile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

// Later HLSL must give the code of what glslang knows by itself, in HLSL or in GLSL.
func TestLaterHLSL(t *testing.T) {
	needsShaderTools(t)
	compute := func(head, body string) Source {
		return sourceOf("a.hlsl", "RWStructuredBuffer<float4> o; RWByteAddressBuffer raw;\n"+head+
			"[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { float4 x = o[i]; "+body+"; }")
	}
	for name, pair := range map[string][2]Source{
		"select, and, or": {
			compute("", "o[i] = select(or(and(x < 0.5, x > 0), x == 7), x * 2, x)"),
			compute("", "o[i] = (x < 0.5 && x > 0 || x == 7) ? x * 2 : x"),
		},
		"the source's own select": {compute("float4 select(float4 a) { return a * a; }", "o[i] = select(x)"), compute("", "o[i] = x * x")},
		"swizzled integer":        {compute("", "o[i] = x + 3.xxxx + 1.5.xxxx"), compute("", "o[i] = x + 3 + 1.5")},
		"one number stored twice": {compute("", "raw.Store2(i * 8, 0)"), compute("", "raw.Store2(i * 8, uint2(0, 0))")},
		"root signature":          {compute(`[RootSignature("UAV(u0)")]`, "o[i] = -x"), compute("", "o[i] = -x")},
		"NonUniformResourceIndex": {
			sourceOf("a.hlsl", `Buffer<float4> t[9] : register(t0); RWBuffer<float4> o : register(u0); [numthreads(64, 1, 1)]
				void main(uint i : SV_GroupIndex) { o[0] = t[NonUniformResourceIndex(i)][5]; }`),
			sourceOf("a.comp", `#version 450
				#extension GL_EXT_nonuniform_qualifier : require
				layout(local_size_x = 64) in; layout(binding = 0) uniform textureBuffer t[9]; layout(binding = 1, rgba32f) uniform imageBuffer o;
				void main() { imageStore(o, 0, texelFetch(t[nonuniformEXT(gl_LocalInvocationIndex)], 5)); }`),
		},
		"SV_ViewID": {
			sourceOf("a.hlsl", "float4 main(float4 p : P, uint view : SV_ViewID) : SV_Position { return p * (view + 2); }"),
			sourceOf("a.vert", `#version 450
				#extension GL_EXT_multiview : require
				layout(location = 0) in vec4 p; void main() { gl_Position = p * (uint(gl_ViewIndex) + 2); }`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, got := build(t, pair[0], Options{})
			_, want := build(t, pair[1], Options{})
			if !slices.Equal(codeOf(got), codeOf(want)) || remarks(out, "compiler-warning") != "" {
				t.Errorf("got %v and\n%v\nwant\n%v", out.Diagnostics, codeOf(got), codeOf(want))
			}
		})
	}
}

func TestBufferCounters(t *testing.T) {
	needsShaderTools(t)
	out, module := build(t, sourceOf("a.hlsl", `RWStructuredBuffer<uint> o;
		[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { o[o.IncrementCounter()] = i; }`), Options{})
	if count(module.Kernels[0], "buffer_atomic_add") != 1 {
		t.Errorf("got\n%s", out.Listing)
	}
}

func TestFeaturesOfLaterChipsAreRefusedByName(t *testing.T) {
	needsShaderTools(t)
	_, err := Compile(t.Context(), sourceOf("a.hlsl", "float4 main(uint rate : SV_ShadingRate) : SV_Target { return rate; }"), Options{})
	wantError(t, err, "variable shading rates")
	_, err = Compile(t.Context(), sourceOf("a.rmiss", "#version 460\nvoid main() {}"), Options{})
	wantError(t, err, "ray tracing")
}

// fakeDXC takes the options of DXC's manual, refuses others, and has glslang do the work.
// Like DXC, it takes ?: on vectors only as HLSL 2018.
const fakeDXC = `
entry=main version=2021 macros=
while [ $# -gt 0 ]; do
  case $1 in
  --version) echo 'libdxcompiler.so: 1.8(dev;4662-416fab6b)'; exit ;;
  -spirv) spirv=1 ;;
  -P) preprocess=1 ;;
  -T) profile=$2; shift ;;
  -E) entry=$2; shift ;;
  -HV) version=$2; shift ;;
  -Fo | -Fi) output=$2; shift ;;
  -fvk-[bstu]-shift) shift 2 ;;
  -fspv-target-env=vulkan1.[0-3] | -fspv-debug=line | -fspv-reflect) ;;
  -D* | -I*) macros="$macros $1" ;;
  -*) echo "dxc failed : Unknown argument: '$1'" >&2; exit 1 ;;
  *) input=$1 ;;
  esac
  shift
done
if [ -n "$preprocess" ]; then exec "$glslang" -D -E -S comp $macros "$input" > "$output"; fi
if [ $version = 2021 ] && grep -q '?' "$input"; then
  echo "$input:1:1: error: condition for short-circuiting ternary operator must be scalar, for non-scalar types use 'select'" >&2; exit 1
fi
case $spirv$profile in 1cs_6_?) stage=comp ;; 1ps_6_?) stage=frag ;; *) exit 1 ;; esac
if "$glslang" -D -V --target-env vulkan1.1 --auto-map-bindings -S $stage -e "$entry" $macros -o "$output" "$input" 2>&1 | grep -q 'Entry point not found'; then
  echo 'error: missing entry point definition' >&2; exit 1
fi
echo "$input:2:5: warning: implicit truncation of vector type [-Wconversion]" >&2`

func TestDXC(t *testing.T) {
	needsShaderTools(t)
	glslang, dir := testenv.Tool(t, "glslangValidator", "glslang"), t.TempDir()
	script(t, filepath.Join(dir, "dxc"), "glslang="+glslang+"\n"+fakeDXC)
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Chdir(dir)
	writeFile(t, "body.hlsli", "RWBuffer<float4> o; [numthreads(64, 1, 1)] void Scale(uint i : SV_DispatchThreadID) { o[i] = o[i] * K; }")
	src, opts := sourceOf("a.hlsl", `#include "body.hlsli"`), Options{Defines: []string{"K=5"}}

	out, got := build(t, src, opts)
	if !strings.HasPrefix(out.Compilers(), "dxc 1.8 and radv") || !strings.Contains(remarks(out, "compiler-warning"), "dxc: a.hlsl:2:5: warning") {
		t.Errorf("compiled with %s: %v", out.Compilers(), out.Diagnostics)
	}
	opts.Tools = Overrides{Glslang: glslang}
	if out, want := build(t, src, opts); !strings.HasPrefix(out.Compilers(), "glslang") || !slices.Equal(codeOf(got), codeOf(want)) {
		t.Errorf("%s gives %v, and DXC %v", out.Compilers(), codeOf(want), codeOf(got))
	}

	old := sourceOf("a.frag", "float4 main(float4 c : COLOR) : SV_Target { return c > 1 ? c : 2 * c; }")
	if out, _ := build(t, old, Options{}); !strings.Contains(remarks(out, "compiler-warning"), "HLSL 2018") {
		t.Errorf("got %v", out.Diagnostics)
	}
	old.Entry = "absent"
	old.Stage = "pixel"
	_, err := Compile(t.Context(), old, Options{})
	wantError(t, err, "no function absent")
}
