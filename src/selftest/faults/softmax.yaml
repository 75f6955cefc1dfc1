description: A softmax over the rows of a square matrix of large values, in one pass with a running maximum.
code: |
  enum Fault { NONE, WRONG_AXIS, NO_MAXIMUM, NO_RESCALING, HALF_A_WARP };
  template <Fault F> __global__ void softmax(float *out, const float *in, int n) {
      int along = F == WRONG_AXIS ? n : 1, start = blockIdx.x * (F == WRONG_AXIS ? 1 : n);
      float top = 0, sum = 0;
      for (int j = threadIdx.x; j < n; j += 32) {
          float value = in[start + j * along], next = F == NO_MAXIMUM ? 0 : fmaxf(top, value);
          sum = sum * (F == NO_RESCALING ? 1 : expf(top - next)) + expf(value - next);
          top = next;
      }
      for (int lanes = F == HALF_A_WARP ? 8 : 16; lanes; lanes /= 2) {
          float other_top = __shfl_xor_sync(~0u, top, lanes), other_sum = __shfl_xor_sync(~0u, sum, lanes);
          float next = fmaxf(top, other_top);
          sum = sum * expf(top - next) + other_sum * expf(other_top - next);
          top = next;
      }
      for (int j = threadIdx.x; j < n; j += 32) out[start + j * along] = expf(in[start + j * along] - top) / sum;
  }
sizes: {n: 100}
args:
  - {name: in, type: float, count: n * n, init: "uniform(84, 92)"}
  - name: out
    type: float
    count: n * n
    role: out
    expect: "double s = 0; for (int j = 0; j < n; j++) s += exp(double(in[i / n * n + j]) - in[i]); return 1 / s;"
pass: [out, in, n]
launch: {grid: n, block: 32}
variants:
  - {name: online-ok, kernel: softmax<NONE>}
  - {name: wrong_axis-wrong, kernel: softmax<WRONG_AXIS>}
  - {name: overflows-wrong, kernel: softmax<NO_MAXIMUM>}
  - {name: sum_not_rescaled-wrong, kernel: softmax<NO_RESCALING>}
  - {name: half_a_warp-wrong, kernel: softmax<HALF_A_WARP>}
measure: {max_time: 50ms}
