RWStructuredBuffer<uint> values;
[numthreads(64, 1, 1)] void main(uint3 id : SV_GroupThreadID) { values[id.x] = 3 * id.x + 1; }
