"""Host functions and Python references, as far as they go with no GPU."""

import re
import sys

import pytest
from harness import ROOT
from manual import blocks

LAUNCHERS = """
    code: |
        __global__ void fill(float *out) { out[threadIdx.x] = 1; }
        template <int N> void launch(float *out, cudaStream_t stream) { fill<<<1, N, 0, stream>>>(out); }
    args:
      - {name: out, type: float, count: 32, role: out, expect: "1"}
      - {name: whole, type: int, count: 32}
"""
CHECKED = """
    code: "__global__ void k(int *out, const float *x) {}"
    kernel: k
    sizes: {n: 4}
    let: {scale: 2.5}
    args:
      - {name: out, type: int, count: n, role: out}
      - {name: x, type: float, count: n}
    launch: {grid: 1, block: 32}
    measure: {samples: 3}
    reference: {python: "reference.py:wanted"}
"""


@pytest.mark.once
def test_arguments_are_checked_against_the_signature(jitbench):
    variants = """
    call: launch<32>
    variants:
      - {name: fits, pass: [out, stream]}
      - {name: few, pass: [out]}
      - {name: swapped, pass: [stream, out]}
      - {name: mistyped, pass: [whole, stream]}
      - {name: graph, pass: [out, stream], measure: {submit: graph}}
    """
    points = jitbench.spec("compile", LAUNCHERS + variants, "--arch", "sm_90", code=1).by_variant
    assert points.pop("fits")["status"] == "compiled"
    assert {point["status"] for point in points.values()} == {"bad_arguments"}
    assert "takes 2 parameters" in points["few"]["message"]
    assert "it takes float *, not a cudaStream_t" in points["swapped"]["message"]
    assert "'whole' is a buffer of int" in points["mistyped"]["message"]
    assert "cannot be submitted as a graph" in points["graph"]["message"]


@pytest.mark.once
def test_only_an_optional_variant_is_skipped_for_what_the_machine_lacks(jitbench):
    variants = """
    call: launch<32>
    pass: [out, stream]
    variants:
      - {name: library, link: [absent], optional: true}
      - {name: header, code: "#include <absent.h>", optional: true}
      - {name: needed, code: "#include <absent.h>"}
    """
    points = jitbench.spec("compile", LAUNCHERS + variants, "--arch", "sm_90", code=1).points
    assert [point["status"] for point in points] == ["skipped", "skipped", "compile_error"]
    assert "-labsent" in points[0]["message"] and "absent.h" in points[1]["message"]


@pytest.mark.once
def test_what_the_linker_lacks_is_named_once(jitbench):
    spec = """
    code: |
        void helper(int);
        extern "C" void other();
        void launch(float *) { helper(1); other(); helper(2); }
    call: launch
    args: [{name: out, type: float, count: 1}]
    """
    (point,) = jitbench.spec("compile", spec, "--arch", "sm_90", code=1).points
    assert "defined elsewhere: helper(int), other; name each library" in point["message"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("call: launch<32>\nkernel: fill", "cannot both be set"),
        ("call: launch<32>\nlink: [-lcublas]", "is no library's name or path"),
        ("kernel: fill\nlaunch: {grid: 1, block: 1}\npass: [stream]", "'stream' is not an axis"),
        ("call: f\nreference: {python: reference.py}", "is not FILE:FUNCTION"),
        ("call: f\nreference: {python: 'absent.py:f'}", "absent.py"),
        ("call: f\nreference: {python: 'r.py:f', pass: [out]}", "cannot have 'pass'"),
        ("call: f\nreference: {call: f, arrays: torch}", "cannot have 'arrays'"),
    ],
)
def test_a_mistake_is_named(jitbench, keys, message):
    spec = jitbench.write("spec.yaml", LAUNCHERS + re.sub("^", "    ", keys, flags=re.M))
    assert message in jitbench("check", spec, code=2).stderr


@pytest.mark.once
def test_init_offers_launchers(jitbench):
    source = (ROOT / "tests" / "cases" / "call" / "gemm.cu").read_text()
    jitbench.write(
        "library.cu", source.replace("#include <cublas_v2.h>", "") + "__global__ void another() {}"
    )
    launchers = jitbench("init", "library.cu").stdout.partition("and 4 launchers:")[2]
    assert "run_and_wait(" in launchers and "run_cublas(" in launchers
    own = source[source.index("template") : source.index("void run_half")]
    spec = jitbench("init", jitbench.write("own.cu", own).name, "--kernel", "run_tiled").stdout
    assert "call: " in spec and "pass: [c, a, b, n, stream]" in spec and "launch:" not in spec
    assert "TILE: [16]" in spec and "count: n * n" in spec


def test_the_manuals_example_is_a_spec(jitbench):
    assert len(jitbench.spec("check", blocks("host-functions", "yaml")[0]).points) == 3


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "assert (x.shape, x.dtype, n, scale) == ((4,), 'f4', 4, 2.5); return [[1, 2], [3, 4]]",
            "",
        ),
        ("return 1 / 0", r'(?s)Traceback.*reference.py", line 2, in wanted.*ZeroDivisionError'),
        ("return [1, 2]", "'out' has 2 elements, not 4"),
        ("return [1, 2, 3, 4.5]", "has 4.5, which int cannot hold"),
        ("return {'x': x}", "it returned 'x', but the outputs are out"),
        ("return", "did not return the output 'out'"),
        ("raise SystemExit", "called exit before it had returned"),
    ],
)
def test_a_python_reference_gets_what_it_names_and_its_faults_are_shown(standin, body, message):
    standin.write("reference.py", f"def wanted(x, n, scale):\n    {body}\n")
    python = {"JITBENCH_PYTHON": sys.executable}
    (point,) = standin.spec("run", CHECKED, code=bool(message), env=python).points
    if message:
        assert re.search(message, point["message"]) and "<string>" not in point["message"]
    else:
        assert point["verify"]["against"] == "reference"
