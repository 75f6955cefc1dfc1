"""When two builds count as the same code."""

import struct

import pytest
from parity_cases import nvcc, only, said, small, spec_for

SHARED_USE = "s[threadIdx.x] = *out; __syncthreads(); *out = s[1];"
AT = "[threadIdx.x]"

# With A as 1 and as 2, the instructions are the same.
ALIKE = {
    "shared": ("", f"__shared__ float s[A * 256]; {SHARED_USE}", "static shared memory"),
    "cluster": ("__cluster_dims__(A, 1, 1)", "*out = 1;", "cluster"),
    "bounds": ("__launch_bounds__(A * 64)", "*out = 1;", "launch bounds"),
    "anonymous": ("namespace { __device__ float t[4] = {A, 2}; }", f"*out = t{AT}++;", "value"),
    "constant": ("namespace { __constant__ float t[4] = {A, 2}; }", f"*out = t{AT};", "value"),
    "reserved": ("__device__ float __t[4] = {A, 2};", f"*out = __t{AT};", "value"),
    "local": ("", f"static float t[4] = {{A, 2}}; *out = t{AT}++;", "value"),
    "pointer": ("__device__ float t[4]; __device__ float *p = t + A;", "*out = *p;", "value"),
    "string": ("#include <stdio.h>\n", 'printf(A == 1 ? "one" : "two");', "value"),
    "other": ("__device__ float a[4], b[4];", f"*out = (A == 1 ? a : b){AT};", "value"),
    "unused": ("__device__ float t = A;", "*out = 1;", "value"),
}


def alike(name, **keys):
    above, body, _ = ALIKE[name]
    return small(body, above=above, **keys)


@pytest.mark.parametrize("name", [name for name in ALIKE if name != "unused"])
def test_the_code_hash_covers_all_that_the_driver_reads(jitbench, name):
    text = alike(name, params={"A": [1, 2], "B": [1, 2]}, defines=["A", "B"])
    points = jitbench.spec("compile", text).points
    assert len({(point["params"]["A"], point["build"]["code_hash"]) for point in points}) == 2
    assert len({point["build"]["code_hash"] for point in points}) == 2


@pytest.mark.parametrize("name", ["shared", "unused"])
def test_run_does_not_take_one_for_the_other(standin, name):
    text = alike(name, params={"A": [1, 2], "B": [1, 2]}, defines=["A", "B"])
    points = standin.spec("run", text, code=None).points
    by_id = {point["id"]: point["params"]["A"] for point in points}
    twins = [(by_id[p["id"]], by_id[p["identical_to"]]) for p in points if p["identical_to"]]
    assert sorted(twins) == [(1, 1), (2, 2)]


@pytest.mark.once
@pytest.mark.parametrize("name", ["shared", "cluster", "anonymous", "string", "unused"])
def test_parity_sees_what_the_instructions_do_not_show(jitbench, name):
    text = alike(name, flags=["-DA=1"])
    parity = only(jitbench.spec("parity", text, "--strict", "--nvcc-flags=-DA=2", code=1))
    assert (parity["code"], parity["cause_flags"]) == ("different", ["-DA=2", "-DA=1"])
    assert ALIKE[name][2] in said(parity)


@pytest.mark.parametrize(
    "arch",
    [
        "sm_90",
        *(pytest.param(a, marks=pytest.mark.once) for a in ("sm_80", "sm_120", "compute_90")),
    ],
)
def test_neither_the_rest_of_the_file_nor_its_folder_makes_a_difference(jitbench, toolkit, arch):
    if arch == "sm_120":
        toolkit.need(12, 8)
    kernel = """
        #ifndef __CUDACC_RTC__
        #include <assert.h>
        #endif
        namespace { __device__ float table[4] = {1, 2, 3, 4}; }
        __constant__ float gains[4] = {5, 6, 7, 8};
        __global__ void k(float *out) {
            assert(*out > 0);
            *out = table[threadIdx.x]++ * gains[1] + sinf(*out);
        }
    """
    others = """
        __device__ float first[9] = {1};
        __constant__ float early[7] = {2};
        __global__ void other(float *out) { *out = first[threadIdx.x] + early[2]; }
    """
    jitbench.write("all.cu", f'{others}#include "{jitbench.write("k.cu", kernel)}"\n')
    nvcc(jitbench.folder, "all", "-fatbin", f"-arch={arch}", "all.cu")
    parity = only(jitbench.spec("parity", spec_for("k.cu", "k", "all", arch=arch), "--strict"))
    assert parity["code"] == "identical"


@pytest.mark.once
def test_a_constant_that_the_rest_of_the_file_has_moved_is_accounted_for(jitbench):
    kernel = """
        __constant__ float gains[4] = {5, 6, 7, 8};
        __global__ void k(float *out) {
            const float *from = gains + threadIdx.x;
            for (int i = 0; i < *out; i++) out[i] = *from++;
        }
    """
    jitbench.write("k.cu", kernel)
    jitbench.write("all.cu", '__constant__ float early[7] = {2};\n#include "k.cu"\n')
    nvcc(jitbench.folder, "all", "-fatbin", "-arch=sm_90", "all.cu")
    parity = only(jitbench.spec("parity", spec_for("k.cu", "k", "all")))
    assert parity["code"] == "different" and "the file's PTX exactly" in said(parity)


def test_relocatable_code_has_the_shared_memory_that_ptxas_says(jitbench):
    body = f"__shared__ float s[512]; {SHARED_USE}"
    (point,) = jitbench.spec("compile", small(body, flags=["-rdc=true"])).points
    assert point["build"]["shared_bytes"] == 2048


def bundle(cubins):
    """A fatbin whose one entry holds these cubins by arch, laid out as by nvcc --concat."""

    def header(kind, first, size, options=0, arch=0, name=(0, 0)):
        return struct.pack(
            "<HHIQ6I3Q", kind, 0x101, first, size, 0, options, 0, arch, *name, 17, 0, 0
        )

    index, images = b"", b""
    for arch, cubin in cubins.items():
        index += header(2, len(images), len(cubin), arch=arch, name=(64, 4)) + b"k.cu\0\0\0\0"
        images += cubin
    index = struct.pack("<II", len(cubins), 8 + len(index)) + index
    entry = header(0x100, 64 + len(index), len(images), options=64) + index + images
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entry)) + entry


def test_images_that_are_bundled_in_one_entry_are_read(jitbench):
    jitbench.write("k.cu", "__global__ void k(float *out) { *out += 1; }")
    cubins = {
        arch: nvcc(jitbench.folder, "one", "-cubin", f"-arch=sm_{arch}", "k.cu").read_bytes()
        for arch in (80, 90)
    }
    whole = bundle(cubins)
    (jitbench.folder / "both").write_bytes(whole)
    text = spec_for("k.cu", "k", "both", arch=["sm_80", "sm_90"])
    points = jitbench.spec("parity", text).points
    assert [point["parity"]["code"] for point in points] == ["identical"] * 2
    (jitbench.folder / "both").write_bytes(whole[:80] + b"\3" + whole[81:])
    assert "damaged" in jitbench("parity", "spec.yaml", code=2).stderr
