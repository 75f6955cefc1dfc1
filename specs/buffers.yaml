description: Fill, zero and convert to float, for three types from one template.
source: ../kernels-cu/buffers.cu
kernel: write_buffer<Op::$op, $width, $Out, $T>
sizes:
  op: [fill, zero, convert]
  T: [float, __half, __nv_bfloat16]
  n: [0, 1, 10_000_001] # an empty grid launches nothing, and has no time
params:
  width: [1, 4]
let:
  Out: 'op == "convert" ? "float" : T'
  reads: 'op == "convert" ? n : 0'
args:
  - name: out
    type: $Out
    count: n + 1 # the last element must keep its value
    role: inout
    exact: true
    expect: 'i == n ? (float)out[i] : op == "convert" ? (float)in[i] : op == "fill" ? value : 0'
  - {name: in, type: $T, count: reads}
  - {name: value, type: float, value: 1.7}
pass: [out, in, value, n]
launch: {threads: "cdiv(n, width)", block: 256}
metrics: {bytes: sizeof(Out) * n + sizeof(T) * reads}
measure: {max_time: 0.05s} # the most to spend on a near tie
