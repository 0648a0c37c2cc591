package compile

import (
	"fmt"
	"math"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

// Each texel of these images holds its own place in memory, so OpenCL's rules give what is read.
const imageKernel = `
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
kernel void k(global uint *out, image2d_t plane, image3d_t cube, image2d_array_t layers, image1d_t row, sampler_t given, write_only image2d_t target) {
  *out++ = read_imagef(plane, (int2)(3, 2)).x;
  *out++ = read_imagef(plane, edge, (int2)(11, 1)).x;
  *out++ = read_imagef(plane, edge, (float2)(2.999f, 1)).x;
  *out++ = read_imagef(plane, border, (int2)(8, 1)).x;
  *out++ = read_imagef(plane, repeat, (float2)(1.3f, 0.3f)).x;
  *out++ = read_imagef(plane, mirror, (float2)(1.3f, 0.3f)).x;
  *out++ = as_uint(read_imagef(plane, linear, (float2)(2.75f, 1.5f)).x);
  *out++ = read_imagef(plane, given, (float2)(-0.1f, 0.6f)).x;
  *out++ = read_imageui(cube, edge, (int4)(1, 2, 3, 0)).x;
  *out++ = read_imageui(layers, edge, (float4)(1, 0, 1.6f, 0)).x;
  *out++ = read_imagei(row, 5).x;
  *out++ = get_image_dim(plane).x;  *out++ = get_image_height(plane);
  *out++ = get_image_depth(cube);   *out++ = get_image_array_size(layers);
  write_imageui(target, (int2)(1, 1), (uint4)(7, 8, 9, 10));
}`

const imageLaunch = `kernel = "k"
groups = 1
group_size = 1
image = [
  {name = "plane", format = "32_float", size = [8, 4], range = {}},
  {name = "cube", format = "32_uint", size = [2, 3, 5], range = {}},
  {name = "layers", format = "32_uint", shape = "2d_array", size = [2, 2, 3], range = {}},
  {name = "row", format = "32_sint", size = [9], range = {start = 0, step = -1}},
  {name = "target", format = "32_32_uint", size = [2, 2], expect = [0, 0, 0, 0, 0, 0, 7, 8]},
]
sampler = [{name = "given"}]
arg = [{name = "out", type = "u32", count = 15}, {descriptor = "plane"}, {descriptor = "cube"}, {descriptor = "layers"},
  {descriptor = "row"}, {descriptor = "given"}, {descriptor = "target"}]`

func TestOpenCLImages(t *testing.T) {
	needs(t, Clang, Libclc)
	want := []uint32{19, 15, 10, 0, 10, 13, math.Float32bits(10.25), 23, 23, 9, math.MaxUint32 - 4, 8, 4, 5, 3}
	for _, c := range []struct{ clang, chip, level string }{
		{"clang-19", "pitcairn", "0"}, {"clang-19", "fiji", "2"}, {"clang-22", "gfx900", "2"}, {"clang-22", "gfx90a", "2"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			_, module := build(t, sourceOf("a.cl", imageKernel), Options{Chip: c.chip, Optimize: c.level, Tools: Overrides{Clang: testenv.Tool(t, c.clang)}})
			wantWords(t, module, imageLaunch, want)
		})
	}
	_, err := Compile(t.Context(), sourceOf("a.cl", imageKernel), Options{Chip: "gfx942"})
	wantError(t, err, "gfx942 has no image instructions")
}
