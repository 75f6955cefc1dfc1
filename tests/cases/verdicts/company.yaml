description: A kernel that uses the L1, constants and a few MiB, beside rivals that each disturb one part of the GPU.
code: |
  __constant__ float weights[15 * 1024];
  __global__ void subject(float *out, const float *in, int n) {
      int first = blockIdx.x * 256 + threadIdx.x;
      float sum = 0;
      for (int pass = 0; pass < 4; pass++)
          for (int i = first; i < n; i += gridDim.x * 256) sum += in[i] * weights[pass * 256 + i / (gridDim.x * 256) * 16];
      out[first] = sum;
  }
  __global__ void idle(float *out) {}
  __global__ void local_memory(float *out, int length) {
      volatile float stack[1024];
      for (int j = 0; j < length; j++) stack[j % 1024] = j;
      out[blockIdx.x * 256 + threadIdx.x] = stack[threadIdx.x % length];
  }
  __global__ void constants(float *out) {
      float sum = 0;
      for (int j = threadIdx.x / 32 * 16; j < 15 * 1024; j += 8 * 16) sum += weights[j];
      out[blockIdx.x * 256 + threadIdx.x] = sum;
  }
  __global__ void pages(float *out, const float *wide, long long count) {
      float sum = 0;
      for (long long i = threadIdx.x * 16384LL; i < count; i += 256 * 16384LL) sum += wide[i + blockIdx.x];
      out[blockIdx.x * 256 + threadIdx.x] = sum;
  }
sizes:
  cache: [cold, warm]
  company: [carveout, shared_size, local_memory, constants, pages]
let: {n: 16 * device.sm_count * 256}
args:
  - {name: out, type: float, count: device.sm_count * 256, role: scratch}
  - {name: in, type: float, count: n}
launch: {grid: device.sm_count, block: 256}
pass: [out]
variants:
  - {name: subject, kernel: subject, pass: [out, in, n]}
  - {name: carveout, where: company == "carveout", kernel: idle, launch: {carveout: 100}}
  - {name: shared_size, where: company == "shared_size", kernel: idle, launch: {shared: device.max_shared}}
  - {name: local_memory, where: company == "local_memory", kernel: local_memory, pass: [out, 1024]}
  - {name: constants, where: company == "constants", kernel: constants}
  - name: pages
    where: company == "pages"
    kernel: pages
    args: [{name: wide, type: float, count: 256Mi}]
    pass: [out, wide, 256Mi]
measure: {cache: $cache, samples: 100}
