description: Each slow variant has one planted cause, which its name ends in.
code: |
  enum Kind { PLAIN, DIVERGENT, DOUBLE, SINE, UNEVEN };
  template <Kind KIND> __device__ float advance(float x, float by) {
      return KIND == DOUBLE ? x * 0.999 + 0.1 : KIND == SINE ? __sinf(x) : x * by + 0.1f;
  }
  template <Kind KIND> __global__ void chains(float *out, int first, int n, int rounds, float by) {
      if (KIND == UNEVEN) rounds = blockIdx.x == gridDim.x - 1 ? rounds * 200 : rounds - 1;
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
          float a = i, b = a + 1, c = a + 2, d = a + 3;
          if ((KIND == DIVERGENT ? i : i / 32) & 1) {
              for (int r = 0; r < rounds; r++) {
                  a = advance<KIND>(a, by), b = advance<KIND>(b, by);
                  c = advance<KIND>(c, by), d = advance<KIND>(d, by);
              }
          } else {
              for (int r = 0; r < rounds; r++) a = a * by - b, b = b * by - c, c = c * by - d, d = d * by - 1;
          }
          out[first + i] = a + b + c + d;
      }
  }
kernel: chains<PLAIN>
sizes: {n: 2Mi}
args: [{name: out, type: float, count: n, role: scratch}]
pass: [out, 0, n, 256, 0.999]
launch: {threads: n, block: 256}
measure: {max_time: 0.1s}
variants:
  - {name: best}
  - {name: twin}
  - {name: slow-divergence, kernel: chains<DIVERGENT>}
  - {name: slow-more_instructions, pass: [out, 0, n, 288, 0.999]}
  - {name: slow-double_precision, kernel: chains<DOUBLE>}
  - {name: slow-special_functions, kernel: chains<SINE>}
  - {name: slow-small_grid, launch: {grid: 24}}
  - {name: slow-imbalance, kernel: chains<UNEVEN>}
  - {name: slow-occupancy, launch: {block: 32, shared: 40Ki}}
  - name: slow-more_launches
    steps: [{kernel: chains<PLAIN>, repeat: 64, pass: [out, step * n / 64, n / 64, 256, 0.999], launch: {threads: n / 64}}]
