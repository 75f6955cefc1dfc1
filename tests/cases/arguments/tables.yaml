description: >-
  Pointers in tables, in a buffer of structs and in symbols lead to the buffers of their own
  stream, outputs included. `expect` follows them to the inputs.
code: |
  struct Row { const float *from; float *to; int width; };
  struct Node { const Node *next; float value; };
  __constant__ const float *held[8];
  #define AT threadIdx.x
  __global__ void tables(float *const *to, const float *const *from) { to[blockIdx.x][AT] = 2 * from[blockIdx.x][AT]; }
  __global__ void first(float *const *to, const float *const *from) { to[blockIdx.x][AT] = 2 * from[0][AT]; }
  __global__ void structs(const Row *rows) { Row r = rows[blockIdx.x]; if (AT < r.width) r.to[AT] = 2 * r.from[AT]; }
  __global__ void symbol(float *const *to) { to[blockIdx.x][AT] = 2 * held[blockIdx.x][AT]; }
  __global__ void chain(float *y, const Node *nodes) { int i = blockIdx.x * 64 + AT; y[i] = 2 * nodes[(i + 511) % 512].next->value; }
kernel: tables
sizes: {s: [1, 3]}
args:
  - {name: x, type: float, count: 512}
  - {name: from, type: "const float *", count: 8, init: "x + i * 64"}
  - {name: to, type: "float *", count: 8, init: "&y[i * 64]"}
  - {name: y, type: float, count: 512, role: out, expect: "2 * from[i / 64][i % 64]"}
pass: [to, from]
launch: {grid: 8, block: 64}
measure: {streams: $s, max_time: 0.05s}
variants:
  - {name: tables-ok}
  - {name: first-wrong, kernel: first}
  - name: structs-ok
    kernel: structs
    args: [{name: rows, type: Row, count: 8, init: {from: "x + i * 64", to: "y + i * 64", width: 64}}]
    pass: [rows]
  - name: symbol-ok
    kernel: symbol
    args: [{name: held, type: "const float *", count: 8, init: "from[i]", symbol: true}]
    pass: [to]
  - name: chain-ok
    kernel: chain
    args: [{name: nodes, type: Node, count: 512, init: {next: "nodes + (i + 1) % 512", value: "x[i]"}}]
    pass: [y, nodes]
  - {name: flat-bad_arguments, pass: [y, x]}
