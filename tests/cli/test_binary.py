"""Variants whose kernels come from a file, and the arguments that captured specs use."""

import json
import subprocess
from pathlib import Path

import numpy
import pytest
from harness import cuda_folders

CODE = """
struct Pair { float *at; int count; };
struct Wide { char bytes[5000]; };
template <class T, int BY> __global__ void scale(T *out, T gain, long n) { out[n] *= BY * gain; }
template __global__ void scale<float, 2>(float *, float, long);
extern "C" __global__ void unnamed(float *out, float gain, Pair pair) { *out = gain * *pair.at; }
extern "C" __global__ void wide(int *out, Wide all) { *out = all.bytes[4321]; }
int main() {}
"""
OUT = {"name": "out", "type": "float", "count": 8, "role": "inout"}


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """A folder with one source as each kind of file."""
    folder = tmp_path_factory.mktemp("shipped")
    nvcc = Path(cuda_folders()[0]) / "bin" / "nvcc"
    if not nvcc.exists():
        pytest.skip("there is no nvcc")
    (folder / "k.cu").write_text(CODE)
    for kind, name, arch in (
        ("-cubin", "k.cubin", "sm_90a"),
        ("-fatbin", "k.fatbin", "sm_80"),
        ("-c", "k.o", "sm_90"),
    ):
        subprocess.run([nvcc, kind, f"-arch={arch}", "k.cu", "-o", name], cwd=folder, check=True)
    return folder


def spec(*variants, **keys):
    keys = {"args": [OUT], "launch": {"grid": 1, "block": 1}, "arch": "sm_90", **keys}
    return json.dumps(
        {**keys, "variants": [{"name": f"v{i}", **v} for i, v in enumerate(variants)]}
    )


def messages(jitbench, text, code=1):
    return [point["message"] for point in jitbench.spec("compile", text, code=code).points]


@pytest.mark.parametrize(
    ("file", "arch"), [("k.cubin", "sm_90"), ("k.fatbin", "sm_86"), ("k.o", "sm_90")]
)
def test_a_kernel_is_found_by_its_name_with_no_source(jitbench, shipped, file, arch):
    variant = {"binary": str(shipped / file), "kernel": "scale<float,2>", "pass": ["out", 2, 1]}
    (point,) = jitbench.spec("compile", spec(variant, arch=arch)).points
    assert (point["build"]["compiler"], point["build"]["registers"] > 0) == ("binary", True)


def test_what_is_shipped_is_the_same_code_as_its_source(standin, shipped):
    text = spec(
        {"binary": str(shipped / "k.o")},
        {},
        source=str(shipped / "k.cu"),
        kernel="unnamed",
        args=[
            OUT,
            {"name": "gain", "value": 2},
            {"name": "pair", "type": "Pair", "value": {"at": "out"}},
        ],
    )
    binary, source = standin.spec("run", text).points
    assert source["identical_to"] == binary["id"]


def test_arguments_are_held_against_what_the_binary_tells(jitbench, shipped):
    def variant(kernel, *given):
        return {"binary": str(shipped / "k.o"), "kernel": kernel, "pass": given}

    args = [
        OUT,
        {"name": "ints", "type": "int", "count": 8},
        {"name": "pair", "words": ["out + 1", 5]},
        {"name": "askew", "words": [5, "out"]},
        {"name": "long", "words": ["out", 5, 0, 1]},
    ]
    found = messages(
        jitbench,
        spec(
            variant("unnamed", "out", 0.5, "pair"),
            variant("wide", "ints", "long"),
            variant("scale<float, 2>", "ints", 2, 1),
            variant("unnamed", "out", "out", "pair"),
            variant("unnamed", "out", 0.5),
            variant("unnamed", "out", 0.5, "askew"),
            variant("unnamed", "out", 0.5, "long"),
            variant("absent"),
            args=args,
        ),
    )
    assert found[:2] == [None, None]
    reasons = [
        "buffer of int",
        "parameter 2",
        "takes 3 parameters",
        "lie at byte 4",
        "takes 16 bytes",
        "scale<float, 2>",
    ]
    assert [reason in message for reason, message in zip(reasons, found[2:], strict=True)] == [
        True
    ] * 6, found


def test_a_changed_or_unfit_file_is_never_taken_from_the_cache(jitbench, shipped):
    text = spec({"binary": "own.bin", "kernel": "scale<float, 2>", "pass": ["out", 2, 1]})
    assert (
        "there is no file" in jitbench("compile", jitbench.write("spec.yaml", text), code=2).stderr
    )
    (jitbench.folder / "own.bin").write_bytes((shipped / "k.o").read_bytes())
    assert messages(jitbench, text, code=0) == [None]
    (jitbench.folder / "own.bin").write_bytes((shipped / "k.fatbin").read_bytes())
    assert "has no scale<float, 2> for sm_90" in messages(jitbench, text)[0]
    (jitbench.folder / "own.bin").write_text("text")
    assert messages(jitbench, text)[0]


def test_parity_passes_over_a_binary(jitbench, shipped):
    text = spec(
        {"binary": str(shipped / "k.o")},
        {},
        source=str(shipped / "k.cu"),
        kernel="scale<float, 2>",
        **{"pass": ["out", 2, 1]},
    )
    binary, source = jitbench.spec("parity", text).points
    assert (binary["status"], binary.get("parity"), source["status"]) == (
        "skipped",
        None,
        "compiled",
    )


def test_raw_bytes_serve_any_type_and_a_u64_may_hold_addresses(jitbench):
    numpy.save(jitbench.folder / "raw.npy", numpy.zeros(1024, "V1"))
    args = [
        {"name": "data", "type": "float", "count": 256, "init": {"file": "raw.npy"}},
        {"name": "late", "type": "float", "count": 8, "role": "out"},
        {"name": "table", "type": "u64", "count": 2, "init": "i ? (unsigned long long)late : 7"},
        {
            "name": "map",
            "tensor_map": {
                "of": "data + 4",
                "type": "f16",
                "dims": [504],
                "box": [8],
                "promotion": "128B",
                "fill": "nan",
            },
        },
    ]
    code = "__global__ void k(float **table, const void *map) {}"
    text = spec({}, code=code, kernel="k", args=args, **{"pass": ["table", "map"]})
    assert messages(jitbench, text, code=0) == [None]
    assert "spans 1026 bytes" in messages(jitbench, text.replace("504", "505"))[0]
