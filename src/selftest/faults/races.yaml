# A true race that shows rarely on one GPU may never show on another. So here the last warp has
# eight times the work of the first, and the rare fault counts launches.
description: Two rounds of sums through shared memory.
code: |
  enum Fault { NONE, READS_EARLY, REUSES_EARLY, ONCE_IN_25 };
  __device__ unsigned launches;
  template <Fault F> __global__ void sums(unsigned *out, const unsigned *in) {
      __shared__ volatile unsigned slots[256];
      unsigned t = threadIdx.x, first = 0, second = 0;
      for (unsigned j = 0; j < 4 * (t + 1); j++) first += in[j];
      slots[t] = first;
      if (F != READS_EARLY) __syncthreads();
      for (unsigned j = 0; j < 4 * (t + 1); j++) second += slots[255 - j % 256];
      if (F != REUSES_EARLY) __syncthreads();
      slots[255 - t] = second;
      __syncthreads();
      out[t] = slots[t] + (F == ONCE_IN_25 && t == 77 && ++launches % 25 == 0);
  }
  __global__ void unshared(unsigned *out, const unsigned *in) {
      unsigned t = threadIdx.x, firsts[256], first = 0, second = 0;
      for (unsigned j = 0; j < 1024; j++) firsts[j / 4] = first += in[j];
      for (unsigned j = 0; j < 4 * (t + 1); j++) second += firsts[255 - j % 256];
      out[255 - t] = second;
  }
args:
  - {name: out, type: u32, count: 256, role: out}
  - {name: in, type: u32, count: 1024, init: "randint(1, 100)"}
launch: {grid: 1, block: 256}
reference: {kernel: unshared}
variants:
  - {name: right-ok, kernel: sums<NONE>}
  - {name: no_barrier_before_reading-wrong, kernel: sums<READS_EARLY>}
  - {name: no_barrier_before_reuse-wrong, kernel: sums<REUSES_EARLY>}
  - {name: once_in_25_launches-wrong, kernel: sums<ONCE_IN_25>}
measure: {max_time: 200ms}
