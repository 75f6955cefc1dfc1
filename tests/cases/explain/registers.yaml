description: Each slow variant has one planted cause, which its name ends in.
code: |
  template <bool INDEXED> __global__ void mix(float *out, int rounds, int shift) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      float kept[48], sum = 0;
  #pragma unroll
      for (int k = 0; k < 48; k++) kept[k] = i + k;
      for (int r = 0; r < rounds; r++) {
  #pragma unroll
          for (int k = 0; k < 48; k++) kept[k] = kept[k] * 0.5f + kept[(k + 7) % 48 + (INDEXED ? shift : 0)];
      }
  #pragma unroll
      for (int k = 0; k < 48; k++) sum += kept[k];
      out[i] = sum;
  }
kernel: mix<false>
args: [{name: out, type: float, count: 1Mi, role: scratch}]
pass: [out, 32, 0]
launch: {threads: 1Mi, block: 128}
measure: {max_time: 0.1s}
variants:
  - {name: best}
  - {name: slow-spills, flags: [-maxrregcount=32]}
  - {name: slow-stack, kernel: mix<true>}
