description: A matrix product, from naive to a sweep of register tiles.
source: ../kernels-cu/sgemm.cu
sizes:
  "m, n, k": [[1000, 1100, 900], [4000, 4000, 1000]]
args:
  - name: c
    type: float
    count: m * n
    role: out
    expect: |
      const float *row = a + i / n * k, *column = b + i % n;
      double dot = 0;
      for (long long j = 0; j < k; j++)
          dot += (double)row[j] * column[j * n];
      return dot;
  - {name: a, type: float, count: m * k}
  - {name: b, type: float, count: k * n}
pass: [c, a, b, m, n, k]
variants:
  - name: naive
    kernel: sgemm_naive
    launch: {threads: [n, m], block: [32, 8]}
  - name: shared
    kernel: sgemm_shared<$tile>
    params: {tile: [16, 32]}
    launch: {threads: [n, m], block: [tile, tile]}
  - name: registers
    kernel: sgemm_registers<$rows, $cols, $depth, $patch>
    params:
      rows: [64, 128]
      cols: [64, 128]
      depth: [8, 16]
      patch: [4, 8]
    launch:
      grid: ["cdiv(n, cols)", "cdiv(m, rows)"]
      block: (rows / patch) * (cols / patch)
  - name: cublas
    source: ../kernels-cu/sgemm_cublas.cu
    call: sgemm_cublas
    link: [cublas]
    optional: true
metrics: {flops: 2 * m * n * k}
measure: {max_time: 0.2s} # the most to spend on a near tie
