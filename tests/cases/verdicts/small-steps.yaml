description: 0.1% more work, for a kernel bound by arithmetic and for one bound by memory.
code: |
  __global__ void arithmetic(float *out, int rounds) {
      float x = threadIdx.x;
  #pragma unroll 1
      for (int round = 0; round < rounds; round++)
  #pragma unroll
          for (int j = 0; j < 16; j++) x = fmaf(x, 0.999f, 0.5f);
      if (x < 0) *out = x;
  }
  __global__ void memory(float *out, const float4 *in) {
      float4 v = in[blockIdx.x * 256 + threadIdx.x];
      if (v.x + v.y + v.z + v.w > 4) *out = v.x;
  }
kernel: $bound
sizes:
  bound: [arithmetic, memory]
  blocks_a_part: 50 # of 4 KiB each
  repeat: 0
let: {streams_memory: bound == "memory"}
args:
  - {name: out, type: float, count: 1, role: scratch}
  - {name: in, type: float4, count: streams_memory * 1001 * blocks_a_part * 256}
pass: [out, "streams_memory ? in : parts"]
launch:
  grid: "streams_memory ? parts * blocks_a_part : device.sm_count"
  block: "streams_memory ? 256 : 128"
variants:
  - {name: original, let: {parts: 1000}}
  - {name: more, let: {parts: 1001}}
measure: {margin: 0.02%, max_time: 1s}
