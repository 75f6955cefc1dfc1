"""How `selftest` judges its cases. Whether they are caught is for the GPU suite to show."""

from xml.etree import ElementTree

import pytest
from harness import ROOT
from made_up import contest, point, report

SPECS = sorted((ROOT / "src" / "selftest").glob("*/*.yaml"))
SELFTEST = {"environment": {"command": "selftest"}}
WEAK = {"verify": {"against": "expect", "weak": "zeros would pass"}}
WRONG = {"status": "wrong", "message": "1 of 9 differ"}


def words(outcome):
    return " ".join(outcome.stdout.split())


def junit_failures(jitbench):
    cases = ElementTree.parse(jitbench.folder / "out.xml").iter("testcase")
    return [case.get("name").split()[0] for case in cases if case.find("failure") is not None]


def test_caught_faults_are_no_findings(jitbench):
    timed = contest(point("a-ok"), point("b-twin"), point("c-slower", 11), point("d-faster", 9))
    points = [*timed, point("e-wrong", **WRONG), point("f-weak", **WEAK)]
    said = words(report(jitbench, points, "--junit", "out.xml", "--markdown", "out.md", **SELFTEST))
    assert "e-wrong wrong" in said and "c-slower 1.10x slower" in said and "a-ok" not in said
    assert "1 of 1 planted faults were caught." in said and said.endswith("The self-test passed.")
    assert not junit_failures(jitbench)
    assert "self-test passed" in (jitbench.folder / "out.md").read_text().replace("\\", "")
    assert "a-ok ok" in words(report(jitbench, points, "--all", **SELFTEST))
    report(jitbench, points, code=1)  # the names mean nothing in another command's results


@pytest.mark.parametrize(
    ("case", "outcome"),
    [
        (point("x-wrong"), "ok"),
        (point("x-wrong", **WEAK), "weak: zeros would pass"),
        (point("x-wrong", status="crashed"), "crashed"),
        (point("x-wrong", status="compile_error"), "compile_error"),
        (point("x-wrong", status="skipped"), "skipped"),
        (point("x-weak"), "ok"),
        (point("x-ok", **WEAK), "weak"),
        (point("x-ok", **WRONG), "wrong: 1 of 9 differ"),
        (point("x-twin", 10.3), "3.0% slower"),
        (point("x-twin", 9.7), "3.0% faster"),
        (point("x-twin", **WRONG), "wrong"),
        (point("x-slower"), "+0.00% same"),
        (point("x-faster", 11), "1.10x slower"),
    ],
)
def test_any_other_outcome_is_a_miss(jitbench, case, outcome):
    points = contest(point("a-ok"), case)
    said = words(report(jitbench, points, "--junit", "out.xml", code=1, **SELFTEST))
    assert f"Missed: demo {case['variant']} is " in said and f"came out as {outcome}" in said
    assert "MISSED" in said and said.endswith("The self-test failed.")
    assert junit_failures(jitbench) == [case["variant"]]


def test_a_twin_must_have_been_compared(jitbench):
    outcome = report(jitbench, [point("a-ok"), point("b-twin")], code=1, **SELFTEST)
    assert "came out as not compared" in words(outcome)


def test_an_interrupted_one_has_not_passed(jitbench):
    points = [point("a-ok"), point("b-wrong", status="planned")]
    said = words(report(jitbench, points, code=1, complete=False, **SELFTEST))
    assert "Incomplete" in said and "passed" not in said and "Missed" not in said


@pytest.mark.once
def test_it_fails_on_a_driver_that_runs_no_kernel(standin):
    outcome = standin.results("selftest", "--seed", 7, code=1)
    assert {point["spec"] for point in outcome.points} == {spec.stem for spec in SPECS}
    assert outcome.results["complete"] and outcome.results["environment"]["seed"] == 7
    assert {point["status"] for point in outcome.points} == {"ok"}  # so each one was built
    endings = [point["variant"].rsplit("-", 1)[-1] for point in outcome.points]
    assert set(endings) == {"ok", "wrong", "weak", "twin", "slower", "faster"}
    assert f"0 of {endings.count('wrong')} planted faults were caught." in outcome.stdout
    assert [path.name for path in standin.folder.iterdir()] == ["results.json"]


def test_it_takes_one_gpu_and_needs_it(jitbench):
    assert "one GPU" in jitbench("selftest", "--device", "0,1", code=2).stderr
    assert "no GPU" in jitbench("selftest", code=3).stderr
