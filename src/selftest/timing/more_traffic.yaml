description: A read of several times the L2, made 2% longer and 2% shorter.
code: |
  __global__ void read(float *out, const float4 *in) {
      float4 v = in[blockIdx.x * 256 + threadIdx.x];
      if (v.x + v.y + v.z + v.w > 4) *out = v.x;
  }
kernel: read
let: {blocks_a_percent: "max(4 * device.l2_bytes, 128Mi) / (100 * 256 * 16)"}
args:
  - {name: out, type: float, count: 1, role: scratch}
  - {name: in, type: float4, count: 102 * blocks_a_percent * 256}
launch: {grid: percent * blocks_a_percent, block: 256}
variants:
  - {name: original-ok, let: {percent: 100}}
  - {name: 2_percent_more-slower, let: {percent: 102}}
  - {name: 2_percent_less-faster, let: {percent: 98}}
measure: {max_time: 1s}
