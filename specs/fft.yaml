description: Batched complex FFTs, on the GPU alone and with the upload and download.
source: ../kernels-cu/fft.cu
sizes:
  N: [256, 1Ki, 4Ki, 64Ki, 1Mi]
  "copies, span": [[none, gpu], [pinned, wall]]
params:
  batch: {from: 1, to: 64Ki, times: 16}
let:
  samples: N * batch
  passes: log2(N)
where: samples <= 16Mi
args:
  - {name: out, type: c64, count: samples, role: out, rtol: 1e-5} # by complex norm
  - {name: in, type: c64, count: samples, init: "normal(0, 1)"}
pass: [out, in]
launch: {grid: batch, block: 256}
reference: &reference
  let: {ways: 1 << floor(passes / 2)}
  args:
    - {name: parts, type: c128, count: samples, role: scratch}
  launch: {threads: samples}
  steps:
    - {kernel: dft_parts, pass: [parts, in, N, ways, samples]}
    - {kernel: dft_combine, pass: [out, parts, N, ways, samples]}
metrics: {items: samples, flops: 5 * N * log2(N) * batch}
rank: items # a larger batch is more work, so rank by samples a second
measure: {copies: $copies, span: $span, max_time: 0.1s}
variants:
  - name: stockham
    args:
      - {name: spare, type: c64, count: samples, role: scratch}
    launch: {threads: samples / 2}
    steps:
      - kernel: fft_stockham_pass
        repeat: passes
        pass: # back and forth, so that the last pass writes `out`
          - "(passes - step) % 2 ? out : spare"
          - "step == 0 ? in : (passes - step) % 2 ? spare : out"
          - N
          - 1 << step
          - samples
  - {name: radix2, kernel: fft_radix2<$N>, where: N <= 4Ki, launch: {block: "min(N / 2, 512)"}}
  - {name: radix4, kernel: fft_radix4<$N>, where: N <= 4Ki and passes % 2 == 0, launch: {block: N / 4}}
  - name: cufft
    source: ../kernels-cu/fft_cufft.cu
    call: fft_cufft
    pass: [out, in, N, batch, stream]
    link: [cufft]
    optional: true
