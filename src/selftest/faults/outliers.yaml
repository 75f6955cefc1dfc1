description: One element in a hundred may miss, but must still be written and finite.
code: |
  enum Miss { A_TENTH_OFF, NOT_A_NUMBER, INFINITE, UNWRITTEN };
  template <Miss M> __global__ void twice(float *out, const float *in, int every) {
      int i = blockIdx.x * 256 + threadIdx.x;
      if (i % every) out[i] = 2 * in[i];
      else if (M == A_TENTH_OFF) out[i] = 2.2f * in[i];
      else if (M != UNWRITTEN) out[i] = __int_as_float(M == INFINITE ? 0x7f800000 : 0x7fc00000);
  }
sizes: {n: 16Ki}
let: {every: 1000}
args:
  - {name: out, type: float, count: n, role: out, expect: "2 * in[i]", outliers: 1%}
  - {name: in, type: float, count: n}
pass: [out, in, every]
launch: {threads: n, block: 256}
variants:
  - {name: a_few_miss-ok, kernel: twice<A_TENTH_OFF>}
  - {name: too_many_miss-wrong, kernel: twice<A_TENTH_OFF>, let: {every: 50}}
  - {name: a_few_are_nan-wrong, kernel: twice<NOT_A_NUMBER>}
  - {name: a_few_are_infinite-wrong, kernel: twice<INFINITE>}
  - {name: a_few_are_unwritten-wrong, kernel: twice<UNWRITTEN>}
measure: {max_time: 50ms}
