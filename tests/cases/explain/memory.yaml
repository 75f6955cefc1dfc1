description: Each slow variant has one planted cause, which its name ends in.
code: |
  template <class T, int READS, int STRIDE> __global__ void add(T *out, const T *in, int n) {
      int i = blockIdx.x * 1024 + threadIdx.x;
      T got[4][READS];
      for (int j = 0; j < 4; j++)
          for (int k = 0; k < READS; k++) got[j][k] = in[(long long)(i + 256 * j) * STRIDE + (long long)k * n];
      for (int j = 0; j < 4; j++) {
          for (int k = 1; k < READS; k++) *(float *)&got[j][0] += *(float *)&got[j][k];
          out[i + 256 * j] = got[j][0];
      }
  }
  __global__ void wide(float4 *out, const float4 *in, int n) {
      int i = blockIdx.x * 256 + threadIdx.x;
      float4 sum = in[i];
      for (int k = 1; k < 4; k++) {
          float4 more = in[i + k * (n / 4)];
          sum.x += more.x, sum.y += more.y, sum.z += more.z, sum.w += more.w;
      }
      out[i] = sum;
  }
kernel: add<float, 1, 1>
sizes: {n: 64Mi}
args:
  - {name: out, type: float, count: n, role: scratch}
  - {name: in, type: float, count: 4 * n}
pass: [out, in, n]
launch: {grid: n / 1024, block: 256}
measure: {max_time: 0.1s}
variants:
  - {name: best}
  - {name: twin}
  - {name: slow-more_traffic, kernel: "add<float, 2, 1>"}
  - {name: wide-slow-more_traffic, kernel: wide}
  - {name: slow-uncoalesced, kernel: "add<float, 1, 4>"}
  - {name: slow-occupancy, launch: {shared: 90Ki}}
