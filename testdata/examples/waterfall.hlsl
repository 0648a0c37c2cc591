// A waterfall loop. Each trip takes the first waiting lane's material, loads that
// material's colour through the scalar unit, and retires every lane that has the
// same one. So a wave makes one trip for each distinct value, from 1 to 64.
#include "ags_shader_intrinsics_dx11.hlsl"

cbuffer Palette : register(b0) { float4 colours[256]; };
Texture2D<uint> materials : register(t0);
RWTexture2D<float4> image : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID)
{
    uint material = materials[pixel];
    float4 colour = 0;
    bool done = false;
    while (!done) {
        uint current = AmdDxExtShaderIntrinsics_ReadfirstlaneU(material);
        float4 loaded = colours[current];
        done = current == material;
        colour = loaded;
    }
    image[pixel] = colour;
}
