"""Parity's second half, on a real GPU."""

import re

import pytest
from parity_cases import BUNDLED, MIX, POWER, TILED, built_with, mix_library, only, said


@pytest.fixture
def arch(gpu_description):
    return re.search(r"sm_\d+", gpu_description)[0]


@pytest.fixture
def bundled(arch):
    if arch not in ("sm_80", "sm_90"):
        pytest.skip("the default build-time binaries are for other GPUs")
    return BUNDLED


def test_the_bundled_spec_agrees_with_the_build_time_binaries(gpu, bundled):
    outcome = gpu.results("parity", bundled)
    assert outcome.by_variant.keys() == {"vector_add", "fma_chain"}
    for point in outcome.points:
        parity = point["parity"]
        assert (point["status"], point["verify"]["against"]) == ("ok", "expect")
        assert (parity["verdict"], parity["against"]) == ("pass", "build")
        assert (parity["code"], parity["outputs"]) == ("identical", "identical")
        assert (parity["differing_values"], parity["max_ulp"]) == (0, 0)
        assert 0.99 < parity["low"] <= parity["ratio"] <= parity["high"] < 1.01
        for build in point["build"], parity["nvcc_build"]:
            assert build["load_ms"] > 0 and build["first_launch_ms"] > 0
        launches = 1e3 * parity["jit_ms"] / point["time_us"]["median"]
        assert parity["jit_launches"] == pytest.approx(launches, abs=1) and launches > 1


def assert_only_the_chain_fails(outcome):
    add, chain = (outcome.by_variant[name]["parity"] for name in ("vector_add", "fma_chain"))
    assert (add["verdict"], add["outputs"]) == ("pass", "identical")
    assert (chain["verdict"], chain["cause_flags"]) == ("fail", ["-fmad=false"])
    assert chain["outputs"] == "within_tolerance" and chain["max_ulp"] > 0
    assert 0 < chain["low"] <= chain["ratio"] <= chain["high"]


def test_binaries_built_without_fma_fail_the_chain(gpu, arch, monkeypatch):
    if arch != "sm_90":
        pytest.skip("that binary is for sm_90")
    built_with(monkeypatch, "no-fma")
    assert_only_the_chain_fails(gpu.results("parity", BUNDLED, code=1))


def test_nvcc_without_fma_fails_the_chain(gpu):
    options = "--against", "nvcc", "--nvcc-flags=-fmad=false"
    assert_only_the_chain_fails(gpu.results("parity", BUNDLED, *options, code=1))


def test_each_flag_set_of_mix_gives_identical_outputs(gpu):
    points = gpu.results("parity", MIX).points
    found = [(p["status"], p["parity"]["code"], p["parity"]["outputs"]) for p in points]
    assert found == [("ok", "identical", "identical")] * 4


def test_a_library_is_run_and_its_flags_are_named(gpu, arch):
    library = mix_library(gpu.folder, "-prec-div=false -prec-sqrt=false", arch)
    options = "--only", "flag_set=precise", "--against", library
    parity = only(gpu.results("parity", MIX, *options, code=1))
    assert sorted(parity["cause_flags"]) == ["-prec-div=false", "-prec-sqrt=false"]
    assert parity["outputs"] == "within_tolerance" and 0 < parity["max_ulp"] < 16


def test_pow_differs_by_some_ulp_with_no_flag_to_blame(gpu):
    outcome = gpu.spec("parity", POWER, code=1)
    parity = only(outcome)
    line, time = parity["reasons"]
    assert "a call of pow(float, int)" in line
    assert time == "NVRTC's build is faster than nvcc's by more than the band of 5%."
    assert (parity["code"], parity["cause"]) == ("different", None)
    assert parity["outputs"] == "within_tolerance" and 1 <= parity["max_ulp"] < 16
    assert 0 < parity["differing_values"] < 1 << 20
    assert "max ULP" in outcome.stdout


def test_a_tiled_kernel_passes_with_a_note(gpu):
    parity = only(gpu.spec("parity", TILED))
    assert (parity["verdict"], parity["code"], parity["outputs"]) == (
        "pass",
        "different",
        "identical",
    )
    assert "No flag explains" in said(parity)


@pytest.mark.parametrize("gnu, code", [("x + x", 0), ("x + 1", 1)])
def test_a_branch_that_differs_passes_only_on_equal_outputs(gpu, gnu, code):
    text = f"""
        code: |
          __global__ void twice(int *out, const int *in, int two) {{
              int i = blockIdx.x * 256 + threadIdx.x, x = in[i];
          #ifdef __GNUC__
              out[i] = {gnu};
          #else
              out[i] = x * two;
          #endif
          }}
        kernel: twice
        args:
          - {{name: out, type: int, count: 4Mi, role: out, expect: "2 * in[i]"}}
          - {{name: in, type: int, count: 4Mi, init: i}}
        pass: [out, in, 2]
        launch: {{threads: 4Mi, block: 256}}
    """
    parity = only(gpu.spec("parity", text, code=code))
    assert parity["code"] == "different" and "__GNUC__" in said(parity)
    assert ("on the ground of its run alone" in said(parity)) == (code == 0)


@pytest.mark.parametrize("expect", [", expect: 1", ""], ids=["expect", "none"])
def test_outputs_that_differ_fail_though_no_flag_does(gpu, expect):
    text = f"""
        code: |
          __global__ void which(float *out) {{
              out[threadIdx.x] = 1;
          #ifndef __CUDACC_RTC__
              if (threadIdx.x == 5) out[5] = 2;
          #endif
          }}
        kernel: which
        args: [{{name: out, type: float, count: 32, role: out{expect}}}]
        launch: {{grid: 1, block: 32}}
    """
    parity = only(gpu.spec("parity", text, code=1))
    assert (parity["verdict"], parity["cause"], parity["outputs"]) == ("fail", None, "different")
    assert (parity["differing_values"], parity["max_ulp"]) == (1, 1 << 23)
    assert "nvcc's build ran as 'wrong'" in said(parity) and parity["ratio"] is None


def test_steps_symbols_and_inout_buffers_reach_both_builds(gpu):
    text = """
        code: |
          __constant__ int step_by;
          namespace { __global__ void add(int *x) { x[threadIdx.x] += step_by; } }
          template <int By> __global__ void scale(int *x) { x[threadIdx.x] *= By; }
        args:
          - {name: x, type: int, count: 64, role: inout, init: i, expect: "(x[i] + 3) * 2"}
          - {name: step_by, type: int, value: 3, symbol: true}
        launch: {grid: 1, block: 64}
        steps: [{kernel: add, pass: [x]}, {kernel: scale<2>, pass: [x]}]
        parity: {band: 50%}
    """
    assert only(gpu.spec("parity", text))["outputs"] == "identical"


def test_diff_shows_sass_where_there_is_nvdisasm(jitbench):
    if re.search(r"nvdisasm +not found", jitbench("doctor", code=None).stdout):
        pytest.skip("there is no nvdisasm")
    options = "--arch", "sm_90", "--against", "nvcc", "--nvcc-flags=-fmad=false", "--diff"
    outcome = jitbench.results("parity", BUNDLED, *options, code=1)
    diff = outcome.by_variant["fma_chain"]["parity"]["diff"]
    assert diff.startswith("--- NVRTC (SASS)") and "-    FFMA" in diff and "+    FMUL" in diff
    assert outcome.by_variant["vector_add"]["parity"]["diff"] is None
