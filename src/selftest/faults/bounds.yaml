description: Writes that go astray or are left out, beside outputs that rightly look like poison.
code: |
  enum Fault { NONE, PAST_END, BEFORE_START, LAST_LEFT_OUT, ZEROS_LEFT_OUT, CHANGES_INPUT };
  template <Fault F> __global__ void relu(float *out, float *in, int n) {
      int i = int(blockIdx.x * 256 + threadIdx.x) - (F == BEFORE_START);
      if (i >= n + (F == PAST_END) - (F == LAST_LEFT_OUT)) return;
      float value = i >= 0 && i < n ? fmaxf(in[i], 0) : 0;
      if (F != ZEROS_LEFT_OUT || value > 0) out[i] = value;
      if (F == CHANGES_INPUT) in[i] = value;
  }
  __global__ void bytes(unsigned *out, int n) {
      int i = blockIdx.x * 256 + threadIdx.x;
      if (i < n) out[i] = i % 256 * 0x01010101u;
  }
sizes: {n: 10001}
args:
  - {name: out, type: float, count: n, role: out, expect: "fmaxf(in[i], 0)"}
  - {name: in, type: float, count: n}
pass: [out, in, n]
launch: {threads: n + 1, block: 256}
variants:
  - {name: right-ok, kernel: relu<NONE>}
  - {name: writes_past_end-wrong, kernel: relu<PAST_END>}
  - {name: writes_before_start-wrong, kernel: relu<BEFORE_START>}
  - {name: last_left_out-wrong, kernel: relu<LAST_LEFT_OUT>}
  - {name: zeros_left_out-wrong, kernel: relu<ZEROS_LEFT_OUT>}
  - {name: changes_its_input-wrong, kernel: relu<CHANGES_INPUT>}
  - {name: looks_like_poison-ok, kernel: bytes, pass: [out, n], args: [{name: out, type: u32, expect: "i % 256 * 0x01010101u"}]}
measure: {max_time: 50ms}
