description: Two plain readers, of which one shares its input with a rival that asks the L2 to keep it.
code: |
  template <bool KEEPS> __global__ void read(float *out, const float *in, int n) {
      int first = blockIdx.x * 256 + threadIdx.x;
      float sum = 0;
      for (int i = first; i < n; i += gridDim.x * 256) {
          float value;
          if (KEEPS)
              asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 1.0;"
                           "ld.global.L2::cache_hint.f32 %0, [%1], policy; }" : "=f"(value) : "l"(in + i));
          else
              value = in[i];
          sum += value;
      }
      out[first] = sum;
  }
kernel: read<false>
sizes: {cache: [cold, warm]}
let: {n: device.l2_bytes / 32}
args: [{name: out, type: float, count: device.sm_count * 256, role: scratch}]
pass: [out, a, n]
launch: {grid: device.sm_count, block: 256}
variants:
  - {name: original-ok, args: &shared [{name: a, type: float, count: n}]}
  - {name: unshared_input-twin, args: [{name: b, type: float, count: n}], pass: [out, b, n]}
  - {name: keeps_its_lines-ok, kernel: read<true>, args: *shared, where: device.cc >= 80}
measure: {cache: $cache, max_time: 100ms}
