"""What the closing words say of the baseline, of accuracy and of the checks."""

import pytest
from made_up import contest, point, report, versus
from scripted import OUT, script, variant

FLOAT, BF16 = 2.0**-23, 2.0**-7


def words(outcome):
    return " ".join(outcome.stdout.split())


def two_by_two(naive=(770, 230), fused=(10, 12)):
    """Each point is compared with `naive` at its own block size."""
    points = contest(
        *(
            point(name, median, params={"block": block})
            for name, medians in {"naive": naive, "fused": fused}.items()
            for block, median in zip((32, 256), medians, strict=True)
        )
    )
    points[3]["versus"] = versus(points[3], points[1])
    return points


def test_the_win_is_over_the_best_point_of_the_baseline(jitbench):
    said = words(report(jitbench, two_by_two()))
    assert "It is 23.00x faster than the baseline's best, naive block=256 (99% interval 22.98x to 23.02x)." in said  # fmt: skip
    assert "77.00x faster than" not in said


@pytest.mark.parametrize("earlier_leader", [False, True])
def test_a_win_that_was_not_paired_has_no_interval(jitbench, earlier_leader):
    points = two_by_two()
    points[1]["versus_leader"] = versus(points[1], points[3]) if earlier_leader else None
    said = words(report(jitbench, points))
    assert "23.00x faster than the baseline's best, naive block=256 (by medians, as the two were not paired)." in said  # fmt: skip


def test_a_tie_with_the_best_point_of_the_baseline_is_no_win(jitbench):
    said = words(report(jitbench, two_by_two(naive=(770, 10.01))))
    assert "It is the same as the baseline's best, naive block=256" in said
    assert "faster than" not in said


def test_a_wrong_point_is_not_the_best_of_the_baseline(jitbench):
    points = two_by_two()
    points[1] = point("naive", params={"block": 256}, status="wrong")
    said = words(report(jitbench, points, code=1))
    assert "77.00x faster than the baseline, naive block=32" in said


def checked(name, median, rms_rel, epsilon=FLOAT, against="expect", **verify):
    verify |= {"against": against, "rms_rel": rms_rel, "epsilon": epsilon}
    return point(name, median, verify=verify)


@pytest.mark.parametrize(
    ("errors", "epsilon", "sentence"),
    [
        ((1e-7, 3e-5), FLOAT, "It is less accurate than slow: its rms error is 3.0e-05, against 1.0e-07."),
        ((3e-5, 0), FLOAT, "It is more accurate than slow, whose rms error is 3.0e-05."),
        ((1e-4, 8e-3), BF16, "It is less accurate than slow"),
        ((0, 2e-7), FLOAT, None),
        ((0, 2e-3), BF16, None),
        ((1e-5, 5e-5), FLOAT, None),
    ],
)  # fmt: skip
def test_a_large_gap_in_accuracy_is_shown(jitbench, errors, epsilon, sentence):
    slow, fast = checked("slow", 20, errors[0], epsilon), checked("fast", 10, errors[1], epsilon)
    said = words(report(jitbench, contest(slow, fast)))
    if sentence:
        assert sentence in said and "vs baseline rms error" in said
    else:
        assert "accurate" not in said and "rms" not in said


def test_a_distance_from_the_baseline_is_not_called_an_error(jitbench):
    slow = checked("slow", 20, None, against="none")
    said = words(report(jitbench, contest(slow, checked("fast", 10, 3e-5, against="baseline"))))
    assert "Its output differs from the baseline's by 3.0e-05 rms" in said
    assert "accurate" not in said


@pytest.mark.parametrize(("inputs", "sets"), [(1, "only one set"), (2, "2 sets")])
def test_every_report_says_how_the_leader_was_checked(jitbench, inputs, sets):
    points = contest(
        checked("slow", 20, 0, inputs=inputs, launches=9),
        checked("fast", 10, 0, inputs=inputs, launches=203),
    )
    files = {"--html": "out.html", "--markdown": "out.md", "--junit": "out.xml"}
    said = words(report(jitbench, points, *(word for pair in files.items() for word in pair)))
    sentence = f"The leader was checked in 203 executions, on {sets} of inputs."
    assert sentence in said
    assert all(sentence in (jitbench.folder / file).read_text() for file in files.values())


def test_a_run_records_what_those_words_need(standin):
    outcome = standin.spec("run", script(variant("a", 10), args=[OUT | {"type": "f32"}]))
    verify = outcome.points[0]["verify"]
    assert verify["epsilon"] == pytest.approx(FLOAT)
    assert f"It was checked in {verify['launches']} executions, on only one set" in words(outcome)
