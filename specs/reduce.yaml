description: A sum, from an atomic for each element to the speed of memory.
source: ../kernels-cu/reduce.cu
sizes:
  n: [1_000_003, 16Mi, 256Mi]
let:
  blocks: min(cdiv(n, 8Ki), 1Ki) # for the kernels that loop
args:
  # Small whole numbers add up exactly in any order, so even one lost element shows.
  - {name: total, type: float, count: 1, role: out, exact: true}
  - {name: in, type: float, count: n, init: "randint(-50, 51)"}
pass: [total, in, n]
launch: {threads: n, block: 1024}
reference:
  steps: [{fill: total, value: 0}, {kernel: sum_reference, launch: {grid: blocks}}]
variants:
  - name: atomic
    where: n < 16Mi # too slow beyond that
    steps: [{fill: total, value: 0}, {kernel: sum_atomic}]
  - name: tree
    steps: [{fill: total, value: 0}, {kernel: sum_tree}]
  - name: shuffle
    steps: [{fill: total, value: 0}, {kernel: sum_shuffle}]
  - name: strided
    steps: [{fill: total, value: 0}, {kernel: sum_strided, launch: {grid: blocks}}]
  - name: two_pass
    args:
      - {name: partial, type: float, count: blocks, role: scratch}
    steps:
      - {kernel: sum_by_block, pass: [partial, in, n], launch: {grid: blocks}}
      - {kernel: sum_by_block, pass: [total, partial, blocks], launch: {grid: 1}}
  - {name: cub, source: ../kernels-cu/reduce_cub.cu, call: sum_cub, optional: true}
baseline: tree
metrics: {bytes: sizeof(float) * n}
measure: {max_time: 0.2s} # the most to spend on a near tie
