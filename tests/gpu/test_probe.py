"""`probe` on a real GPU: each figure must be physically possible, and in order with its kin."""

from collections import defaultdict

import pytest


def test_the_figures_are_consistent(gpu):
    outcome = gpu.results("probe")
    print(outcome.stdout, outcome.stderr)
    time, rates = defaultdict(dict), defaultdict(dict)
    for point in outcome.points:
        if point["sizes"] == {"timer": "cupti"} and point["status"] == "skipped":
            continue
        assert point["status"] == "ok", point
        key = (*point["sizes"].values(), point["variant"])
        time[point["spec"]][key] = point["time_us"]["median"]
        rates[point["spec"]][key] = point.get("rates")

    if "another process" in outcome.stderr:
        pytest.skip("every point was measured, but on a GPU that is shared")
    assert 50 < rates["device_copy"][1 << 30, "default"]["percent_of_peak"] <= 100
    for direction in ("upload", "download"):
        pinned = [time[direction][size, "pinned"] for size in (4 << 10, 1 << 20, 256 << 20)]
        assert pinned == sorted(pinned)

    fp32, fp64 = (rates["fma_peak"][name, "default"]["gflop_per_s"] for name in ("fp32", "fp64"))
    theoretical = outcome.results["environment"]["peak_gflop_per_s"]
    assert (
        theoretical is None or 0.5 < fp32 / theoretical < 1.3
    )  # some cards boost past their rating
    assert 1.8 < fp32 / fp64 < 70  # GPUs have 2, 32 or 64 times as many FP32 lanes
    assert all(p["verify"]["max_abs"] == 0 for p in outcome.points if p["spec"] == "fma_peak")

    launch = time["launch"]
    for variant in ("direct", "graph"):
        assert launch[1, "queued", variant] < launch[1, "finished", variant]
        assert launch[1, "finished", variant] < launch[100, "finished", variant]
    assert launch[100, "queued", "graph"] < launch[100, "queued", "direct"]
    assert (
        time["driver_call"]["event_record", "default"]
        < time["driver_call"]["event_record_sync", "default"]
    )
    floor = time["timer_floor"]
    assert floor.get(("cupti", "default"), 0) < floor["events", "default"]
