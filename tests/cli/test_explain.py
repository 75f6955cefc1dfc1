"""`compile --explain` and `--diff` with no GPU, and `run --explain` on the stand-in."""

import csv

import pytest
from parity_cases import MIX, SM_90, small
from scripted import LOG, script, variant

KEPT = """
    float kept[48];
    for (int i = 0; i < 48; i++) kept[i] = out[i * threadIdx.x];
    __syncthreads();
    for (int i = 0; i < 48; i++) out[i] = kept[47 - i];
"""


def causes(point):
    return [cause["cause"] for cause in point["explain"]["causes"]]


def test_each_flag_set_is_held_against_the_first_in_every_report(jitbench):
    outputs = "--html", "r.html", "--markdown", "r.md", "--csv", "r.csv"
    outcome = jitbench.results("compile", MIX, *SM_90, "--diff", *outputs)
    precise, fast, _, twin = outcome.points
    assert [p["explain"]["against"] for p in outcome.points] == [None, *[precise["id"]] * 3]
    assert (causes(twin), twin["explain"]["diff"]) == ([], None)
    assert causes(fast) == ["fewer_instructions", "registers"]
    totals = [sum(point["explain"]["opcodes"].values()) for point in (fast, precise)]
    evidence = fast["explain"]["causes"][0]["evidence"]
    assert evidence.startswith(f"{totals[0]} instructions against {totals[1]}:")
    assert sum(fast["explain"]["kinds"].values()) == totals[0]
    assert fast["explain"]["kinds"]["global_store"] == 1

    reread = jitbench("report", "results.json").stdout
    pages = [(jitbench.folder / name).read_text() for name in ("r.html", "r.md")]
    for text in outcome.stdout, reread, *pages:
        assert "fast against precise" in text and evidence[:40] in text and "+++ this point" in text
    with (jitbench.folder / "r.csv").open(newline="") as file:
        assert evidence in list(csv.DictReader(file))[1]["explain.causes"]


def test_spills_come_first_and_a_point_is_held_against_its_nearest(jitbench):
    sets = {"free": [], "tight": ["-maxrregcount=24"]}
    text = small(KEPT, flag_sets=sets, arch=["sm_80", "sm_90"])
    points = jitbench.spec("compile", text, "--explain").points
    by_id = {point["id"]: point for point in points}
    for point in points[1:]:
        other = by_id[point["explain"]["against"]]
        assert (other["arch"] == point["arch"]) != (other["flag_set"] == point["flag_set"])
        assert point["explain"]["diff"] is None
        if other["flag_set"] != point["flag_set"]:
            assert causes(point)[0] == "spills"


def test_points_that_did_not_compile_are_passed_over(jitbench):
    variants = [{"name": "broken", "code": "oops"}, {"name": "fine"}]
    text = small("*out += 1;", variants=variants, arch="compute_80")
    broken, fine = jitbench.spec("compile", text, "--explain", code=1).points
    assert not broken.get("explain")
    assert (fine["explain"]["against"], fine["explain"]["opcodes"]["add.f32"]) == (None, 1)


def test_kept_files_are_named_by_their_points(jitbench):
    keys = {"params": {"BY": [2, 3]}, "defines": ["BY"], "flag_sets": {"a/b": ["-ftz=true"]}}
    points = jitbench.spec("compile", small("*out *= BY;", **keys), "--keep", "kept").points
    names = {f"spec-{p['variant']}-sm_90-BY={p['params']['BY']}-a_b-{p['id']}" for p in points}
    assert {path.stem for path in (jitbench.folder / "kept").glob("*.cubin")} == names


def test_a_run_explains_the_leader_and_its_rivals_in_every_report(standin):
    text = script(variant("old", 150), variant("new", 100), variant("copy", 100))
    outputs = "--html", "r.html", "--markdown", "r.md", "--csv", "r.csv"
    outcome = standin.spec("run", text, "--counters", "own.sum,unknown", *outputs)
    old = outcome.by_variant["old"]
    leader = next(point for point in outcome.points if point["contest"])
    (twin,) = (point for point in outcome.points if point not in (old, leader))
    assert [point["explain"]["against"] for point in (old, leader, twin)] == [
        leader["id"],
        old["id"],
        leader["id"],
    ]
    assert [causes(point) for point in (old, leader, twin)] == [["more_instructions"]] * 2 + [[]]
    assert leader["explain"]["bound"]["by"] == "arithmetic"
    assert leader["explain"]["bound"]["share"] == pytest.approx(0.8, abs=0.01)
    assert old["explain"]["counters"]["own.sum"] == 7 and "gives no 'unknown'" in outcome.stderr
    assert old["build"]["occupancy"] and old["explain"]["opcodes"]

    pages = [(standin.folder / name).read_text() for name in ("r.html", "r.md", "r.csv")]
    for page in outcome.stdout, standin("report", "results.json").stdout, *pages:
        assert "80.00k instructions against 120.0k" in page and "80% of its peak" in page


def test_counters_are_read_after_every_race_and_only_for_each_variants_best(standin):
    variants = variant("a", "100 * n + p"), variant("b", "100 * n + p + 50")
    text = script(*variants, sizes={"n": [1, 2]}, params={"p": [0, 10, 20, 30, 40]})
    outcome = standin.spec("run", text, "--explain", env=LOG)
    assert [point["params"]["p"] for point in outcome.points if point.get("explain")] == [0] * 4
    lines = [line.split() for line in (standin.folder / "log").read_text().splitlines()]
    times = [float(words[2]) for words in lines if "scripted" in words[1]]
    after_races = times[times.index(100, times.index(200)) :]
    assert set(after_races) == {100, 150, 200, 250}
    resumed = standin.results("run", "spec.yaml", "--resume")
    assert not any(point.get("explain") for point in resumed.points)


def test_forbidden_counters_leave_what_launches_show(standin):
    text = script(
        variant("full", 100, launch={"grid": 400}), variant("few", 300, launch={"grid": 4})
    )
    outcome = standin.spec("run", text, "--explain", env={"STANDIN_COUNTERS": "forbidden"})
    few = outcome.by_variant["few"]
    assert outcome.stderr.count("NVreg_RestrictProfilingToAdminUsers=0") == 1
    assert (causes(few), few["explain"]["bound"], few["status"]) == (["small_grid"], None, "ok")
