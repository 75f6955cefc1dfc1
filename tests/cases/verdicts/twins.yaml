description: Four twins, from 1 us to 1 ms, alone and beside rivals of three kinds.
code: |
  template <int COPY> __global__ void work(float4 *out, const float4 *in, int length, float one) {
      int i = blockIdx.x * 128 + threadIdx.x;
      float4 v = in[i];
      for (int j = 0; j < length; j++) v.x = fmaf(v.x, one, one - 1);
      out[i] = v;
  }
  __global__ void long_code(float *sink, float x) {
      float a = threadIdx.x, b = a + 1;
  #pragma unroll
      for (int j = 0; j < 2048; j++) a = fmaf(a, x, b), b = fmaf(b, x, a);
      if (a == 12345) *sink = b;
  }
  template <int = 0> __global__ void keeps_lines(float *sink, const float *in) {
      float value;
      asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0;"
                   "ld.global.L2::cache_hint.f32 %0, [%1], policy; }"
                   : "=f"(value) : "l"(in + 4 * (blockIdx.x * 128 + threadIdx.x)));
      if (value == 12345) *sink = value;
  }
kernel: work<0>
sizes:
  "blocks_an_sm, length": [[1, 0], [1, 4000], [1, 40000], [1, 450000], [16, 0], [64, 0], [512, 0]]
  cache: [cold, warm]
  company: [none, long_code, wide_grid, keeps_lines]
  repeat: 0
let: {blocks: blocks_an_sm * device.sm_count, n: blocks * 128 * 4}
launch: {grid: blocks, block: 128}
pass: [b, a, length, 1]
x-buffers:
  - &first [{name: b, type: float, count: n, role: out, expect: "a[i]"}, &a {name: a, type: float, count: n}]
  - &sink {name: sink, type: float, count: 1, role: scratch}
variants:
  - {name: original, args: *first}
  - {name: same_build-twin, args: *first}
  - {name: renamed-twin, kernel: work<1>, args: *first}
  - name: other_buffers-twin
    args: [{name: d, type: float, count: n, role: out, expect: "c[i]"}, {name: c, type: float, count: n}]
    pass: [d, c, length, 1]
  - name: long_code
    where: company == "long_code"
    kernel: long_code
    args: [*sink]
    pass: [sink, -0.001]
    launch: {grid: device.sm_count}
    verify: false
  - name: wide_grid
    where: company == "wide_grid"
    kernel: long_code
    args: [*sink]
    pass: [sink, -0.001]
    launch: {grid: 80 * device.sm_count, block: 32}
    verify: false
  - name: keeps_lines
    where: company == "keeps_lines" && device.cc >= 80
    kernel: keeps_lines<0>
    args: [*sink, *a]
    pass: [sink, a]
    verify: false
measure: {cache: $cache, max_time: 20ms}
