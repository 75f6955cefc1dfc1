"""The timers against each other, and beside another process, on a real GPU."""

import time

from harness import CASES

FILL = """
    code: |
        __global__ void fill(float4 *out) {
            out[blockIdx.x * blockDim.x + threadIdx.x] = make_float4(1, 1, 1, 1);
        }
    kernel: fill
    sizes:
        timer: [auto, events]
        submit: [direct, graph]
        waves: [1, 3, 16, 200]
    let: {blocks: waves * device.sm_count}
    args: [{name: out, type: float4, count: blocks * 1024, role: scratch}]
    launch: {grid: blocks, block: 1024}
    measure: {timer: $timer, submit: $submit, samples: 200}
"""

BUSY = """
    code: |
        __global__ void busy() { for (long long start = clock64(); clock64() - start < 20000000;) {} }
    kernel: busy
    launch: {grid: 1, block: 32}
    measure: {samples: 2000}
"""


def test_the_timer_does_not_slow_a_grid_of_many_waves(gpu):
    times = {tuple(p["sizes"].values()): p["time_us"] for p in gpu.spec("run", FILL).points}
    for (timer, submit, waves), own in times.items():
        print(timer, submit, waves, own["method"], own["median"], own["subtracted"], own["stddev"])
    for (timer, submit, waves), own in times.items():
        events_add = times["events", submit, waves]["median"] - own["median"]
        assert timer == "events" or 0 < events_add < 8, (submit, waves)
    assert times["auto", "direct", 1]["method"] == "traced"
    assert times["auto", "direct", 200]["method"] == "serial"
    assert times["auto", "graph", 200]["method"] == "events"


def test_a_busy_neighbour_is_noticed(gpu):
    assert "another process" not in gpu("run", CASES / "timing.yaml").stderr
    with gpu.start("run", gpu.write("busy.yaml", BUSY)) as neighbour:
        try:
            time.sleep(2)
            assert "another process" in gpu("run", CASES / "timing.yaml").stderr
        finally:
            neighbour.kill()
