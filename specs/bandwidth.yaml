description: A copy, from inside the L2 to far beyond it, with the cache warm and cold.
source: ../kernels-cu/copy.cu
sizes: # a setting under `sizes` is shown side by side, not ranked
  cache: [warm, cold]
  n: {from: 256Ki, to: 256Mi, times: 4}
args:
  - {name: out, type: float, count: n, role: out, expect: "in[i]", exact: true}
  - {name: in, type: float, count: n}
pass: [out, in, n]
launch: {threads: n, block: 256}
variants:
  - {name: scalar, kernel: copy_scalar}
  - name: float4
    kernel: copy_float4<$each>
    params: {each: [1, 4]}
    launch: {threads: "cdiv(n, 4 * each)"}
metrics: {bytes: 2 * sizeof(float) * n}
measure: {cache: $cache, max_time: 0.1s}
