source: streams.cu
args:
  - {name: out, type: float, count: 256, role: out, expect: "2 * in[i] + 3"}
  - {name: in, type: float, count: 256}
  - {name: bias, type: float, value: 3, symbol: true}
measure: {max_time: 0.1s}
variants:
  - {name: plain-ok, call: plain}
  - {name: left_running-ok, call: left_running}
  - {name: dawdles-ok, call: dawdles}
  - {name: waits_between-ok, call: waits_between}
  - {name: sets_up-ok, call: sets_up}
  - name: steps-ok
    steps: [{kernel: twice, pass: [out, in, 100000], launch: {grid: 1, block: 256}}, {call: plain}]
  - {name: remembers-wrong, call: remembers}
  - {name: bad_launch-crashed, call: bad_launch}
  - {name: exits-crashed, call: exits}
  - {name: hangs-timeout, call: hangs, measure: {timeout: 1s}}
