description: Row sums with two of CUB's block reductions.
source: cub_reduce.cu
kernel: row_sums<$block, cub::BLOCK_REDUCE_$algorithm>
sizes: {rows: 10_000, cols: 1001}
params:
  block: 128
  algorithm: [RAKING, WARP_REDUCTIONS]
args:
  - name: sums
    type: float
    count: rows
    role: out
    expect: |
      double sum = 0;
      for (int col = 0; col < cols; col++)
          sum += in[i * cols + col];
      return sum;
  - {name: in, type: float, count: rows * cols}
pass: [sums, in, cols]
launch: {grid: rows, block: block}
metrics: {bytes: sizeof(float) * rows * cols}
measure: {max_time: 0.2s}
