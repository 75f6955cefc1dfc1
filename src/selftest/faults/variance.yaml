description: The variance of a long row. Over the default inputs its mean is too near zero to matter.
code: |
  enum Method { TWO_PASSES, ONE_PASS, ZERO_MEAN, KNOWN_ANSWER };
  __device__ float block_mean(float value, int n) {
      __shared__ float parts[256];
      __syncthreads();
      parts[threadIdx.x] = value;
      __syncthreads();
      float sum = 0;
      for (int t = 0; t < 256; t++) sum += parts[t];
      return sum / n;
  }
  template <Method M> __global__ void variance(float *out, const float *in, int n) {
      float sum = 0, squares = 0;
      for (int i = threadIdx.x; i < n; i += 256) sum += in[i];
      float mean = block_mean(sum, n), centre = M == TWO_PASSES ? mean : 0;
      for (int i = threadIdx.x; i < n; i += 256) squares += (in[i] - centre) * (in[i] - centre);
      float result = block_mean(squares, n) - (M == ONE_PASS ? mean * mean : 0);
      if (threadIdx.x == 0) *out = M == KNOWN_ANSWER ? 1 / 3.f : result;
  }
sizes: {n: 64Ki}
args:
  - {name: in, type: float, count: n}
  - name: out
    type: float
    count: 1
    role: out
    expect: |
      double sum = 0, squares = 0;
      for (int j = 0; j < n; j++) sum += in[j], squares += double(in[j]) * in[j];
      return squares / n - sum / n * sum / n;
pass: [out, in, n]
launch: {grid: 1, block: 256}
variants:
  - {name: two_passes-ok, kernel: variance<TWO_PASSES>}
  - {name: one_pass-ok, kernel: variance<ONE_PASS>}
  - {name: assumes_zero_mean-wrong, kernel: variance<ZERO_MEAN>}
  - {name: assumes_the_distribution-wrong, kernel: variance<KNOWN_ANSWER>, args: [{name: out, rtol: 1e-2}]}
measure: {max_time: 50ms}
