# What each timer reads for a kernel that does nothing. Asking for CUPTI by name would end the run
# on a machine that lacks it, so that point asks for `auto`, and probe.c checks what it got.
name: timer_floor
code: |
  __global__ void nothing() {}
kernel: nothing
sizes:
  timer: [cupti, events, host]
let:
  wanted: 'timer == "cupti" ? "auto" : "events"'
  clock: 'timer == "host" ? "wall" : "gpu"'
launch: {grid: 1, block: 32}
measure: {timer: $wanted, span: $clock, samples: 200}
