"""Every kind of argument and launch, on a real GPU."""

import pytest
from harness import CASES, assert_named_statuses


@pytest.mark.parametrize("spec", sorted((CASES / "arguments").glob("*.yaml")), ids=lambda p: p.stem)
def test_each_variant_gets_the_status_that_it_names(gpu, spec):
    outcome = gpu.results("run", spec, code=None)
    print(outcome.stderr)
    assert_named_statuses(outcome)
    for point in outcome.points:
        assert point["status"] != "ok" or not (point["verify"] or {}).get("weak"), point["verify"]
        assert point["status"] != "ok" or point["time_us"]["median"] > 0
