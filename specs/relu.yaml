description: How near ReLU comes to the memory's peak, and whether cache hints help.
source: ../kernels-cu/relu.cu
sizes:
  n: [1Mi, 16Mi, 256Mi]
let:
  block: "n <= 1Mi ? 512 : n <= 16Mi ? 256 : 128"
args:
  - {name: out, type: float, count: n, role: out, expect: "in[i] > 0 ? in[i] : 0", exact: true}
  - {name: in, type: float, count: n, init: "normal(0, 1)"}
pass: [out, in, n]
launch: {threads: "cdiv(n, 4)", block: block}
variants:
  - {name: scalar, kernel: relu_scalar, launch: {threads: n}}
  - {name: float4, kernel: relu_float4<cached>}
  - {name: streaming, kernel: relu_float4<streaming>}
  - {name: write_through, kernel: relu_float4<write_through>}
  - {name: bounded, kernel: relu_bounded<$block>}
  - {name: prefer_l1, kernel: relu_float4<streaming>, launch: {carveout: 0}}
baseline: float4
metrics: {bytes: 2 * sizeof(float) * n}
measure: {max_time: 0.1s} # the most to spend on a near tie
