description: Subtracts each row's mean, which a first step leaves in scratch. A rival has filled that scratch rightly before.
code: |
  template <bool ADDS> __global__ void row_means(float *means, const float *in, int cols) {
      int row = blockIdx.x * blockDim.x + threadIdx.x;
      float sum = 0;
      for (int j = 0; j < cols; j++) sum += in[row * cols + j];
      means[row] = (ADDS ? means[row] : 0) + sum / cols;
  }
  __global__ void centre(float *out, const float *in, const float *means, int cols) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      out[i] = in[i] - means[i / cols];
  }
sizes: {rows: 512, cols: 24}
let: {block: 128, adds: false}
args:
  - {name: in, type: float, count: rows * cols}
  - {name: means, type: float, count: rows, role: scratch}
  - name: out
    type: float
    count: rows * cols
    role: out
    expect: "double s = 0; for (int j = 0; j < cols; j++) s += in[i / cols * cols + j]; return in[i] - s / cols;"
steps:
  - {kernel: row_means<$adds>, pass: [means, in, cols], launch: {grid: rows / 128, block: block}}
  - &centre {kernel: centre, pass: [out, in, means, cols], launch: {threads: rows * cols, block: 256}}
variants:
  - {name: right-ok}
  - {name: half_the_rows-wrong, let: {block: 64}}
  - {name: no_first_step-wrong, steps: [*centre]}
  - {name: adds_to_unset_scratch-wrong, let: {adds: true}}
  - {name: adds_to_cleared_scratch-ok, let: {adds: true}, args: [{name: means, init: 0}]}
measure: {max_time: 50ms}
