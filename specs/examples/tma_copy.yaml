description: A tile copy by the tensor memory accelerator. Needs sm_90 or later.
source: tma_copy.cu
kernel: copy_tiles<$tile>
sizes: {rows: 10_001, cols: 9_004} # a row must be a multiple of 16 bytes
params:
  tile: [32, 64]
args:
  - {name: out, type: float, count: rows * cols, role: out, expect: "in[i]", exact: true}
  - {name: in, type: float, count: rows * cols}
  - {name: to, tensor_map: {of: out, dims: [cols, rows], box: [tile, tile]}} # innermost first
  - {name: from, tensor_map: {of: in, dims: [cols, rows], box: [tile, tile]}}
pass: [to, from]
launch: {grid: ["cdiv(cols, tile)", "cdiv(rows, tile)"], block: 1}
metrics: {bytes: 2 * sizeof(float) * rows * cols}
measure: {max_time: 0.2s}
