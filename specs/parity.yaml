description: For `jitbench parity`. Two kernels through NVRTC, against what nvcc built with jitbench.
parity: {against: build}
sizes:
  n: 16Mi
launch: {threads: n, block: 256}
variants:
  - name: vector_add # bound by memory
    source: ../kernels-cu/vector_add.cu
    kernel: add_scalar
    args:
      - {name: c, type: float, count: n, role: out, expect: "a[i] + b[i]", exact: true}
      - {name: a, type: float, count: n}
      - {name: b, type: float, count: n}
    pass: [c, a, b, n]
  - name: fma_chain # bound by arithmetic; it is written as a * x + b, so -fmad=false changes it
    source: ../kernels-cu/fma_chain.cu
    kernel: fma_chain<1>
    let: {depth: 1024}
    args:
      - name: out
        type: float
        count: n
        role: out
        expect: |
          double fixed = b / (1.0 - a);
          return fixed + (in[i] - fixed) * pow((double)a, (double)depth);
      - {name: in, type: float, count: n, init: "uniform(1, 2)"}
      - {name: a, type: float, value: -0.9997}
      - {name: b, type: float, value: 0.3}
    pass: [out, in, a, b, depth, n]
