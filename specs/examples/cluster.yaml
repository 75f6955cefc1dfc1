description: Rows divided by their sums, by clusters of blocks. Needs sm_90 or later.
source: cluster.cu
kernel: normalize_rows
sizes: {rows: 30, cols: 20_001}
params:
  blocks: [2, 8] # in a cluster
args:
  - name: out
    type: float
    count: rows * cols
    role: out
    expect: |
      const float *row = in + i / cols * cols;
      double sum = 0;
      for (int col = 0; col < cols; col++)
          sum += row[col];
      return in[i] / sum;
  - {name: in, type: float, count: rows * cols, init: "uniform(0, 1)"}
pass: [out, in, cols]
launch: {grid: rows * blocks, block: 256, cluster: blocks}
metrics: {items: rows * cols}
