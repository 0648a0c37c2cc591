package compile

import (
	"strings"
	"testing"
)

// Each pair declares its varyings in two orders. The fragment shader reads only
// the one that is not a sine, so a wrong match leaves v_sin_f32 in the vertex shader.
func TestStagesJoinAsTheirLanguageSays(t *testing.T) {
	needsShaderTools(t)
	const glsl = "#version 430\n"
	const hlsl = `struct O { float4 p : SV_Position; float4 c : COLOR; float2 m[2] : LIST; float2 uv : TEXCOORD0; };
		O main(float4 p : POSITION) { O o; o.p = p; o.c = sin(p); o.m[0] = sin(p.xy); o.m[1] = p.zw; o.uv = p.xy * p.z; return o; }`
	const vertex = glsl + `in vec4 p; out vec4 c; out B { vec2 late; } b; out vec2 uv;
		void main() { gl_Position = p; c = sin(p); b.late = p.zw; uv = p.xy * p.z; }`
	for _, c := range []struct {
		name, vertex, pixel string
		reads               int
		unwritten           string
	}{
		{"a.hlsl", hlsl, "float4 main(float2 t : texcoord) : SV_Target { return t.xyxy; }", 2, ""},
		{"a.hlsl", hlsl, "float4 main(float2 t : TEXCOORD0, float2 l[2] : LIST) : SV_Target { return float4(t, l[1]); }", 4, ""},
		{"a.hlsl", hlsl, "float4 main(float2 t : TEXCOORD1) : SV_Target { return t.xyxy; }", 0, "TEXCOORD1"},
		{"a.glsl", vertex, glsl + "in vec2 uv; in B { vec2 late; } other; out vec4 o; void main() { o = vec4(uv, other.late); }", 4, ""},
		{"a.glsl", vertex, glsl + "in vec4 misspelt; out vec4 o; void main() { o = misspelt; }", 0, "misspelt"},
		{"a.glsl", glsl + "in vec4 p; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b; void main() { gl_Position = p; a = sin(p); b = p; }",
			glsl + "layout(location = 1) in vec4 a; out vec4 o; void main() { o = a; }", 4, ""},
	} {
		vs, ps := sourceOf(c.name, c.vertex), sourceOf(c.name, c.pixel)
		vs.Stage, ps.Stage = "vertex", "pixel"
		out, m := build(t, vs, Options{Link: &ps})
		warnings := remarks(out, "unwritten-input")
		if count(m.Kernels[0], "v_sin_f32") != 0 || count(m.Kernels[1], "v_interp_p1_f32") != c.reads ||
			!strings.Contains(warnings, c.unwritten) || c.unwritten == "" && warnings != "" {
			t.Errorf("%s gives %q and\n%s", c.pixel, warnings, out.Listing)
		}
	}
}

func TestSecondBlendSourceIsKept(t *testing.T) {
	needsShaderTools(t)
	out, m := build(t, sourceOf("a.frag", `#version 450
		layout(location = 0, index = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b; layout(location = 0) in vec4 v;
		void main() { a = v; b = sin(v); }`), Options{})
	if count(m.Kernels[0], "v_sin_f32") != 4 || count(m.Kernels[0], "exp") != 2 {
		t.Errorf("want four sines and two exports in\n%s", out.Listing)
	}
}
