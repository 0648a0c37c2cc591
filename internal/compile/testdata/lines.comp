#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { float v[]; };
layout(binding = 1) uniform U { float k; int n; } u;
layout(push_constant) uniform P { int pad, m; } pc;
void main() {
  uint i = gl_GlobalInvocationID.x;
  float s = 0;
  for (int j = 0; j < u.n; j++)
    s += v[i + 64 * j];
  for (int j = 0; j < pc.m; j++)
    s = sin(s);
  float t = v[i * 7];
  if (s > 3)
    v[i + 1] = sqrt(s);
  v[i] = s * t;
}
