description: Updates in place, some of them far smaller than the values that they change.
code: |
  __global__ void step(float *x, const float *g, float rate, int n) {
      for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) x[i] -= rate * g[i];
  }
  template <bool SWAPS> __global__ void reverse(float *x, int n) {
      for (int i = blockIdx.x * 256 + threadIdx.x; i < (SWAPS ? n / 2 : n); i += gridDim.x * 256) {
          float mine = x[i];
          x[i] = x[n - 1 - i];
          if (SWAPS) x[n - 1 - i] = mine;
      }
  }
sizes: {n: 50001}
let: {rate: 3e-5}
kernel: step
args:
  - {name: x, type: float, count: n, role: inout, expect: "x[i] - 3e-5f * g[i]"}
  - {name: g, type: float, count: n}
pass: [x, g, rate, n]
launch: {grid: 8, block: 256}
x-reverse: &reverse {pass: [x, n], args: [{name: x, expect: "x[n - 1 - i]"}]}
variants:
  - {name: small_step-ok}
  - {name: no_step-wrong, let: {rate: 0.0}}
  - {name: step_uphill-wrong, let: {rate: -3e-5}}
  - {name: step_taken_twice-wrong, let: {rate: 6e-5}}
  - {<<: *reverse, name: swaps_pairs-ok, kernel: reverse<true>}
  - {<<: *reverse, name: reads_what_it_overwrote-wrong, kernel: reverse<false>}
measure: {max_time: 50ms}
