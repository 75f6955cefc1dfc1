"""The stand-alone programs in tests/programs/, from `init` to machine code, with no edit."""

import re
import shutil

import pytest
import yaml
from harness import ROOT

PROGRAMS = ROOT / "tests" / "programs"

# Every kernel, with the template arguments that its program gives it.
KERNELS = {
    "block_scan.cu": ["running_totals<128, 4>"],
    "branches.cu": ["horner"],
    "c_style.cu": ["wave", "ranges"],
    "classes.cu": ["advance"],
    "coursework.cu": ["matMul", "noise"],
    "macros.cu": ["ops::add_kernel", "ops::mul_kernel", "weigh"],
    "modern.cu": ["lab::norms<float, 2>"],
    "project/main.cu": ["project::smooth"],
    "specialised.cu": ["apply<float, true>"],
    "strings.cu": ["mark_vowels"],
    "tensor_cores.cu": ["tile_product", "narrow"],
    "windows/kernel.cu": ["addKernel"],
}
LAUNCHERS = {"macros.cu": ["ops::add", "ops::mul"]}

# The two compilers give different code for these.
COMPILED_DIFFERENTLY = {"block_scan.cu", "c_style.cu", "coursework.cu"}


@pytest.fixture(params=KERNELS)
def program(request, tmp_path, toolkit):
    if request.param == "block_scan.cu":
        toolkit.need(12, 9)  # for CUB under NVRTC
    if request.param == "tensor_cores.cu":
        toolkit.need_header("cublas_v2.h")
    shutil.copytree(PROGRAMS, tmp_path / "programs")
    return tmp_path / "programs" / request.param, KERNELS[request.param]


def test_every_program_is_listed():
    assert {str(path.relative_to(PROGRAMS)) for path in PROGRAMS.rglob("*.cu")} == set(KERNELS)


def test_what_init_prints_is_checked_and_compiled_as_it_stands(jitbench, program):
    source, kernels = program
    if len(kernels) > 1:
        listed = kernels + LAUNCHERS.get(source.name, [])
        assert re.findall(r"^  ([\w:]+)", jitbench("init", source).stdout, re.MULTILINE) == listed
    specs = []
    for index, kernel in enumerate(kernels):
        choice = ["--kernel", kernel.split("<")[0]] if len(kernels) > 1 else []
        specs.append(source.with_name(f"spec{index}.yaml"))
        specs[-1].write_text(jitbench("init", source, *choice).stdout)
        spec = yaml.load(specs[-1].read_text(), yaml.BaseLoader)
        named = re.sub(
            r"\$(\w+)", lambda name, spec=spec: spec["params"][name[1]][0], spec["kernel"]
        )
        assert named.split("(")[0] == kernel  # matMul is overloaded
    assert jitbench("check", *specs).stderr == ""
    points = jitbench.results("compile", *specs, "--arch", "sm_90").points
    assert [(p["status"], p["warnings"]) for p in points] == [("compiled", [])] * len(kernels)
    assert not any("-cubin" in point["build"]["options"] for point in points)


@pytest.mark.once
@pytest.mark.parametrize("program", sorted(set(KERNELS) - COMPILED_DIFFERENTLY), indirect=True)
def test_nvrtc_gives_the_machine_code_that_nvcc_gives(jitbench, program):
    source, kernels = program
    spec = source.with_name("spec.yaml")
    both = "variants: [{name: nvrtc, compiler: nvrtc}, {name: nvcc, compiler: nvcc}]\n"
    spec.write_text(jitbench("init", source, "--kernel", kernels[0]).stdout + both)
    ours, theirs = jitbench.results("compile", spec, "--arch", "sm_90").points
    assert ours["build"]["code_hash"] == theirs["build"]["code_hash"]
