"""No run throws away results that it has not replaced."""

import json

from harness import WRONG_VALUE
from scripted import LOG, RUN, held, ladder, launched, script, variant


def resume(standin, *arguments, spec="spec.yaml", **options):
    return standin.results("run", spec, "--resume", *arguments, **options)


def by_id(outcome):
    return {point["id"]: point for point in outcome.points}


def leaders(outcome):
    return [point["variant"] for point in outcome.points if point["best"]]


def test_a_selection_leaves_the_other_points_as_they_were(standin):
    first = by_id(standin.spec("run", ladder(2, 3)))
    again = resume(standin, "--only", "n=1", "--only", "p=2")
    assert again.results["complete"] and by_id(again).keys() == first.keys()
    for point in again.points:
        earlier = first[point["id"]]
        assert point["best"] == earlier["best"]
        assert point == earlier or (point["sizes"]["n"], point["params"]["p"]) == (1, 2)
    resume(standin, env=LOG)
    assert not launched(standin)


def test_other_specs_and_other_values_add_to_the_file(standin):
    standin.spec("run", ladder(1, 2))
    standin.write("other.yaml", script(variant("a", 10)))
    assert len(resume(standin, spec="other.yaml").points) == 3
    assert len(resume(standin, "--set", "n=7").points) == 5
    assert len(resume(standin).points) == 5


def test_a_point_that_its_spec_has_lost_goes(standin):
    standin.spec("run", script(variant("a", 10), variant("b", 5, WRONG_VALUE)), code=1)
    rest = standin.spec("run", script(variant("a", 10)), "--resume")
    assert list(rest.by_variant) == ["a"] and "no longer have 1 of the file's points" in rest.stderr


def test_parts_of_one_problem_are_ranked_together(standin):
    standin.spec("run", script(variant("a", 10), variant("b", 20)), "--only", "variant=a")
    both = resume(standin, "--only", "variant=b")
    assert leaders(both) == ["a"] and both.by_variant["a"]["unraced"]


def test_a_point_from_before_an_edit_stays_but_does_not_lead(standin):
    standin.spec("run", script(variant("a", 10), variant("b", 20)))
    edited = script(variant("a", 40), variant("b", 30))
    both = standin.spec("run", edited, "--resume", "--only", "variant=b")
    assert leaders(both) == ["b"] and "measured before" in both.by_variant["a"]["warnings"][0]


def test_points_of_another_gpu_are_not_passed_off_as_this_ones(standin):
    results = standin.spec("run", ladder(2, 1)).results
    results["environment"]["gpu"] = "another GPU"
    standin.write("results.json", json.dumps(results))
    refused = resume(standin, "--only", "n=1", code=2)
    assert "another GPU" in refused.stderr and refused.results == results


def test_a_journal_lasts_until_new_results_replace_it(standin):
    standin.write("spec.yaml", ladder(2, 2))
    with held(standin, 200, *RUN):
        pass
    journal = standin.folder / "results.json.journal"
    kept = journal.read_text()
    assert kept.count("\n") > 2
    with held(standin, 100, *RUN):
        pass
    assert journal.read_text() == kept
    standin(*RUN, env={"JITBENCH_TOOLKIT": "nowhere"}, code=3)
    assert journal.read_text() == kept
    assert len(resume(standin, "--only", "n=2").points) == 4 and not journal.exists()
