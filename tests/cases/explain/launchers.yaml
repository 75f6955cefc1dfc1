description: Each slow variant has one planted cause, which its name ends in.
code: |
  template <int PAD> __global__ void turn(float *out, const float *in, int n) {
      __shared__ float tile[32][32 + PAD];
      int x = blockIdx.x * 32, y = blockIdx.y * 32;
      for (int j = threadIdx.y; j < 32; j += 8) tile[j][threadIdx.x] = in[(y + j) * n + x + threadIdx.x];
      __syncthreads();
      for (int j = threadIdx.y; j < 32; j += 8) out[(x + j) * n + y + threadIdx.x] = tile[threadIdx.x][j];
  }
  template <int PAD> void transpose(float *out, const float *in, int n) {
      turn<PAD><<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n);
  }
sizes: {n: 4096}
args:
  - {name: out, type: float, count: n * n, role: out}
  - {name: in, type: float, count: n * n}
pass: [out, in, n]
measure: {max_time: 0.1s}
variants:
  - {name: best, call: transpose<1>}
  - {name: slow-bank_conflicts, call: transpose<0>}
