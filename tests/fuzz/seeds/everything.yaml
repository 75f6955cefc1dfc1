version: 1
name: everything
description: Each key at least once.
x-launch: &launch {threads: [m, n], block: [block, 1]}
code: |
  struct P { float x; int k[2]; float *p; };
  __constant__ float gain;
include: [.]
kernel: "ns::k<$T, $(2 * block)>"
compiler: nvrtc
arch: [native, sm_90a, compute_80]
sizes:
  "m, n": [[64, 1Ki], [0x100, 1e3]]
  depth: {from: 1, to: 64, times: 4}
params:
  block: {from: 32, to: 128, step: 32}
  T: [float, __half]
  fmad: [true, false]
  alpha: {from: 0.5, to: 1, step: 0.25}
let: {count: m * n, waves: "cdiv(count, device.sm_count)", wide: T == float}
where: [block <= 1024, not wide or sizeof(T) > 2]
defines: {TILE: $(2 * block), REAL: $T}
flags: -lineinfo -fmad=$fmad -Xptxas -O1 -DN=$n
flag_sets: {precise: [], fast: [--use_fast_math]}
args:
  - {name: in, type: $T, count: count, init: "uniform(-1, 1)"}
  - {name: out, type: f32, count: count, role: out, expect: "in[i]", rtol: 1e-3, outliers: 0.1%}
  - {name: sum, type: c64, count: 1, role: inout, init: 0, check: sum, atol: 0}
  - {name: raw, type: u8, init: {file: mix.cu}}
  - {name: p, type: P, value: {x: alpha, k: [1, 2], p: out + 4}}
  - {name: gain, type: float, value: 2, symbol: true}
  - {name: map, tensor_map: {of: in, dims: [n, m], strides: [4 * n], box: [8, 8], swizzle: 32B}}
pass: [out, in, "wide ? p : null", n / 4]
launch: {<<: *launch, shared: 4Ki, carveout: 50, cluster: 1, cooperative: no}
metrics: {bytes: 8 * count, flops: count, items: n}
rank: bytes
measure: {cache: warm, timer: events, span: gpu, submit: graph, streams: 2, copies: none,
          margin: 1%, warmup: 0, samples: 10, max_time: 500ms, timeout: 1min}
variants:
  - {name: plain}
  - {name: copy, verify: false, source: mix.cu, launch: {grid: waves}, defines: {REAL: null}}
  - name: staged
    args: [{name: out, rtol: null, exact: true}]
    flags: [-maxrregcount, $block]
    steps:
      - {fill: sum, value: 0, timed: false}
      - {kernel: stage, repeat: depth, pass: [in, step], launch: {block: 32}}
baseline: plain
reference: {host: on_cpu, pass: [out, in]}
search: {budget: 10, strategy: random}
parity: {against: nvcc, nvcc_flags: [-O3], band: 5%}
