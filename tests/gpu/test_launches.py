"""Every way to launch and to measure, on a real GPU."""

import json

from harness import assert_named_statuses


def test_launch_shapes_and_arguments(gpu):
    outcome = gpu.spec(
        "run",
        """
        code: |
            __constant__ float table[4];
            __constant__ int bias;
            __device__ float total[64];
            namespace ns { template <int STATIC> __global__ void shared(float *out, int floats) {
                __shared__ float fixed[STATIC];
                extern __shared__ float pool[];
                fixed[STATIC - 1 - threadIdx.x] = pool[floats - 1 - threadIdx.x] = threadIdx.x;
                __syncthreads();
                out[63 - threadIdx.x] = (fixed[STATIC - 64 + threadIdx.x] + pool[floats - 64 + threadIdx.x]) / 2;
            } }
            __global__ void offsets(float *low, float *high, const int *none) {
                low[threadIdx.x] = threadIdx.x;
                high[threadIdx.x] = none ? -1.f : threadIdx.x + 32;
            }
            __global__ void symbols(float *out) {
                out[threadIdx.x] = threadIdx.x + table[threadIdx.x % 4] - threadIdx.x % 4 + bias - 7;
                total[threadIdx.x] += 1;
            }
            __global__ void cube(float *out) { out[blockIdx.z * 32 + threadIdx.y * 8 + threadIdx.x] = blockIdx.z * 32 + threadIdx.y * 8 + threadIdx.x; }
        args: [{name: out, type: float, count: 64, role: out, expect: i, exact: true}]
        launch: {grid: 1, block: 64}
        measure: {samples: 3}
        variants:
          - {name: dynamic-ok, kernel: "ns::shared<64>", pass: [out, 15000], launch: {shared: 60000}}
          - {name: together-ok, kernel: "ns::shared<8000>", pass: [out, 8000], launch: {shared: 32000, carveout: 100}}
          - {name: too_much-skipped, kernel: "ns::shared<64>", pass: [out, 64], launch: {shared: 1Mi}}
          - {name: offsets-ok, kernel: offsets, pass: [out, out + 32, null], launch: {block: 32}}
          - {name: cube-ok, kernel: cube, launch: {grid: [1, 1, 2], block: [8, 4]}}
          - {name: cooperative-ok, kernel: cube, launch: {grid: [1, 1, 2], block: [8, 4], cooperative: true}}
          - {name: crowd-skipped, kernel: cube, launch: {grid: [100000, 1, 2], block: [8, 4], cooperative: true}}
          - name: symbols-ok
            kernel: symbols
            args:
              - {name: table, type: float, count: 4, symbol: true, init: i}
              - {name: bias, type: int, value: 7, symbol: true}
              - {name: total, type: float, count: 64, symbol: true, role: inout, expect: "total[i] + 1"}
        """,
        code=None,
    )
    assert_named_statuses(outcome)
    assert all(0 < p["build"]["occupancy"] <= 1 for p in outcome.points if p["status"] == "ok")


def test_every_way_of_measuring_verifies_and_covers_every_step(gpu):
    """Each launch waits for over 20 us by the GPU's clock, so four cannot take less than 80."""
    outcome = gpu.spec(
        "run",
        """
        code: |
            __device__ long long now() { long long t; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t)); return t; }
            __global__ void add(float *sum, const float *in, int by) {
                for (long long start = now(); now() - start < 22000;) {}
                sum[threadIdx.x] += by * in[threadIdx.x];
            }
        sizes:
          "timer, span": [[cupti, gpu], [events, gpu], [auto, wall]]
          "submit, streams, copies, cache":
            - [direct, 1, none, cold]
            - [direct, 1, none, dirty]
            - [direct, 1, none, warm]
            - [graph, 1, none, cold]
            - [direct, 4, none, cold]
            - [graph, 4, none, warm]
            - [direct, 1, pageable, cold]
            - [direct, 2, pinned, cold]
            - [graph, 1, pinned, cold]
        args:
          - {name: sum, type: float, count: 256, role: out, expect: "1 + 16 * in[i]"}
          - {name: in, type: float, count: 256}
        launch: {grid: 1, block: 256}
        steps:
          - {fill: sum, value: 1}
          - {kernel: add, pass: [sum, in, 10]}
          - {kernel: add, pass: [sum, in, step + 1], repeat: 3}
        measure: {timer: $timer, span: $span, submit: $submit, streams: $streams, copies: $copies, cache: $cache, samples: 9}
        """,
    )
    for point in outcome.points:
        print(*point["sizes"].values(), point["time_us"]["median"])
    assert len(outcome.points) == 27
    assert all(point["time_us"]["min"] > 80 for point in outcome.points)
    assert all(len(point["time_us"]["samples"]) == 9 for point in outcome.points)


def test_set_up_steps_run_and_are_not_timed(gpu):
    outcome = gpu.spec(
        "run",
        """
        code: |
            __global__ void slow(int *out) { for (long long t = clock64(); clock64() - t < 2000000;) {} *out = 1; }
            __global__ void quick(int *out) { *out += 1; }
        args: [{name: out, type: int, count: 1, role: out, expect: "2"}]
        launch: {grid: 1, block: 1}
        measure: {samples: 5}
        variants:
          - {name: all, steps: [{kernel: slow}, {kernel: quick}]}
          - {name: last, steps: [{kernel: slow, timed: false}, {kernel: quick}]}
        """,
    )
    assert outcome.by_variant["last"]["versus"]["ratio"] < 0.1


def test_a_kernel_that_prints_does_not_spoil_the_json(gpu):
    gpu.write(
        "spec.yaml",
        """
        code: |
            __global__ void chatter() { for (int i = 0; i < 100; i++) printf("line %d\\n", i); }
        kernel: chatter
        launch: {grid: 8, block: 32}
        measure: {samples: 3}
        """,
    )
    outcome = gpu("run", "spec.yaml", "--json", "-")
    (point,) = json.loads(outcome.stdout)["points"]
    assert point["status"] == "ok" and "the kernel prints" in point["warnings"][0]
    assert len(outcome.stderr) < 5000


def test_energy_is_power_times_time(gpu):
    (point,) = gpu.spec(
        "run",
        """
        code: "__global__ void fill(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }"
        kernel: fill
        args: [{name: out, type: float, count: 256Mi, role: out, expect: "1"}]
        launch: {threads: 256Mi, block: 256}
        """,
        "--energy",
    ).points
    print(point["energy"], point["time_us"]["median"])
    assert 10 < point["energy"]["watts"] < 1500
    us_each = 1e6 * point["energy"]["joules"] / point["energy"]["watts"]
    assert 0.9 < us_each / point["time_us"]["median"] < 1.1, "the GPU idled between executions"
