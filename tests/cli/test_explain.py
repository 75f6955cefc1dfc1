"""`compile --explain` and `--diff`, with no GPU."""

import csv

from parity_cases import MIX, SM_90, small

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
