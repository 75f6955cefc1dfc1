description: What only the compiler knows, as sizes, as values and as fields.
code: |
  namespace a { __constant__ float gain; __constant__ float bias; }
  namespace b { __constant__ float bias; }
  constexpr int threads = 64;
  struct Cell { float value; double unused; };
  struct View { const float *data; int step; __device__ View(const float *d, int s) : data(d), step(s) {} };
  struct Mixed { const float *rows[2]; int shift : 4; float scale; };
  __global__ void k(float *out, View view) {
      extern __shared__ Cell cells[];
      cells[threadIdx.x].value = view.data[threadIdx.x * view.step];
      out[threadIdx.x] = a::gain * cells[threadIdx.x].value + a::bias * b::bias;
  }
  __global__ void mixed(float *out, Mixed m) { out[threadIdx.x] = m.scale * m.rows[1][3 + m.shift + 2 * (int)threadIdx.x]; }
  template <class T> __global__ void preset(float *out, const T *x, char c = 2, T gain = T(3)) { out[threadIdx.x] = gain * x[1 + c * threadIdx.x]; }
kernel: k
sizes: {stride: 2, s: [1, 2]}
let: {n: {cpp: threads}}
args:
  - {name: x, type: float, count: n * stride}
  - {name: out, type: float, count: n, role: out, expect: "3 * x[1 + i * stride]"}
  - {name: gain, type: float, value: {cpp: "threads / 32 + 1"}, symbol: true}
  - {name: view, value: {cpp: "View(x + 1, stride)"}}
pass: [out, view]
launch: {grid: 1, block: n, shared: n * sizeof(Cell)}
metrics: {bytes: n * sizeof(Cell)}
measure: {streams: $s, max_time: 0.05s}
variants:
  - {name: view-ok, args: [{name: out, expect: "gain * view.data[i * view.step]"}]}
  - {name: nvcc-ok, compiler: nvcc}
  - {name: named-ok, args: [{name: bias, type: float, value: 0, symbol: "b::bias"}]}
  - {name: ambiguous-bad_arguments, args: [{name: bias, type: float, value: 0, symbol: true}]}
  - {name: absent-bad_arguments, args: [{name: loss, type: float, value: 0, symbol: true}]}
  - {name: large-bad_arguments, args: [{name: gain, type: double}]}
  - {name: unlike-bad_arguments, args: [{name: view, value: {cpp: stride}}]}
  - name: mixed-ok
    kernel: mixed
    args: [{name: m, type: Mixed, value: {rows: [null, x + 1], shift: -3, scale: {cpp: threads / 21}}}]
    pass: [out, m]
  - {name: preset-ok, kernel: preset<float>, pass: [out, x]}
