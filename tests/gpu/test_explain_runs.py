"""`run --explain` on planted causes and bounds. `pytest -s` shows what it says."""

import pytest
from harness import CASES

SPECS = CASES / "explain"


def explained(gpu, spec, *arguments):
    outcome = gpu.results("run", SPECS / f"{spec}.yaml", "--explain", *arguments)
    print(outcome.stdout)
    if "counters cannot be read" in outcome.stderr:
        pytest.skip(outcome.stderr)
    return {name: point["explain"] for name, point in outcome.by_variant.items()}


@pytest.mark.parametrize("spec", [p.stem for p in SPECS.glob("*.yaml") if p.stem != "bounds"])
def test_the_first_cause_is_the_planted_one_and_twins_get_none(gpu, spec):
    for name, explain in explained(gpu, spec).items():
        causes = [cause["cause"] for cause in explain["causes"]]
        if "slow-" in name:
            assert causes[:1] == [name.rsplit("-", 1)[1]], (name, explain["causes"])
        elif name == "twin":
            assert causes == []


def test_each_bound_is_named_and_any_counter_is_read(gpu):
    found = explained(gpu, "bounds", "--counters", "dram__bytes_read.sum,no__such.sum")
    assert {name: f"by-{one['bound']['by']}" for name, one in found.items()} == {
        n: n for n in found
    }
    assert found["by-dram"]["counters"]["dram__bytes_read.sum"] == pytest.approx(2**29, rel=0.05)
