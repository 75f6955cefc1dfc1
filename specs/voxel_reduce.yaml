description: The sum of a grid of bytes, left as partial sums.
source: ../kernels-cu/voxel_reduce.cu
sizes: {side: 500}
let:
  n: side * side * side
  warps: 8 * min(cdiv(n, 16Ki), 1Ki)
args:
  - name: sums
    type: u32
    count: warps
    role: out
    check: sum # only the total is compared, so a kernel may split the grid as it likes
    expect: |
      unsigned sum = 0;
      for (long long j = i; j < n; j += warps)
          sum += cells[j];
      return sum;
  - {name: cells, type: u8, count: n, init: "randint(0, 256)"}
pass: [sums, cells, n]
launch: {threads: 32 * warps, block: 256}
variants:
  - {name: bytes, kernel: sum_bytes}
  - {name: packed, kernel: sum_packed}
metrics: {bytes: n}
