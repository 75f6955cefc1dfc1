"""A source means what it means to nvcc, and `compiler: auto` asks nvcc where NVRTC cannot."""

import os
import re
import shutil

import pytest
from harness import CASES

HEAD = "source: k.cu\nkernel: k\narch: sm_90\nlaunch: {grid: 1, block: 32}\n"
OUT = "args: [{name: out, type: float, count: 64, role: out}]\n"
KERNEL = "__global__ void k(float *out) { *out = VALUE; }\n"
BOTH = "variants: [{name: nvrtc, compiler: nvrtc}, {name: nvcc, compiler: nvcc}]\n"
pytestmark = pytest.mark.once


def compiled(jitbench, source, more="", *arguments, **options):
    jitbench.write("k.cu", source)
    return jitbench.spec("compile", HEAD + OUT + more, *arguments, **options)


def hashes(outcome):
    return [point["build"]["code_hash"] for point in outcome.points]


def by_nvcc(point):
    return "-cubin" in point["build"]["options"]


@pytest.fixture
def nvrtc_alone(jitbench, toolkit):
    root = jitbench.folder / "toolkit"
    toolkit.lay_out(root / "lib")
    (root / "include").symlink_to(toolkit.headers[0])
    return {"JITBENCH_TOOLKIT": str(root)}


@pytest.fixture
def counted(jitbench, nvrtc_alone):
    """An environment whose nvcc is counted, and a function that gives the count."""
    script = f'#!/bin/sh\necho >> "{jitbench.folder}/calls"\nexec {shutil.which("nvcc")} "$@"\n'
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on PATH")
    jitbench.write("toolkit/bin/nvcc", script).chmod(0o755)
    calls = jitbench.write("calls", "")
    return nvrtc_alone, lambda: len(calls.read_text())


@pytest.mark.parametrize("name", ["fast16", "gnuc-align", "long-overload", "thrust-version"])
def test_nvrtc_gives_nvccs_code(jitbench, toolkit, nvrtc_alone, name):
    if name == "thrust-version":
        toolkit.need(12, 9)  # for Thrust's version under NVRTC
    shutil.copy(CASES / "meaning" / f"{name}.cu", jitbench.folder)
    spec = jitbench("init", f"{name}.cu").stdout
    ours, theirs = hashes(jitbench.spec("compile", spec + BOTH, "--arch", "sm_90"))
    assert ours == theirs
    assert hashes(jitbench.spec("compile", spec, "--arch", "sm_90", env=nvrtc_alone)) == [theirs]


def test_macros_and_types_are_nvccs(jitbench):
    source = """
        #include <cerrno>
        #include <cmath>
        #include <cstddef>
        #include <cuda_pipeline.h>
        #include <cuda/std/cstdint>
        #include <thrust/device_vector.h>
        #if __has_include(<cstdint>) && __has_builtin(__builtin_trap) && THRUST_VERSION && CUB_VERSION
        #if defined(__linux__) && __GLIBC__ && ENOMEM && __CUDA_ARCH__ == 900
        #define TAKEN 1
        #endif
        #endif
        template <class T> constexpr int is_long = 0;
        template <> constexpr int is_long<long> = 1;
        struct Pair { char a; double b; };
        static_assert(is_long<int64_t> && is_long<cuda::std::int64_t> && is_long<int_fast16_t>, "");
        static_assert(is_long<decltype(INT64_C(1))> && __COUNTER__ + 1 == __COUNTER__, "");
        #define VALUE TAKEN + offsetof(Pair, b) + fminf(*out, INFINITY)
        """
    ours, theirs = hashes(compiled(jitbench, source + KERNEL, BOTH))
    assert ours == theirs


def test_a_system_headers_macro_is_seen(jitbench):
    source = "#include <fcntl.h>\n#ifndef F_GETFL\n#error unseen\n#endif\n#define VALUE __GNUC__\n"
    ours, theirs = hashes(compiled(jitbench, source + KERNEL, BOTH))
    assert ours == theirs


def test_nvccs_preprocessor_keeps_what_is_meant_for_nvrtc(jitbench):
    source = """
        #if defined(__GNUC__) && defined(__CUDACC_RTC__)
        __global__ void k(float *out) {
        #pragma unroll TIMES
            for (int i = 0; i < (int)out[63]; i++) out[i] += i;
        }
        #endif
        """
    more = "compiler: nvrtc\nparams: {TIMES: [1, 2]}\ndefines: [TIMES]"
    assert len(set(hashes(compiled(jitbench, source, more)))) == 2


@pytest.mark.parametrize("path", sorted((CASES / "sources").glob("*.cu")), ids=lambda p: p.stem)
def test_init_and_then_compile_work(jitbench, path):
    shutil.copytree(CASES / "sources", jitbench.folder, dirs_exist_ok=True)
    flags = re.match("// flags: (.*)", path.read_text())
    spec = jitbench("init", path.name, *(["--flags", flags[1]] if flags else [])).stdout
    (point,) = jitbench.spec("compile", spec, "--arch", "sm_90").points
    assert by_nvcc(point) == (path.stem == "nested-in-host-class")


@pytest.mark.parametrize("path", sorted((CASES / "sources").glob("*.yaml")), ids=lambda p: p.stem)
def test_both_compilers_build_the_same(jitbench, toolkit, path):
    toolkit.need(12, 9)  # for CUB under NVRTC
    outcome = jitbench.results("compile", path, "--arch", "sm_90")
    assert len(set(hashes(outcome))) == 1
    assert all(by_nvcc(point) == ("nvcc" in point["variant"]) for point in outcome.points)


def test_one_point_that_needs_nvcc_takes_its_variant_there(jitbench):
    source = """
        #include <string>
        template <int N> struct Size { enum { value = 1 }; };
        #if MODE == 2
        #define VALUE sizeof(std::string)
        #else
        #define VALUE MODE
        #endif
        """
    more = (
        "defines: [MODE]\n"
        "variants: [{name: mixed, params: {MODE: [1, 2]}}, {name: plain, params: {MODE: 1}}]"
    )
    outcome = compiled(jitbench, source + KERNEL, more)
    assert [by_nvcc(point) for point in outcome.points] == [True, True, False]
    (note,) = outcome.results["notes"]
    assert note.startswith("nvcc builds mixed, since NVRTC cannot: k.cu(") and "\n" not in note
    assert outcome.stdout.count(note) == 1 and outcome.stderr == ""


def test_a_type_that_nvrtc_would_size_differently_goes_to_nvcc(jitbench):
    source = "typedef int four __attribute__((vector_size(16)));\nenum { VALUE = sizeof(four) };\n"
    more = "variants: [{name: auto}, {name: nvrtc, compiler: nvrtc}]"
    auto, insisting = compiled(jitbench, source + KERNEL, more, code=1).points
    assert by_nvcc(auto) and "vector_size" in insisting["message"]


def test_a_mistake_costs_nvccs_time_once(jitbench, counted):
    env, calls = counted
    more = "params: {VALUE: [1, 2, 3, 4]}\ndefines: [VALUE]"
    compiled(jitbench, f"#include <cstdio>\n#ifndef OTHER\n#endif\n{KERNEL}", more, env=env)
    assert calls() == 0
    outcome = compiled(jitbench, "\n" + KERNEL.replace("*out =", "*otu ="), more, env=env, code=1)
    assert calls() == 1
    assert outcome.stdout.count('k.cu(2): error: identifier "otu"') == 1


def test_a_call_that_nvcc_would_drop_stays_an_error(jitbench):
    source = """
        float on_host() { return 1; }
        __host__ __device__ float both() { return on_host(); }
        #define VALUE both()
        """
    (point,) = compiled(jitbench, source + KERNEL, code=1).points
    assert "k.cu(3)" in point["message"] and "compiler: nvcc" not in point["message"]


def test_nvcc_takes_struct_outputs_and_overloads(jitbench):
    jitbench.write(
        "k.cu",
        """
        struct Cell { float x; int n[2]; };
        __global__ void k(Cell *cells) {}
        __global__ void k(Cell *cells, int) {}
        """,
    )
    args = """
compiler: nvcc
args: [{name: cells, type: Cell, count: 4, role: inout, init: {x: i}, expect: "cells[i]"}]
"""
    spec = HEAD.replace("kernel: k", "kernel: k(Cell *)") + args
    assert jitbench.spec("compile", spec).points[0]["status"] == "compiled"


def test_linked_headers_are_read_as_nvcc_reads_them(jitbench):
    jitbench.write("c.h", '#include "v.h"\n')
    jitbench.write("once.h", "#pragma once\nstruct Once {};\n")
    for folder in "ab":
        jitbench.write(f"{folder}/v.h", f"const int {folder} = 1;\n")
        for name in ("c.h", "once.h"):
            os.symlink(f"../{name}", jitbench.folder / folder / name)
    source = "".join(f'#include "{f}/c.h"\n#include "{f}/once.h"\n' for f in "ab")
    source += KERNEL.replace("VALUE", "a + b")
    before = hashes(compiled(jitbench, source, BOTH))
    jitbench.write("b/v.h", "const int b = 2;\n")
    after = hashes(compiled(jitbench, source, BOTH))
    assert before[0] == before[1] != after[0] == after[1]
