"""The Python package, over the real binary and the stand-in driver."""

import html
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import jitbench as package
import numpy as np
import pytest
from harness import BINARY, ROOT, WRONG_VALUE
from manual import blocks
from scripted import OUT, ladder, processes_in, release, script, variant, wait_for

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(standin, monkeypatch):
    monkeypatch.chdir(standin.folder)
    for name, value in {**standin.environment, "JITBENCH": str(BINARY)}.items():
        monkeypatch.setenv(name, value)


def spec(*variants, **keys):
    return json.loads(script(*variants, **keys))


def test_the_manuals_example_runs(capsys):
    (example,) = blocks("python", "python")
    exec(example.replace("1 << 20", "1 << 12"), {})
    assert float(capsys.readouterr().out.split()[-1]) > 0


def test_options_and_results(standin):
    path = standin.write("my spec.yaml", ladder(1, 3))
    results = package.run(path.name, set={"n": np.arange(2, 4)}, only={"p": (1, 2)}, no_cache=True)
    assert results.ok and len(results.points) == 4
    assert [(p.sizes.n, p["params"]["p"]) for p in results.best] == [(2, 1), (3, 1)]
    assert results.best[0].time_us.median == pytest.approx(210, rel=0.01)
    assert not any(point.build.cached for point in results.points)
    assert "wins" in str(results)
    frame = results.to_pandas()
    assert list(frame["params.p"]) == [1, 2, 1, 2] and frame["time_us.median"].notna().all()
    with pytest.raises(AttributeError, match="median"):
        _ = results.best[0].time_us.meadian


def test_the_leader_comes_before_its_ties():
    tied = spec(variant("near", 104), variant("first", 100), measure={"margin": "10%"})
    assert [point.variant for point in package.run(tied).best] == ["first", "near"]


def test_a_finding_does_not_raise():
    results = package.run(spec(variant("good", 20), variant("bad", 10, WRONG_VALUE)))
    assert not results.ok and [point.variant for point in results.best] == ["good"]
    assert (results.points[1].status, results.points[1].time_us) == ("wrong", None)
    assert not package.load(results).ok


def test_a_dict_finds_files_from_the_current_folder(standin):
    standin.write("k.cu", "__global__ void k(float *out) { *out = 1; }")
    keys = {"source": Path("k.cu"), "kernel": "k", "args": [OUT]}
    keys |= {"description": "é 😀", "params": {"b": range(32, 65, 32)}}
    keys |= {"launch": {"grid": np.int64(1), "block": "b"}}
    assert [point.status for point in package.check(keys).points] == ["planned"] * 2
    built = package.compile(keys, arch=["sm_80", "sm_90"])
    assert [point.status for point in built.points] == ["compiled"] * 4
    compared = package.parity(keys, only={"b": 32}, arch="sm_80", nvcc_flags=["-DA=1 + 2", "-O3"])
    assert compared.ok and compared.points[0].parity.code == "identical"


def test_arrays_are_read_in_row_major_order(standin):
    given = np.arange(64, dtype="f4").reshape(8, 8).T
    kept = {"name": "out", "type": "float", "role": "inout", "init": given, "expect": given + 1}
    assert package.run(spec(variant("only", 10)) | {"args": [kept]}, dump="dump").ok
    (dumped,) = standin.folder.glob("dump/**/*.npy")
    assert np.array_equal(np.load(dumped), given.ravel())


@pytest.mark.parametrize(
    ("keys", "options", "words"),
    [
        ({"kernl": "k"}, {}, "did you mean 'kernel'"),
        ({}, {"buget": 3}, "did you mean '--budget'"),
        ({"args": [{**OUT, "expect": np.ones(3)}]}, {}, "args.0.expect.npy"),
        ({"args": [{**OUT, "expect": len}]}, {}, "args.0.expect is of type builtin_function"),
    ],
)
def test_a_mistake_raises(keys, options, words):
    with pytest.raises(package.SpecError, match=words):
        package.run(spec(variant("only", 10)) | keys, **options)


def test_what_the_machine_lacks_raises_and_gives_no_stale_results(monkeypatch):
    package.run(spec(variant("only", 10)), json="out.json")
    monkeypatch.setenv("JITBENCH_DRIVER", "/nowhere.so")
    with pytest.raises(package.MachineError, match="nowhere") as raised:
        package.run(spec(variant("only", 10)), json="out.json")
    assert raised.value.results is None
    monkeypatch.setenv("JITBENCH", "/nowhere")
    with pytest.raises(package.MachineError, match="set JITBENCH"):
        package.check("relu")


def test_saving_loading_and_comparing(standin):
    package.run(spec(variant("only", 10))).save("old.json")
    old, new = package.load("old.json", csv="old.csv"), package.run(spec(variant("only", 20)))
    assert old.ok and (standin.folder / "old.csv").exists()
    assert package.compare("old.json", old).ok
    comparison = package.compare(old, new, threshold="10%")
    assert not comparison.ok and [point.change for point in comparison.regressions] == ["slower"]


def test_a_notebook_gets_the_report_in_a_frame():
    results = package.run(spec(variant("only", 10), name='"><b>'))
    page = results._repr_html_().split('srcdoc="')[1].split('"')[0]
    assert html.unescape(page) == results.to_html() and "</html>" in results.to_html()


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_ctrl_c_keeps_what_was_finished_and_progress_shows(standin, send):
    standin.write("spec.yaml", ladder(2, 1))
    program = (
        "import jitbench, signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job ignores it
        "try: jitbench.run('spec.yaml', progress=True)\n"
        "except KeyboardInterrupt as stop:\n"
        "    print(stop.results.ok, stop.results.points[0].status)\n"
    )
    shown = standin.folder / "stderr"
    env = {**os.environ, "PYTHONPATH": str(ROOT / "python"), "STANDIN_HOLD": "200", "TERM": "xterm"}
    with shown.open("w") as stderr:
        options = {"stdout": subprocess.PIPE, "stderr": stderr, "start_new_session": True}
        python = subprocess.Popen([sys.executable, "-c", program], env=env, text=True, **options)
    try:
        wait_for(lambda: (standin.folder / "held").exists() and "1/2 points" in shown.read_text())
        send(python.pid, signal.SIGINT)
        assert python.communicate(timeout=120)[0] == "False ok\n"
    finally:
        release(standin)
        python.kill()
    assert b"\x1b" not in shown.read_bytes() and shown.read_bytes().endswith(b" \r")
    wait_for(lambda: not processes_in(standin.folder, str(BINARY)))
