#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint values[]; };
void main() { values[gl_LocalInvocationID.x] = 3 * gl_LocalInvocationID.x + 1; }
