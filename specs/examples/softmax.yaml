description: A softmax, checked against arrays that NumPy saved. softmax_data.py makes them.
source: softmax.cu
kernel: softmax
sizes: {rows: 9, cols: 250}
flag_sets:
  precise: []
  fast: [--use_fast_math]
args:
  - {name: out, type: float, count: rows * cols, role: out, expect: {file: softmax_out.npy}}
  - {name: in, type: float, count: rows * cols, init: {file: softmax_in.npy}}
pass: [out, in, cols]
launch: {grid: rows, block: 32}
measure: {max_time: 0.2s}
