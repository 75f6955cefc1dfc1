"""The tutorial's commands, on a real GPU."""

import json

from tutorial import follow, follow_in_python


def test_every_point_verifies_and_the_wide_kernel_leads(gpu):
    follow(gpu)
    points = json.loads((gpu.folder / "silu.json").read_text())["points"]
    assert [(p["status"], p["verify"]["against"]) for p in points] == [("ok", "reference")] * 6
    assert "wide" in {point["variant"] for point in points if point["best"]}
    thrust, wide = json.loads((gpu.folder / "race.json").read_text())["points"]
    assert thrust["call"]["kernels"] and wide["versus"]["baseline"] == thrust["id"]


def test_the_part_on_python_prints_its_leader(gpu):
    block, median = follow_in_python(gpu).split()
    assert block in ("128", "256", "512") and float(median) > 0
