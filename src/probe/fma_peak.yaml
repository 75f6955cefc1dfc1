# Independent chains of fused multiply-adds, enough of them to hide the latency. Each adds 1, so
# the exact total proves that every one was executed.
name: fma_peak
code: |
  template <typename T, int CHAINS>
  __global__ void fma_peak(T *out, T scale, T offset, int depth)
  {
      T x[CHAINS];
      for (int chain = 0; chain < CHAINS; chain++)
          x[chain] = threadIdx.x + chain;
  #pragma unroll 1
      for (int done = 0; done < depth; done += 128) {
  #pragma unroll
          for (int step = 0; step < 128; step++)
  #pragma unroll
              for (int chain = 0; chain < CHAINS; chain++)
                  x[chain] = fma(x[chain], scale, offset);
      }
      T total = 0;
      for (int chain = 0; chain < CHAINS; chain++)
          total += x[chain] - chain;
      out[blockIdx.x * blockDim.x + threadIdx.x] = total;
  }
sizes:
  precision: [fp32, fp64]
let:
  T: 'precision == "fp32" ? "float" : "double"'
  chains: 4
  depth: 8192
  block: 256
  n: 24 * device.sm_count * block
kernel: fma_peak<$T, $chains>
args:
  - {name: out, type: $T, count: n, role: out, expect: "chains * (i % block + depth)", exact: true}
pass: [out, 1, 1, depth]
launch: {threads: n, block: block}
metrics: {flops: 2 * chains * depth * n}
measure: {samples: 20}
