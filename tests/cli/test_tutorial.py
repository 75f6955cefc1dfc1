"""The tutorial's commands, on the stand-in driver."""

import json

import pytest
from manual import page
from tutorial import follow, follow_in_python


@pytest.mark.once
def test_the_commands_work_and_init_prints_what_is_shown(standin):
    # The stand-in gives each image a time of its own, within a factor of two.
    edits = [("64Mi", "4Ki"), ("metrics:", "parity: {band: 100%}\nmetrics:")]
    edits.append(("run race.yaml", "compile race.yaml"))  # Thrust needs a real driver
    listing, spec, *_, agreeing, shipped, race = follow(standin, edits)
    assert listing in page("tutorial")
    assert spec in page("tutorial")
    points = json.loads((standin.folder / "silu.json").read_text())["points"]
    assert [(p["status"], p["verify"]["against"]) for p in points] == [("ok", "reference")] * 6
    assert "identical" in agreeing
    assert "--use_fast_math" in shipped
    assert "2 compiled" in race


def test_the_part_on_python_prints_its_leader(standin):
    block, median = follow_in_python(standin).split()
    assert block in ("128", "256", "512") and float(median) > 0
