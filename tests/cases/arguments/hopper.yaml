description: Clusters of 16, and a tensor map in memory whose rows all lie in one place.
code: |
  #include <cuda.h>
  __device__ unsigned blocks() { unsigned n; asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(n)); return n; }
  __global__ void launched(float *out, const float *x) { out[blockIdx.x * 16 + threadIdx.x] = x[threadIdx.x] * blocks() / 16; }
  __global__ void __cluster_dims__(16) declared(float *out, const float *x) { out[blockIdx.x * 16 + threadIdx.x] = x[threadIdx.x] * blocks() / 16; }
  __global__ void broadcast(float *out, const CUtensorMap *map) {
      __shared__ alignas(128) float tile[256];
      __shared__ unsigned long long barrier;
      unsigned to = __cvta_generic_to_shared(tile), done = __cvta_generic_to_shared(&barrier), ready = 0;
      asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" :: "r"(done) : "memory");
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 1024;" :: "r"(done) : "memory");
      asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];" :: "r"(to), "l"(map), "r"(done) : "memory");
      while (!ready)
          asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }" : "=r"(ready) : "r"(done) : "memory");
      for (int i = 0; i < 256; i++) out[i] = tile[i];
  }
kernel: launched
args:
  - {name: out, type: float, count: 256, role: out, expect: "x[i % 16]"}
  - {name: x, type: float, count: 16}
launch: {grid: 16, block: 16}
measure: {max_time: 0.05s, timeout: 2s}
variants:
  - {name: launched-ok, launch: {cluster: 16}}
  - {name: declared-ok, kernel: declared}
  - name: broadcast-ok
    kernel: broadcast
    args: [{name: map, tensor_map: {of: x, dims: [16, 16], strides: [0], box: [16, 16]}}]
    pass: [out, map]
    launch: {grid: 1, block: 1}
