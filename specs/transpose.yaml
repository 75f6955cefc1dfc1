description: A matrix transpose, beside a copy of as many bytes.
source: ../kernels-cu/transpose.cu
sizes:
  "rows, cols": [[1000, 3000], [12_000, 13_000]]
let:
  n: rows * cols
args:
  - {name: out, type: float, count: n, role: out, expect: "in[i % rows * cols + i / rows]", exact: true}
  - {name: in, type: float, count: n}
pass: [out, in, rows, cols]
launch: {grid: ["cdiv(cols, 32)", "cdiv(rows, 32)"], block: [32, 8]}
variants:
  - {name: naive, kernel: transpose_naive}
  - {name: tiled, kernel: transpose_tiled<0>}
  - {name: padded, kernel: transpose_tiled<1>}
  - name: copy
    verify: false # a yardstick: timed, but it does another job and cannot win
    source: ../kernels-cu/copy.cu
    kernel: copy_float4<1>
    pass: [out, in, n]
    launch: {threads: "cdiv(n, 4)", block: 256}
metrics: {bytes: 2 * sizeof(float) * n}
