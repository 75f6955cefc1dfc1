description: A sum in one cooperative launch.
source: grid_sum.cu
kernel: grid_sum
sizes: {n: 1_000_003}
let:
  blocks: device.sm_count # all of a cooperative grid must fit on the GPU at once
  block: 256
args:
  - name: total
    type: int
    count: 1
    role: out
    expect: |
      int sum = 0;
      for (long long j = 0; j < n; j++)
          sum += in[j];
      return sum;
  - {name: partial, type: int, count: blocks * block / 32, role: scratch}
  - {name: in, type: int, count: n, init: "randint(0, 100)"}
pass: [total, partial, in, n]
launch: {grid: blocks, block: block, cooperative: true}
metrics: {items: n}
