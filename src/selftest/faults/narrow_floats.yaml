description: Results in 16 bits, where a bias can hide within each element's tolerance and rounding can exceed it.
code: |
  #include <cuda_bf16.h>
  #include <cuda_fp16.h>
  template <bool ROUNDS_TWICE> __global__ void axpy(__nv_bfloat16 *y, const __nv_bfloat16 *x, float a) {
      int i = blockIdx.x * 256 + threadIdx.x;
      float product = a * __bfloat162float(x[i]);
      if (ROUNDS_TWICE) product = __bfloat162float(__float2bfloat16(product));
      y[i] = __float2bfloat16(product + __bfloat162float(y[i]));
  }
  __global__ void scale(__nv_bfloat16 *y, const __nv_bfloat16 *x, float a) {
      int i = blockIdx.x * 256 + threadIdx.x;
      y[i] = __float2bfloat16(a * __bfloat162float(x[i]));
  }
  template <bool FLUSHES> __global__ void shrink(__half *y, const __half *x, float a) {
      int i = blockIdx.x * 256 + threadIdx.x;
      float small = __half2float(__float2half(__half2float(x[i]) * 1e-2f)) * a;
      y[i] = __float2half(FLUSHES && fabsf(small) < 6.1e-5f ? 0 : small);
  }
sizes: {n: 64Ki}
let: {a: 1.7}
args:
  - {name: y, type: bf16, count: n, role: inout, expect: "1.7f * float(x[i]) + float(y[i])"}
  - {name: x, type: bf16, count: n}
pass: [y, x, a]
launch: {threads: n, block: 256}
x-scaled: &scaled [{name: y, role: out, expect: "1.7f * float(x[i])"}]
x-halves: &halves [{name: y, type: f16, role: out, expect: "float(x[i]) * 1e-5f"}, {name: x, type: f16}]
variants:
  - {name: bf16_in_place-ok, kernel: axpy<false>}
  - {name: bf16_rounded_twice-ok, kernel: axpy<true>}
  - {name: bf16_update_2_percent_off-wrong, kernel: axpy<false>, let: {a: 1.7 * 1.02}}
  - {name: bf16_scaled-ok, kernel: scale, args: *scaled}
  - {name: bf16_all_slightly_high-wrong, kernel: scale, args: *scaled, let: {a: 1.7 * 1.015}}
  - {name: subnormal_halves-ok, kernel: shrink<false>, args: *halves, let: {a: 1e-3}}
  - {name: subnormals_flushed-wrong, kernel: shrink<true>, args: *halves, let: {a: 1e-3}}
measure: {max_time: 50ms}
