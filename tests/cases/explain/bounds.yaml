description: Each variant is held back by what its name ends in.
code: |
  #include <cuda_fp16.h>
  #include <mma.h>
  __device__ int own_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
  __global__ void stream(float *out, const float4 *in, int span, int rounds) {
      float sum = 0;
      for (int r = 0; r < rounds; r++) {
          float4 got = __ldcg(in + (own_index() + r * (gridDim.x * blockDim.x + 256)) % span);
          sum += got.x + got.y + got.z + got.w;
      }
      out[own_index()] = sum;
  }
  __global__ void shuffle(float *out) {
      __shared__ float kept[1024];
      for (int j = 0; j < 4; j++) kept[threadIdx.x + 256 * j] = j;
      __syncthreads();
      float sum = 0;
  #pragma unroll 32
      for (int r = 0; r < 512; r++) sum += ((volatile float *)kept)[threadIdx.x + r % 32];
      out[own_index()] = sum;
  }
  __global__ void multiply(float *out, float by) {
      float a = own_index(), b = a + 1;
      for (int r = 0; r < 1024; r++) a = a * by + 1, b = b * by + 1;
      out[own_index()] = a + b;
  }
  __global__ void tiles(float *out, float by) {
      using namespace nvcuda::wmma;
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      fragment<matrix_b, 16, 16, 16, half, col_major> right;
      fragment<accumulator, 16, 16, 16, float> sum;
      fill_fragment(left, by), fill_fragment(right, by), fill_fragment(sum, 0);
      for (int r = 0; r < 256; r++) mma_sync(sum, left, right, sum);
      out[own_index()] = sum.x[0] + sum.x[7];
  }
  __global__ void chase(float *out, const float4 *in) {
      int at = own_index();
      for (int r = 0; r < 200; r++) at += 4099 + (in[at].x > 2);
      out[own_index()] = at;
  }
args:
  - {name: out, type: float, count: 1Mi, role: scratch}
  - {name: in, type: float4, count: 32Mi}
launch: {threads: 1Mi, block: 256}
measure: {max_time: 0.1s}
variants:
  - {name: by-dram, kernel: stream, pass: [out, in, 32Mi, 32]}
  - {name: by-l2, kernel: stream, pass: [out, in, 128Ki, 64]}
  - {name: by-shared_memory, kernel: shuffle, pass: [out]}
  - {name: by-arithmetic, kernel: multiply, pass: [out, 0.5]}
  - {name: by-tensor_cores, kernel: tiles, pass: [out, 0.5]}
  - {name: by-latency, kernel: chase, pass: [out, in], launch: {threads: 1Ki}}
