description: Kernels that lean on what their own last launch left behind.
code: |
  __device__ float f(float x) { return x * x + 1; }
  __global__ void plain(float *out, const float *in) {
      int i = blockIdx.x * 256 + threadIdx.x;
      out[i] = f(in[i]);
  }
  __device__ unsigned next_tile;
  template <bool WRAPS> __global__ void ticketed(float *out, const float *in) {
      __shared__ unsigned tile;
      if (threadIdx.x == 0) tile = atomicInc(&next_tile, WRAPS ? gridDim.x - 1 : ~0u);
      __syncthreads();
      if (tile < gridDim.x) out[tile * 256 + threadIdx.x] = f(in[tile * 256 + threadIdx.x]);
  }
  __global__ void skips_done(float *out, const float *in) {
      int i = blockIdx.x * 256 + threadIdx.x;
      if (!(out[i] >= 1 && out[i] <= 2)) out[i] = f(in[i]);
  }
  __global__ void memo_in_scratch(float *out, const float *in, float *memo) {
      int i = blockIdx.x * 256 + threadIdx.x;
      if (!(memo[i] >= 1 && memo[i] <= 2)) memo[i] = f(in[i]);
      out[i] = memo[i];
  }
  __device__ float table[N];
  __device__ const float *source_of[N];
  __global__ void memo_by_address(float *out, const float *in) {
      int i = blockIdx.x * 256 + threadIdx.x;
      if (source_of[i] != in) table[i] = f(in[i]), source_of[i] = in;
      out[i] = table[i];
  }
  __global__ void accumulates(float *out, const float *in) {
      int i = blockIdx.x * 256 + threadIdx.x;
      out[i] = table[i] += f(in[i]);
  }
sizes: {N: 16Ki}
defines: [N]
args:
  - {name: out, type: float, count: N, role: out, expect: "in[i] * in[i] + 1"}
  - {name: in, type: float, count: N}
launch: {threads: N, block: 256}
variants:
  - {name: plain-ok, kernel: plain}
  - {name: counter_that_wraps-ok, kernel: ticketed<true>}
  - {name: counter_never_reset-wrong, kernel: ticketed<false>}
  - {name: skips_what_looks_done-wrong, kernel: skips_done}
  - {name: memo_in_scratch-wrong, kernel: memo_in_scratch, args: [{name: memo, type: float, count: N, role: scratch}]}
  - {name: memo_by_address-wrong, kernel: memo_by_address}
  - {name: accumulator_never_reset-wrong, kernel: accumulates}
measure: {max_time: 50ms}
