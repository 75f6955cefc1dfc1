description: A histogram, gathered in shared memory from vector loads.
code: |
  enum Fault { NONE, NO_ATOMICS, UNSET_BINS, NO_REMAINDER, OVERWRITES };
  template <Fault F> __device__ void count(unsigned *bins, int value) {
      if (F == NO_ATOMICS) bins[value]++;
      else atomicAdd(&bins[value], 1);
  }
  template <Fault F> __global__ void histogram(unsigned *out, const int *in, int n) {
      __shared__ unsigned bins[64];
      int t = threadIdx.x, first = blockIdx.x * blockDim.x + t;
      if (t < 64 && F != UNSET_BINS) bins[t] = 0;
      __syncthreads();
      for (int i = first; i < n / 4; i += gridDim.x * blockDim.x) {
          int4 v = reinterpret_cast<const int4 *>(in)[i];
          count<F>(bins, v.x), count<F>(bins, v.y), count<F>(bins, v.z), count<F>(bins, v.w);
      }
      if (first < n % 4 && F != NO_REMAINDER) count<F>(bins, in[n - 1 - first]);
      __syncthreads();
      if (t >= 64) return;
      if (F == OVERWRITES) out[t] = bins[t];
      else atomicAdd(&out[t], bins[t]);
  }
sizes: {n: 20003}
args:
  - {name: in, type: int, count: n, init: "randint(0, 64)"}
  - {name: out, type: u32, count: 64, role: inout, init: 0, expect: "unsigned c = 0; for (int j = 0; j < n; j++) c += in[j] == i; return c;"}
pass: [out, in, n]
launch: {grid: 8, block: 256}
variants:
  - {name: right-ok, kernel: histogram<NONE>}
  - {name: lost_updates-wrong, kernel: histogram<NO_ATOMICS>}
  - {name: unset_shared_bins-wrong, kernel: histogram<UNSET_BINS>}
  - {name: dropped_remainder-wrong, kernel: histogram<NO_REMAINDER>}
  - {name: blocks_overwrite-wrong, kernel: histogram<OVERWRITES>}
measure: {max_time: 50ms}
