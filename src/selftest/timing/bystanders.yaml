description: Two short twins, among rivals that change the timer's method or leave the GPU in another state.
code: |
  template <int COPY> __global__ void chain(float *out, int length) {
      float x = threadIdx.x;
      for (int j = 0; j < length; j++) x = fmaf(x, 0.999f, 0.5f);
      if (x < 0) *out = x;
  }
  __global__ void local_memory(float *out, int length) {
      volatile float stack[512];
      for (int j = 0; j < length; j++) stack[j % 512] = j;
      if (stack[threadIdx.x % length] < 0) *out = 0;
  }
kernel: chain<0>
sizes: {cache: [cold, warm], company: [wide_grid, two_launches, shared_memory, local_memory]}
args: [{name: out, type: float, count: 1, role: scratch}]
pass: [out, 256]
launch: {grid: device.sm_count, block: 128}
variants:
  - {name: original-ok}
  - {name: renamed-twin, kernel: chain<1>}
  - {name: wide_grid-ok, launch: {grid: 64 * device.sm_count}, where: company == "wide_grid" || company == "two_launches"}
  - {name: two_launches-ok, steps: [{kernel: chain<0>, repeat: 2}], where: company == "two_launches"}
  - {name: shared_memory-ok, launch: {shared: device.max_shared}, where: company == "shared_memory"}
  - {name: local_memory-ok, kernel: local_memory, where: company == "local_memory"}
measure: {cache: $cache, max_time: 50ms}
