"""`run` against the stand-in driver: statuses, faults, verdicts, timers and warnings."""

import json
import re

import pytest
from harness import (
    ABORT,
    ADDRESS,
    CASES,
    HANG,
    OVERRUN,
    PRINT,
    SCRIPTED,
    WRONG_VALUE,
    assert_named_statuses,
)
from scripted import CHANGED_INPUT, FLOOD, IN_COMPANY, OUT, ladder, launched, script, variant

IN = {"name": "in", "type": "float", "count": 64}


def best(outcome):
    return [point["variant"] for point in outcome.points if point["best"]]


def test_every_status_and_the_run_goes_on(standin):
    huge = {"name": "out", "count": "64Gi"}
    spec = script(
        variant("first-ok", 10),
        variant("value-wrong", 11, WRONG_VALUE),
        variant("overrun-wrong", 12, OVERRUN),
        variant("input-wrong", 13, CHANGED_INPUT),
        variant("address-crashed", 14, ADDRESS),
        variant("abort-crashed", 15, ABORT),
        variant("stall-timeout", 16, HANG, measure={"timeout": "200ms"}),
        {"name": "missing-bad_arguments", "pass": [17, 0, 0]},
        variant("block-skipped", 18, launch={"block": 2048}),
        variant("shared-skipped", 19, launch={"shared": "1Mi"}),
        variant("memory-skipped", 20, args=[huge]),
        variant("syntax-compile_error", 21, code="oops"),
        variant("last-ok", 22),
        args=[OUT, IN],
    )
    outcome = standin.spec("run", spec, code=1)
    assert_named_statuses(outcome)
    said = {name: point["message"] for name, point in outcome.by_variant.items()}
    assert re.search(r"1 of 64 values is wrong.*out\[0\].*got.*wanted", said["value-wrong"])
    assert "past its end" in said["overrun-wrong"]
    assert "role: inout" in said["input-wrong"]
    assert "CUDA_ERROR_ILLEGAL_ADDRESS" in said["address-crashed"]
    assert f"id={outcome.by_variant['address-crashed']['id']} --once" in said["address-crashed"]
    assert "signal 6" in said["abort-crashed"]
    assert "0.2 s" in said["stall-timeout"]
    assert "256 GiB" in said["memory-skipped"]
    assert outcome.results["complete"] and best(outcome) == ["first-ok"]
    assert "stand-in" in outcome.results["environment"]["gpu"]
    assert all(name in outcome.stdout for name in said)


@pytest.mark.parametrize("bystanders", [2, 7], ids=["raced", "screened"])
@pytest.mark.parametrize(
    ("fault", "after", "status"),
    [
        (ADDRESS, 1, "crashed"),
        (ADDRESS, 5, "crashed"),
        (ABORT, 5, "crashed"),
        (HANG, 5, "timeout"),
        (WRONG_VALUE, 5, "wrong"),
        (OVERRUN, 5, "wrong"),
        (CHANGED_INPUT, 5, "wrong"),
    ],
)
def test_a_fault_during_timing_costs_only_its_own_point(standin, fault, after, status, bystanders):
    variants = [variant(f"v{i}-ok", 20 + i) for i in range(bystanders)]
    limit = {"timeout": "500ms" if fault == HANG else "60s"}
    variants.insert(1, variant(f"culprit-{status}", 5, fault, after))
    outcome = standin.spec("run", script(*variants, args=[OUT, IN], measure=limit), code=1)
    assert_named_statuses(outcome)
    assert "first execution" in outcome.points[1]["message"]
    assert best(outcome) == ["v0-ok"]
    assert {p["versus"]["baseline"] for p in outcome.points[2:]} == {outcome.points[0]["id"]}


def test_a_fault_too_rare_for_one_batch_is_still_found(standin):
    spec = script(
        variant("a-ok", 10), variant("b-crashed", 10.01, ADDRESS, 30), variant("c-ok", 12)
    )
    assert_named_statuses(standin.spec("run", spec, code=1))


def test_a_fault_that_no_point_repeats_alone_gives_no_time(standin):
    outcome = standin.spec("run", script(variant("a", 10), variant("b", 11, IN_COMPANY)), code=1)
    for point in outcome.points:
        assert point["status"] == "crashed" and not point.get("time_us")
        assert "none of which did so alone" in point["message"]


def test_verdicts_ties_and_identical_code(standin):
    spec = script(
        variant("base", 20),
        variant("twin", 20),
        variant("slow", 20.4),
        variant("fast", 10),
        variant("nearly", 10.02),
    )
    outcome = standin.spec("run", spec)
    points = outcome.by_variant
    assert not points["base"].get("versus")
    for name, ratio, verdict in [
        ("twin", 1, "same"),
        ("slow", 1.02, "slower"),
        ("fast", 0.5, "faster"),
    ]:
        versus = points[name]["versus"]
        assert (versus["baseline"], versus["verdict"]) == (points["base"]["id"], verdict)
        assert versus["low"] < versus["ratio"] < versus["high"]
        assert versus["ratio"] == pytest.approx(ratio, rel=0.002)
    assert best(outcome) == ["fast", "nearly"]
    assert [p["identical_to"] for p in outcome.points] == [
        None,
        points["base"]["id"],
        None,
        None,
        None,
    ]
    assert points["twin"]["time_us"]["samples"] != points["base"]["time_us"]["samples"]
    assert "identical" in outcome.stdout and re.search(r"\btie", outcome.stdout)


def test_the_margin_decides_what_is_the_same(standin):
    spec = script(variant("a", 10), variant("b", 10.2), measure={"margin": "5%"})
    outcome = standin.spec("run", spec)
    assert outcome.points[1]["versus"]["verdict"] == "same" and best(outcome) == ["a", "b"]


def test_what_noise_leaves_open_is_unclear_and_ties(standin):
    spec = script(variant("a", 10), variant("b", 10.01), measure={"samples": 4})
    outcome = standin.spec("run", spec, env={"STANDIN_NOISE": "0.2"})
    assert outcome.points[1]["versus"]["verdict"] == "unclear" and best(outcome) == ["a", "b"]
    assert [len(point["time_us"]["samples"]) for point in outcome.points] == [4, 4]


def test_baselines_pair_by_params_within_each_problem(standin):
    spec = script(
        variant("new", "5 * n * p"),
        variant("old", "10 * n * p", f"p == 1 ? {WRONG_VALUE} : 0", where="p < 4"),
        sizes={"n": [1, 3]},
        params={"p": [1, 2, 3, 4]},
        baseline="old",
    )
    outcome = standin.spec("run", spec, code=1)
    names = {p["id"]: (p["variant"], p["sizes"]["n"], p["params"]["p"]) for p in outcome.points}
    pairs = {
        names[p["id"]]: names[p["versus"]["baseline"]] for p in outcome.points if p.get("versus")
    }
    wanted = {("old", 3): 2, ("new", 1): 2, ("new", 2): 2, ("new", 3): 3, ("new", 4): 2}
    assert pairs == {
        (name, n, p): ("old", n, other) for (name, p), other in wanted.items() for n in (1, 3)
    }
    assert [names[p["id"]] for p in outcome.points if p["best"]] == [("new", 1, 1), ("new", 3, 1)]


def test_with_no_working_baseline_there_is_still_a_leader(standin):
    spec = script(variant("base", 5, WRONG_VALUE), variant("a", 10), variant("b", 20))
    outcome = standin.spec("run", spec, code=1)
    assert best(outcome) == ["a"] and not any(point.get("versus") for point in outcome.points)


def test_a_yardstick_is_timed_unchecked_and_never_best(standin):
    spec = script(variant("real", 10), variant("ceiling", 2, WRONG_VALUE, verify=False))
    outcome = standin.spec("run", spec)
    ceiling = outcome.by_variant["ceiling"]
    assert ceiling["yardstick"] and ceiling["verify"]["against"] == "none"
    assert ceiling["versus"]["verdict"] == "faster" and best(outcome) == ["real"]


@pytest.mark.parametrize("rank", ["time", "bytes", "flops", "items"])
def test_rank_and_rates(standin, rank):
    def doing(name, us, **more):
        return variant(name, us, metrics={"bytes": 1e6, "flops": 2e6, "items": 4e6, **more})

    spec = script(
        doing("time", 10),
        doing("bytes", 20, bytes=4e6),
        doing("flops", 20, flops=8e6),
        doing("items", 20, items=16e6),
        rank=rank,
    )
    outcome = standin.spec("run", spec)
    assert best(outcome) == [rank]
    rates = {"gb_per_s": 100, "gflop_per_s": 200, "items_per_s": 4e11, "percent_of_peak": 10}
    assert {key: outcome.points[0]["rates"][key] for key in rates} == pytest.approx(rates, rel=0.01)
    ratio = outcome.by_variant["bytes"]["versus"]["ratio"]
    assert ratio == pytest.approx(0.5 if rank == "bytes" else 2, rel=0.01)
    assert outcome.points[0]["rates"]["near_l2"] and "L2" not in outcome.stderr
    assert "~10%" in outcome.stdout and outcome.stdout.count("the L2's 4 MiB") == 1


def test_a_long_sweep_finds_each_leader_and_times_every_point(standin):
    outcome = standin.spec("run", ladder(2, 80))
    for point in outcome.points:
        us = 100 * point["sizes"]["n"] + 10 * point["params"]["p"]
        assert point["time_us"]["median"] == pytest.approx(us, rel=0.003)
        assert point["best"] == (point["params"]["p"] == 0)
    assert len(outcome.points) == 160


@pytest.mark.parametrize(
    ("keys", "against"),
    [
        ({}, ["expect", "expect"]),
        ({"args": [{**OUT, "expect": None}]}, ["none", "baseline"]),
        (
            {"args": [{**OUT, "expect": None}], "reference": {"pass": [7, 0, 0, "out"]}},
            ["reference"] * 2,
        ),
    ],
)
def test_results_say_what_each_point_was_checked_against(standin, keys, against):
    spec = script(variant("a", 10), variant("b", 11), **keys).replace(',\n   "expect": null', "")
    outcome = standin.spec("run", spec, env={"STANDIN_LOG": "log"})
    assert [point["verify"]["against"] for point in outcome.points] == against
    assert (standin.folder / "log").read_text().count(" 7\n") == ("reference" in keys)


def test_a_reference_that_crashes_passes_nothing(standin):
    out = {key: value for key, value in OUT.items() if key != "expect"}
    spec = script(variant("a", 10), args=[out], reference={"pass": [7, ADDRESS, 0, "out"]})
    (point,) = standin.spec("run", spec, code=1).points
    assert point["status"] == "crashed" and "reference" in point["message"]


def test_an_empty_grid_is_ok_and_has_no_time(standin):
    spec = script(
        variant("none", 10, launch={"grid": 0}), variant("some", 11), args=[{**OUT, "count": 0}]
    )
    outcome = standin.spec("run", spec, env={"STANDIN_LOG": "log"})
    assert outcome.points[0]["status"] == "ok" and not outcome.points[0].get("time_us")
    assert launched(standin) == {11} and best(outcome) == ["some"]


def test_skipped_points_are_a_finding_only_if_all_are(standin):
    spec = script(variant("fits", 10), variant("wide", 10, launch={"block": 2048}))
    standin.spec("run", spec, code=0)
    standin.spec("run", spec, "--only", "variant=wide", code=1)


def test_flag_sets_and_archs(standin):
    outcome = standin.results("run", CASES / "mix.yaml", "--arch", "native,compute_80,sm_89")
    for point in outcome.points:
        foreign = point["arch"] == "sm_89"
        assert point["status"] == ("skipped" if foreign else "ok")
        assert not foreign or "cannot run on this GPU" in point["message"]
        assert point["build"]["registers"] > 0
    native = {p["flag_set"]: p for p in outcome.points if p["arch"] == "sm_90"}
    assert native["host_only"]["identical_to"] == native["precise"]["id"]
    assert not native["fast"]["identical_to"]


@pytest.mark.parametrize(
    ("measure", "us"),
    [
        ({}, 10),
        ({"cache": "warm"}, 10),
        ({"cache": "dirty"}, 10),
        ({"submit": "graph"}, 10),
        ({"timer": "cupti"}, 10),
        ({"timer": "events"}, 13),
    ],
)
def test_only_the_kernel_is_timed(standin, measure, us):
    outcome = standin.spec("run", script(variant("a", 10), measure=measure))
    timer = measure.get("timer", "cupti")
    assert outcome.points[0]["time_us"]["median"] == pytest.approx(us, rel=0.01)
    assert outcome.results["environment"]["timer"] == outcome.points[0]["measure"]["timer"] == timer
    assert ("overhead" in outcome.stderr) == (timer == "events")


def test_steps_are_timed_as_one_without_their_set_up(standin):
    steps = [
        {"kernel": "scripted", "pass": [100, 0, 0, "out"], "timed": False},
        {"kernel": "scripted", "pass": ["10 + step", 0, 0, "out"], "repeat": 3},
    ]
    (point,) = standin.spec("run", script(kernel=None, steps=steps)).points
    assert point["time_us"]["median"] == pytest.approx(33, rel=0.01)


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({"STANDIN_CUPTI": "refuse"}, "a scripted refusal"),
        ({"STANDIN_CUPTI": "zeros"}, "no valid record"),
        ({"JITBENCH_CUPTI": "/nowhere/libcupti.so"}, "/nowhere/libcupti.so"),
        ({"JITBENCH_CUPTI": "libm.so.6"}, "has no cupti"),
    ],
)
def test_without_cupti_auto_takes_events_and_cupti_is_refused(standin, env, cause):
    outcome = standin.spec("run", script(variant("a", 10)), env=env)
    assert outcome.results["environment"]["timer"] == "events"
    assert cause in outcome.stderr and "overhead" in outcome.stderr
    standin.write("spec.yaml", script(variant("a", 10), measure={"timer": "cupti"}))
    refused = standin("run", "spec.yaml", env=env, code=3).stderr
    assert cause in refused and "timer: events" in refused


def test_nvml_is_recorded_where_it_loads(standin):
    outcome = standin.spec("run", script(variant("a", 10)))
    conditions = outcome.results["environment"]["conditions"]
    seen = {name: conditions[name]["max"] for name in ("sm_clock_mhz", "power_w", "temperature_c")}
    assert seen == {"sm_clock_mhz": 1500, "power_w": 200, "temperature_c": 50}
    assert outcome.stderr == ""
    blind = standin.results("run", "spec.yaml", env={"JITBENCH_NVML": "/nowhere/nvml.so"})
    assert not blind.results["environment"].get("conditions") and blind.stderr == ""


@pytest.mark.parametrize(
    ("env", "warning"),
    [
        ({"STANDIN_NVML": "throttled"}, r"from 1500 to 1000 MHz by its power cap.*load: sustained"),
        ({"STANDIN_NVML": "capped"}, None),
        ({"STANDIN_NVML": "contended"}, r"another process.*nvidia-smi"),
        ({"STANDIN_NVML": "shared"}, None),
    ],
)
def test_a_warning_needs_a_real_effect(standin, env, warning):
    outcome = standin.spec("run", script(variant("a", 10)), env=env)
    assert len(outcome.results["warnings"]) == bool(warning)
    assert not warning or re.search(warning, " ".join(outcome.stderr.split()))


def test_printing_spoils_neither_the_json_nor_the_terminal(standin):
    spec = script(
        variant("chatty-ok", 10, PRINT, measure={"samples": 2}),
        variant("endless-timeout", 11, FLOOD, measure={"timeout": "500ms"}),
        variant("quiet-ok", 12, measure={"samples": 2}),
    )
    outcome = standin("run", standin.write("spec.yaml", spec), "--json", "-", code=1)
    outcome.results = json.loads(outcome.stdout)
    assert_named_statuses(outcome)
    assert "the kernel says 0" in outcome.points[0]["warnings"][0]
    assert not outcome.points[2]["warnings"] and len(outcome.stdout + outcome.stderr) < 20000


@pytest.mark.parametrize(
    "count", ["5Gi", "1ULL << 40", "1ULL << 61", "1ULL << 62", "9223372036854775807"]
)
@pytest.mark.parametrize("streams", [1, 64])
def test_no_size_is_too_large_to_be_skipped(standin, count, streams):
    wide = {"name": "wide", "type": "double2", "count": count}
    spec = script(
        variant("large-skipped", 10, args=[wide], measure={"streams": streams}),
        variant("small-ok", 10),
    )
    assert_named_statuses(standin.spec("run", spec))


def test_a_count_past_32_bits_reaches_the_kernel(standin):
    code = SCRIPTED.replace("float *out", "unsigned char *out, long long n")
    args = [{"name": "out", "type": "u8", "count": "n", "role": "scratch"}]
    spec = script(
        {"name": "a", "pass": ["n / 1e8", 0, 0, "out", "n"]},
        code=code,
        args=args,
        sizes={"n": "5Gi"},
        launch={"threads": "n", "block": 1024},
    )
    (point,) = standin.spec("run", spec).points
    assert point["status"] == "ok" and point["launch"]["grid"][0] == 5 << 20


def test_a_seed_repeats_the_order_of_samples(standin):
    standin.write("spec.yaml", script(variant("a", 10), variant("b", 20), measure={"samples": 32}))
    orders = []
    for log, seed in enumerate([1, 1, 2]):
        standin("run", "spec.yaml", "--seed", seed, env={"STANDIN_LOG": str(log)})
        lines = (standin.folder / str(log)).read_text().splitlines()
        orders.append([line for line in lines if "scripted" in line])
    assert orders[0] == orders[1] != orders[2]
