description: One long kernel three times from one build, and once under another name, which the instruction cache sees less often.
code: |
  template <int COPY> __global__ void unrolled(float *out, float x) {
      float a = threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
  #pragma unroll
      for (int j = 0; j < 512; j++) a = fmaf(a, x, b), b = fmaf(b, x, c), c = fmaf(c, x, d), d = fmaf(d, x, a);
      out[blockIdx.x * 128 + threadIdx.x] = a + b + c + d;
  }
kernel: unrolled<0>
sizes: {cache: [cold, warm]}
args: [{name: out, type: float, count: device.sm_count * 128, role: scratch}]
pass: [out, -0.001]
launch: {grid: device.sm_count, block: 128}
variants:
  - {name: original-ok}
  - {name: second-twin}
  - {name: third-twin}
  - {name: renamed-twin, kernel: unrolled<1>}
measure: {cache: $cache, max_time: 100ms}
