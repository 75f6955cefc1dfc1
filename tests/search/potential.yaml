description: Ways to share out an all-pairs sum, for the search benchmark.
source: potential.cu
kernel: potential
sizes: {n: 8192}
params:
  BLOCK: [64, 128, 256, 512]
  OWN: [1, 2, 4]
  SPLIT: [1, 4, 16, 32]
  UNROLL: [1, 2, 8]
  STAGE: [0, 1]
where: UNROLL <= BLOCK / SPLIT
defines: [BLOCK, OWN, SPLIT, UNROLL, STAGE]
args:
  - name: out
    type: float
    count: n
    role: out
    expect: |
      double sum = 0;
      for (long long j = 0; j < n; j++) {
          double x = charges[4 * j] - charges[4 * i], y = charges[4 * j + 1] - charges[4 * i + 1],
                 z = charges[4 * j + 2] - charges[4 * i + 2];
          sum += charges[4 * j + 3] / sqrt(x * x + y * y + z * z + 0.01);
      }
      return sum;
  - {name: charges, type: float, count: 4 * n, init: "uniform(0, 1)"}
pass: [out, charges, n]
launch: {threads: n / OWN * SPLIT, block: BLOCK}
metrics: {items: n * n}
measure: {max_time: 200ms}
