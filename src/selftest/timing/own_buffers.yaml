description: One copy on buffers with other names, within the L2 and far beyond it.
code: |
  __global__ void copy(float4 *out, const float4 *in) {
      int i = blockIdx.x * 256 + threadIdx.x;
      out[i] = in[i];
  }
kernel: copy
sizes: {"cache, percent_of_l2": [[warm, 50], [cold, 4], [cold, 400]]}
let:
  blocks: cdiv(device.l2_bytes * percent_of_l2 / 100, 2 * 16 * 256)
  n: blocks * 256 * 4
launch: {grid: blocks, block: 256}
variants:
  - name: original-ok
    args: &first [{name: b, type: float, count: n, role: out, expect: "a[i]"}, {name: a, type: float, count: n}]
  - {name: same_buffers-twin, args: *first}
  - name: other_buffers-twin
    args: [{name: d, type: float, count: n, role: out, expect: "c[i]"}, {name: c, type: float, count: n}]
measure: {cache: $cache, max_time: 100ms}
