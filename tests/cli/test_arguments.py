"""Kinds of argument and launch, as far as they can be checked without a GPU."""

import pytest
from harness import CASES


@pytest.mark.once
@pytest.mark.parametrize("spec", sorted((CASES / "arguments").glob("*.yaml")), ids=lambda p: p.stem)
def test_compile_finds_each_misfit_and_no_other(jitbench, spec):
    outcome = jitbench.results("compile", spec, "--arch", "sm_90", code=None)
    assert "error" not in outcome.stderr
    for point in outcome.points:
        named = point["variant"].rsplit("-", 1)[-1]
        wanted = "compiled" if named in ("ok", "wrong") else named
        assert point["status"] == wanted, (point["variant"], point["message"])


SIZED = """
    code: |
      struct Cell { char tag; double value; };
      template <int N> struct Stage { float values[N]; };
      __global__ void k(float *out) {}
    kernel: k
    sizes: {n: [3, 5]}
    args: [{name: out, type: float, count: 1, role: scratch}]
"""


@pytest.mark.parametrize(
    ("shared", "wanted"),
    [("n * sizeof(Cell)", [48, 80]), ('{cpp: "sizeof(Stage<n>) + alignof(Cell)"}', [20, 28])],
)
def test_the_compiler_gives_sizes(jitbench, shared, wanted):
    spec = f"{SIZED}    launch: {{grid: 1, block: 1, shared: {shared}}}\n"
    points = jitbench.spec("compile", spec, "--arch", "sm_90").points
    assert [point["launch"]["shared"] for point in points] == wanted


@pytest.mark.parametrize("use", ["where: sizeof(Cell) > 1", "defines: {N: $(sizeof(Cell))}"])
def test_a_build_cannot_depend_on_its_own_answers(jitbench, use):
    spec = jitbench.write("spec.yaml", f"{SIZED}    launch: {{grid: 1, block: 1}}\n    {use}\n")
    assert "needed before compiling" in jitbench("check", spec, code=2).stderr


def test_a_symbol_is_found_in_ptx_too(jitbench):
    spec = CASES / "arguments" / "constant-pointers.yaml"
    assert (
        jitbench.results("compile", spec, "--arch", "compute_90").points[0]["status"] == "compiled"
    )
