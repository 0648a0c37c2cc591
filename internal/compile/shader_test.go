package compile

import (
	"bytes"
	"debug/elf"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// dumpVersion is the Mesa that made the shared dumps.
const dumpVersion = "22.3.6"

// Each shader must agree with the live driver's own counts, and under the same
// Mesa with its dump's. The listing must then assemble to the dump's raw code.
func TestSharedShaders(t *testing.T) {
	needsShaderTools(t)
	index := csv.NewReader(bytes.NewReader(sourceAt(t, testenv.Shared(t, "shaders", "index.tsv")).Data))
	index.Comma = '\t'
	rows, err := index.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		field := func(name string) string { return row[slices.Index(rows[0], name)] }
		if field("backend") != "aco" {
			continue
		}
		t.Run(field("source")+"/"+field("asic"), func(t *testing.T) {
			t.Parallel()
			out, module := build(t, sourceAt(t, testenv.Shared(t, "shaders", field("source"))), Options{Chip: field("asic")})
			if len(module.Kernels) != 1 {
				t.Fatalf("%d kernels", len(module.Kernels))
			}
			k := module.Kernels[0]
			if want := map[string]kernel.Stage{"cs": kernel.Compute, "vs": kernel.Vertex, "fs": kernel.Pixel}[field("stages")]; k.Stage != want {
				t.Errorf("stage %s, want %s", k.Stage, want)
			}
			got := map[string]int{"instructions": len(k.Code), "sgprs": k.Declared.SGPRs, "vgprs": k.Declared.VGPRs, "lds_bytes": k.Declared.LDSBytes}
			if want := statistic(out.Shader(k.Name), "Instructions"); len(k.Code) != want {
				t.Errorf("%d instructions; the driver counts %d", len(k.Code), want)
			}
			if k.Stage != kernel.Compute || !strings.HasSuffix(out.Compilers(), "radv "+dumpVersion) {
				return
			}
			for name, value := range got {
				if strconv.Itoa(value) != field(name) {
					t.Errorf("%s = %d, want %s", name, value, field(name))
				}
			}
			if want, err := os.ReadFile(testenv.Shared(t, "shaders", strings.TrimSuffix(field("file"), "aco.txt")+"bin")); err == nil {
				if code := assembled(t, out.Listing); len(code) != len(want) {
					t.Errorf("llvm-mc makes %d bytes of the listing, want %d", len(code), len(want))
				}
			}
		})
	}
}

func assembled(t *testing.T, listing []byte) []byte {
	t.Helper()
	mc := exec.Command(testenv.Tool(t, "llvm-mc-19"), "-triple="+mesaTriple, "-mcpu=pitcairn", "-filetype=obj")
	mc.Stdin, mc.Stderr = bytes.NewReader(listing), t.Output()
	object, err := mc.Output()
	if err != nil {
		t.Fatal(err)
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	code, err := file.Section(".text").Data()
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestGraphicsStages(t *testing.T) {
	needsShaderTools(t)
	vertex, pixel := sourceAt(t, testenv.Shared(t, "shaders", "lit_mesh.vert")), sourceAt(t, testenv.Shared(t, "shaders", "lit_mesh.frag"))
	_, pair := build(t, pixel, Options{Link: &vertex})
	if len(pair.Kernels) != 2 || pair.Kernels[0].Name != "main_vertex" || pair.Kernels[1].Name != "main_pixel" {
		t.Fatalf("got %d kernels, the first %s", len(pair.Kernels), pair.Kernels[0].Name)
	}
	// A partner must keep all the traffic between the stages that the real one does.
	for i, src := range []Source{vertex, pixel} {
		_, alone := build(t, src, Options{})
		for _, mnemonic := range []string{"exp", "v_interp_p1_f32", "v_interp_mov_f32", "image_sample"} {
			if got, want := count(alone.Kernels[0], mnemonic), count(pair.Kernels[i], mnemonic); got != want {
				t.Errorf("%s alone has %d of %s, and %d in the pair", src.Path, got, mnemonic, want)
			}
		}
	}
	_, err := Compile(t.Context(), pixel, Options{Link: &pixel})
	wantError(t, err, "one vertex and one fragment")
}

func TestPartnerCoversEveryKindOfVarying(t *testing.T) {
	needsShaderTools(t)
	_, module := build(t, sourceOf("a.frag", `#version 450
		layout(location = 0) in mat2 m;
		layout(location = 2) in Block { float list[2]; flat ivec2 pair; } block;
		layout(location = 5, component = 2) noperspective in vec2 late;
		layout(location = 6) flat in double wide;
		layout(location = 1) out ivec4 ints;
		layout(location = 3) out vec4 floats;
		void main() {
			ints = ivec4(block.pair, int(wide * gl_FragCoord.x), 1);
			floats = vec4(m * late, block.list[0], block.list[1]);
		}`), Options{})
	k := module.Kernels[0]
	if smooth, flat, exports := count(k, "v_interp_p1_f32"), count(k, "v_interp_mov_f32"), count(k, "exp"); smooth != 8 || flat != 4 || exports != 2 {
		t.Errorf("%d interpolated and %d flat dwords, %d exports; want 8, 4 and 2", smooth, flat, exports)
	}
}

func TestHLSLPairInOneFile(t *testing.T) {
	needsShaderTools(t)
	src := sourceOf("a.hlsl", `struct V { float4 p : SV_Position; float2 uv : TEXCOORD0; };
		Texture2D t : register(t0, space40); SamplerState s : register(s0);
		V vs(float3 p : POSITION) { V v; v.p = float4(p, 1); v.uv = p.xy * p.z; return v; }
		float4 ps(V v) : SV_Target { return t.Sample(s, v.uv); }`)
	other := src
	src.Entry, other.Entry = "vs", "ps"
	out, module := build(t, src, Options{Link: &other})
	if len(module.Kernels) != 2 || count(module.Kernels[1], "image_sample") != 1 || complains(out) {
		t.Errorf("got %v and\n%s", out.Diagnostics, out.Listing)
	}
	src.Entry, src.Stage = "absent", kernel.Vertex
	_, err := Compile(t.Context(), src, Options{})
	wantError(t, err, "no function absent")
}

func hlslOf(expression string) Source {
	return sourceOf("a.hlsl", `#include "ags/ags_shader_intrinsics_dx11.hlsl"
		RWStructuredBuffer<uint> b; [numthreads(64,1,1)] void main(uint i : SV_DispatchThreadID) {
		uint x = b[i]; b[i] = `+strings.ReplaceAll(expression, "AGS", "AmdDxExtShaderIntrinsics")+"; }")
}

func TestAGS(t *testing.T) {
	needsShaderTools(t)
	out, module := build(t, hlslOf("AGS_SwizzleU(x, AGSSwizzle_ReverseX8) + uint(AGS_SwizzleF(x, AGSSwizzle_BCastX16)) + "+
		"AGS_ReadlaneU(x, 5) + AGS_MBCnt(AGS_Ballot(x > 3)) + AGS_Med3U(x, i, AGS_LaneId()) + AGS_GetWaveSize()"), Options{})
	k := module.Kernels[0]
	var offsets []int32
	for i := range k.Code {
		if k.Code[i].Op == isa.MustOp("ds_swizzle_b32") {
			offsets = append(offsets, k.Code[i].Imm)
		}
	}
	if slices.Sort(offsets); !slices.Equal(offsets, []int32{0x30, 0x1c1f}) || count(k, "v_readlane_b32") != 1 {
		t.Errorf("want two swizzles and one lane read in\n%s", out.Listing)
	}
	_, err := Compile(t.Context(), hlslOf("AGS_SwizzleU(x, i)"), Options{})
	wantError(t, err, "must be a constant")
}

func TestKnownFaults(t *testing.T) {
	needsShaderTools(t)
	for want, src := range map[string]Source{
		"a.hlsl:3: glslang makes WavePrefixSum inclusive":     hlslOf("WavePrefixSum(x)"),
		"a.hlsl:3: glslang makes WavePrefixProduct inclusive": hlslOf("WavePrefixProduct(x)"),
		"": hlslOf("WaveActiveSum(x) + WavePrefixCountBits(x > 1) /* not WavePrefixSum */"),
		"a.comp:4: given a vector": sourceOf("a.comp", `#version 450
			#extension GL_AMD_shader_ballot : require
			layout(local_size_x = 64) in; buffer B { vec2 v[]; };
			void main() { uint i = gl_LocalInvocationIndex; v[i] = swizzleInvocationsAMD(v[i], uvec4(1, 0, 3, 2)); }`),
	} {
		out, _ := build(t, src, Options{})
		if got := remarks(out, "compiler-fault"); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("warnings %q, want %q", got, want)
		}
	}
}

func TestConstantDataAndScratch(t *testing.T) {
	needsShaderTools(t)
	var table []string
	for i := range 100 {
		table = append(table, fmt.Sprint(0xabc000+i*i, "u"))
	}
	out, module := build(t, sourceOf("a.comp", `#version 450
		layout(local_size_x = 8, local_size_y = 4) in; buffer B { uint v[]; };
		const uint table[] = {`+strings.Join(table, ",")+`};
		void main() {
			uint own[300], i = gl_LocalInvocationIndex;
			for (uint n = 0; n < v[0]; n++) own[n] = v[n + i];
			v[i] = table[v[i]] + own[v[i + 1]];
		}`), Options{})
	k := module.Kernels[0]
	if got := k.Declared; got.ScratchBytes < 1200 || got.ScratchBytes > 1300 || got.GroupShape != [3]int{8, 4, 1} || k.ABI.Convention != kernel.RADV {
		t.Errorf("declares %+v under %q", got, k.ABI.Convention)
	}
	// The code must still find the table where the loader has put it.
	at := slices.IndexFunc(k.Code, func(in kernel.Instruction) bool { return in.Op == isa.MustOp("s_getpc_b64") })
	if at < 0 || len(module.Data) != 1 || !bytes.HasPrefix(module.Data[0].Bytes, []byte{0, 0xc0, 0xab, 0, 1, 0xc0, 0xab, 0}) {
		t.Fatalf("no table in\n%s", out.Listing)
	}
	add := at + slices.IndexFunc(k.Code[at:], func(in kernel.Instruction) bool { return in.Op == isa.MustOp("s_add_u32") })
	if got := uint32(k.Address) + k.Code[at+1].Offset + k.Code[add].Literal; uint64(got) != module.Data[0].Address {
		t.Errorf("the code reads %#x, and the table is at %#x", got, module.Data[0].Address)
	}
	assembled(t, out.Listing)
}

func TestOpenGLSource(t *testing.T) {
	needsShaderTools(t)
	out, module := build(t, sourceOf("a.frag", `#version 430
		uniform float gain; in vec2 uv; out vec4 colour;
		layout(binding = 0) uniform sampler2D picture;
		layout(binding = 0) uniform Tint { vec4 tint; };
		void main() { colour = texture(picture, uv) * gain + tint; }`), Options{})
	if count(module.Kernels[0], "image_sample") != 1 || remarks(out, "opengl-source") == "" {
		t.Errorf("got %v and\n%s", out.Diagnostics, out.Listing)
	}
}

func TestUndefinedExportsNameNoRegister(t *testing.T) {
	needsShaderTools(t)
	for name, text := range map[string]string{
		"a.vert": "#version 450\nvoid main() { gl_Position.y = gl_VertexIndex; }",
		"a.frag": "#version 450\nlayout(location = 0) out vec4 c; void main() { c.x = gl_FragCoord.x; }",
	} {
		out, module := build(t, sourceOf(name, text), Options{})
		if bytes.Contains(out.Listing, []byte("v128")) || count(module.Kernels[0], "exp") == 0 {
			t.Errorf("%s gives\n%s", name, out.Listing)
		}
	}
}

func TestGLSLIncludes(t *testing.T) {
	needsShaderTools(t)
	t.Chdir(t.TempDir())
	writeFile(t, "k.h", "const float k = 3;")
	const text = "// title\n#version 450\n#include \"k.h\"\nvoid main() { gl_FragDepth = gl_FragCoord.x * k; }"
	build(t, sourceOf("a.frag", text), Options{})
	_, err := Compile(t.Context(), sourceOf("a.frag", text+"\nnonsense here"), Options{})
	wantError(t, err, "a.frag:5:")
}

const twoEntryPoints = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %a "first"
OpEntryPoint GLCompute %b "1 <odd>"
OpExecutionMode %a LocalSize 2 3 4
OpExecutionMode %b LocalSize 64 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%a = OpFunction %void None %fn
%1 = OpLabel
OpReturn
OpFunctionEnd
%b = OpFunction %void None %fn
%2 = OpLabel
OpReturn
OpFunctionEnd
`

func TestSPIRV(t *testing.T) {
	needs(t, SPIRVAs, SPIRVVal, RADV)
	as := exec.Command(testenv.Tool(t, "spirv-as"), "-o", "-", "-")
	as.Stdin = strings.NewReader(twoEntryPoints)
	binary, err := as.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, src := range []Source{sourceOf("a.spvasm", twoEntryPoints), sourceOf("a", string(binary))} {
		_, m := build(t, src, Options{})
		if len(m.Kernels) != 2 || m.Kernels[0].Declared.GroupShape != [3]int{2, 3, 4} || m.Kernels[1].Name != "_1__odd_" {
			t.Errorf("%s: got %+v", src.Path, m.Kernels)
		}
	}
	_, err = Compile(t.Context(), sourceOf("a.spvasm", strings.Replace(twoEntryPoints, "OpReturn\n", "", 1)), Options{})
	wantError(t, err, "spirv-val failed")
	_, err = Compile(t.Context(), sourceOf("a.spv", string(binary[:30])), Options{})
	wantError(t, err, "cut off")
}

func TestDriverFailures(t *testing.T) {
	needsShaderTools(t)
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	src := sourceOf("a.comp", `#version 450
		layout(local_size_x = 64) in; shared uint s[12000]; buffer B { uint v[]; };
		void main() { s[v[gl_LocalInvocationIndex]] = 1; barrier(); v[0] = s[v[1]]; }`)
	_, err := Compile(t.Context(), src, Options{})
	wantError(t, err, "RADV driver crashed", "shared memory")
	if err != nil && strings.Contains(err.Error(), "goroutine") {
		t.Errorf("a stack trace was passed on: %v", err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	notALibrary := temp + "/driver.so"
	writeFile(t, notALibrary, "text")
	_, err = Compile(t.Context(), src, Options{Tools: Overrides{RADV: notALibrary}})
	wantError(t, err, "RADV driver failed", "driver.so")
}

const amberScript = `#!amber
VIRTUAL_FILE "gain.hlsl"
#define GAIN 3
END
SHADER vertex through PASSTHROUGH
SHADER fragment paint HLSL
#include "gain.hlsl"
float4 main(float4 c : COLOR) : SV_Target { return c * GAIN; }
END # of paint
SHADER compute fill GLSL
#version 310 es
layout(local_size_x_id = 1) in;
layout(binding = 0) buffer B { uint v[]; };
void main() { v[gl_GlobalInvocationID.x] = 7u; }
END
SHADER ray_generation unused GLSL
END
PIPELINE graphics draw
  ATTACH through
  ATTACH paint
END
PIPELINE compute work
  ATTACH fill \
    SPECIALIZE 1 AS uint32 128
END
RUN draw DRAW_RECT POS 0 0 SIZE 8 8
RUN work 5 6 7
`

func TestAmber(t *testing.T) {
	needsShaderTools(t)
	src := sourceOf("a.amber", amberScript)
	out, m := build(t, src, Options{})
	if len(m.Kernels) != 2 || m.Kernels[0].Declared.GroupShape != [3]int{128, 1, 1} || m.Kernels[1].Stage != kernel.Pixel ||
		out.Shader("fill").Groups != [3]int{5, 6, 7} || !strings.Contains(remarks(out, "skipped-shader"), "unused") {
		t.Errorf("got %+v, %v and\n%s", out.Shaders, out.Diagnostics, out.Listing)
	}
	src.Entry = "paint"
	if _, m := build(t, src, Options{}); len(m.Kernels) != 1 || m.Kernels[0].Name != "paint" {
		t.Errorf("--entry paint gave %+v", m.Kernels)
	}
	_, err := Compile(t.Context(), sourceOf("a.amber", strings.Replace(amberScript, "7u", "seven", 1)), Options{})
	wantError(t, err, `shader "fill"`, "a.amber:14:")
}

// GLSL names each of these operations, and the same operation must give the same code.
func TestAGSEqualsGLSL(t *testing.T) {
	needsShaderTools(t)
	for ags, glsl := range map[string]string{
		"AGS_WavePrefixSum(x)":                                         "subgroupExclusiveAdd(x)",
		"AGS_WavePostfixMin(x) + AGS_WavePrefixMax(int(x))":            "subgroupInclusiveMin(x) + subgroupExclusiveMax(int(x))",
		"asuint(AGS_WavePrefixProduct(asfloat(x)))":                    "floatBitsToUint(subgroupExclusiveMul(uintBitsToFloat(x)))",
		"AGS_WaveReduce(AGSWaveOp_Xor, x)":                             "subgroupXor(x)",
		"AGS_WaveScan(AGSWaveOp_MaxU, AGSWaveOp_Inclusive, int(x))":    "subgroupInclusiveMax(x)",
		"AGS_SwizzleU(x, 0x8093) + AGS_SwizzleU(x, AGSSwizzle_SwapX4)": "swizzleInvocationsAMD(x, uvec4(3, 0, 1, 2)) + swizzleInvocationsMaskedAMD(x, uvec3(31, 0, 4))",
	} {
		t.Run(ags, func(t *testing.T) {
			t.Parallel()
			got, _ := build(t, hlslOf(ags), Options{})
			want, _ := build(t, sourceOf("a.comp", `#version 450
				#extension GL_KHR_shader_subgroup_arithmetic : require
				#extension GL_AMD_shader_ballot : require
				layout(local_size_x = 64) in; buffer B { uint b[]; };
				void main() { uint i = gl_GlobalInvocationID.x, x = b[i]; b[i] = `+glsl+"; }"), Options{})
			if !bytes.Equal(got.Listing, want.Listing) || complains(got) {
				t.Errorf("got %v and\n%s\nwant\n%s", got.Diagnostics, got.Listing, want.Listing)
			}
		})
	}
	_, err := Compile(t.Context(), hlslOf("AGS_WaveReduce(AGSWaveOp_AddF, x)"), Options{})
	wantError(t, err, "does not suit")
}

func TestHLSLAsGamesWriteIt(t *testing.T) {
	needsShaderTools(t)
	t.Chdir(t.TempDir())
	const header = "// title\n#pragma once\n#include <ags_shader_intrinsics_dx12.hlsl>\nuint first(uint x) { return AmdExtD3DShaderIntrinsics_ReadfirstlaneU(x); }"
	writeFile(t, "common.hlsli", header)
	src := sourceOf("a.hlsl", `#include "common.hlsli"
		#include "./common.hlsli"
		RWStructuredBuffer<uint> b;
		[numthreads(64, 1, 1)] void CSMain(uint i : SV_DispatchThreadID) { b[i] = first(b[i]); }`)
	out, m := build(t, src, Options{})
	if k := m.Kernels[0]; k.Name != "CSMain" || count(k, "v_readfirstlane_b32") != 1 || complains(out) {
		t.Errorf("got %v and\n%s", out.Diagnostics, out.Listing)
	}
	writeFile(t, "common.hlsli", header+"\nnonsense here")
	_, err := Compile(t.Context(), src, Options{})
	wantError(t, err, "common.hlsli:5:")
}

func TestOpenGLES3(t *testing.T) {
	needsShaderTools(t)
	_, m := build(t, sourceOf("a.frag", "#version 300 es\nprecision mediump float; in vec2 uv; out vec4 c; uniform sampler2D t;\n"+
		"void main() { c = texture(t, uv); }"), Options{})
	if count(m.Kernels[0], "image_sample") != 1 {
		t.Error("the sample is gone")
	}
}

func TestAmberOptions(t *testing.T) {
	needs(t, Clang, Libclc, Glslang, SPIRVAs, SPIRVVal, RADV)
	out, _ := build(t, sourceOf("a.amber", `SHADER compute s OPENCL-C
		kernel void fill(global int *a) { a[0] = N; }
		END
		PIPELINE compute p
		ATTACH s ENTRY_POINT fill
		COMPILE_OPTIONS s
		-D N=0x1234 -inline-entry-points
		END
		END
		RUN p 0x10 010 1`), Options{})
	if !bytes.Contains(out.Listing, []byte("0x1234")) || out.Shader("fill").Groups != [3]int{16, 10, 1} ||
		!strings.Contains(remarks(out, "unused-flag"), "-inline-entry-points") {
		t.Errorf("got %+v, %v and\n%s", out.Shaders, out.Diagnostics, out.Listing)
	}
	// LocalSizeId is newer than our default version.
	assembly := strings.NewReplacer("OpExecutionMode %a LocalSize 2 3 4", "OpExecutionModeId %a LocalSizeId %n %n %n",
		"%void = ", "%uint = OpTypeInt 32 0\n%n = OpConstant %uint 4\n%void = ").Replace(twoEntryPoints)
	_, m := build(t, sourceOf("a.amber", "SHADER compute s SPIRV-ASM TARGET_ENV spv1.6\n"+assembly+
		"END\nSHADER compute g GLSL TARGET_ENV vulkan1.2\n#version 450\nvoid main() {}\nEND"), Options{})
	if len(m.Kernels) != 2 || m.Kernels[0].Declared.GroupShape != [3]int{4, 4, 4} {
		t.Errorf("got %+v", m.Kernels)
	}
}
