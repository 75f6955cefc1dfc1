description: A chain of small kernels, launched one by one, as a graph, and fused.
source: ../kernels-cu/scramble.cu
sizes:
  n: 10_000
  rounds: [10, 100]
  span: [gpu, wall] # the GPU's own time, then the caller's, with the cost of launching
args:
  - name: x
    type: u32
    count: n
    role: inout
    init: randint(0, 1LL << 32)
    expect: |
      unsigned value = x[i];
      for (int k = 0; k < rounds; k++)
          value = (value ^ value >> 15) * 2654435761u + k;
      return value;
launch: {threads: n, block: 256}
steps:
  - {kernel: scramble, repeat: rounds, pass: [x, step, 1, n]}
variants:
  - {name: direct}
  - {name: graph, measure: {submit: graph}}
  - {name: fused, kernel: scramble, pass: [x, 0, rounds, n]}
measure: {span: $span, max_time: 0.2s}
