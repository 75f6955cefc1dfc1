"""compare, as a gate for CI."""

import json
from xml.etree import ElementTree

import made_up
import pytest
from harness import SCRIPTED
from made_up import point, save


def compare(jitbench, old, new, *arguments, code=0, **fields):
    names = save(jitbench, old, "old.json"), save(jitbench, new, "new.json", **fields)
    return jitbench("compare", *names, *arguments, code=code)


@pytest.mark.parametrize(
    ("median", "arguments", "code"),
    [
        (10.5, [], 0),
        (10.51, [], 1),
        (2, [], 0),
        (10.4, ["--threshold", "3%"], 1),
        (11.9, ["--threshold", "20"], 0),
        (10.01, ["--threshold", "0"], 1),
    ],
)
def test_a_median_slower_by_more_than_the_threshold_fails(jitbench, median, arguments, code):
    outcome = compare(jitbench, [point("a", 10)], [point("a", median)], *arguments, code=code)
    assert outcome.stdout.splitlines()[-1].startswith("1 regression" if code else "No regression")


@pytest.mark.parametrize("threshold", ["-5", "five", "0.05", "nan", "5%%", "0x10", "."])
def test_a_doubtful_threshold_is_refused(jitbench, threshold):
    outcome = compare(jitbench, [point()], [point()], f"--threshold={threshold}", code=2)
    assert "--threshold" in outcome.stderr


def every_change():
    """Each point is named after what happens to it."""
    wrong = {"status": "wrong", "message": "3 of 9 differ"}
    both = ["broken", "slower", "faster", "untimed", "unchanged"]
    old = [*map(point, both), point("fixed", **wrong), point("failing", **wrong), point("missing")]
    new = [
        point("added"),
        point("unchanged", 10.2),
        point("faster", 5),
        point("slower", 12),
        point("broken", **wrong),
        point("untimed", status="skipped"),
        point("fixed"),
        point("failing", **wrong),
    ]
    return old, new


def test_points_are_matched_by_id_and_regressions_come_first(jitbench):
    outcome = compare(jitbench, *every_change(), code=1)
    lines = [" ".join(line.split()) for line in outcome.stdout.splitlines()]
    assert lines[1:3] == [
        "broken demo broken 10.00 us wrong same",
        "slower demo slower 10.00 us 12.00 us +20.0% same",
    ]
    assert {"missing demo missing 10.00 us -", "added demo added - 10.00 us"} <= set(lines)
    assert "3 of 9 differ" in lines and "demo unchanged" not in outcome.stdout
    assert "demo unchanged" in compare(jitbench, *every_change(), "--all", code=1).stdout


def test_the_files_for_ci_agree(jitbench):
    arguments = ["--json", "-", "--junit", "c.xml", "--markdown", "c.md"]
    comparison = json.loads(compare(jitbench, *every_change(), *arguments, code=1).stdout)
    assert comparison["regressions"] == 2 and len(comparison["points"]) == 9
    assert all(each["change"] == each["label"] for each in comparison["points"])
    failures = ElementTree.parse(jitbench.folder / "c.xml").iter("failure")
    assert [failure.get("type") for failure in failures] == ["broken", "slower"]
    assert (jitbench.folder / "c.md").read_text().startswith("**2 regressions at a threshold of 5%")


@pytest.mark.parametrize(
    ("new", "fields", "reason"),
    [
        (
            point(),
            {"environment": {"gpu": "another"}},
            "the GPU was made-up GPU and is now another",
        ),
        (point(), {"environment": {"timer": "events"}}, "the timer was cupti and is now events"),
        (point(measure={"timer": "events"}), {}, "the 'timer' of demo was cupti and is now events"),
        (point(), {"complete": False}, "the new run is incomplete"),
        (point("other"), {}, "the files have no point in common"),
    ],
)
def test_files_that_cannot_be_compared_need_force(jitbench, new, fields, reason):
    old = [point(measure={"timer": "cupti"})]
    refused = compare(jitbench, old, [new], code=2, **fields)
    assert reason in refused.stderr and "--force" in refused.stderr and not refused.stdout
    assert reason in compare(jitbench, old, [new], "--force", **fields).stdout


def test_bad_files_are_refused(jitbench):
    assert "two points have the id" in compare(jitbench, [point()] * 2, [point()], code=2).stderr
    assert "none.json" in jitbench("compare", "new.json", "none.json", code=2).stderr
    assert (
        "overwrite" in compare(jitbench, [point()], [point()], "--json", "old.json", code=2).stderr
    )


def test_names_stay_text(jitbench):
    new = [each | {"status": "wrong", "time_us": None} for each in made_up.hostile()]
    outcome = compare(jitbench, made_up.hostile(), new, "--junit=c.xml", "--markdown=c.md", code=1)
    assert "\x1b" not in outcome.stdout
    assert ElementTree.parse(jitbench.folder / "c.xml").getroot().get("failures") == "8"
    assert "<img" not in (jitbench.folder / "c.md").read_text().replace("\\<", "")


def test_two_runs_of_an_edited_kernel(standin):
    for name, microseconds in {"old": 10, "same": 10, "new": 11}.items():
        spec = f"""
            code: '{SCRIPTED}'
            kernel: scripted
            pass: [{microseconds}, 0, 0, null]
            launch: {{grid: 1, block: 1}}
            """
        standin.spec("run", spec, file=f"{name}.json")
    standin("compare", "old.json", "same.json")
    assert "1 regression" in standin("compare", "old.json", "new.json", code=1).stdout
