package compile

import (
	"fmt"
	"slices"
	"testing"
)

// Each access has a width of its own, which tells whose it is.
const manyResources = `#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D combined[2];
layout(binding = 1) buffer Unused { float unused[]; };
layout(binding = 2) uniform sampler alone;
layout(binding = 3) uniform texture2D separate;
layout(binding = 4) readonly buffer Words { float words[]; };
layout(binding = 7, rg16f) uniform readonly image2D halves;
layout(set = 2, binding = 0) readonly buffer Pairs { vec2 v[]; } pairs;
layout(set = 2, binding = 1, rgba32f) uniform writeonly image2D target;
void main() {
	ivec2 p = ivec2(gl_GlobalInvocationID.xy);
	vec4 sum = vec4(textureLod(combined[1], p, 0).x, textureLod(sampler2D(separate, alone), p, 0).xyz);
	for (int i = 0; i < p.y; i++) sum.xy += words[p.x * i] * pairs.v[i ^ p.x];
	imageStore(target, p, sum + imageLoad(halves, p).xyxy);
}`

func TestAccessesAreNamedByTheirResource(t *testing.T) {
	needsShaderTools(t)
	for _, chip := range []string{"pitcairn", "polaris10", "gfx900"} {
		out, module := build(t, sourceOf("a.comp", manyResources), Options{Chip: chip})
		k := module.Kernels[0]
		var got []string
		for _, b := range k.Bindings {
			in := &k.Code[b.Index]
			got = append(got, fmt.Sprint(b.Name, " ", b.Format, " ", in.Mnemonic(), " ", in.Dst.Count))
		}
		slices.Sort(got)
		want := []string{
			"combined  image_sample_lz 1", "halves rg16f image_load 2", "pairs  buffer_load_dwordx2 2",
			"separate  image_sample_lz 3", "target rgba32f image_store 0", "words  buffer_load_dword 1",
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q in\n%s", chip, got, out.Listing)
		}
	}
}

// The driver has tables of its own in these stages, beside the shader's.
func TestResourcesOfGraphicsStages(t *testing.T) {
	needsShaderTools(t)
	const head = `#version 450
		layout(binding = 0) uniform Scale { float scale; };
		layout(set = 1, binding = 0) readonly buffer Pairs { vec2 pairs[]; };
		`
	for name, text := range map[string]string{
		"a.vert": "layout(location = 0) in ivec4 p; void main() { gl_Position = vec4(pairs[p.x] * scale, p.zw + p.y); }",
		"a.geom": `layout(points) in; layout(points, max_vertices = 1) out;
			void main() { gl_Position = (pairs[gl_PrimitiveIDIn] * scale).xyxy * gl_in[0].gl_Position; EmitVertex(); }`,
		"a.tesc": "layout(vertices = 3) out; void main() { gl_out[gl_InvocationID].gl_Position = (pairs[gl_InvocationID] * scale).xyxy; gl_TessLevelOuter[0] = 1; }",
		"a.tese": "layout(triangles) in; void main() { gl_Position = (pairs[gl_PrimitiveID] * scale).xyxy * gl_in[1].gl_Position; }",
	} {
		for _, chip := range []string{"pitcairn", "gfx900"} {
			t.Run(name+"/"+chip, func(t *testing.T) {
				t.Parallel()
				out, module := build(t, sourceOf(name, head+text), Options{Chip: chip})
				k := module.Kernels[0]
				var got []string
				for _, b := range k.Bindings {
					got = append(got, fmt.Sprint(b.Name, " ", k.Code[b.Index].Dst.Count))
				}
				want := []string{"pairs 2", "scale 1"}
				if name == "a.vert" {
					want = append(want, "vertex_attributes 4")
				}
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Errorf("got %q in\n%s", got, out.Listing)
				}
			})
		}
	}
}
