description: y = a * x + y in single precision, in place.
source: ../kernels-cu/axpy.cu
sizes:
  n: {from: 100_000, to: 100_000_000, times: 10}
args:
  # y is restored before every execution, and `expect` sees it as it was then.
  - {name: y, type: float, count: n, role: inout, expect: "a * x[i] + y[i]"}
  - {name: x, type: float, count: n}
  - {name: a, type: float, value: 1.7}
pass: [y, x, a, n]
launch: {threads: n, block: 256}
variants:
  - {name: scalar, kernel: axpy_scalar<float>}
  - {name: packed, kernel: axpy_packed<float>, launch: {threads: "cdiv(n, 4)"}}
metrics: {bytes: 3 * sizeof(float) * n, flops: 2 * n}
