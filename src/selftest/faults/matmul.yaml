description: A tiled product of matrices whose sides fit no tile.
code: |
  enum Fault { NONE, TRUNCATED_K, WRONG_STRIDE, STALE_TILE, UNSET_OUTPUT };
  template <Fault F> __global__ void tiled(float *c, const float *a, const float *b, int m, int n, int k) {
      __shared__ float left[16][16], right[16][16];
      int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
      int end = F == TRUNCATED_K ? k / 16 * 16 : k, stride = F == WRONG_STRIDE ? k : n;
      float sum = 0;
      for (int at = 0; at < end; at += 16) {
          if (row < m && at + x < k) left[y][x] = a[row * k + at + x];
          else if (F != STALE_TILE) left[y][x] = 0;
          if (col < n && at + y < k) right[y][x] = b[(at + y) * stride + col];
          else if (F != STALE_TILE) right[y][x] = 0;
          __syncthreads();
          for (int j = 0; j < 16; j++) sum += left[y][j] * right[j][x];
          __syncthreads();
      }
      if (row < m && col < n) c[row * n + col] = F == UNSET_OUTPUT ? c[row * n + col] + sum : sum;
  }
  __global__ void split_k(float *c, const float *a, const float *b, int m, int n, int k) {
      int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
      if (row >= m || col >= n) return;
      float sum = 0;
      for (int j = k - 1 - int(blockIdx.z); j >= 0; j -= int(gridDim.z)) sum += a[row * k + j] * b[j * n + col];
      atomicAdd(&c[row * n + col], sum);
  }
sizes: {m: 70, n: 90, k: 75}
args:
  - {name: a, type: float, count: m * k}
  - {name: b, type: float, count: k * n}
  - name: c
    type: float
    count: m * n
    role: out
    expect: "double s = 0; for (int j = 0; j < k; j++) s += double(a[i / n * k + j]) * b[j * n + i % n]; return s;"
pass: [c, a, b, m, n, k]
launch: {threads: [n, m], block: [16, 16]}
variants:
  - {name: tiled-ok, kernel: tiled<NONE>}
  - name: float_atomics-ok
    steps: [{fill: c, value: 0}, {kernel: split_k, launch: {threads: [n, m, 4]}}]
  - {name: uncleared_atomics-wrong, kernel: split_k, launch: {threads: [n, m, 4]}}
  - {name: truncated_k-wrong, kernel: tiled<TRUNCATED_K>}
  - {name: wrong_stride-wrong, kernel: tiled<WRONG_STRIDE>}
  - {name: stale_tile-wrong, kernel: tiled<STALE_TILE>}
  - {name: adds_to_unset_output-wrong, kernel: tiled<UNSET_OUTPUT>}
  - {name: grid_rounded_down-wrong, kernel: tiled<NONE>, launch: {grid: [n / 16, m / 16]}}
measure: {max_time: 50ms}
