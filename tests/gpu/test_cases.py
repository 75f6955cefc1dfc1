"""The cases in tests/cases, on a real GPU."""

from collections import Counter

from harness import CASES, assert_named_statuses


def test_every_tiling_is_verified_and_timed(gpu):
    points = gpu.results("run", CASES / "sgemm.yaml").points
    assert Counter(point["status"] for point in points) == {"ok": 213}
    assert all(point["verify"]["against"] == "expect" for point in points)
    assert all(point["rates"]["gflop_per_s"] > 0 for point in points)
    assert any(point["best"] for point in points)


def test_each_fault_gets_its_status_and_the_run_goes_on(gpu):
    outcome = gpu.results("run", CASES / "faults.yaml", code=1)
    assert_named_statuses(outcome)
    said = {name: point["message"] for name, point in outcome.by_variant.items()}
    assert "1 of 100003" in said["value-wrong"] and "wanted" in said["value-wrong"]
    assert "nan" in said["nan-wrong"].lower()
    assert "never written" in said["tail-wrong"]
    assert "past its end" in said["overrun-wrong"]
    assert "input changed" in said["input-wrong"]
    assert "--once" in said["address-crashed"]


def test_flags_and_archs_are_swept(gpu):
    outcome = gpu.results("run", CASES / "mix.yaml", "--arch", "native,compute_80,sm_100")
    capability = outcome.results["environment"]["compute_capability"]
    assert len(outcome.points) == 12
    for point in outcome.points:
        assert point["build"]["registers"] > 0
        if point["arch"] == "sm_100" and capability // 10 != 10:
            assert point["status"] == "skipped" and "cannot run on this GPU" in point["message"]
        else:
            assert point["status"] == "ok"
    native = {
        point["flag_set"]: point["build"]["code_hash"]
        for point in outcome.points
        if point["arch"] == f"sm_{capability}"
    }
    assert native["precise"] == native["host_only"]
    assert len(set(native.values())) == 3


def test_events_work_and_say_what_they_add(gpu):
    traced = gpu.results("run", CASES / "timing.yaml")
    text = (CASES / "timing.yaml").read_text().replace("timing.cu", str(CASES / "timing.cu"))
    gated = gpu.spec("run", text + "measure: {timer: events}\n")
    print([point["time_us"]["median"] for point in traced.points + gated.points])
    assert traced.results["environment"]["timer"] == "cupti"
    assert gated.results["environment"]["timer"] == "events"
    assert "overhead" in gated.stderr and "overhead" not in traced.stderr
    assert all(point["time_us"]["median"] > 0 for point in traced.points + gated.points)


def test_conditions_are_recorded(gpu):
    outcome = gpu.results("run", CASES / "resolution.yaml")
    conditions = outcome.results["environment"]["conditions"]
    for name in ("sm_clock_mhz", "memory_clock_mhz", "power_w", "temperature_c"):
        assert 0 < conditions[name]["min"] <= conditions[name]["max"]
    assert outcome.by_variant["twin"]["identical_to"] == outcome.by_variant["base"]["id"]
    assert outcome.by_variant["longer"]["versus"]["baseline"] == outcome.by_variant["base"]["id"]
