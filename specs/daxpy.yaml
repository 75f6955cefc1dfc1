description: y = a * x + y in double precision, in place.
source: ../kernels-cu/axpy.cu
sizes:
  n: {from: 100_000, to: 100_000_000, times: 10}
args:
  # y is restored before every execution, and `expect` sees it as it was then.
  - {name: y, type: double, count: n, role: inout, expect: "a * x[i] + y[i]"}
  - {name: x, type: double, count: n}
  - {name: a, type: double, value: 1.7}
pass: [y, x, a, n]
launch: {threads: n, block: 256}
variants:
  - {name: scalar, kernel: axpy_scalar<double>}
  - {name: packed, kernel: axpy_packed<double>, launch: {threads: "cdiv(n, 2)"}}
metrics: {bytes: 3 * sizeof(double) * n, flops: 2 * n}
