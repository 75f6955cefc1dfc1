"""`capture`, with a program that is played on the stand-in driver."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import yaml
from harness import CASES, ROOT, cuda_folders
from scripted import started, wait_for

SOURCE = CASES / "capture" / "computed.cu"
TWICE = "launch('twice', floats(256, first=0), floats(256), 256)"


@pytest.fixture(scope="module")
def cubin(tmp_path_factory):
    """With each kernel's symbol and registers beside it."""
    path = tmp_path_factory.mktemp("program") / "program.cubin"
    nvcc = Path(cuda_folders()[0]) / "bin" / "nvcc"
    if not nvcc.exists():
        pytest.skip("there is no nvcc")
    command = [nvcc, "-cubin", "-arch=sm_90", "-Xptxas=-v", SOURCE, "-o", path]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    found = re.findall(
        r"entry function '(\w*computed_(by_struct|[a-z]+)\w*)'.*?Used (\d+)", log, re.DOTALL
    )
    path.with_suffix(".json").write_text(
        json.dumps({name: (symbol, int(used)) for symbol, name, used in found})
    )
    return path


@pytest.fixture
def program(cubin):
    return lambda script: [sys.executable, ROOT / "tests" / "captured.py", cubin, script]


@pytest.fixture
def capture(standin, program):
    def run(script, *options, code=0):
        return standin("capture", *options, "--", *program(script), code=code)

    return run


@pytest.fixture
def spec_of(standin, capture):
    """Gives the spec's args by name, with the rest of the spec and what was said."""

    def run(script, kernel, *options):
        said = capture(script, "--kernel", kernel, "--out", "out", *options).stderr
        spec = yaml.safe_load((standin.folder / "out" / "spec.yaml").read_text())
        standin("compile", "out/spec.yaml", "--arch", "sm_90")
        return {arg["name"]: arg for arg in spec["args"]}, spec, said

    return run


def load(standin, contents):
    return numpy.load(standin.folder / "out" / contents["file"]).view("f4")


def test_kernels_are_listed_by_time_and_the_program_keeps_its_output_and_status(standin, capture):
    script = (
        "a = floats(8)\n"
        "for blocks in 1, 1, 30: launch('twice', a, a, 0, blocks=blocks)\n"
        "launch('add', a, a, 0, blocks=50); print('done'); sys.exit(7)"
    )
    outcome = capture(script, "--json", "kernels.json", code=7)
    assert outcome.stdout == "done\n"
    assert outcome.stderr.index("computed_add") < outcome.stderr.index("computed_twice")
    assert "grid 30, block 64" in outcome.stderr
    listed = json.loads((standin.folder / "kernels.json").read_text())
    twice = listed["kernels"][1]
    assert (listed["complete"], twice["launches"], twice["total_us"]) == (True, 3, 32)
    assert [(shape["grid"][0], shape["launches"]) for shape in twice["shapes"]] == [(30, 1), (1, 2)]


def test_launches_are_counted_across_child_processes(standin, spec_of, program):
    children = [[*map(str, program(TWICE.replace("256)", f"{n})")))] for n in (100, 200)]
    script = f"import subprocess\nfor child in {children}: subprocess.run(child, check=True)"
    args, _, _ = spec_of(script, "computed_twice", "--launch", 1)
    assert args["arg3"] == {"name": "arg3", "type": "int", "value": 200}


def test_a_process_that_leaves_without_reporting_is_noticed(capture):
    assert "may be missing" in capture(TWICE + "; os._exit(0)").stderr


def test_a_signal_goes_to_the_program(standin, program):
    script = TWICE + "; Path('ready').touch(); import time; time.sleep(200)"
    with started(standin, "capture", "--", *program(script)) as process:
        wait_for((standin.folder / "ready").exists)
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM


def test_an_output_is_found_though_the_launch_writes_what_was_there(standin, spec_of):
    script = "a, b = floats(300), floats(256)\nfor _ in 0, 1: launch('twice', a, b, 256)"
    args, spec, said = spec_of(script, "computed_twice", "--launch", 1)
    assert (args["arg1"]["role"], args["arg1"]["exact"], "role" in args["arg2"]) == (
        "out",
        True,
        False,
    )
    assert load(standin, args["arg1"]["expect"]).tolist() == list(range(2, 514, 2))
    assert spec["variants"] == [{"name": "original", "binary": "original.cubin"}]
    assert "hold the program's data" in said


def test_a_source_gives_names_and_types_and_a_pool_is_divided(standin, spec_of):
    script = "pool = floats(1024); launch('by_struct', Job(pool + 2048, pool + 260, 200, 1, 0.1))"
    args, spec, _ = spec_of(script, "computed_by_struct", "--source", SOURCE)
    value = {
        "out": "job_out",
        "in": "job_in + 1",
        "shape": {"count": 200, "stride": 1},
        "gain": 0.1,
    }
    assert args["job"] == {"name": "job", "type": "Job", "value": value}
    assert (args["job_out"]["type"], "exact" in args["job_out"]) == ("float", False)
    assert load(standin, args["job_in"]["init"])[:3].tolist() == [0, 66, 67]
    assert (spec["kernel"], spec["variants"][1]) == ("computed_by_struct<3>", {"name": "source"})


def test_scattered_writes_start_from_other_values(standin, spec_of):
    script = "job = Job(floats(64), floats(32), 32, 2, 2)\nfor _ in 0, 1: launch('by_struct', job)"
    args, _, _ = spec_of(script, "by_struct", "--launch", 1)
    assert args["arg1"]["words"] == ["arg1_at0", "arg1_at8", 32, 2, 0x40000000]
    out = args["arg1_at0"]
    same = load(standin, out["init"]) == load(standin, out["expect"])
    assert (out["role"], same.tolist()) == ("inout", [False, True] * 32)


def test_what_is_read_too_stays_inout(spec_of):
    args, spec, _ = spec_of(TWICE.replace("twice", "add"), "computed_add")
    assert (args["arg1"]["role"], args["arg1"]["type"], spec["pass"][:2]) == (
        "inout",
        "u8",
        ["arg1", "arg2"],
    )


def test_a_kernel_that_reads_before_its_pointer_gets_the_whole_allocation(spec_of):
    _, spec, _ = spec_of("launch('halo', floats(64), floats(256) + 512, 64)", "computed_halo")
    assert spec["pass"][1] == "arg2 + 128"


def test_unrelated_tensors_are_left_out(standin, spec_of):
    script = (
        "pool = floats(1 << 19); pretend_torch(pool, 400, 1 << 20, 400, 1 << 19)\n"
        "launch('add', pool + 512 + (1 << 20), pool, 100)"
    )
    args, _, _ = spec_of(script, "computed_add", "--max-size", "1Ki")
    assert load(standin, args["arg2"]["init"]).tolist() == list(range(1, 101))


def test_an_original_that_does_not_repeat_itself_says_what_to_add(spec_of):
    script = "a, b = floats(64), floats(64)\nfor _ in range(30): launch('noisy', a, b, 64)"
    args, _, said = spec_of(script, "computed_noisy", "--launch", 29)
    assert "does not repeat itself" in said and "'type: float'" in said
    assert args["arg1"]["role"] == "out"


@pytest.mark.parametrize(
    ("script", "options", "code", "reason"),
    [
        (TWICE.replace("first=0", "MANAGED"), [], 1, "pointer to managed memory"),
        (TWICE.replace("first=0", "ON_HOST"), [], 1, "pointer to host memory"),
        (TWICE.replace("first=0", "ON_OTHER_DEVICE"), [], 1, "another GPU's memory"),
        ("driver.standin_call(b'cuStreamBeginCapture_v2');" + TWICE, [], 1, "inside a graph"),
        (TWICE[:-1] + ", by_graph=True)", [], 1, "inside a graph"),
        (TWICE, ["--max-size", "2000"], 1, "--max-size sets"),
        (TWICE, ["--launch", "1"], 2, "has no launch 1: it has 1"),
        (TWICE.replace("twice", "add"), [], 2, "computed_add"),
        (TWICE, ["--source", CASES / "mix.cu"], 2, "has no kernel 'computed_twice'"),
    ],
)
def test_what_cannot_be_captured_is_refused_with_the_reason(
    standin, capture, script, options, code, reason
):
    outcome = capture(
        script + "; print('done')",
        "--kernel",
        "computed_twice",
        "--out",
        "out",
        *options,
        code=code,
    )
    assert outcome.stdout == "done\n" and reason in outcome.stderr
    assert not (standin.folder / "out").exists()


def test_a_launch_that_the_replay_does_not_repeat_is_refused(capture):
    outcome = capture(
        TWICE.replace("twice", "secret"), "--kernel", "secret", "--out", "out", code=1
    )
    assert "its replay is not what the program got" in outcome.stderr


def test_bad_usage_is_refused_before_the_program_runs(standin, capture):
    kept = standin.write("out/.notes", "mine")
    for options, reason in [
        (["--kernel", "k", "--out", "out"], "already has files"),
        (["--kernel", "k"], "both --kernel NAME and --out DIR"),
        (["--kernel", "k", "--out", "new", "--source", "none.cu"], "none.cu"),
    ]:
        outcome = capture("print('ran')", *options, code=2)
        assert reason in outcome.stderr and outcome.stdout == ""
    assert kept.read_text() == "mine"
    assert (
        "cannot run no-such-program" in standin("capture", "--", "no-such-program", code=2).stderr
    )
