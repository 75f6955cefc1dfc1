description: A templated table lookup that uses 100 KB of shared memory.
source: lookup.cu
kernel: lookup<$T, $entries>
sizes:
  n: 10_000_001
  T: [float, double]
let:
  table_bytes: 100_000
  entries: table_bytes / sizeof(T)
args:
  - {name: out, type: $T, count: n, role: out, expect: "table[keys[i]]", exact: true}
  - {name: table, type: $T, count: entries}
  - {name: keys, type: int, count: n, init: "randint(0, entries)"}
pass: [out, table, keys, n]
launch:
  grid: min(2 * device.sm_count, cdiv(n, 1024))
  block: 1024
  shared: table_bytes # jitbench opts in to more than 48 KB for you
metrics: {items: n}
