description: Numbers at the edges of their formats, as values and as elements.
code: |
  #include <cuda_fp8.h>
  __global__ void wide(unsigned __int128 *out, unsigned __int128 a, __int128 b) { out[threadIdx.x] = a + b * threadIdx.x; }
  __global__ void half_wide(unsigned __int128 *out, unsigned __int128 a, __int128 b) { out[threadIdx.x] = (unsigned long long)(a + b * threadIdx.x); }
  __global__ void product(__nv_fp8_e5m2 *out, const __nv_fp8_e4m3 *x, __nv_fp8_e4m3 top, float low) {
      out[threadIdx.x] = __nv_fp8_e5m2(fmaxf(float(x[threadIdx.x]) * float(top), low));
  }
kernel: wide
args:
  - {name: a, type: u128, value: 0xfedcba9876543210fedcba9876543210}
  - {name: b, type: __int128, value: -18446744073709551617}
  - {name: out, type: u128, count: 64, role: out, expect: "a + b * i"}
pass: [out, a, b]
launch: {grid: 1, block: 64}
measure: {max_time: 0.05s}
variants:
  - {name: wide-ok}
  - {name: half-wrong, kernel: half_wide}
  - {name: negative-bad_arguments, pass: [out, -1, b]}
  - name: fp8-ok
    kernel: product
    args: &fp8
      - {name: x, type: e4m3, count: 64}
      - {name: top, type: e4m3, value: 448}
      - {name: out, type: e5m2, expect: "x[i] * top"}
    pass: [out, x, top, -.inf]
  - {name: infinite-bad_arguments, kernel: product, args: *fp8, pass: [out, x, INFINITY, 0]}
