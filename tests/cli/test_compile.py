"""`compile` with the real NVRTC: flags, errors, resources, arguments and --keep."""

import json

import pytest
from harness import CASES, assert_named_statuses

MATH = "__global__ void k(float *out) { *out = out[1] * out[2] + sqrtf(out[3]) / out[4] + sinf(out[5]); }"


def spec(code=MATH, **keys):
    out = {"name": "out", "type": "float", "count": 64, "role": "scratch"}
    keys = {"kernel": "k", "args": [out], "launch": {"grid": 1, "block": 32}, **keys}
    return json.dumps(keys if "source" in keys else {"code": code, **keys})


def compiled(jitbench, text, *arguments, arch="sm_90", code=0):
    return jitbench.spec("compile", text, "--arch", arch, *arguments, code=code)


def test_flags_in_nvccs_spelling_are_translated(jitbench):
    (jitbench.folder / "system").mkdir()
    cases = {
        "-std c++17": ["-std=c++17"],
        "-isystem system": ["-Isystem"],
        "-Xptxas=-O1,-warn-spills": ["-Xptxas=-O1", "-Xptxas=-warn-spills"],
        "-maxrregcount 32": ["-maxrregcount=32"],
        "-D A=1 -UB": ["-DA=1", "-UB"],
        "--expt-relaxed-constexpr": ["-default-device"],
        "--use_fast_math -lineinfo": ["--use_fast_math", "-lineinfo"],
    }
    flag_sets = {"none": [], **{f"set{i}": flags for i, flags in enumerate(cases)}}
    outcome = compiled(jitbench, spec(flag_sets=flag_sets))
    plain, *points = outcome.points
    for point, wanted in zip(points, cases.values(), strict=True):
        assert [
            o for o in point["build"]["options"] if o not in plain["build"]["options"]
        ] == wanted
    assert "replaced --expt-relaxed-constexpr" in outcome.results["notes"][0]
    # Beyond the arch and the folders, only what changes no code is added.
    added = {option for option in plain["build"]["options"] if not option.startswith("-I")}
    assert added - {"--no-cache"} == {"-arch=sm_90", "-Xptxas=-v"}


def test_a_dropped_flag_is_mentioned_once_and_changes_nothing(jitbench):
    dropped = ["-O3", "-g", "-m64", "-Xcompiler -Wall", "--extended-lambda"]
    outcome = compiled(jitbench, spec(flag_sets={"none": [], "host": " ".join(dropped)}))
    plain, host = outcome.points
    assert [note.split(":")[0] for note in outcome.results["notes"]] == [
        "dropped --extended-lambda",
        "dropped -O3 -g -m64 -Xcompiler -Wall",
    ]
    assert all(host["build"][key] == plain["build"][key] for key in ("options", "code_hash"))
    assert outcome.stdout.count("dropped -O3") == 1 and outcome.stderr == ""


def test_each_flag_for_arithmetic_changes_the_code_in_its_own_way(jitbench):
    flags = ["--use_fast_math", "-fmad=false", "-ftz=true", "-prec-div=false", "-prec-sqrt=false"]
    flag_sets = {"none": [], **{f"set{i}": [flag] for i, flag in enumerate(flags)}}
    points = compiled(jitbench, spec(flag_sets=flag_sets)).points
    assert len({point["build"]["code_hash"] for point in points}) == 6


def test_an_unknown_flag_fails_only_its_own_points(jitbench):
    good, bad = compiled(
        jitbench, spec(flag_sets={"good": [], "bad": ["--no-such"]}), code=1
    ).points
    assert (good["status"], bad["status"]) == ("compiled", "compile_error")
    assert "--no-such" in bad["message"]


@pytest.mark.parametrize("place", ["k.cu(3)", "k.h(2)", "spec.yaml(8)"])
def test_an_error_shows_the_users_file_and_line(jitbench, place):
    body = {name: "oops;" if place.startswith(name) else "" for name in ("k.cu", "k.h", "spec")}
    jitbench.write("k.h", f"\n__device__ void f() {{ {body['k.h']} }}\n")
    jitbench.write("k.cu", f'#include "k.h"\n__global__ void k() {{\n  f(); {body["k.cu"]}\n}}\n')
    text = (
        "kernel: k\nparams: {A: 1, B: 2}\ndefines: [A, B]\nargs: []\nlaunch: {grid: 1, block: 1}\n"
    )
    text += (
        "code: |\n  __global__ void k() {\n    oops;\n  }\n" if body["spec"] else "source: k.cu\n"
    )
    outcome = compiled(jitbench, text, code=1)
    assert place in outcome.points[0]["message"] and "oops" in outcome.points[0]["message"]
    assert place in outcome.stdout


def test_a_source_that_redefines_a_swept_macro_is_an_error(jitbench):
    text = spec(f"#define TILE 8\n{MATH}", params={"TILE": [8, 16]}, defines=["TILE"])
    for point in compiled(jitbench, text, code=1).points:
        assert point["status"] == "compile_error" and "TILE" in point["message"]


def test_kernels_go_by_their_cpp_names(jitbench):
    code = """
        namespace ns { template <class T, int N> __global__ void scale(T *out) { *out *= N; } }
        namespace { __global__ void hidden(float *out) { *out = 1; } }
        extern "C" __global__ void plain(float *out) { *out = 2; }
    """
    variants = [
        {"name": "template-compiled", "kernel": "ns::scale<float, $n>", "params": {"n": [3, 5]}},
        {"name": "hidden-compiled", "kernel": "hidden"},
        {"name": "c-compiled", "kernel": "plain"},
        {"name": "typo-compile_error", "kernel": "plian"},
    ]
    outcome = compiled(jitbench, spec(code, variants=variants), code=1)
    assert_named_statuses(outcome)
    assert len({point["build"]["code_hash"] for point in outcome.points[:4]}) == 4
    assert "plain" in outcome.points[4]["message"]


def test_resources(jitbench):
    code = """
        __global__ void k(float *out) {
            __shared__ float tile[FLOATS];
            float held[48];
            tile[threadIdx.x] = *out;
        #pragma unroll
            for (int i = 0; i < 48; i++) held[i] = ((volatile float *)out)[i];
            __syncthreads();
        #pragma unroll
            for (int i = 0; i < 48; i++) ((volatile float *)out)[i] = held[47 - i] + tile[1];
        }
    """
    text = spec(
        code,
        params={"FLOATS": [256, 100000]},
        defines=["FLOATS"],
        flag_sets={"free": [], "tight": ["-maxrregcount=24"]},
    )
    outcome = compiled(jitbench, text, arch="sm_80,sm_90")
    assert len(outcome.points) == 8
    for point in outcome.points:
        build, tight = point["build"], point["flag_set"] == "tight"
        if point["params"]["FLOATS"] > 256:
            assert point["status"] == "skipped" and "shared" in point["message"]
            continue
        assert build["shared_bytes"] == 1024 and build["code_bytes"] > 96 * 16
        assert build["registers"] == 24 if tight else build["registers"] > 48
        assert (build["spill_bytes"] > 0) == (build["stack_bytes"] > 0) == tight
        assert not point.get("time_us")


def test_ptx_has_no_resources_until_a_driver_compiles_it(jitbench):
    (point,) = compiled(jitbench, spec(), arch="compute_80").points
    assert point["status"] == "compiled" and point["build"]["registers"] is None


def test_the_arch_is_never_guessed(jitbench):
    jitbench.write("spec.yaml", spec())
    assert "--arch sm_90" in jitbench("compile", "spec.yaml", code=3).stderr
    (point,) = compiled(jitbench, spec(), arch="sm_30", code=1).points
    assert "cannot compile for sm_30" in point["message"] and "sm_90" in point["message"]


def test_native_is_the_gpus_arch(standin):
    (point,) = standin.spec("compile", spec()).points
    assert point["arch"] == "sm_90" and "-arch=sm_90" in point["build"]["options"]


def test_arguments_are_held_against_the_signature(jitbench):
    passes = {
        "right-compiled": ["out + 1", 255, 2],
        "null-compiled": ["null", 0, 0.5],
        "few-bad_arguments": ["out", 1],
        "many-bad_arguments": ["out", 1, 2, 3],
        "number-bad_arguments": [4096, 1, 2],
        "pointer-bad_arguments": ["out", "out", 2],
        "element-bad_arguments": ["wide", 1, 2],
        "large-bad_arguments": ["out", 256, 2],
        "negative-bad_arguments": ["out", -1, 2],
        "fraction-bad_arguments": ["out", 1.5, 2],
    }
    text = spec(
        "__global__ void k(float *out, unsigned char level, float scale) {}",
        args=[
            {"name": name, "type": kind, "count": 8, "role": "scratch"}
            for name, kind in [("out", "float"), ("wide", "double")]
        ],
        variants=[{"name": name, "pass": given} for name, given in passes.items()],
    )
    outcome = compiled(jitbench, text, code=1)
    assert_named_statuses(outcome)
    assert "256" in outcome.by_variant["large-bad_arguments"]["message"]


def test_faults_that_need_no_gpu_are_found_without_one(jitbench):
    for point in jitbench.results(
        "compile", CASES / "faults.yaml", "--arch", "sm_90", code=1
    ).points:
        named = point["variant"].split("-")[1]
        assert point["status"] == (
            named if named in ("bad_arguments", "compile_error") else "compiled"
        )


def test_keep_writes_each_build_once(jitbench):
    variants = [
        {"name": "good"},
        {"name": "wider", "launch": {"block": 64}},
        {"name": "bad", "code": "oops"},
    ]
    compiled(jitbench, spec(variants=variants), code=1)
    compiled(jitbench, spec(variants=variants), "--keep", "a/b", arch="sm_90,compute_80", code=1)
    kept = {
        (*path.name.split("-")[1:3], path.suffix): path.read_bytes()
        for path in (jitbench.folder / "a/b").iterdir()
    }
    assert set(kept) == {
        ("good", "sm_90", ".cubin"),
        ("good", "sm_90", ".ptx"),
        ("good", "sm_90", ".log"),
        ("good", "compute_80", ".ptx"),
        ("good", "compute_80", ".log"),
        ("bad", "sm_90", ".log"),
        ("bad", "compute_80", ".log"),
    }
    assert kept["good", "sm_90", ".cubin"].startswith(b"\x7fELF")
    assert b".target sm_90" in kept["good", "sm_90", ".ptx"]
    assert (
        b"registers" in kept["good", "sm_90", ".log"] and b"error" in kept["bad", "sm_90", ".log"]
    )
    assert (
        "spec.yaml"
        in jitbench(
            "compile", "spec.yaml", "--arch", "sm_90", "--keep", "spec.yaml/x", code=3
        ).stderr
    )
