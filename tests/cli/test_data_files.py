"""Data files as NumPy and other programs save them."""

import gzip
import io
import pickle
import struct
import zipfile

import numpy
import pytest
from scripted import OUT, script, variant

from specs import refusal, spec_with


def from_file(kind, name, more=""):
    return spec_with(f"args: [{{name: a, type: {kind}, init: {{file: {name}}}{more}}}]")


@pytest.mark.parametrize(
    ("kind", "array", "count"),
    [
        ("f32", numpy.zeros((2, 3), "f4"), 6),
        ("float4", numpy.zeros((2, 4), "f4"), 2),
        ("f16", numpy.zeros((), "f2"), 1),
        ("c64", numpy.zeros(3, "c8"), 3),
        ("bool", numpy.zeros(0, "?"), 0),
        ("size_t", numpy.zeros((1, 5), "u8", order="F"), 5),
    ],
)
def test_a_data_file_gives_the_count(jitbench, kind, array, count):
    numpy.save(jitbench.folder / "a.npy", array)
    array.tofile(jitbench.folder / "a.bin")
    for name in ("a.npy", "a.bin"):
        jitbench.spec("check", from_file(kind, name))
        refusal(jitbench, from_file(kind, name, ", count: 99"), f"holds {count} elements")


def test_data_files_that_are_damaged_or_of_another_kind(jitbench):
    numpy.save(jitbench.folder / "a.npy", numpy.zeros(4, "f4"))
    whole = (jitbench.folder / "a.npy").read_bytes()
    for name, data, words in (
        ("a.npy", whole[:-4], "promises 4 values"),
        ("a.npy", whole[:20], "cut short"),
        ("a.npy", struct.pack("4f", 1, 2, 3, 4), "does not start"),
        ("a.bin", bytes(6), "no whole number of float"),
        ("a.csv", b"1,2\n", "numpy.save"),
    ):
        (jitbench.folder / name).write_bytes(data)
        refusal(jitbench, from_file("float", name), words, line=1)


def uploaded(standin, kind, array):
    """The bytes that reach the GPU, where the stand-in leaves them as they are."""
    numpy.save(standin.folder / "a.npy", array)
    data = {"name": "a", "type": kind, "role": "inout", "init": {"file": "a.npy"}}
    standin.spec("run", script(variant("v", 10), args=[OUT, data]), "--dump", "dump")
    return numpy.load(standin.folder / "dump" / "a.npy").tobytes()


HARD = [0.1, -1 / 3, 1 + 2**-11, 1 + 3 * 2**-11, 3e-8, 1e-40, -0.0, 65519, 65520, -1e300, numpy.inf]
CUBE = numpy.arange(24).reshape(2, 3, 4)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    ("kind", "dtype", "array"),
    [
        ("float", "<f4", numpy.array(HARD)),
        ("f16", "<f2", numpy.array(HARD, ">f8")),
        ("float4", "<f4", numpy.asfortranarray(CUBE, "f4")),
        ("u8", "u1", numpy.asfortranarray(CUBE, ">i8")),
        ("u64", "<u8", numpy.array([2**64 - 1, 1], ">u8")),
        ("int", "<i4", numpy.array([-(2.0**31), 7.0])),
        ("c64", "<c8", numpy.array([1 / 3 + 2j, -1j], ">c16")),
        ("double", "<f8", numpy.linspace(0, 1, 131_072, dtype="f4")),
    ],
)
def test_an_array_is_converted_as_astype_would(standin, kind, dtype, array):
    assert uploaded(standin, kind, array) == array.astype(dtype).tobytes("C")


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_bfloat16_is_converted_by_value(standin, dtype):
    array = numpy.array([1, -2.5, 1 + 2**-8, 1 + 3 * 2**-8, numpy.inf, numpy.nan], dtype)
    bits = struct.unpack("6H", uploaded(standin, "bf16", array))
    assert bits[:5] == (0x3F80, 0xC020, 0x3F80, 0x3F82, 0x7F80) and bits[5] & 0x7FFF > 0x7F80


@pytest.mark.parametrize(
    ("kind", "array", "words"),
    [
        ("int", numpy.array([1, 2**31]), "2147483648, at index 1, does not fit in int"),
        ("u8", numpy.array([-1], "i1"), "-1, at index 0, does not fit"),
        ("i64", numpy.array([2**63], "u8"), "does not fit"),
        ("int", numpy.array([1, 0.5]), "0.5, at index 1, does not fit"),
        ("int", numpy.array([numpy.nan]), "does not fit"),
        ("bf16", numpy.zeros(2, "u2"), "or their bits"),
        ("float", numpy.zeros(2, "c8"), "c64"),
        ("c64", numpy.zeros(2, "f4"), "cannot be converted"),
        ("float", numpy.array([None]), "'|O'"),
        ("float", numpy.array(["1.5"]), "'<U3'"),
    ],
)
def test_an_array_that_would_be_misread(jitbench, kind, array, words):
    numpy.save(jitbench.folder / "a.npy", array)
    refusal(jitbench, from_file(kind, "a.npy"), words, line=1)


def zipped():
    with io.BytesIO() as stream:
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("a.npy", bytes(16))
        return stream.getvalue()


def test_a_file_is_known_by_what_it_holds(jitbench):
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 16\n"
    table = "größe;wert\r\n1,5;2,5\r\n"
    for name, data, words in (
        ("a.bin", zipped(), "a zip archive"),
        *(("a.dat", pickle.dumps(numpy.ones(4), version), "pickle") for version in range(2, 6)),
        ("a.dat", pickle.dumps([1.0, 2.0], 2), "pickle"),
        ("a.bin", pointer, "Git LFS"),
        ("a.npy", pointer, "Git LFS"),
        ("a.bin", gzip.compress(bytes(16)), "gzip"),
        ("a.bin", struct.pack("Q", 8) + b'{"a": 1}', "safetensors"),
        ("a.CSV", b"1234", "text"),
        ("a.dat", b"1.0 2.00", "text"),
        ("a.dat", b"x,y\n1.5,2.5\n3.5,4.5", "text"),
        *(("a", table.encode(code), "text") for code in ("utf-8-sig", "cp1252", "utf-16")),
    ):
        (jitbench.folder / name).write_bytes(data)
        refusal(jitbench, from_file("u8", name), words, line=1)


def test_raw_numbers_that_happen_to_be_printable_are_taken(jitbench):
    for data in (
        b"@@" * 64,
        b" A" * 64,
        b"\n\xd7#<" * 64,
        numpy.arange(65, 91, dtype="i2").tobytes(),
    ):
        (jitbench.folder / "a.bin").write_bytes(data)
        jitbench.spec("check", from_file("bf16", "a.bin"))


def test_a_structs_fields_must_be_the_arrays(jitbench):
    x, k, tag = ("x", "f4"), ("k", "i4"), ("tag", "u1")
    at, ends = ("at", "f4", (3,)), ("ends", [("a", "i2"), ("b", "i2")], (2,))
    dtypes = {
        "right": [tag, x, k, at, ends],
        "order": [tag, k, x, at, ends],
        "type": [tag, x, ("k", "f4"), at, ends],
        "inner": [tag, x, k, at, ("ends", [("b", "i2"), ("a", "i2")], (2,))],
        "name": [tag, x, ("kk", "i4"), at, ends],
    }
    for name, fields in dtypes.items():
        numpy.save(jitbench.folder / f"{name}.npy", numpy.zeros(3, numpy.dtype(fields, align=True)))
    spec = f"""
        code: |
          struct Pair {{ short a, b; }};
          struct P {{ unsigned char tag; float x; int k; float3 at; Pair ends[2]; }};
          __global__ void k(const P *p) {{}}
        kernel: k
        params: {{data: [{", ".join(dtypes)}]}}
        args: [{{name: p, type: P, init: {{file: $data.npy}}}}]
        launch: {{grid: 1, block: 1}}
        """
    right, *others = jitbench.spec("compile", spec, "--arch", "sm_90", code=1).points
    assert right["status"] == "compiled"
    for point, words in zip(others, ["'k' has", "'k' is '<f4'", "'ends[0].b'", "kk"], strict=True):
        assert point["status"] != "compiled" and words in point["message"]
