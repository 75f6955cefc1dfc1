"""Parity passes only a difference that it has accounted for."""

import json
import subprocess

import pytest
from harness import CASES
from parity_cases import (
    POWER,
    SHARED,
    SM_90,
    nvcc,
    nvcc_path,
    only,
    said,
    small,
    spec_for,
    toolkit_with,
)

once = pytest.mark.once

INVERT = """
    #ifndef __CUDACC_RTC__
    #include <assert.h>
    #endif
    #ifndef BY
    #define BY 1
    #endif
    __global__ void k(float *out) {
        assert(out[0] > 0);
        out[threadIdx.x] = BY / out[threadIdx.x];
    }
"""

# nvcc with NVRTC's addresses does not give this code, since their libraries differ.
LIBRARY = "#include <cuda/std/complex>\n"
USE_LIBRARY = (
    "auto *z = (cuda::std::complex<float> *)out; *z = z[1] * z[2] / z[3] + cuda::std::exp(z[4]);"
)


def against(jitbench, source, *flags, **options):
    """Holds INVERT against a cubin of `source`."""
    jitbench.write("k.cu", INVERT)
    jitbench.write("built/k.cu", source)
    nvcc(jitbench.folder, "k.cubin", "-cubin", "-arch=sm_90", *flags, "built/k.cu")
    return only(jitbench.spec("parity", spec_for("k.cu", "k", "k.cubin"), **options))


class TestCodeThatNvccDoesNotReproduce:
    @once
    def test_ndebug_hides_no_flag(self, jitbench):
        parity = against(jitbench, INVERT, "--use_fast_math", "-DNDEBUG", code=1)
        assert sorted(parity["cause_flags"]) == ["--use_fast_math", "-DNDEBUG"]

    @once
    def test_another_macro_or_an_empty_kernel_fails(self, jitbench):
        for built in (INVERT, "-DBY=2"), ("__global__ void k(float *out) {}",):
            parity = against(jitbench, *built, code=1)
            assert (parity["verdict"], parity["cause"]) == ("fail", None)
            assert "This source does not give that code" in said(parity)

    def test_without_nvcc_it_is_unavailable(self, jitbench):
        parity = against(jitbench, INVERT, "-DBY=2", code=3, env=toolkit_with(jitbench.folder))
        assert (parity["verdict"], parity["code"]) == ("unavailable", "different")

    @once
    def test_a_file_from_another_version_is_unavailable(self, jitbench, toolkit):
        toolkit.need(13, 0)  # for cubins that record their version
        jitbench.write("k.cu", "__global__ void k(float *out) { *out = 1; }")
        jitbench.write("other.cu", "__global__ void k(float *out) { *out = 2; }")
        cubin = nvcc(jitbench.folder, "k.cubin", "-cubin", "-arch=sm_90", "other.cu")
        cubin.write_bytes(cubin.read_bytes().replace(b", V%d." % toolkit.version[0], b", V99."))
        parity = only(jitbench.spec("parity", spec_for("k.cu", "k", "k.cubin"), code=3))
        assert parity["verdict"] == "unavailable" and "from nvcc 99." in said(parity)


def test_a_header_that_only_nvcc_needs_and_lacks_is_unavailable(jitbench):
    above = "#ifndef __CUDACC_RTC__\n#include <not/installed.h>\n#endif"
    parity = only(jitbench.spec("parity", small("*out = 1;", above=above), code=3))
    assert parity["verdict"] == "unavailable" and "not/installed.h" in said(parity)


def read(jitbench, source, code, **keys):
    jitbench.write("k.cu", source)
    return only(jitbench.spec("parity", spec_for("k.cu", "k", "nvcc", **keys), code=code))


def kernel(body):
    return f"__global__ void k(float *out) {{ {body} }}\n"


GNU_SCALE = "#ifdef __GNUC__\n#define SCALE 2\n#else\n#define SCALE 3\n#endif\n"
RTC_OFFSET = "#ifdef __CUDACC_RTC__\n#define OFFSET 4\n#else\n#define OFFSET 5\n#endif\n"


class TestHowTheCompilersReadIt:
    @once
    @pytest.mark.parametrize(
        "name, words",
        [
            ("constexpr-host", "nvcc itself warns"),
            ("gnuc-align", "gnuc-align.cu:1: nvcc takes '#if defined(__GNUC__)'"),
            ("fast16", "fast16.cu:2:"),
            ("long-overload", "long-overload.cu:4:"),
            ("thrust-version", "THRUST_VERSION"),
        ],
    )
    def test_the_code_is_the_same_or_the_line_is_named(self, jitbench, name, words):
        source = jitbench.write(f"{name}.cu", (CASES / "meaning" / f"{name}.cu").read_text())
        spec = jitbench("init", source.name).stdout
        outcome = jitbench.spec("parity", spec, *SM_90, code=None)
        parity = only(outcome)
        if parity["code"] == "different" or name in ("constexpr-host", "gnuc-align"):
            assert (outcome.code, parity["verdict"]) == (1, "fail") and words in said(parity)

    def test_only_the_branch_that_changes_the_code_is_named(self, jitbench):
        jitbench.write("lib/deep/scale.h", f"#pragma once\n{GNU_SCALE}")
        jitbench.write("lib/inc/all.h", '#include "../deep/scale.h"\n')
        idle = "#if defined(__linux__) || \\\n    defined(__GNUC__)\n#define UNUSED 1\n#endif\n"
        source = f"{idle}#include <all.h>\n{kernel('*out = SCALE;')}"
        (reason,) = read(jitbench, source, 1, flags=["-Ilib/inc", "-w"])["reasons"]
        assert "scale.h:2: nvcc takes '#ifdef __GNUC__' and NVRTC does not" in reason

    @once
    def test_a_branch_that_changes_only_what_the_host_reads_is_named(self, jitbench):
        source = f"{GNU_SCALE}__device__ int told = SCALE;\n{kernel('*out = 1;')}"
        assert "k.cu:1: nvcc takes" in said(read(jitbench, source, 1))

    @once
    def test_a_branch_that_changes_only_the_optimisation_is_named(self, jitbench):
        source = """
            __global__ void k(float *out) {
            #ifndef __GNUC__
            #pragma unroll 1
            #endif
                for (int i = 0; i < 8; i++) out[i * threadIdx.x] += i;
            }
        """
        assert "k.cu:3: NVRTC takes '#ifndef __GNUC__'" in said(read(jitbench, source, 1))

    @once
    def test_a_test_for_nvrtc_gets_a_note_and_hides_nothing(self, jitbench):
        derived = "#if OFFSET == 4\n#define MORE 1\n#else\n#define MORE 2\n#endif\n"
        parity = read(jitbench, RTC_OFFSET + derived + kernel("*out += OFFSET * MORE;"), 0)
        assert parity["code"] == "different" and "means the compilers to differ, at k.cu:1" in said(
            parity
        )
        parity = read(jitbench, RTC_OFFSET + GNU_SCALE + kernel("*out = OFFSET * SCALE;"), 1)
        assert len(parity["reasons"]) == 1 and "k.cu:6" in parity["reasons"][0]

    @once
    def test_a_branch_that_nvcc_cannot_take_hides_nothing(self, jitbench):
        source = """
            #include <cuda/std/cstdint>
            __global__ void k(float *out) {
            #ifdef __CUDACC_RTC__
                out[0] = __CUDACC_RTC__;
            #else
                out[0] = 7;
            #endif
                out[1] = sizeof(TYPE);
            }
        """
        assert read(jitbench, source, 0, flags=["-DTYPE=int"])["code"] == "different"
        parity = read(jitbench, source, 1, flags=["-DTYPE=cuda::std::int_fast16_t"])
        assert "k.cu:9: the compilers read this line differently" in said(parity)

    @once
    @pytest.mark.parametrize(
        "above, body",
        [
            ("using T = cuda::std::uint_fast32_t;", "T x = *out; *out = x * x;"),
            (
                "__device__ float t[2] = {sizeof(cuda::std::int_fast16_t)};",
                "*out = t[threadIdx.x];",
            ),
            ("#define Q(x) #x\n#define TEXT(x) Q(x)\n", "*out = sizeof(TEXT(__GNUC__));"),
            (
                "template <class T> __device__ int f(T) { return 1; }\n"
                "template <> __device__ int f(long) { return 2; }\n",
                "*out = f(cuda::std::int64_t(1));",
            ),
        ],
        ids=["width", "data", "macro", "specialisation"],
    )
    def test_a_difference_with_no_branch_is_named_by_its_line(self, jitbench, above, body):
        parity = read(jitbench, f"#include <cuda/std/cstdint>\n{above}{kernel(body)}", 1)
        assert "the compilers read this line differently" in said(parity)

    @once
    def test_pow_of_an_int_is_another_function(self, jitbench, toolkit):
        toolkit.need(12, 9)  # for pow(float, int) under NVRTC
        parity = only(jitbench.spec("parity", POWER, *SM_90, code=1))
        assert "spec.yaml:5:" in said(parity) and "a call of pow(float, int)" in said(parity)

    @once
    def test_a_difference_in_the_libraries_alone_passes(self, jitbench):
        body = f"{SHARED}\n{USE_LIBRARY}\nassert(*out > 1);\nif (isnan(*out)) *out = sqrt(out[1]);"
        above = f"{LIBRARY}#include <cuda/std/cassert>\n"
        parity = read(jitbench, above + kernel(body), 0)
        assert parity["code"] == "different" and "each line of the source alike" in said(parity)


class TestOnAGpu:
    """With the stand-in driver, whose outputs are always equal."""

    def test_equal_outputs_and_times_are_a_ground_to_pass(self, standin):
        def run(band, *options, code, role="out", env=None):
            args = [{"name": "out", "type": "float", "count": 1, "role": role}]
            text = small("*out = SCALE;", above=GNU_SCALE, parity={"band": band}, args=args)
            return only(standin.spec("parity", text, *options, code=code, env=env))

        parity = run("99%", code=0)
        assert not parity["reasons"] and "on the ground of its run alone" in said(parity)
        assert "__GNUC__" in said(parity)
        unchanged = run("99%", code=1, role="inout", env={"STANDIN_DATA": "zeros"})
        assert "no evidence" in said(unchanged)
        assert run("0.01%", code=1)["verdict"] == "fail"
        assert run("99%", "--strict", code=1)["verdict"] == "fail"

    def test_they_excuse_no_flag(self, standin):
        text = small("*out = 1 / out[1];", parity={"band": "99%"})
        parity = only(standin.spec("parity", text, "--nvcc-flags=--use_fast_math", code=1))
        assert parity["outputs"] == "identical" and parity["cause"]


class TestCompileCommands:
    @once
    def test_a_cmake_release_fails_on_a_planted_flag_and_passes_without(self, jitbench):
        jitbench.write("my project/inc/by.h", "#define BY FACTOR\n")
        jitbench.write("my project/k.cu", f"#include <by.h>\n{INVERT}")
        project = """
            cmake_minimum_required(VERSION 3.18)
            project(kernels CUDA)
            add_library(kernels STATIC k.cu)
            target_include_directories(kernels PRIVATE inc)
            target_compile_definitions(kernels PRIVATE FACTOR=3)
            target_compile_options(kernels PRIVATE -Wall ${PLANTED})
        """
        jitbench.write("my project/CMakeLists.txt", project)
        flags = ["-Imy project/inc", "-DFACTOR=3", "-DNDEBUG"]
        text = spec_for("my project/k.cu", "k", "out/libkernels.a", flags=flags)

        def check(planted, code):
            settings = {
                "CMAKE_BUILD_TYPE": "Release",
                "CMAKE_CUDA_COMPILER": nvcc_path(),
                "CMAKE_CUDA_ARCHITECTURES": 90,
                "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
                "PLANTED": planted,
            }
            configure = ["-Smy project", "-Bout", *(f"-D{k}={v}" for k, v in settings.items())]
            for arguments in configure, ["--build", "out"]:
                subprocess.run(["cmake", *arguments], cwd=jitbench.folder, check=True)
            ways = [], ["--compile-commands=out"], ["--compile-commands=out", "--against=nvcc"]
            return [only(jitbench.spec("parity", text, *way, code=code)) for way in ways]

        assert [p["cause_flags"] for p in check("--use_fast_math", 1)] == [["--use_fast_math"]] * 3
        assert [p["code"] for p in check("", 0)] == ["identical"] * 3

    def entry(self, jitbench, *words, compiler="nvcc"):
        command = ["ccache", compiler, *words, "-o", "k.o", "-c", "../k.cu"]
        return {"directory": str(jitbench.folder / "out"), "file": "../k.cu", "arguments": command}

    def run(self, jitbench, entries, code, **keys):
        jitbench.write("k.cu", INVERT)
        jitbench.write("out/compile_commands.json", json.dumps(entries))
        jitbench.write("spec.yaml", spec_for("k.cu", "k", "nvcc", **keys))
        return jitbench("parity", "spec.yaml", "--compile-commands", "out", code=code)

    def test_nvcc_gets_the_builds_macros_and_not_the_specs(self, jitbench):
        jitbench.write("out/more.rsp", '"-DBY=2" -gencode arch=compute_80,code=sm_80')
        words = "-MD", "-MQ", "k.o", "-MF", "k.d", "-Xcompiler", "-O3", "-I."
        keys = {"params": {"BY": [2]}, "defines": ["BY"]}
        self.run(jitbench, [self.entry(jitbench, *words, "--options-file", "more.rsp")], 0, **keys)
        lacking = self.run(jitbench, [self.entry(jitbench, *words)], 1, **keys)
        assert "NVRTC has -DBY=2 and nvcc does not" in lacking.stdout

    def test_a_database_that_cannot_serve_is_refused(self, jitbench):
        def refusal(*entries):
            return self.run(jitbench, list(entries), 2).stderr

        plain = self.entry(jitbench)
        assert "has no command for k.cu" in refusal()
        assert "another file" in refusal({**plain, "file": "k.cu"})
        assert "two ways" in refusal(plain, self.entry(jitbench, "-DNDEBUG"))
        assert "not compiled by nvcc" in refusal(self.entry(jitbench, compiler="clang++"))
        assert "lost.rsp" in refusal(self.entry(jitbench, "-optf=lost.rsp"))
        jitbench.write("out/loop.rsp", "-optf loop.rsp")
        assert "more than 64" in refusal(self.entry(jitbench, "-optf=loop.rsp"))
        assert "not a list" in self.run(jitbench, {}, 2).stderr
        missing = jitbench("parity", "spec.yaml", "--compile-commands", ".", code=2)
        assert "CMAKE_EXPORT_COMPILE_COMMANDS" in missing.stderr
