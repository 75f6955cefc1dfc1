description: Each slow variant has one planted cause, which its name ends in.
code: |
  template <bool BY_WARP> __global__ void total(float *sum, const float *in) {
      float own = 0;
      for (int j = 0; j < 16; j++) own += in[blockIdx.x * 4096 + j * 256 + threadIdx.x];
      for (int step = 16; BY_WARP && step > 0; step /= 2) own += __shfl_down_sync(~0u, own, step);
      if (!BY_WARP || threadIdx.x % 32 == 0) atomicAdd(sum + (BY_WARP ? blockIdx.x % 64 * 64 : 0), own);
  }
args:
  - {name: sum, type: float, count: 4096, role: scratch, init: 0}
  - {name: in, type: float, count: 16Mi}
launch: {grid: 4096, block: 256}
measure: {max_time: 0.1s}
variants:
  - {name: best, kernel: total<true>}
  - {name: slow-atomics, kernel: total<false>}
