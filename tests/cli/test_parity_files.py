"""Parity against the user's own files, with no GPU."""

import subprocess

import pytest
from harness import CASES
from parity_cases import (
    MIX,
    PRECISE,
    SM_90,
    TILED,
    mix_library,
    nvcc,
    only,
    said,
    spec_for,
    toolkit_with,
)

FAST, FTZ, FMAD = "--use_fast_math", "-ftz=true", "-fmad=false"
DIV, SQRT = "-prec-div=false", "-prec-sqrt=false"


def mix_cubin(folder, *flags):
    return nvcc(folder, "mix.cubin", "-cubin", "-arch=sm_90", *flags, CASES / "mix.cu")


def source_of(spec):
    return spec.split("code: |")[1].split("    kernel:")[0]


@pytest.mark.once
@pytest.mark.parametrize(
    "flags, smallest",
    [
        *((flag, [flag]) for flag in (FAST, FTZ, FMAD, DIV, SQRT, "-G")),
        (f"{FTZ} {DIV}", [FTZ, DIV]),
        (f"{SQRT} {FMAD}", [SQRT, FMAD]),
        (f"{FAST} {FMAD}", [FAST, FMAD]),
        (f"{FAST} {FTZ}", [FAST]),
        (f"{FAST} -prec-div=true", [FAST, "-prec-div=true"]),
        (f"-G {SQRT}", ["-G", SQRT]),
        (f"-maxrregcount=64 {DIV}", [DIV]),
    ],
)
def test_the_smallest_set_that_reproduces_a_library_is_named(jitbench, flags, smallest):
    library = mix_library(jitbench.folder, flags)
    parity = only(jitbench.results("parity", *PRECISE, "--against", library, code=1))
    assert sorted(parity["cause_flags"]) == sorted(parity["add_to_nvrtc"]) == sorted(smallest)
    assert all(flag in parity["cause"] for flag in smallest) and "did not reproduce" not in said(
        parity
    )


def test_flags_on_nvrtcs_side_are_named_too(jitbench, toolkit):
    toolkit.need(13, 0)  # for cubins that record their flags
    cubin = mix_cubin(jitbench.folder)
    points = jitbench.results("parity", MIX, *SM_90, "--against", cubin, code=1).points
    assert [point["parity"]["add_to_nvcc"] for point in points] == [[], [FAST], [FMAD], []]
    known = {flag["name"]: flag["nvcc"] for flag in points[0]["parity"]["flags"]}
    assert (known["-fmad"], known["-ftz"]) == ("true", None)


def test_a_register_limit_is_named(jitbench):
    code = """__global__ void k(float *out) {
        float kept[48];
        for (int i = 0; i < 48; i++) kept[i] = out[i * threadIdx.x];
        __syncthreads();
        for (int i = 0; i < 48; i++) out[i] = kept[47 - i];
    }"""
    jitbench.write("k.cu", code)
    nvcc(jitbench.folder, "k.cubin", "-cubin", "-arch=sm_90", "-maxrregcount=32", "k.cu")
    parity = only(jitbench.spec("parity", spec_for("k.cu", "k", "k.cubin"), code=1))
    assert parity["cause_flags"] == ["-maxrregcount=32"]
    assert parity["nvcc_build"]["registers"] <= 32 < parity["nvcc_build"]["stack_bytes"]


@pytest.mark.once
def test_flags_are_found_in_a_kernel_that_the_compilers_build_differently(jitbench, toolkit):
    toolkit.need(13, 0)  # for cubins that record their flags
    toolkit.need_before(13, 1)  # 13.5's two compilers build it alike

    def check(*flags, **options):
        nvcc(jitbench.folder, "k.cubin", "-cubin", "-arch=sm_90", *flags, "k.cu")
        return only(jitbench.spec("parity", TILED, *SM_90, "--against", "k.cubin", **options))

    jitbench.write("k.cu", source_of(TILED))
    assert "compilers themselves differ" in said(check())
    assert check(DIV, code=1)["cause_flags"] == [DIV]
    # Without nvcc, only what the file records can be blamed.
    no_nvcc = toolkit_with(jitbench.folder)
    unknown = check(DIV, code=3, env=no_nvcc)
    assert unknown["verdict"] == "unavailable" and "no working nvcc" in said(unknown)
    assert check(FMAD, code=1, env=no_nvcc)["cause_flags"] == [FMAD]


def test_without_nvcc_the_search_uses_nvrtc(jitbench):
    options = "--against", mix_cubin(jitbench.folder, FTZ, SQRT)
    toolkit = toolkit_with(jitbench.folder)
    parity = only(jitbench.results("parity", *PRECISE, *options, code=1, env=toolkit))
    assert sorted(parity["cause_flags"]) == [FTZ, SQRT]


@pytest.mark.parametrize(
    "options",
    [
        "-fatbin",
        "-fatbin -compress-mode=size -Xfatbin=-compress-all",
        "-fatbin -compress-mode=speed -Xfatbin=-compress-all",
        "-c",
        pytest.param("-lib", marks=pytest.mark.once),
        pytest.param("main.cpp", marks=pytest.mark.once),
        pytest.param("-rdc=true main.cpp", marks=pytest.mark.once),
    ],
)
def test_every_kind_of_file_is_read(jitbench, toolkit, options):
    if "-compress-mode" in options:
        toolkit.need(12, 8)
    jitbench.write("main.cpp", "int main() {}")
    archs = "-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90,code=sm_90"
    built = nvcc(jitbench.folder, "built", *archs, *options.split(), FAST, CASES / "mix.cu")
    path = built.rename(jitbench.folder / "it's $a 核")
    chosen = MIX, "--arch", "sm_80,sm_90", "--only", "flag_set=fast", "--against", path.name
    points = jitbench.results("parity", *chosen, code=None).points
    found = [(point["parity"]["code"], point["parity"]["cause_flags"]) for point in points]
    assert len(found) == 2
    assert all(one == ("identical", []) or one[1] == ["-rdc=true"] for one in found)
    assert "-rdc" in options or found == [("identical", [])] * 2


def test_kernels_are_matched_by_their_cpp_names(jitbench):
    code = """
        #include <cuda/std/cstdint>
        using cuda::std::int64_t;
        namespace { __global__ void hidden(float *out, int64_t at) { out[at] = 1; } }
        namespace ns { template <int64_t N> __global__ void fill(float *out, int64_t at) { out[at] = N; } }
    """
    jitbench.write("sub/k.cu", code)
    keep = "void *keep[] = {(void *)hidden, (void *)ns::fill<2>, (void *)ns::fill<3>};"
    jitbench.write("all.cu", f'#include "sub/k.cu"\n{keep}')
    nvcc(jitbench.folder, "sub/all.cubin", "-cubin", "-arch=sm_90", "all.cu")
    variants = [{"name": name, "kernel": name} for name in ("hidden", "ns::fill<3>", "ns::fill<4>")]
    text = spec_for("k.cu", "hidden", "all.cubin", variants=variants, **{"pass": ["out", 1]})
    outcome = jitbench.results("parity", jitbench.write("sub/k.yaml", text), code=2)
    assert [point["parity"]["code"] for point in outcome.points] == ["identical", "identical", None]
    assert "has no ns::fill<4> for sm_90" in outcome.stderr and "ns::fill<2l>" in outcome.stderr


def test_a_file_that_cannot_serve_lists_what_it_holds(jitbench):
    def refusal(name):
        return jitbench("parity", *PRECISE, "--against", name, code=2).stderr

    folder = jitbench.folder
    fatbin = nvcc(folder, "old", "-fatbin", "-arch=sm_80", CASES / "mix.cu")
    assert "has no mix for sm_90. It holds:" in refusal("old")
    assert "sm_80: mix" in refusal("old") and "compute_80: mix" in refusal("old")

    (folder / "cut").write_bytes(fatbin.read_bytes()[:-40])
    assert "damaged" in refusal("cut") and "_80: mix" in refusal("cut")
    (folder / "half").write_bytes(mix_cubin(folder).read_bytes()[:2000])
    assert "damaged" in refusal("half")
    assert "not a cubin, a fatbin" in refusal(CASES / "mix.cu")
    assert "not a cubin, a fatbin" in refusal(jitbench.write("empty", ""))
    assert "No device code" in refusal("/bin/sh")

    jitbench.write("other.cu", 'extern "C" __global__ void mix(float *out) { *out = 1; }')
    nvcc(folder, "other", "-cubin", "-arch=sm_90", "other.cu")
    assert "8 bytes of parameters" in refusal("other")


@pytest.mark.once
def test_two_builds_of_one_kernel_are_ambiguous_only_if_they_differ(jitbench):
    for name, flags in {"a.o": [], "b.o": ["-O3"], "c.o": [FAST]}.items():
        nvcc(jitbench.folder, name, "-c", "-arch=sm_90", *flags, CASES / "mix.cu")
    for members in ("same.a a.o b.o", "mixed.a a.o c.o"):
        subprocess.run(["ar", "rc", *members.split()], cwd=jitbench.folder, check=True)
    assert only(jitbench.results("parity", *PRECISE, "--against", "same.a"))["code"] == "identical"
    refusal = jitbench("parity", *PRECISE, "--against", "mixed.a", code=2).stderr
    assert "is ambiguous" in refusal and "sm_90: mix, mix" in refusal


def test_an_output_never_replaces_the_file(jitbench):
    cubin = mix_cubin(jitbench.folder)
    before = cubin.read_bytes()
    refusal = jitbench("parity", *PRECISE, "--against", cubin, "--json", cubin.name, code=2)
    assert "also an input" in refusal.stderr and cubin.read_bytes() == before


def test_diff_uses_the_ptx_that_a_file_holds(jitbench):
    def check(file):
        options = "--against", file, "--diff"
        return only(jitbench.results("parity", *PRECISE, *options, code=1, env=toolkit))

    toolkit = toolkit_with(jitbench.folder)
    fatbin = nvcc(jitbench.folder, "mix", "-fatbin", "-arch=sm_90", FMAD, CASES / "mix.cu")
    assert "+mul.rn.f32" in check(fatbin)["diff"]
    assert "There is no diff" in said(check(mix_cubin(jitbench.folder, FMAD)))
