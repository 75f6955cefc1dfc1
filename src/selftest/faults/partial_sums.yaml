description: Each block's sum depends on the block's size, so the reference must run again for each.
code: |
  __global__ void partial(float *out, const float *in, int n) {
      float sum = 0;
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += in[i];
      atomicAdd(&out[blockIdx.x], sum);
  }
  __global__ void serial(float *out, const float *in, int n) {
      if (threadIdx.x) return;
      double sum = 0;
      for (int start = blockIdx.x * blockDim.x; start < n; start += gridDim.x * blockDim.x)
          for (int j = 0; j < blockDim.x; j++) sum += in[start + j];
      out[blockIdx.x] = sum;
  }
kernel: partial
sizes: {n: 8Ki}
args:
  - {name: out, type: float, count: 8, role: inout, init: 0}
  - {name: in, type: float, count: n, init: "uniform(0, 1)"}
pass: [out, in, n]
launch: {grid: 8, block: block}
reference: {kernel: serial}
variants:
  - {name: small_blocks-ok, let: {block: 64}}
  - {name: large_blocks-ok, let: {block: 256}}
measure: {max_time: 50ms}
