"""Which executions are checked, and what follows from a check. The stand-in runs no kernel, so this
proves the orchestration; tests/gpu proves the checks."""

import pytest
from harness import SCRIPTED, WRONG_VALUE
from scripted import LOG, OUT, RACE, script, variant

INPUT = {"name": "in", "type": "float", "count": 64}
TAKES_TWO = SCRIPTED.replace("float *out", "float *out, const void *in")


def reading(name, us, **keys):
    return {"name": name, "pass": [us, 0, 0, "out", "in"], **keys}


def verified(standin, *args, code=0, env=None):
    spec = script(reading("a", 10), code=TAKES_TWO, args=list(args))
    return standin.spec("run", spec, code=code, env=env).points[0]


@pytest.mark.parametrize("launch", [3, 40, 150])
def test_a_race_that_shows_once_costs_the_win(standin, launch):
    spec = script(variant("right", 20), variant("racy", 10, RACE, launch))
    outcome = standin.spec("run", spec, code=None).by_variant
    # The launch may have been one of the unchecked ones that lead up to a sample.
    if outcome["racy"]["status"] == "ok":
        spec = script(variant("right", 20), variant("racy", 10, RACE, launch + 1))
        outcome = standin.spec("run", spec, code=1).by_variant
    assert outcome["racy"]["status"] == "wrong" and not outcome["racy"].get("time_us")
    assert outcome["right"]["status"] == "ok" and outcome["right"]["best"]


def test_the_best_is_checked_often_and_the_trailing_are_not(standin):
    spec = script(variant("only", "10 + 10 * p"), params={"p": list(range(12))})
    points = standin.spec("run", spec).points
    assert points[0]["best"] and points[0]["verify"]["launches"] >= 200
    assert 4 <= points[-1]["verify"]["launches"] < 50


def test_one_sample_still_meets_every_poison(standin):
    measure = {"samples": 1, "warmup": 0}
    spec = script(variant("only", "10 + 10 * p"), params={"p": list(range(12))}, measure=measure)
    assert all(point["verify"]["launches"] >= 4 for point in standin.spec("run", spec).points)


def test_max_time_bounds_the_checks_of_a_slow_kernel(standin):
    spec = script(variant("slow", 10), measure={"max_time": "20ms", "samples": 3})
    point = standin.spec("run", spec, env={"STANDIN_SLEEP": "5000"}).points[0]
    assert point["best"] and 4 <= point["verify"]["launches"] < 100


def test_a_baseline_with_rivals_must_agree_with_itself(standin):
    unexpected = {**OUT, "expect": None}
    spec = script(variant("base", 10, WRONG_VALUE, 5), variant("other", 20), args=[unexpected])
    assert standin.spec("run", spec, code=1).by_variant["base"]["status"] == "wrong"
    alone = script(variant("base", 10, WRONG_VALUE, 5), args=[unexpected])
    assert standin.spec("run", alone).points[0]["verify"]["against"] == "none"


@pytest.mark.parametrize(
    ("init", "sets"),
    [(None, 2), ("normal(0, 1)", 2), ("i", 1), ({"file": "in.raw"}, 1)],
)
def test_random_inputs_come_in_two_sets(standin, init, sets):
    (standin.folder / "in.raw").write_bytes(bytes(range(256)))
    assert verified(standin, OUT, {**INPUT, "init": init})["verify"]["inputs"] == sets


def test_an_expected_file_fits_only_the_first_set(standin):
    (standin.folder / "out.raw").write_bytes(bytes(range(256)))
    point = verified(standin, {**OUT, "expect": {"file": "out.raw"}}, INPUT)
    assert point["verify"]["inputs"] == 1


def test_one_set_serves_where_two_do_not_fit(standin):
    large = {**INPUT, "count": "20Mi"}
    point = verified(standin, OUT, large, env={"STANDIN_MEMORY_MIB": "200"})
    assert (point["status"], point["verify"]["inputs"]) == ("ok", 1)


def test_an_integer_input_with_no_init_is_weak(standin):
    point = verified(standin, OUT, {**INPUT, "type": "int"}, code=1)
    assert point["status"] == "ok" and point["time_us"] and not point["best"]
    assert "'in' has no 'init'" in point["verify"]["weak"]
    assert verified(standin, OUT, {**INPUT, "type": "int", "init": 0})["best"]


@pytest.mark.parametrize(
    ("expect", "init", "weak"), [("in[i]", None, True), ("in[i]", "0.f", False), ("0", None, False)]
)
def test_zeros_that_would_pass_are_weak_unless_they_are_meant(standin, expect, init, weak):
    args = {**OUT, "expect": expect}, {**INPUT, "init": init}
    point = verified(standin, *args, code=int(weak), env={"STANDIN_DATA": "zeros"})
    assert ("all-zero 'out'" in (point["verify"]["weak"] or "")) == weak


def test_a_spec_that_asks_for_no_check_is_not_weak(standin):
    scratch = {**OUT, "role": "scratch", "expect": None}
    assert verified(standin, scratch, {**INPUT, "type": "int"})["best"]


def test_a_reference_runs_again_when_its_launch_differs(standin):
    spec = script(
        variant("a", 10),
        args=[{**OUT, "expect": None}],
        params={"block": [32, 64], "unused": [1, 2]},
        launch={"grid": 1, "block": "block"},
        reference={"pass": [77, 0, 0, "out"]},
    )
    standin.spec("run", spec, env=LOG)
    assert (standin.folder / "log").read_text().count(" 77\n") == 2


def test_valid_may_read_what_is_expected_of_another_output(standin):
    count = {"name": "in", "type": "int", "count": 1, "role": "out", "expect": "5"}
    point = verified(standin, {**OUT, "valid": "i < in[0]", "check": "unordered"}, count)
    assert point["status"] == "ok"


def test_valid_is_for_outputs(jitbench):
    spec = script(variant("a", 10), args=[OUT, {**INPUT, "valid": "i < 3"}])
    assert "cannot have 'valid'" in jitbench("check", jitbench.write("s.yaml", spec), code=2).stderr


def test_a_rate_beyond_the_memory_is_called_out(standin):
    def warnings(us):
        args = [{**OUT, "count": "25Mi"}]
        spec = script(variant("a", us), args=args, metrics={"bytes": "100Mi"})
        return " ".join(standin.spec("run", spec).points[0]["warnings"])

    assert "above what this GPU's memory can give" in warnings(50)
    assert "above what" not in warnings(110)
