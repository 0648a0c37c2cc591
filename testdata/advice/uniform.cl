// Every work-item computes one factor. Advised: the host does.
__kernel void fade(__global float *o, float time, float rate, float factor) {
#ifndef ADVISED
  factor = exp(-rate * time) * sqrt(rate + time);
#endif
  o[get_global_id(0)] *= factor;
}
