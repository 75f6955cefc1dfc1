"""`probe` against the stand-in driver, which proves the orchestration and the arithmetic only."""

import statistics
from collections import Counter

import pytest

GIB = 1 << 30
STANDIN_COPY_GB_PER_S = 400
STANDIN_PEAK_GB_PER_S = 1000
STANDIN_EVENTS_US = 3


def find(outcome, spec, variant="default", **sizes):
    (point,) = (
        point
        for point in outcome.points
        if (point["spec"], point["variant"], point["sizes"]) == (spec, variant, sizes)
    )
    return point


def test_it_measures_every_topic_with_the_statistics_of_run(standin):
    outcome = standin.results("probe")
    assert outcome.results["complete"] and outcome.results["environment"]["command"] == "probe"
    topics = Counter(point["spec"] for point in outcome.points)
    assert topics == {
        "device_copy": 3,
        "upload": 10,
        "download": 10,
        "launch": 8,
        "driver_call": 4,
        "fma_peak": 2,
        "timer_floor": 3,
    }
    assert all(f"{topic}: " in outcome.stdout for topic in topics)
    assert len({point["id"] for point in outcome.points}) == len(outcome.points)
    for point in outcome.points:
        assert point["status"] == "ok", point
        samples = point["time_us"]["samples"]
        assert len(samples) == point["measure"]["samples"]
        assert point["time_us"]["median"] == pytest.approx(statistics.median(samples))
    for baseline, rival in (
        (find(outcome, "upload", "pageable", bytes=4096), find(outcome, "upload", "pinned", bytes=4096)),
        (find(outcome, "launch", "direct", kernels=1, until="queued"), find(outcome, "launch", "graph", kernels=1, until="queued")),
    ):  # fmt: skip
        assert rival["versus"]["baseline"] == baseline["id"]
        assert rival["versus"]["low"] <= rival["versus"]["ratio"] <= rival["versus"]["high"]
    assert [path.name for path in standin.folder.iterdir()] == ["results.json"]


def test_rates_follow_from_the_times(standin):
    outcome = standin.results("probe")
    copy = find(outcome, "device_copy", bytes=GIB)
    assert copy["rates"]["gb_per_s"] == pytest.approx(2 * STANDIN_COPY_GB_PER_S, rel=0.01)
    assert copy["rates"]["percent_of_peak"] == pytest.approx(80, rel=0.01)
    assert f"80% of the theoretical {STANDIN_PEAK_GB_PER_S}." in outcome.results["notes"][0]

    download = find(outcome, "download", "pinned", bytes=1 << 20)
    assert download["rates"]["gb_per_s"] * download["time_us"]["median"] == pytest.approx(1048.576)
    assert download["rates"]["percent_of_peak"] is None  # the peak is the DRAM's, not the bus's
    chain = find(outcome, "launch", "graph", kernels=100, until="finished")
    assert chain["rates"]["items_per_s"] * chain["time_us"]["median"] == pytest.approx(100e6)

    cupti, events = (find(outcome, "timer_floor", timer=name) for name in ("cupti", "events"))
    assert (cupti["measure"]["timer"], events["measure"]["timer"]) == ("cupti", "events")
    overhead = events["time_us"]["median"] - cupti["time_us"]["median"]
    assert overhead == pytest.approx(STANDIN_EVENTS_US, abs=0.1)
    assert find(outcome, "timer_floor", timer="host")["measure"]["span"] == "wall"


def test_without_cupti_its_floor_is_skipped_rather_than_faked(standin):
    outcome = standin.results("probe", env={"STANDIN_CUPTI": "refuse"})
    floor = find(outcome, "timer_floor", timer="cupti")
    assert floor["status"] == "skipped" and not floor.get("time_us")
    assert "CUPTI refused" in outcome.stderr
    assert find(outcome, "fma_peak", precision="fp32")["status"] == "ok"


def test_it_warns_of_another_process_on_the_gpu(standin):
    assert "another process" in standin("probe", env={"STANDIN_NVML": "shared"}).stderr
    assert "another process" not in standin("probe").stderr


def test_it_runs_on_the_gpu_that_is_named(standin):
    log = standin.folder / "launches"
    standin("probe", "--device", 1, env={"STANDIN_DEVICES": "2", "STANDIN_LOG": str(log)})
    assert {line.split()[0] for line in log.read_text().splitlines()} == {"1"}


def test_it_starts_one_worker_for_its_kernels_and_one_for_its_latencies(standin):
    assert standin("probe", env={"JITBENCH_TRACE": "1"}).stderr.count("context made") == 2


def test_it_takes_one_gpu(standin):
    assert "one GPU" in standin("probe", "--device", "0,1", code=2).stderr


def test_it_needs_a_gpu(jitbench):
    outcome = jitbench("probe", code=3)
    assert "no GPU" in outcome.stderr and not outcome.stdout
