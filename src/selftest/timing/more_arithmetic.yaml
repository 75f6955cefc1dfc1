description: A chain of multiply-adds, made 2% longer and 2% shorter.
code: |
  __global__ void chain(float *out, int length) {
      float x = threadIdx.x;
  #pragma unroll 16
      for (int j = 0; j < length; j++) x = fmaf(x, 0.999f, 0.5f);
      out[blockIdx.x * 128 + threadIdx.x] = x;
  }
kernel: chain
sizes: {cache: [cold, warm]}
args: [{name: out, type: float, count: device.sm_count * 128, role: scratch}]
pass: [out, 320 * percent]
launch: {grid: device.sm_count, block: 128}
variants:
  - {name: original-ok, let: {percent: 100}}
  - {name: 2_percent_more-slower, let: {percent: 102}}
  - {name: 2_percent_less-faster, let: {percent: 98}}
measure: {cache: $cache, max_time: 1s}
