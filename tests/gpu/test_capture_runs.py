"""`capture` on real programs. `pytest -s` shows the specs."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from harness import CASES

PROGRAMS = CASES / "capture"
KINDS = PROGRAMS / "kinds.cu"


@pytest.fixture(scope="module")
def built(tmp_path_factory, gpu_description):
    """Gives the command for a case, and skips where this machine cannot run it."""
    folder = tmp_path_factory.mktemp("programs")

    def command(name, *arguments):
        if name.startswith("with_"):
            if not find_spec(name.removeprefix("with_")):
                pytest.skip(f"{name} lacks its package")
            return [sys.executable, PROGRAMS / f"{name}.py"]
        if not shutil.which("nvcc"):
            pytest.skip("there is no nvcc")
        if arguments[:1] in [("tma",), ("tma_by_pointer",), ("clustered",)] and re.search(
            r"sm_[78]", gpu_description
        ):
            pytest.skip("this needs sm_90")
        if not (folder / name).exists():
            libraries = ["-lcuda", "-lcublas"] if name == "kinds" else []
            nvcc = [
                "nvcc",
                "-arch=native",
                PROGRAMS / f"{name}.cu",
                *libraries,
                "-o",
                folder / name,
            ]
            subprocess.run(nvcc, check=True)
        return [folder / name, *arguments]

    return command


def capture(gpu, command, kernel, *options):
    outcome = gpu("capture", "--kernel", kernel, "--out", "out", *options, "--", *command)
    spec = (gpu.folder / "out" / "spec.yaml").read_text()
    print(outcome.stdout, outcome.stderr, spec, f"{saved_bytes(gpu)} bytes")
    return outcome, spec


def saved_bytes(gpu):
    return sum(path.stat().st_size for path in (gpu.folder / "out").iterdir())


def replay(gpu, code=0):
    return gpu.results("run", "out/spec.yaml", code=code).by_variant


def test_a_planted_bug_in_the_source_is_wrong(gpu, built):
    source = gpu.write("blur.cu", (PROGRAMS / "blur.cu").read_text())
    outcome, spec = capture(gpu, built("blur"), "blur", "--launch", 1, "--source", source)
    assert outcome.stdout == "no error\n"
    assert "{pixels: out_pixels, width: 3000, height: 2000}" in spec and "role: out" in spec
    assert [point["status"] for point in replay(gpu).values()] == ["ok", "ok"]
    source.write_text(source.read_text().replace("in.width - 1", "in.width - 2"))
    assert [point["status"] for point in replay(gpu, 1).values()] == ["ok", "wrong"]


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("tma", "promotion: 128B"),
        ("tma_by_pointer", "tensor_map"),
        ("textured", "filter: linear, address: border"),
        ("rows", "starts[] = {nullptr, out_0}"),
        ("linked", "valid"),
        ("variables", 'symbol: "state::counts"'),
        ("range", "first + "),
        ("total", "type: float"),
        ("together", "cooperative: true"),
        ("clustered", "cluster: 4"),
    ],
)
def test_each_kind_of_argument_is_made_again(gpu, built, kind, shown):
    _, spec = capture(gpu, built("kinds", kind), kind, "--source", KINDS)
    assert shown in spec
    points = replay(gpu)
    assert [(point["status"], point["verify"]["against"]) for point in points.values()] == [
        ("ok", "file")
    ] * 2


@pytest.mark.parametrize(
    ("program", "kernel", "launch", "most_mebibytes"),
    [
        (["blur"], "blur", 1, 47),
        (["kinds", "tma"], "tma", 0, 129),
        (["kinds", "textured"], "textured", 0, 1),
        (["kinds", "gemm"], "gemm", 0, 16),
        (["with_cupy"], "saxpy", 2, 97),
        (["with_torch"], "softmax", 2, 70),
        (["with_torch"], "CUDAFunctor_add", 2, 5),
        (["with_triton"], "scale", 1, 97),
        (["with_triton"], "scale", 2, 97),
    ],
)
def test_the_original_replays_from_its_bytes_alone(
    gpu, built, program, kernel, launch, most_mebibytes
):
    outcome, spec = capture(gpu, built(*program), kernel, "--launch", launch)
    assert "role: out" in spec and saved_bytes(gpu) < most_mebibytes << 20
    assert outcome.stdout == subprocess.check_output(built(*program), text=True)
    assert replay(gpu)["original"]["status"] == "ok"


def test_float_atomics_are_named_with_what_to_add(gpu, built):
    outcome, spec = capture(gpu, built("kinds", "total"), "total")
    assert "does not repeat itself" in outcome.stderr and "exact: true" in outcome.stderr
    (gpu.folder / "out" / "spec.yaml").write_text(spec.replace(", exact: true", ""))
    assert replay(gpu)["original"]["status"] == "ok"


@pytest.mark.parametrize(("kind", "reason"), [("graph", "inside a graph"), ("host", "host memory")])
def test_a_refusal_leaves_the_program_alone(gpu, built, kind, reason):
    outcome = gpu(
        "capture", "--kernel", "plain", "--out", "out", "--", *built("kinds", kind), code=1
    )
    assert outcome.stdout == "no error\n" and reason in outcome.stderr


def test_every_launch_of_a_child_is_listed(gpu, built):
    command = [
        sys.executable,
        "-c",
        "import subprocess, sys; subprocess.run(sys.argv[1:])",
        *built("kinds", "many"),
    ]
    listed = gpu("capture", "--json", "kernels.json", "--", *command)
    assert re.search(r"100000  plain\n", listed.stderr), listed.stderr
