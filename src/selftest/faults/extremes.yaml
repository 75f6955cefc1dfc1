description: The greatest and the least of negative values. fmaxf and fminf pass over a NaN, so that poison alone would not show.
code: |
  enum Fault { NONE, MAX_PAST_END, MIN_PAST_END, MIN_BEFORE_START, FROM_ZERO, UNSET_SLOTS };
  template <Fault F> __global__ void extremes(float *out, const float *in, int n) {
      __shared__ float highs[256], lows[256];
      int t = threadIdx.x, threads = blockDim.x;
      float high = F == FROM_ZERO ? 0 : in[0], low = in[0];
      for (int i = t; i < n + (F == MAX_PAST_END); i += threads) high = fmaxf(high, in[i]);
      for (int i = t - (F == MIN_BEFORE_START); i < n + (F == MIN_PAST_END); i += threads) low = fminf(low, in[i]);
      highs[t] = high, lows[t] = low;
      for (int half = 128; half; half /= 2) {
          __syncthreads();
          if (t < half && (F == UNSET_SLOTS || t + half < threads))
              highs[t] = fmaxf(highs[t], highs[t + half]), lows[t] = fminf(lows[t], lows[t + half]);
      }
      if (t == 0) out[0] = highs[0], out[1] = lows[0];
  }
sizes: {n: 5001}
args:
  - {name: in, type: float, count: n, init: "uniform(-3, -1)"}
  - name: out
    type: float
    count: 2
    role: out
    expect: "float e = in[0]; for (int j = 1; j < n; j++) e = i ? fminf(e, in[j]) : fmaxf(e, in[j]); return e;"
pass: [out, in, n]
launch: {grid: 1, block: 192}
variants:
  - {name: right-ok, kernel: extremes<NONE>}
  - {name: max_reads_past_end-wrong, kernel: extremes<MAX_PAST_END>}
  - {name: min_reads_past_end-wrong, kernel: extremes<MIN_PAST_END>}
  - {name: min_reads_before_start-wrong, kernel: extremes<MIN_BEFORE_START>}
  - {name: max_starts_at_zero-wrong, kernel: extremes<FROM_ZERO>}
  - {name: unset_shared_slots-wrong, kernel: extremes<UNSET_SLOTS>}
measure: {max_time: 50ms}
