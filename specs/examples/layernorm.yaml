description: A layer norm in an ordinary program, checked by its own CPU function.
source: layernorm.cu
kernel: layernorm
sizes: {rows: 4099, cols: 1000}
params:
  block: [64, 256]
args:
  - {name: out, type: float, count: rows * cols, role: out}
  - {name: in, type: float, count: rows * cols, init: "normal(3, 2)"}
  - {name: weight, type: float, count: cols}
  - {name: bias, type: float, count: cols}
pass: [out, in, weight, bias, rows, cols]
launch: {threads: 32 * rows, block: block}
reference: {host: layernorm_cpu, pass: [out, in, weight, bias, rows, cols]} # needs nvcc
metrics: {bytes: 2 * sizeof(float) * rows * cols}
measure: {max_time: 0.2s}
