description: out = factor * in, with and without coalesced accesses.
source: ../kernels-cu/scale.cu
sizes:
  n: {from: 100_000, to: 100_000_000, times: 10}
params:
  each: [4, 16] # elements a thread
args:
  - {name: out, type: float, count: n, role: out, expect: "factor * in[i]", exact: true}
  - {name: in, type: float, count: n}
  - {name: factor, type: float, value: 1.7}
pass: [out, in, factor, n]
launch: {threads: "cdiv(n, each)", block: 256}
variants:
  - {name: chunked, kernel: scale_chunked<$each>}
  - {name: coalesced, kernel: scale_coalesced<$each>}
metrics: {bytes: 2 * sizeof(float) * n}
measure: {max_time: 0.2s} # the most to spend on a near tie
