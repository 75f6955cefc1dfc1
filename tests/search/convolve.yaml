description: Tilings of a 9 x 9 convolution, for the search benchmark.
source: convolve.cu
kernel: convolve
sizes: {n: 2048}
params:
  BX: [16, 32, 64, 128]
  BY: [1, 2, 4, 8]
  TX: [1, 2, 4]
  TY: [1, 2, 4, 8]
  STAGE: [0, 1]
where:
  - BX * BY >= 64 && BX * BY <= 512
  - TX * TY <= 16
  - not STAGE or (BX * TX + 8) * (BY * TY + 8) * 4 <= 48Ki
defines: [BX, BY, TX, TY, STAGE]
args:
  - name: out
    type: float
    count: n * n
    role: out
    expect: |
      double sum = 0;
      for (int dy = 0; dy < 9; dy++)
          for (int dx = 0; dx < 9; dx++)
              sum += (double)weights[dy * 9 + dx] * in[(i / n + dy) * (n + 8) + i % n + dx];
      return sum;
  - {name: in, type: float, count: (n + 8) * (n + 8)}
  - {name: weights, type: float, count: 81, symbol: true}
pass: [out, in, n]
launch:
  grid: [n / (BX * TX), n / (BY * TY)]
  block: [BX, BY]
metrics: {flops: 2 * 81 * n * n}
measure: {max_time: 200ms}
