/* OpenCL's image functions, which libclc lacks for these chips. As under ROCm, an image or
 * a sampler points to its descriptor, and an image's channel type and order follow that. */

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define BUILTIN __attribute__((overloadable, always_inline))
#define DESCRIPTOR(T, handle) (*__builtin_astype(handle, constant T *))
#define WORD(image, n) __builtin_astype(image, constant uint *)[n]
#define ALL_CHANNELS 15

/* A constant sampler's descriptor. Bit 0 of OpenCL's flags normalizes the coordinates, bits 1
 * to 3 choose the address mode and bit 5 the linear filter. */
#define SAMPLER(clamp, unnormalized, linear)                                                     \
  (uint4)(clamp | clamp << 3 | clamp << 6 | unnormalized << 15 | !linear << 27, 0,               \
          linear << 20 | linear << 22 | (linear + 1) << 24, 0)
#define BOTH(clamp, linear) SAMPLER(clamp, 1, linear), SAMPLER(clamp, 0, linear)
enum { WRAP, MIRROR, EDGE, BORDER = 6 };
#define MODES(linear) {BOTH(EDGE, linear), BOTH(EDGE, linear), BOTH(BORDER, linear), BOTH(WRAP, linear), BOTH(MIRROR, linear)}
static constant uint4 samplers[2][16] = {MODES(0), MODES(1)};

__attribute__((always_inline)) constant void *__translate_sampler_initializer(int flags) {
  return &samplers[flags >> 5 & 1][flags & 15];
}

/* The chips that have no image_sample_lz have no mip levels either. */
#ifdef __gfx90a__
#define SAMPLE "sample."
#else
#define SAMPLE "sample.lz."
#endif

#define TYPES(X, ...) X(f, float4, __VA_ARGS__) X(i, int4, __VA_ARGS__) X(ui, uint4, __VA_ARGS__)
#define TIMES1(T) T
#define TIMES2(T) T, T
#define TIMES3(T) T, T, T
#define PARTS1(c) c
#define PARTS2(c) c.x, c.y
#define PARTS3(c) c.x, c.y, c.z

#define READS(suffix, T, Image, dim, n, Int, Float)                                              \
  BUILTIN T read_image##suffix(read_only Image image, Int c) {                                   \
    return as_##T(load_##dim(ALL_CHANNELS, PARTS##n(c), DESCRIPTOR(uint8, image), 0, 0));        \
  }                                                                                              \
  BUILTIN T read_image##suffix(read_only Image image, sampler_t s, Int c) {                      \
    return as_##T(sample_##dim(ALL_CHANNELS, PARTS##n(c), DESCRIPTOR(uint8, image), DESCRIPTOR(uint4, s), false, 0, 0)); \
  }                                                                                              \
  BUILTIN T read_image##suffix(read_only Image image, sampler_t s, Float c) {                    \
    c = whole_layer(image, c);                                                                   \
    return as_##T(sample_##dim(ALL_CHANNELS, PARTS##n(c), DESCRIPTOR(uint8, image), DESCRIPTOR(uint4, s), false, 0, 0)); \
  }
#define WRITES(suffix, T, access, Image, dim, n, Int)                                            \
  BUILTIN void write_image##suffix(access Image image, Int c, T texel) {                         \
    store_##dim(as_float4(texel), ALL_CHANNELS, PARTS##n(c), DESCRIPTOR(uint8, image), 0, 0);    \
  }
#define UPDATES(suffix, T, Image, dim, n, Int)                                                   \
  WRITES(suffix, T, read_write, Image, dim, n, Int)                                              \
  BUILTIN T read_image##suffix(read_write Image image, Int c) {                                  \
    return as_##T(load_##dim(ALL_CHANNELS, PARTS##n(c), DESCRIPTOR(uint8, image), 0, 0));        \
  }

/* OpenCL rounds a layer to the nearest, and a sampler that truncates would not. */
#define NO_LAYER
#define LAYER(part) c.part = __builtin_rintf(c.part);

#define SHAPE(Image, dim, n, Int, Float, round_layer)                                            \
  float4 load_##dim(uint, TIMES##n(int), uint8, uint, uint) __asm("llvm.amdgcn.image.load." #dim ".v4f32.i32"); \
  void store_##dim(float4, uint, TIMES##n(int), uint8, uint, uint) __asm("llvm.amdgcn.image.store." #dim ".v4f32.i32"); \
  float4 sample_##dim(uint, TIMES##n(float), uint8, uint4, bool, uint, uint) __asm("llvm.amdgcn.image." SAMPLE #dim ".v4f32.f32"); \
  static BUILTIN Float whole_layer(read_only Image image, Float c) { round_layer return c; }     \
  TYPES(READS, Image, dim, n, Int, Float)                                                        \
  TYPES(WRITES, write_only, Image, dim, n, Int)                                                  \
  TYPES(UPDATES, Image, dim, n, Int)

SHAPE(image1d_t, 1d, 1, int, float, NO_LAYER)
SHAPE(image1d_array_t, 1darray, 2, int2, float2, LAYER(y))
SHAPE(image2d_t, 2d, 2, int2, float2, NO_LAYER)
SHAPE(image2d_array_t, 2darray, 3, int4, float4, LAYER(z))
SHAPE(image3d_t, 3d, 3, int4, float4, NO_LAYER)

float4 load_texel(uint4, int, int, int, int) __asm("llvm.amdgcn.struct.buffer.load.format.v4f32");
void store_texel(float4, uint4, int, int, int, int) __asm("llvm.amdgcn.struct.buffer.store.format.v4f32");

#define BUFFER_READS(suffix, T, access)                                                          \
  BUILTIN T read_image##suffix(access image1d_buffer_t image, int c) { return as_##T(load_texel(DESCRIPTOR(uint4, image), c, 0, 0, 0)); }
#define BUFFER_WRITES(suffix, T, access)                                                         \
  BUILTIN void write_image##suffix(access image1d_buffer_t image, int c, T texel) { store_texel(as_float4(texel), DESCRIPTOR(uint4, image), c, 0, 0, 0); }
TYPES(BUFFER_READS, read_only) TYPES(BUFFER_READS, read_write) TYPES(BUFFER_WRITES, write_only) TYPES(BUFFER_WRITES, read_write)

/* A descriptor holds each extent less one. Before gfx9, an array's last layer has a field of its own. */
#define WIDTH(image) (int)((WORD(image, 2) & 0x3fff) + 1)
#define HEIGHT(image) (int)((WORD(image, 2) >> 14 & 0x3fff) + 1)
#define DEPTH(image) (int)((WORD(image, 4) & 0x1fff) + 1)
#ifdef __GFX9__
#define LAYERS DEPTH
#else
#define LAYERS(image) ((WORD(image, 5) >> 13 & 0x1fff) + 1)
#endif

#define QUERY(T, name, Image, value)                                                             \
  BUILTIN T get_image_##name(read_only Image image) { return value; }                            \
  BUILTIN T get_image_##name(write_only Image image) { return value; }                           \
  BUILTIN T get_image_##name(read_write Image image) { return value; }
#define ANY_IMAGE(Image, texels)                                                                 \
  QUERY(int, width, Image, texels)                                                               \
  QUERY(int, channel_data_type, Image, WORD(image, 8)) QUERY(int, channel_order, Image, WORD(image, 9))

ANY_IMAGE(image1d_t, WIDTH(image)) ANY_IMAGE(image1d_array_t, WIDTH(image)) ANY_IMAGE(image1d_buffer_t, WORD(image, 2))
ANY_IMAGE(image2d_t, WIDTH(image)) ANY_IMAGE(image2d_array_t, WIDTH(image)) ANY_IMAGE(image3d_t, WIDTH(image))
QUERY(int, height, image2d_t, HEIGHT(image)) QUERY(int, height, image2d_array_t, HEIGHT(image)) QUERY(int, height, image3d_t, HEIGHT(image))
QUERY(int, depth, image3d_t, DEPTH(image))
QUERY(size_t, array_size, image1d_array_t, LAYERS(image)) QUERY(size_t, array_size, image2d_array_t, LAYERS(image))
QUERY(int2, dim, image2d_t, ((int2)(WIDTH(image), HEIGHT(image))))
QUERY(int2, dim, image2d_array_t, ((int2)(WIDTH(image), HEIGHT(image))))
QUERY(int4, dim, image3d_t, ((int4)(WIDTH(image), HEIGHT(image), DEPTH(image), 0)))
