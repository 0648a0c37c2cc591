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
