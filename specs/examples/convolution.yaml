description: A convolution whose filter is a __constant__ array.
source: convolution.cu
kernel: convolve
sizes:
  n: 10_000_001
  radius: [2, 8]
defines: {RADIUS: $radius}
args:
  - name: out
    type: float
    count: n
    role: out
    expect: |
      double sum = 0;
      for (long long j = max(i - radius, 0LL); j <= min(i + radius, n - 1); j++)
          sum += (double)in[j] * filter[radius + i - j];
      return sum;
  - {name: in, type: float, count: n}
  - {name: filter, type: float, count: 2 * radius + 1, symbol: true} # filled by name, not passed
pass: [out, in, n]
launch: {threads: n, block: 256}
metrics: {bytes: 2 * sizeof(float) * n}
