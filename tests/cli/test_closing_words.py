"""What the closing words say of the baseline, of accuracy and of the checks."""

import pytest
from made_up import contest, point, report, versus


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
