"""The specs in specs/examples/ give right answers."""

import pytest
from bundled import EXAMPLES, NEED_SM_90, assert_clean, assert_verified

pytestmark = pytest.mark.once


@pytest.fixture
def examples(gpu):
    """Those that this GPU can run."""
    arch = gpu.results("compile", EXAMPLES[0].with_stem("softmax")).points[0]["arch"]
    recent = int(arch.removeprefix("sm_")) >= 90
    return [spec for spec in EXAMPLES if recent or spec.stem not in NEED_SM_90]


def test_every_example_verifies(gpu, examples):
    outcome = gpu.results("run", *examples, code=None)
    assert_verified(outcome.points)
    assert outcome.code == 0, outcome.stderr
    against = {point["spec"]: point["verify"]["against"] for point in outcome.points}
    assert (against["layernorm"], against["softmax"]) == ("reference", "file")


@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_every_example_is_clean(gpu, examples, tool):
    assert_clean(gpu, tool, examples)
