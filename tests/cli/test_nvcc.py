"""`compiler: nvcc` and host references, with the real nvcc."""

import json

import pytest

PROGRAM = """
    #include <cstdint>
    #include <vector>
    struct Scale { float by; int64_t stride; };
    namespace { __global__ void hidden(float *out, int n) { out[0] = n; } }
    static __global__ void local(float *out, int n) { out[1] = n; }
    namespace ns {
    template <class T, int64_t N = 4> __global__ void fill(T *out, int n) { out[N] = n; }
    }
    extern "C" __global__ void plain(float *out, int n) { out[2] = n; }
    __global__ void scaled(float *out, Scale scale) { out[scale.stride] = scale.by; }
    void from_another_library();
    void on_cpu(float *out, int n) { std::vector<float> all(n, 1); out[0] = all[0]; }
    void unlinked(float *, int) { from_another_library(); }
    int main() { from_another_library(); plain<<<1, 1>>>(nullptr, 0); }
"""
SPEC = """
source: program.cu
arch: sm_90
args: [{name: out, type: float, count: 64, role: out}]
pass: [out, 64]
launch: {grid: 1, block: 1}
"""
SMALL = "__global__ void k(float *out, int n) { out[0] = out[n] * n + out[1]; }\n"
ON_NVCC = SPEC + "compiler: nvcc\nkernel: k\n"


def test_finds_kernels_however_they_are_named(jitbench):
    jitbench.write("program.cu", PROGRAM)
    names = ["hidden", "local", "plain", "ns::fill<float>", "ns::fill<float, 2 * 4>"]
    steps = "steps: " + json.dumps([{"kernel": name, "pass": ["out", 64]} for name in names])
    text = SPEC.replace("pass: [out, 64]\n", "") + "compiler: nvcc\n" + steps
    outcome = jitbench.spec("compile", text, "--keep", "kept")
    build = outcome.points[0]["build"]
    assert build["registers"] > 0 and build["spill_bytes"] == 0
    assert build["code_bytes"] >= 5 * 128
    assert outcome.results["environment"]["nvcc"].count(".") == 2
    kept = {path.suffix for path in (jitbench.folder / "kept").iterdir()}
    assert kept == {".cubin", ".ptx", ".log"}


def test_reads_parameters_and_layouts(jitbench):
    jitbench.write("program.cu", PROGRAM)
    text = ON_NVCC.replace("kernel: k", "kernel: scaled") + (
        "variants:\n"
        "- {name: good, args: [{name: s, type: Scale, value: {by: 2, stride: 3}}], pass: [out, s]}\n"
        "- {name: bad, pass: [1, 2]}"
    )
    points = jitbench.spec("compile", text, code=1).by_variant
    assert points["good"]["status"] == "compiled"
    assert points["bad"]["status"] == "bad_arguments"
    assert "float *" in points["bad"]["message"]


def test_flags_are_translated_and_the_code_is_nvrtcs(jitbench, toolkit):
    toolkit.need(12, 4)  # for --minimal
    jitbench.write("program.cu", SMALL)
    text = ON_NVCC + (
        "flags: -fmad=false --minimal -O3 -fPIC -std c++17\n"
        "variants: [{name: nvcc}, {name: nvrtc, compiler: nvrtc}]"
    )
    outcome = jitbench.spec("compile", text, env={"NVCC_APPEND_FLAGS": "-G"})
    ours, theirs = (point["build"] for point in outcome.points)
    assert ours["code_hash"] == theirs["code_hash"]
    assert {"-fmad=false", "-Xcompiler=-fPIC", "-std=c++17"} <= set(ours["options"])
    assert "--minimal: nvcc has no equivalent" in json.dumps(outcome.results["notes"])
    assert jitbench.spec("compile", text).points[0]["build"]["cached"]


def test_odd_paths_and_macros_reach_the_compiler_and_nothing_is_left(jitbench):
    odd = "a b'c\"d $HOME `id` ü核,\\"
    jitbench.write(f"{odd}/inc {odd}/one.h", "#define ONE 1\n")
    jitbench.write(f"{odd}/first.h", "#define TWO 2\n")
    jitbench.write(f"{odd}/beside.h", "#define THREE 3\n")
    source = '#include <one.h>\n#include "beside.h"\nstatic_assert(ONE + TWO == THREE, "");\n'
    source += 'static_assert(sizeof(TEXT) == 9 && PAIR(1, 2) == 3, "");\n'
    (jitbench.folder / odd / "program.cu").write_bytes(
        b"\xef\xbb\xbf" + (source + SMALL).replace("\n", "\r\n").encode()
    )
    flags = ["-include", "first.h", '-DTEXT="a `b` \'c"', "-DPAIR(a,b)=a+b"]
    text = ON_NVCC + f"include: {json.dumps(['inc ' + odd], ensure_ascii=False)}\n"
    jitbench.write(f"{odd}/spec.yaml", text + f"flags: {json.dumps(flags)}\n")
    for name in ("plain", odd + "tmp"):
        temporary = jitbench.folder / name
        temporary.mkdir()
        jitbench("compile", f"{odd}/spec.yaml", "--no-cache", env={"TMPDIR": str(temporary)})
        assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("source", "more", "words"),
    [
        ("\n\n__global__ void k(float *, int) { oops; }", "", "program.cu(3): error"),
        ("__global__ void other(float *, int) {}", "", "'k' names no single kernel"),
        ("void k(float *, int) {}", "", "not a __global__ function"),
        ("#define N 2\n" + SMALL, "defines: {N: 1}", "is redefined"),
        (SMALL, "flags: [-no-such-flag]", "no-such-flag"),
    ],
)
def test_errors_name_the_cause(jitbench, source, more, words):
    jitbench.write("program.cu", source)
    point = jitbench.spec("compile", ON_NVCC + more, code=1).points[0]
    assert point["status"] == "compile_error"
    assert words in point["message"]


@pytest.mark.parametrize(
    ("reference", "status", "words"),
    [
        ("{host: on_cpu, pass: [out]}", "bad_arguments", "on_cpu takes 2 parameters"),
        ("{host: plain}", "compile_error", "__global__"),
        ("{host: unlinked}", "compile_error", "from_another_library"),
    ],
)
@pytest.mark.once
def test_host_reference_that_cannot_be_called(jitbench, reference, status, words):
    jitbench.write("program.cu", PROGRAM)
    text = SPEC + f"compiler: nvcc\nkernel: plain\nreference: {reference}"
    point = jitbench.spec("compile", text, code=1).points[0]
    assert point["status"] == status
    assert words in point["message"]


def test_host_reference_is_called_with_its_arguments(standin):
    standin.write(
        "program.cu",
        """
        #include <cstdio>
        extern "C" __global__ void scripted(double us, int fault, int after, float *out) {}
        template <class T> static int on_cpu(T *out, long n, float scale, char letter) {
            for (long i = 0; i < n; i++) out[i] = 0;
            return fprintf(stderr, "called with %ld %g %c\\n", n, scale, letter);
        }
        void from_another_library();
        int main() { puts("main ran"); from_another_library(); scripted<<<1, 1>>>(0, 0, 0, 0); }
        """,
    )
    text = SPEC.replace("[out, 64]", "[5, 0, 0, out]") + (
        "compiler: nvcc\nkernel: scripted\n"
        'reference: {host: "on_cpu<float>", pass: [out, 64, 1.5, 65]}'
    )
    outcome = standin.spec("run", text)
    assert outcome.points[0]["verify"]["against"] == "reference"
    assert "called with 64 1.5 A" in outcome.stderr
    assert "main ran" not in outcome.stderr


def test_a_missing_host_compiler_is_the_machines_fault(jitbench):
    jitbench.write("program.cu", SMALL)
    jitbench.write("spec.yaml", ON_NVCC + "flags: [-ccbin=/no/such/g++]")
    assert "host compiler" in jitbench("compile", "spec.yaml", code=3).stderr
