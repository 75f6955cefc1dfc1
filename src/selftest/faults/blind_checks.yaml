description: A right lookup of logarithms, under checks that could not have told it from a wrong one.
code: |
  __global__ void lookup(float *out, const float *table, const int *index) {
      int i = blockIdx.x * 256 + threadIdx.x;
      out[i] = logf(table[index[i]]);
  }
kernel: lookup
sizes: {n: 4Ki}
args:
  - {name: out, type: float, count: n, role: out, expect: "log(double(table[index[i]]))"}
  - {name: table, type: float, count: n, init: "uniform(2, 9)"}
  - {name: index, type: int, count: n, init: "randint(0, n)"}
launch: {threads: n, block: 256}
variants:
  - {name: sound_check-ok}
  - {name: zeros_are_meant-ok, args: [{name: index, init: 0}]}
  - {name: indices_with_no_init-weak, args: [{name: index, init: null}]}
  - {name: all_expected_are_nan-weak, args: [{name: table, init: "uniform(-9, -2)"}]}
  - {name: zeros_would_pass-weak, args: [{name: out, atol: 10}]}
measure: {max_time: 50ms}
