"""Kinds of argument and launch, as far as they can be checked without a GPU."""

import pytest
from harness import CASES


@pytest.mark.once
@pytest.mark.parametrize("spec", sorted((CASES / "arguments").glob("*.yaml")), ids=lambda p: p.stem)
def test_compile_finds_each_misfit_and_no_other(jitbench, spec):
    for point in jitbench.results("compile", spec, "--arch", "sm_90", code=None).points:
        named = point["variant"].rsplit("-", 1)[-1]
        wanted = "compiled" if named in ("ok", "wrong") else named
        assert point["status"] == wanted, (point["variant"], point["message"])
