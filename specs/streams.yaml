description: One kernel on several streams at once. It gains only while the GPU has room.
source: ../kernels-cu/scramble.cu
kernel: scramble
sizes:
  n: [4_000, 1_000_000] # a few SMs' worth, and more than the GPU holds at once
  rounds: 5_000
params:
  streams: [1, 2, 4, 8] # each has its own buffers
args:
  - name: x
    type: u32
    count: n
    role: inout
    init: randint(0, 1LL << 32)
    expect: |
      unsigned value = x[i];
      for (int k = 0; k < rounds; k++)
          value = (value ^ value >> 15) * 2654435761u + k;
      return value;
pass: [x, 0, rounds, n]
launch: {threads: n, block: 256}
metrics: {items: n} # on one stream
rank: items
measure: {streams: $streams, max_time: 0.2s}
