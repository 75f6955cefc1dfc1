"""report, as a gate: it passes only results that are whole and checked."""

from xml.etree import ElementTree

import pytest
from made_up import contest, parity, point, report, save

WEAK = {"verify": {"against": "expect", "weak": "zeros would pass"}}


@pytest.mark.parametrize(
    ("points", "fields", "words", "element"),
    [
        ([point()], {"complete": False}, "Incomplete", "failure"),
        (
            [point()],
            {"shards": [{"sweep": "s", "index": 0, "count": 2, "complete": True}]},
            "only shard 0 of 2",
            "failure",
        ),
        ([], {}, "no points", "failure"),
        ([point(parity=parity("unavailable"))], {}, "parity unavailable", "error"),
        ([point(**WEAK)], {}, "zeros would pass", "failure"),
    ],
)
def test_it_renders_and_fails(jitbench, points, fields, words, element):
    assert words in report(jitbench, points, "--junit", "r.xml", code=1, **fields).stdout
    root = ElementTree.parse(jitbench.folder / "r.xml").getroot()
    assert root.find(f".//{element}") is not None and root.get(f"{element}s") == "1"


def merged(jitbench, *files, code):
    names = [save(jitbench, points, f"{at}.json") for at, points in enumerate(files)]
    return jitbench.results("report", *names, code=code)


@pytest.mark.parametrize(
    ("earlier", "later", "status"),
    [
        (point(status="wrong"), point(), "wrong"),
        (point(), point(status="wrong"), "wrong"),
        (point(status="crashed"), point(status="skipped"), "crashed"),
        (point(status="timeout"), point(status="planned", build=None), "timeout"),
        (point(status="wrong"), point(build={"code_hash": "mended"}), "ok"),
        (point(status="compile_error", build=None), point(), "ok"),
        (point(status="bad_arguments"), point(status="compiled"), "compiled"),
    ],
)
def test_a_failure_stands_until_something_is_mended(jitbench, earlier, later, status):
    outcome = merged(jitbench, [earlier], [later], code=int(status not in ("ok", "compiled")))
    assert [each["status"] for each in outcome.points] == [status]


def test_a_parity_failure_stands_until_either_side_changes(jitbench):
    def side(verdict, code):
        return [point(parity=parity(verdict, nvcc_build={"code_hash": code}))]

    merged(jitbench, side("fail", "a"), side("pass", "a"), code=1)
    merged(jitbench, side("fail", "a"), side("pass", "b"), code=0)


def test_a_weak_point_never_leads_a_merge(jitbench):
    outcome = merged(jitbench, contest(point("a", 10)), [point("b", 5, **WEAK)], code=1)
    assert [each["best"] for each in outcome.points] == [True, False]


def test_times_by_different_methods_are_not_ranked(jitbench):
    old = save(jitbench, [point("a")], "old.json")
    for spec, code in (("demo", 2), ("other", 0)):
        new = save(jitbench, [point("b", spec=spec)], "new.json", {"method": 2})
        outcome = jitbench("report", old, new, code=code)
        assert ("measuring method" in outcome.stderr) == bool(code)
