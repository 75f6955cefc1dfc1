description: Keeps the odd values, at the front of the output and in no fixed order.
code: |
  enum Fault { NONE, DUPLICATES, OWN_SLOT_COUNTED, SAME_SUM };
  __global__ void one_by_one(int *out, int *kept, const int *in) {
      int value = in[blockIdx.x * 256 + threadIdx.x];
      if (value & 1) out[atomicAdd(kept, 1)] = value;
  }
  template <Fault F> __global__ void by_warps(int *out, int *kept, const int *in) {
      int value = in[blockIdx.x * 256 + threadIdx.x], lane = threadIdx.x % 32, start = 0;
      unsigned keepers = __ballot_sync(~0u, value & 1);
      if (lane == 0) start = atomicAdd(kept, __popc(keepers));
      start = __shfl_sync(~0u, start, 0);
      int rank = __popc(keepers & ((1u << lane) - 1)), first = __shfl_sync(~0u, value, __ffs(keepers) - 1);
      if (F == DUPLICATES && blockIdx.x == 3 && rank == 1) value = value & 1 ? first : 0;
      if (F == SAME_SUM && rank < 2) value += rank ? 2 : -2;
      if (value & 1) out[start + rank + (F == OWN_SLOT_COUNTED)] = value;
  }
sizes: {n: 4Ki}
args:
  - name: out
    type: int
    count: n
    role: out
    expect: "int seen = 0; for (int j = 0; j < n; j++) if (in[j] & 1 && seen++ == i) return in[j]; return 0;"
    valid: i < kept[0]
    check: unordered
  - {name: kept, type: int, count: 1, role: inout, init: 0, expect: "int odd = 0; for (int j = 0; j < n; j++) odd += in[j] & 1; return odd;"}
  - {name: in, type: int, count: n, init: "randint(0, 1000000)"}
launch: {threads: n, block: 256}
variants:
  - {name: one_by_one-ok, kernel: one_by_one}
  - {name: by_warps-ok, kernel: by_warps<NONE>}
  - {name: duplicates-wrong, kernel: by_warps<DUPLICATES>}
  - {name: inclusive_scan-wrong, kernel: by_warps<OWN_SLOT_COUNTED>}
  - {name: only_the_sum_is_right-wrong, kernel: by_warps<SAME_SUM>}
measure: {max_time: 50ms}
