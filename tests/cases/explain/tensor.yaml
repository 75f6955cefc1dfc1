description: Each slow variant has one planted cause, which its name ends in.
code: |
  #include <cuda_fp16.h>
  #include <mma.h>
  using namespace nvcuda::wmma;
  // A warp makes a tile of 16 by 16.
  __global__ void by_tiles(float *c, const half *a, const half *b, int n) {
      int row = blockIdx.y * 16, column = (blockIdx.x * 4 + threadIdx.x / 32) * 16;
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      fragment<matrix_b, 16, 16, 16, half, row_major> right;
      fragment<accumulator, 16, 16, 16, float> sum;
      fill_fragment(sum, 0);
      for (int k = 0; k < n; k += 16) {
          load_matrix_sync(left, a + row * n + k, n);
          load_matrix_sync(right, b + k * n + column, n);
          mma_sync(sum, left, right, sum);
      }
      store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
  }
  __global__ void by_threads(float *c, const half *a, const half *b, int n) {
      int row = blockIdx.y * 16 + threadIdx.x / 64 * 8, column = blockIdx.x * 64 + threadIdx.x % 64;
      float sums[8] = {};
      for (int k = 0; k < n; k++)
          for (int j = 0; j < 8; j++) sums[j] += float(a[(row + j) * n + k]) * float(b[k * n + column]);
      for (int j = 0; j < 8; j++) c[(row + j) * n + column] = sums[j];
  }
sizes: {n: 1024}
args:
  - {name: c, type: float, count: n * n, role: scratch}
  - {name: a, type: f16, count: n * n}
  - {name: b, type: f16, count: n * n}
pass: [c, a, b, n]
launch: {grid: [n / 64, n / 16], block: 128}
measure: {max_time: 0.1s}
variants:
  - {name: slow-tensor_cores, kernel: by_threads}
  - {name: best, kernel: by_tiles}
