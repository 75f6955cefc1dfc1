description: c = a + b, from 100 thousand elements to 100 million.
source: ../kernels-cu/vector_add.cu
sizes:
  n: {from: 100_000, to: 100_000_000, times: 10}
args:
  - {name: c, type: float, count: n, role: out, expect: "a[i] + b[i]", exact: true}
  - {name: a, type: float, count: n} # floats are uniform(-1, 1) unless they have an `init`
  - {name: b, type: float, count: n}
pass: [c, a, b, n]
launch: {threads: n, block: 256}
variants:
  - {name: scalar, kernel: add_scalar}
  - {name: float4, kernel: add_float4, launch: {threads: "cdiv(n, 4)"}}
metrics: {bytes: 3 * sizeof(float) * n}
