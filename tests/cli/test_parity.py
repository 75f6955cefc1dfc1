"""Parity against nvcc run now and against the build-time binaries, with no GPU."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from bundled import LIBRARIES, WORKLOADS, name_of
from harness import ADDRESS, BINARY, ROOT, WRONG_VALUE
from parity_cases import (
    BUNDLED,
    MIX,
    PRECISE,
    SHARED,
    SM_90,
    TILED,
    built_with,
    nvcc_path,
    only,
    said,
    small,
    toolkit_with,
)
from scripted import script, variant

FMA = "out[0] = out[1] * out[2] + out[3];"


def flags_of(parity):
    return {flag["name"]: (flag["nvrtc"], flag["nvcc"]) for flag in parity["flags"]}


def test_each_flag_set_of_mix_gives_identical_code(jitbench):
    outcome = jitbench.results("parity", MIX, *SM_90, "--strict")
    for point in outcome.points:
        parity = point["parity"]
        assert (point["status"], parity["against"]) == ("compiled", "nvcc")
        assert (parity["verdict"], parity["code"], parity["cause"]) == ("pass", "identical", None)
        assert (parity["outputs"], parity["ratio"]) == (None, None)
        for figure in ("registers", "shared_bytes", "stack_bytes", "spill_bytes", "code_hash"):
            assert parity["nvcc_build"][figure] == point["build"][figure] is not None
    assert len({point["build"]["code_hash"] for point in outcome.points}) == 3
    fast = flags_of(outcome.points[1]["parity"])
    assert (fast["-ftz"], fast["-prec-div"]) == (("true", "true"), ("false", "false"))
    assert outcome.results["environment"]["nvcc"] and "Parity: 4 pass." in outcome.stdout


def test_of_several_differing_flags_only_those_that_matter_are_blamed(jitbench):
    flags = "-O2 -lineinfo -DUNUSED=1 -prec-sqrt=false --extended-lambda -ftz true"
    outcome = jitbench.results("parity", *PRECISE, "--nvcc-flags", flags, code=1)
    parity = only(outcome)
    assert parity["cause_flags"] == parity["add_to_nvrtc"] == ["-prec-sqrt=false", "-ftz=true"]
    assert flags_of(parity)["-DUNUSED"] == ("off", "1")
    assert "NVRTC has no equivalent of --extended-lambda" in said(parity)
    assert "Fix: Add -prec-sqrt=false -ftz=true to NVRTC's flags." in outcome.stdout
    assert max(map(len, outcome.stdout.splitlines())) <= 100


@pytest.mark.parametrize(
    "ours, theirs",
    [
        (["--use_fast_math"], ["-ftz=false"]),  # which does nothing until fast math is added
        (["-fmad=false"], ["-ftz=true"]),
    ],
)
def test_the_flags_to_add_make_the_two_agree(jitbench, ours, theirs):
    def run(ours, theirs, code):
        text = small("out[0] = out[1] * out[2] + 1 / out[3];", flags=ours)
        return only(jitbench.spec("parity", text, "--nvcc-flags", " ".join(theirs), code=code))

    parity = run(ours, theirs, 1)
    mended = run(ours + parity["add_to_nvrtc"], theirs + parity["add_to_nvcc"], 0)
    assert mended["code"] == "identical"


def test_the_spec_gives_nvcc_flags_for_each_point_and_the_option_overrides_them(jitbench):
    text = small(FMA, params={"fused": [True, False]}, parity={"nvcc_flags": "-fmad=$fused"})
    found = [p["parity"]["cause_flags"] for p in jitbench.spec("parity", text, code=1).points]
    assert found == [[], ["-fmad=false"]]
    jitbench.spec("parity", text, "--nvcc-flags", "")


def test_a_flag_that_changes_only_a_constant_is_found(jitbench):
    text = small("*out = gain;", above="__constant__ float gain = GAIN;", flags=["-DGAIN=2"])
    parity = only(jitbench.spec("parity", text, "--nvcc-flags=-DGAIN=3", code=1))
    assert parity["cause"] == "nvcc has -DGAIN=3 where NVRTC has -DGAIN=2."
    assert "in place of -DGAIN=2" in parity["fix"] and "another value" in said(parity)


def test_a_tiled_kernel_passes_with_a_note_unless_strict(jitbench, toolkit):
    toolkit.need_before(13, 1)  # 13.5's two compilers address shared memory alike
    options = *SM_90, "--nvcc-flags=-lineinfo"
    parity = only(jitbench.spec("parity", TILED, *options))
    assert (parity["verdict"], parity["code"], parity["cause"]) == ("pass", "different", None)
    assert "only in addresses" in said(parity) and not parity["cause_flags"]
    strict = only(jitbench.spec("parity", TILED, *options, "--strict", code=1))
    assert (strict["verdict"], strict["cause"]) == ("fail", None)


def test_a_flag_that_only_lets_nvcc_compile_is_not_blamed(jitbench, toolkit):
    above = "#if !defined(__CUDACC_RTC__) && !defined(HOSTED)\n#error no\n#endif"
    text = small(SHARED, above=above)
    parity = only(jitbench.spec("parity", text, "--nvcc-flags=-DHOSTED"))
    assert (parity["verdict"], parity["cause"]) == ("pass", None)
    assert parity["code"] == "different" or toolkit.version > (13, 0)
    refused = only(jitbench.spec("parity", text, code=1))
    assert refused["verdict"] == "fail" and "nvcc does not" in said(refused)


def test_ptx_is_compared_without_its_names(jitbench):
    text = small(FMA, arch="compute_80").replace("__global__", "static __global__")
    assert only(jitbench.spec("parity", text))["code"] == "identical"
    parity = only(jitbench.spec("parity", text, "--nvcc-flags=-fmad=false", code=1))
    assert parity["cause_flags"] == ["-fmad=false"]


def changed_lines(diff, sign):
    return " ".join(line for line in diff.splitlines()[2:] if line.startswith(sign))


def test_diff_shows_ptx_without_nvdisasm(jitbench):
    options = "--nvcc-flags=-fmad=false", "--diff"
    toolkit = toolkit_with(jitbench.folder, "nvcc")
    outcome = jitbench.spec("parity", small(FMA), *options, code=1, env=toolkit)
    diff = only(outcome)["diff"]
    assert diff.startswith("--- NVRTC (PTX)") and diff in outcome.stdout and "_Z" not in diff
    assert "fma.rn" in changed_lines(diff, "-") and "mul.rn" in changed_lines(diff, "+")


def test_points_that_have_no_nvrtc_build_have_no_parity(jitbench):
    variants = [
        {"name": "fine"},
        {"name": "ahead", "compiler": "nvcc"},
        {"name": "broken", "code": "oops"},
    ]
    outcome = jitbench.spec("parity", small(FMA, variants=variants), code=1)
    found = [(point["status"], bool(point.get("parity"))) for point in outcome.points]
    assert found == [("compiled", True), ("skipped", False), ("compile_error", False)]
    assert "compile_error: broken" in outcome.stdout


def test_without_nvcc_it_is_unavailable(jitbench):
    toolkit = toolkit_with(jitbench.folder)
    outcome = jitbench.results("parity", *PRECISE, code=3, env=toolkit)
    assert only(outcome)["verdict"] == "unavailable" and "needs nvcc" in outcome.stderr


@pytest.mark.parametrize(
    "arguments, keys, words",
    [
        (["--nvcc-flags=-arch=sm_80"], {}, "--nvcc-flags: '-arch=sm_80' cannot"),
        (["--nvcc-flags", "'-O3"], {}, "quote"),
        (["--against", "build", "--nvcc-flags=-O3"], {}, "-Dnvcc_flags"),
        (["--against", "nvc"], {}, "it takes nvcc, build, or a file"),
        ([], {"parity": {"against": "lost.so"}}, "spec.yaml:1:"),
        ([], {"parity": {"band": "wide"}}, "spec.yaml:1:"),
        ([], {"parity": {"against": ["a", "b"]}}, "spec.yaml:1:"),
        ([], {"parity": {"nvcc_flags": "-D$nothing"}}, "nothing"),
    ],
)
def test_mistakes_are_refused(jitbench, arguments, keys, words):
    spec = jitbench.write("spec.yaml", small(FMA, **keys)).name
    assert words in jitbench("parity", spec, *arguments, code=2).stderr


def test_a_folder_with_any_name_works(jitbench):
    folder = 'my "kernels" $HOME `x` it\'s é核'
    jitbench.write(f"{folder}/own headers/step.h", "#define STEP(a, b, c) ((a) * (b) + (c))\n")
    body = "out[0] = STEP(out[1], out[2], out[3]);"
    flags = ["-Iown headers"]
    parity = {"nvcc_flags": [*flags, "-fmad=false"]}
    text = small(body, above='#include "step.h"', flags=flags, parity=parity)
    spec = jitbench.write(f"{folder}/k.yaml", text)
    found = only(
        jitbench.results("parity", spec, "--diff", code=1, env={"TMPDIR": str(spec.parent)})
    )
    assert found["cause_flags"] == ["-fmad=false"] and found["diff"]


class TestBuildTimeBinaries:
    def test_the_bundled_spec_passes_without_nvcc(self, jitbench):
        toolkit = toolkit_with(jitbench.folder)
        outcome = jitbench.results("parity", "parity", "--arch", "sm_80,sm_90", env=toolkit)
        assert len(outcome.points) == 4
        for point in outcome.points:
            parity = point["parity"]
            found = parity["verdict"], parity["against"], parity["code"]
            assert found == ("pass", "build", "identical")
            assert parity["nvcc_build"]["spill_bytes"] == 0

    def test_built_without_fma_the_chain_fails_and_the_cause_is_named(self, jitbench, monkeypatch):
        built_with(monkeypatch, "no-fma")
        found = jitbench.results("parity", BUNDLED, *SM_90, code=1).by_variant
        add, chain = found["vector_add"]["parity"], found["fma_chain"]["parity"]
        assert (add["verdict"], add["code"]) == ("pass", "identical")
        assert "differ in -fmad" in said(add)
        assert (chain["verdict"], chain["cause_flags"]) == ("fail", ["-fmad=false"])

    def test_built_without_nvcc_it_says_so(self, jitbench, monkeypatch):
        built_with(monkeypatch, "no-nvcc")
        outcome = jitbench.results("parity", BUNDLED, *SM_90, code=3)
        assert {point["parity"]["verdict"] for point in outcome.points} == {"unavailable"}
        assert "Meson found no nvcc" in outcome.stderr

    def test_stale_and_missing_ones_never_pass(self, jitbench):
        for folder in ("specs", "kernels-cu"):
            shutil.copytree(ROOT / folder, jitbench.folder / folder)
        with (jitbench.folder / "kernels-cu" / "fma_chain.cu").open("a") as source:
            source.write("// edited\n")
        outcome = jitbench.results("parity", "specs/parity.yaml", *SM_90, code=3)
        assert [point["parity"]["verdict"] for point in outcome.points] == ["pass", "unavailable"]
        assert "stale" in outcome.stderr
        assert "not sm_86" in jitbench("parity", BUNDLED, "--arch", "sm_86", code=3).stderr
        foreign = jitbench("parity", *PRECISE, "--against", "build", code=3)
        assert "only the bundled kernels" in foreign.stderr

    def test_the_build_needs_none_of_the_rivals_libraries(self):
        lister = BINARY.parent / "kernels-cu" / "list_builds"
        listed = subprocess.check_output([lister, *WORKLOADS], text=True)
        assert "sgemm.cu" in listed and "cublas_v2.h" not in listed and "cufft.h" not in listed

    @pytest.mark.once
    def test_every_bundled_workload_has_one(self, jitbench):
        options = *SM_90, "--against", "build"
        toolkit = toolkit_with(jitbench.folder)  # spares the search its slower compiler
        outcome = jitbench.results("parity", *WORKLOADS, *options, code=None, env=toolkit)
        assert outcome.code in (1, 3)  # 3 where this toolkit's tiled kernels differ
        for point in outcome.points:
            parity = point["parity"]
            if point["variant"] in LIBRARIES:
                assert "no NVRTC build to compare" in point["message"]
                continue
            assert parity["code"], name_of(point)
            assert parity["verdict"] != "fail" or point["spec"] == "fma_chain", name_of(point)

    @pytest.mark.once
    def test_the_build_options_reach_the_manifest(self, tmp_path):
        def prebuild(*options):
            lister = BINARY.parent / "kernels-cu" / "list_builds"
            command = [ROOT / "tools" / "prebuild.py", f"--lister={lister}"]
            command += [f"--nvcc={nvcc_path()}", "--folder=a $b"]
            command += ["--output=out.c", "--depfile=out.d", *options, BUNDLED]
            return subprocess.run(
                command, cwd=tmp_path, capture_output=True, text=True, check=False
            )

        assert prebuild("--archs=sm_86,sm_90").returncode == 0
        manifest = json.loads(Path(tmp_path, "a $b", "manifest.json").read_text())
        assert {build["arch"] for build in manifest["builds"]} == {"sm_86", "sm_90"}
        refused = prebuild("--archs=sm_90", "--flags=--no-such-flag")
        assert refused.returncode != 0 and "-Dnvcc_flags" in refused.stderr


class TestOrderOfWorkOnAGpu:
    """With the stand-in driver, which runs no kernel."""

    def test_both_sides_are_timed(self, standin):
        outcome = standin.spec("parity", script(variant("one", 50), variant("other", 200)))
        for point, time in zip(outcome.points, (50, 200), strict=True):
            parity = point["parity"]
            assert (point["status"], parity["verdict"]) == ("ok", "pass")
            assert parity["outputs"] == "identical"
            assert 0.99 < parity["low"] <= parity["ratio"] <= parity["high"] < 1.01
            assert parity["nvcc_median_us"] == pytest.approx(time, rel=0.01)
            assert parity["jit_ms"] == pytest.approx(point["build"]["compile_ms"], abs=50)
            assert parity["jit_launches"] == pytest.approx(1e3 * parity["jit_ms"] / time, rel=0.01)
        assert "99% interval" in outcome.stdout and "JIT cost" in outcome.stdout

    def test_the_band_decides_on_the_ratio(self, standin):
        # The stand-in gives each image a time of its own, from 10 to 20 µs.
        def run(band, code):
            text = small(FMA, sizes={"n": [1, 2]}, defines=["n"], parity={"band": band})
            text = text.replace("out[3]", "out[n]")
            return [point["parity"] for point in standin.spec("parity", text, code=code).points]

        failed = [parity for parity in run("0.1%", 1) if parity["verdict"] == "fail"]
        assert failed and all("band of 0.1%" in said(parity) for parity in failed)
        assert all(parity["low"] > 1.001 or parity["high"] < 0.999 for parity in failed)
        assert [parity["verdict"] for parity in run("99%", 0)] == ["pass", "pass"]

    def test_a_fault_on_either_side_fails_and_leaves_no_time(self, standin):
        variants = (
            variant("crash", 10, ADDRESS),
            variant("late", 11, ADDRESS, after=8),
            variant("wrong", 12, WRONG_VALUE),
            variant("fine", 13),
        )
        points = standin.spec("parity", script(*variants), code=1).points
        assert [point["parity"]["verdict"] for point in points] == ["fail"] * 3 + ["pass"]
        assert (points[0]["status"], points[2]["status"]) == ("crashed", "wrong")
        for point in points[:3]:
            assert not point.get("time_us") and point["parity"]["ratio"] is None

    def test_code_for_another_gpu_is_still_compared(self, standin):
        (point,) = standin.spec("parity", small(FMA, arch="sm_80")).points
        assert (point["status"], point["parity"]["code"]) == ("compiled", "identical")
        assert "It was not run" in said(point["parity"])

    def test_builds_with_different_parameters_are_not_launched(self, standin):
        keys = {"flags": ["-DCOUNT=int"], "pass": ["out", 1]}
        text = small("*out = n;", **keys).replace("float *out", "float *out, COUNT n")
        parity = only(standin.spec("parity", text, "--nvcc-flags=-DCOUNT=long", code=1))
        assert parity["outputs"] is None and "different parameters" in said(parity)
