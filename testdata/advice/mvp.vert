#version 450
// Every vertex multiplies three matrices. Advised: the host does.
layout(binding = 0) uniform U { mat4 p, v, m, pvm; };
layout(location = 0) in vec4 pos;
#ifndef ADVISED
void main() { gl_Position = p * v * m * pos; }
#else
void main() { gl_Position = pvm * pos; }
#endif
