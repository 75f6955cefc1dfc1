"""compare, as a gate for CI."""

import json
from xml.etree import ElementTree

import made_up
import pytest
from harness import SCRIPTED
from made_up import parity, point, save
from scripted import OUT, script, variant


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
    assert lines[1:4] == [
        "broken demo broken 10.00 us wrong same",
        "untimed demo untimed 10.00 us skipped same",
        "slower demo slower 10.00 us 12.00 us +20.0% same",
    ]
    assert {"missing demo missing 10.00 us -", "added demo added - 10.00 us"} <= set(lines)
    assert "3 of 9 differ" in lines and "demo unchanged" not in outcome.stdout
    assert "demo unchanged" in compare(jitbench, *every_change(), "--all", code=1).stdout


def test_the_files_for_ci_agree(jitbench):
    arguments = ["--json", "-", "--junit", "c.xml", "--markdown", "c.md"]
    comparison = json.loads(compare(jitbench, *every_change(), *arguments, code=1).stdout)
    assert comparison["regressions"] == 4 and len(comparison["points"]) == 9
    assert all(each["change"] == each["label"] for each in comparison["points"])
    failures = ElementTree.parse(jitbench.folder / "c.xml").iter("failure")
    assert [failure.get("type") for failure in failures] == [
        "broken",
        "untimed",
        "slower",
        "missing",
    ]
    assert (jitbench.folder / "c.md").read_text().startswith("**4 regressions at a threshold of 5%")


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
        (point(), {"environment": {"command": "parity"}}, "the command was run and is now parity"),
        (
            point(),
            {"shards": [{"sweep": "s", "index": 0, "count": 2, "complete": True}]},
            "the run was the whole sweep and is now shard 0 of 2",
        ),
        (point("other"), {}, "the files have no point in common"),
    ],
)
def test_files_that_cannot_be_compared_need_force(jitbench, new, fields, reason):
    old = [point(measure={"timer": "cupti"})]
    refused = compare(jitbench, old, [new], code=2, **fields)
    assert reason in refused.stderr and "--force" in refused.stderr and not refused.stdout
    assert reason in compare(jitbench, old, [new], "--force", "--allow-missing", **fields).stdout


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


def changes(jitbench, old, new, *arguments, **options):
    """Each point's change, with a star on regressions."""
    outcome = compare(jitbench, old, new, "--json", "-", *arguments, code=None, **options)
    points = json.loads(outcome.stdout)["points"]
    assert outcome.code == any(each["regression"] for each in points)
    return [each["change"] + "*" * each["regression"] for each in points]


def built(status="compiled", **resources):
    return point(
        status=status, build={"stack_bytes": 0, "spill_bytes": 0, "registers": 16, **resources}
    )


WEAK = {"verify": {"against": "expect", "weak": "zeros would pass"}}


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (point(), point(time_us=None), "untimed*"),
        (built(), built("skipped"), "untimed*"),
        (built() | {"launch": {"launches": 1}}, built() | {"launch": {"launches": 0}}, "untimed*"),
        (point(status="skipped"), point(status="skipped"), "unchanged"),
        (point(status="skipped"), point(status="crashed"), "broken*"),
        (point(status="wrong"), point(status="skipped"), "failing"),
        (point(parity=parity("pass")), point(parity=parity("unavailable")), "broken*"),
        (point(parity=parity("unavailable")), point(parity=parity("fail")), "broken*"),
        (point(), point(**WEAK), "broken*"),
        (point(**WEAK), point(status="wrong"), "broken*"),
        (point(**WEAK), point(**WEAK), "failing"),
        (point(**WEAK), point(), "fixed"),
        (point(), point(verify={"against": "baseline"}), "unchecked*"),
        (point(verify={"against": "baseline"}), point(verify={"against": "none"}), "unchecked*"),
        (point(), point(verify={"against": "reference"}), "unchanged"),
        (point(status="wrong"), point(yardstick=True), "unchecked*"),
        (built(), built(stack_bytes=8), "spilling*"),
        (built(stack_bytes=8), built(stack_bytes=8, spill_bytes=4), "spilling*"),
        (built(stack_bytes=8), built(stack_bytes=16), "resources"),
        (built(), built(registers=12), "resources"),
        (built("ok"), built("ok", spill_bytes=4), "unchanged"),
    ],
)
def test_what_counts_as_a_regression(jitbench, old, new, change):
    assert changes(jitbench, [old], [new]) == [change]


def test_new_points_must_pass_and_old_ones_stay(jitbench):
    assert changes(jitbench, [point()], [point(), point("b", status="wrong")])[0] == "broken*"
    old, new = [point(), point("b")], [point(), point("b", 100, params={"unroll": 1})]
    assert changes(jitbench, old, new) == ["missing*", "added", "unchanged"]
    assert changes(jitbench, old, new, "--allow-missing")[0] == "missing"


def test_a_search_may_try_other_points_but_must_do_as_well(jitbench):
    searches = [{"spec": "demo", "strategy": "random"}]
    old = made_up.contest(point("a", 20), point("b", 10), point("c", 30))
    for median, first in ((10.2, "untried"), (11, "missing*")):
        new = made_up.contest(point("a", 20), point("d", median))
        assert changes(jitbench, old, new, searches=searches)[:2] == [first, "untried"]


def test_changed_resources_are_listed(jitbench):
    assert (
        "regs 16 to 12, stack 0 to 8"
        in compare(jitbench, [built()], [built(registers=12, stack_bytes=8)], code=1).stdout
    )


def test_another_measuring_method_is_not_blamed_on_the_kernel(jitbench):
    old, new = [point("a"), point("b")], [point("a", 20), point("b", status="wrong")]
    newer = {"environment": {"method": 2}}
    assert (
        "method was revision 1 and is now 2" in compare(jitbench, old, new, code=2, **newer).stderr
    )
    assert changes(jitbench, old, new, "--force", **newer) == ["broken*", "incomparable"]


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"args": [OUT | {"count": 32}]}, "other buffer sizes or metrics"),
        ({"metrics": {"bytes": 8}}, "other buffer sizes or metrics"),
        ({"measure": {"cache": "warm"}}, "the 'cache' of spec was cold and is now warm"),
    ],
)
def test_other_work_behind_an_id_is_neither_faster_nor_ranked(standin, edit, reason):
    def run(file, us, *arguments, **keys):
        spec = script(variant("a", us), variant("b", us + 1), **keys)
        return standin.spec("run", spec, *arguments, file=file)

    assert run("old.json", 10).results["environment"]["method"] == 2
    run("new.json", 5, **edit)
    assert reason in standin("compare", "old.json", "new.json", code=2).stderr
    assert "2 incomparable" in standin("compare", "old.json", "new.json", "--force").stdout
    run("a.json", 10, "--only", "variant=a")
    run("b.json", 5, "--only", "variant=b", **edit)
    for first in ("a.json", "old.json"):
        assert reason in standin("report", first, "b.json", code=2).stderr
    standin("report", "old.json", "new.json")


def test_variants_with_buffers_of_their_own_are_ranked_across_files(standin):
    own = {"args": [OUT, {"name": "more", "type": "int", "count": 9, "role": "scratch"}]}
    spec = script(variant("a", 10), variant("b", 5, measure={"cache": "warm"}, **own))
    for name in "ab":
        standin.spec("run", spec, "--only", f"variant={name}", file=f"{name}.json")
    assert standin.results("report", "a.json", "b.json").by_variant["b"]["best"]
