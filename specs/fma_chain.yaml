description: A compute-bound loop, and what -fmad and fast math do to it.
source: ../kernels-cu/fma_chain.cu
sizes:
  n: 4_000_000
  depth: [128, 1024, 8192]
params:
  fmad: [true, false]
flags: [-fmad=$fmad]
flag_sets:
  precise: []
  fast: [--use_fast_math]
args:
  - name: out
    type: float
    count: n
    role: out
    expect: |
      // Each step multiplies the distance from the fixed point by a.
      double fixed = b / (1.0 - a);
      return fixed + (in[i] - fixed) * pow((double)a, (double)depth);
  - {name: in, type: float, count: n, init: "uniform(1, 2)"}
  - {name: a, type: float, value: -0.9997}
  - {name: b, type: float, value: 0.3}
pass: [out, in, a, b, depth, n]
launch: {threads: n, block: 256}
variants:
  - {name: one_chain, kernel: fma_chain<1>}
  - {name: four_chains, kernel: fma_chain<4>, launch: {threads: "cdiv(n, 4)"}}
metrics: {flops: 2 * depth * n}
measure: {max_time: 0.1s} # the most to spend on a near tie
