description: The sum of a buffer, as integers and as floats.
code: |
  template <class Sum, int BEYOND, class Out, class In> __global__ void total(Out *out, const In *in, int n) {
      __shared__ Sum parts[256];
      Sum sum = 0;
      for (int i = threadIdx.x; i < n + BEYOND; i += 256) sum += in[i];
      parts[threadIdx.x] = sum;
      __syncthreads();
      if (threadIdx.x) return;
      for (int t = 1; t < 256; t++) sum += parts[t];
      *out = sum;
  }
sizes: {n: 7003}
args:
  - {name: in, type: u32, count: n, init: "randint(0, 1 << 30)"}
  - {name: out, type: u64, count: 1, role: out, expect: "unsigned long long s = 0; for (int j = 0; j < n; j++) s += in[j]; return s;"}
pass: [out, in, n]
launch: {grid: 1, block: 256}
x-floats: &floats {name: out, type: float, expect: "double s = 0; for (int j = 0; j < n; j++) s += in[j]; return s;"}
variants:
  - {name: integers-ok, kernel: "total<unsigned long long, 0, unsigned long long, unsigned>"}
  - {name: integer_past_end-wrong, kernel: "total<unsigned long long, 1, unsigned long long, unsigned>"}
  - {name: overflows_32_bits-wrong, kernel: "total<unsigned, 0, unsigned long long, unsigned>"}
  - {name: integers_through_float-wrong, kernel: "total<float, 0, unsigned long long, unsigned>"}
  - name: whole_floats_exactly-ok
    kernel: "total<float, 0, float, float>"
    args: [{name: in, type: float, init: "randint(0, 100)"}, {<<: *floats, exact: true}]
  - name: floats_in_another_order-ok
    kernel: "total<float, 0, float, float>"
    args: &fractions [{name: in, type: float, init: "uniform(0, 1)"}, *floats]
  - {name: float_past_end-wrong, kernel: "total<float, 1, float, float>", args: *fractions}
measure: {max_time: 50ms}
