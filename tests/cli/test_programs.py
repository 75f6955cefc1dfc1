"""The stand-alone programs in tests/programs/, from `init` to machine code, with no edit."""

import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
import yaml
from harness import BINARY, ROOT, cuda_folders

PROGRAMS = ROOT / "tests" / "programs"
PREPARE = BINARY.parent / "tests" / "unit" / "source" / "prepare_in_place"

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
        assert re.findall(r"^  ([\w:]+)", jitbench("init", source).stdout, re.MULTILINE) == kernels
    specs = []
    for index, kernel in enumerate(kernels):
        choice = ["--kernel", kernel.split("<")[0]] if len(kernels) > 1 else []
        specs.append(source.with_name(f"spec{index}.yaml"))
        specs[-1].write_text(jitbench("init", source, *choice).stdout)
        spec = yaml.load(specs[-1].read_text(), yaml.BaseLoader)
        named = re.sub(
            r"\$(\w+)", lambda name, spec=spec: spec["params"][name[1]][0], spec["kernel"]
        )
        assert named == kernel
    assert jitbench("check", *specs).stderr == ""
    points = jitbench.results("compile", *specs, "--arch", "sm_90").points
    assert [(p["status"], p["warnings"]) for p in points] == [("compiled", [])] * len(kernels)


def machine_code(cubin):
    """The sections that hold code and data, by name."""
    (table,) = struct.unpack_from("<Q", cubin, 0x28)
    size, count, names = struct.unpack_from("<3H", cubin, 0x3A)
    headers = [struct.unpack_from("<2I4Q", cubin, table + size * at) for at in range(count)]
    sections = {}
    for name_at, kind, _, _, start, length in headers:
        name = cubin[headers[names][4] + name_at :].split(b"\0", 1)[0].decode()
        # An anonymous namespace is named after the file's contents.
        name = re.sub(r"(\d+)(_GLOBAL__N_.*)", lambda part: part[2][int(part[1]) :], name)
        if name.startswith((".text.", ".nv.constant", ".nv.shared.", ".nv.global")):
            sections[name] = length if kind == 8 else cubin[start : start + length]
    return sections


@pytest.mark.once
def test_nvcc_gives_the_same_machine_code_for_the_prepared_text(program, tmp_path):
    source, kernels = program
    toolkit, headers = cuda_folders()[:2]
    # With its launches gone, nothing else keeps a template or a static kernel. matMul is
    # overloaded, and is neither.
    instances = ", ".join(f"(void *){kernel}" for kernel in kernels if kernel != "matMul")
    whole = source.with_name("whole.cu")
    whole.write_text(f'#include "{source.name}"\nvoid *instances[] = {{{instances or 0}}};\n')

    def build():
        command = [Path(toolkit) / "bin" / "nvcc", "-cubin", "-arch=sm_90", "-std=c++17", "-w"]
        subprocess.run([*command, "-o", tmp_path / "out.cubin", whole], check=True)
        return machine_code((tmp_path / "out.cubin").read_bytes())

    original, text = build(), source.read_text()
    subprocess.run([PREPARE, source, headers], check=True)
    assert "main" not in re.sub(r"//.*", "", source.read_text())
    assert source.read_text().count("\n") == text.count("\n")
    assert sum(name.startswith(".text.") for name in original) >= len(kernels)
    assert build() == original
