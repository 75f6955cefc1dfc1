"""The journal and --resume: nothing finished is lost, and nothing stale is kept."""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time

import numpy
import pytest
from harness import ADDRESS, SCRIPTED
from scripted import (
    LOG,
    OUT,
    RUN,
    finish,
    held,
    ladder,
    launched,
    processes_in,
    release,
    script,
    started,
    variant,
    wait_for,
)


def resume(standin, *arguments, env=None, code=0):
    """Gives the outcome, and the µs of the kernels that it launched."""
    launched(standin)
    env = {**LOG, **(env or {})}
    outcome = standin.results("run", "spec.yaml", "--resume", *arguments, env=env, code=code)
    assert outcome.results["complete"] and not (standin.folder / "results.json.journal").exists()
    return outcome, launched(standin)


def assert_whole_ladder(outcome, count):
    assert len(outcome.points) == count
    for point in outcome.points:
        n, p = point["sizes"]["n"], point["params"]["p"]
        assert point["time_us"]["median"] == pytest.approx(100 * n + 10 * p, rel=0.003)
        if n > 10:  # its rungs are too near the margin for a verdict
            continue
        assert point["best"] == (p == 0)
        assert p == 0 or point["versus"]["verdict"] == "slower"


def samples(points):
    return {p["id"]: p["time_us"]["samples"] for p in points if p.get("time_us")}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_prints_and_saves_what_is_finished(standin, number):
    standin.write("spec.yaml", ladder(3, 3))
    with held(standin, 300, *RUN) as process:
        # As a scheduler does it, to every process, and as `timeout` does, twice.
        for pid in [*processes_in(standin.folder, "-worker"), process.pid, process.pid]:
            os.kill(pid, number)
        cut = finish(standin, process, 130)
    assert not cut.results["complete"] and "--resume" in cut.stderr
    assert [point["status"] for point in cut.points] == ["ok"] * 6 + ["compiled"] + ["planned"] * 2
    assert "n=2" in cut.stdout.replace(" ", "")
    outcome, measured = resume(standin)
    assert measured == {300, 310, 320}
    assert_whole_ladder(outcome, 9)
    assert samples(cut.points).items() <= samples(outcome.points).items()


def test_ctrl_c_with_nothing_finished_leaves_the_earlier_file(standin):
    standin.write("spec.yaml", ladder(1, 2))
    earlier = standin.write("results.json", "{}")
    with held(standin, 100, *RUN) as process:
        process.send_signal(signal.SIGINT)
        finish(standin, process, 130)
    assert earlier.read_text() == "{}"
    assert not (standin.folder / "results.json.journal").exists()


@pytest.mark.parametrize("count, real_us", [(300, 0), (80, 10000)])
def test_screened_points_survive_a_kill_in_mid_problem(standin, count, real_us):
    standin.write("spec.yaml", ladder(1, count))
    last = 100 + 10 * (count - 1)
    with held(standin, last - 90, *RUN, env={"STANDIN_SLEEP": str(real_us)}):
        assert not (standin.folder / "results.json").exists()
    outcome, measured = resume(standin)
    assert_whole_ladder(outcome, count)
    # The leaders race again, since only paired samples can settle a contest.
    assert not measured & set(range(200, 500)) and measured >= {100, last - 90, last}


def test_a_killed_run_is_not_made_up_from_an_older_file(standin):
    standin.spec("run", ladder(2, 2))
    with held(standin, 200, *RUN):
        pass
    assert resume(standin)[1] == {200, 210}


def test_resuming_can_be_interrupted_too(standin):
    standin.write("spec.yaml", ladder(4, 2))
    standin(*RUN, "--only", "n=1,4")
    with held(standin, 300, *RUN, "--resume") as process:
        process.send_signal(signal.SIGINT)
        finish(standin, process, 130)
    with held(standin, 300, *RUN, "--resume"):
        pass
    outcome, measured = resume(standin)
    assert measured == {300, 310}
    assert_whole_ladder(outcome, 8)


def test_a_complete_run_resumes_to_itself(standin):
    spec = script(
        variant("a", 10),
        variant("b", 10),
        variant("c", 12, ADDRESS),
        variant("d", 13, launch={"block": 2048}),
        variant("e", 14),
        variant("f", 15),
    )
    first = standin.spec("run", spec, env={"STANDIN_NVML": "throttled"}, code=1)
    again, measured = resume(standin, code=1)
    assert not measured
    assert [p for p in again.points if p["variant"] != "d"] == [
        p for p in first.points if p["variant"] != "d"
    ]
    assert again.results["warnings"] == first.results["warnings"] != []


def test_a_point_lost_to_a_killed_worker_is_tried_again(standin):
    standin.write("spec.yaml", ladder(1, 3))
    with held(standin, 100, *RUN) as process:
        os.kill(*processes_in(standin.folder, "gpu-worker"), signal.SIGKILL)
        assert finish(standin, process, 1).points[0]["status"] == "crashed"
    assert_whole_ladder(resume(standin)[0], 3)


def test_damaged_lines_cost_only_their_own_points(standin):
    standin.write("spec.yaml", ladder(4, 1))
    with held(standin, 400, *RUN):
        pass
    journal = standin.folder / "results.json.journal"
    header, first, second, third = journal.read_text().splitlines(keepends=True)
    journal.write_text(header + "\0" * 40 + first[40:] + second + third[:-20])
    outcome, measured = resume(standin)
    assert measured == {100, 300, 400}
    assert_whole_ladder(outcome, 4)


@pytest.mark.parametrize("name", ["results.json", "results.json.journal"])
def test_a_foreign_file_is_refused_and_left_alone(standin, name):
    standin.write("spec.yaml", ladder(1, 1))
    path = standin.write(name, "my notes\n")
    stderr = standin(*RUN, "--resume", code=2).stderr
    assert name in stderr and "without --resume" in stderr
    assert path.read_text() == "my notes\n" and len(list(standin.folder.glob("results*"))) == 1


def test_resume_needs_a_file_but_not_one_that_exists(standin):
    standin.write("spec.yaml", ladder(1, 2))
    for output in ([], ["--json", "-"]):
        assert "--json FILE" in standin("run", "spec.yaml", "--resume", *output, code=2).stderr
    assert resume(standin)[1] == {100, 110}


def test_two_runs_cannot_share_a_journal(standin):
    standin.write("spec.yaml", ladder(2, 1))
    with held(standin, 200, *RUN) as process:
        assert "another run" in standin(*RUN, code=3).stderr
        assert len((standin.folder / "results.json.journal").read_text().splitlines()) == 2
        release(standin)
        assert_whole_ladder(finish(standin, process, 0), 2)


def test_a_full_disk_loses_nothing_that_was_journalled(standin):
    standin.spec("run", ladder(60, 2, measure={"samples": 32}))  # so that lines are of one size
    earlier = (standin.folder / "results.json").read_bytes()
    room = len(earlier) // 2
    full = standin(
        *RUN,
        code=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "cannot write results.json.journal" in full.stderr and "--resume" in full.stderr
    assert (standin.folder / "results.json").read_bytes() == earlier
    lines = (standin.folder / "results.json.journal").read_text().splitlines()[1:]
    saved = samples(map(json.loads, lines))
    outcome, measured = resume(standin)
    assert_whole_ladder(outcome, 120)
    assert len(saved) >= 40 and len(measured) <= 120 - len(saved) + 1


class TestEdits:
    """Problem 1 takes 10 µs and uses every file. Problem 2 takes 20 µs and shares none of them."""

    @pytest.fixture
    def run(self, standin):
        standin.write("value.h", "#include <inner.h>\n")
        standin.write("extra/inner.h", "#define VALUE 1\n#define TRAITS\n")
        kernel = SCRIPTED.replace("{}", "{ *out = VALUE; }").replace("void", "void TRAITS")
        standin.write("kernel.cu", f'#include "value.h"\n{kernel}')
        numpy.save(standin.folder / "in.npy", numpy.ones(64, "f4"))
        data = {"name": "in", "type": "float", "init": {"file": "in.npy"}}
        spec = script(
            variant(
                "edited",
                10,
                source="kernel.cu",
                where="n == 1",
                args=[data, {**OUT, "rtol": 0.25}],
                launch={"block": 128},
                flags=["-fmad=true"],
                measure={"cache": "dirty"},
                metrics={"bytes": 777},
            ),
            variant("apart", 20, where="n == 2"),
            sizes={"n": [1, 2]},
            include=["extra"],
            description="before",
        )
        standin.spec("run", spec)
        return standin

    @staticmethod
    def edit(path, old, new):
        """As an archive or `cp -p` can, it leaves the file's time as it was."""
        status, contents = path.stat(), path.read_bytes()
        assert old in contents
        path.write_bytes(contents.replace(old, new))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    @pytest.mark.parametrize(
        ("name", "old", "new"),
        [
            ("kernel.cu", b"= VALUE", b"=-VALUE"),
            ("extra/inner.h", b"VALUE 1", b"VALUE 2"),
            ("extra/inner.h", b"TRAITS", b"TRAITS __launch_bounds__(128)"),
            ("in.npy", b"\x80\x3f", b"\x00\x40"),
            ("spec.yaml", b"128", b"256"),
            ("spec.yaml", b"fmad=true", b"fmad=false"),
            ("spec.yaml", b"dirty", b"warm"),
            ("spec.yaml", b"0.25", b"0.01"),
            ("spec.yaml", b"777", b"888"),
        ],
    )
    def test_an_edit_measures_just_what_it_touches(self, run, name, old, new):
        self.edit(run.folder / name, old, new)
        assert resume(run)[1] == {10}

    def test_an_edit_that_changes_no_point_measures_nothing(self, run):
        self.edit(run.folder / "spec.yaml", b'"before"', b'\n\n"after"')
        self.edit(run.folder / "value.h", b"#include", b"// a remark\n#include")
        assert not resume(run, "--no-cache")[1]

    @pytest.mark.parametrize(
        ("arguments", "env"),
        [(["--seed", "1"], {}), ([], {"STANDIN_NAME": " II"}), ([], {"STANDIN_CUPTI": "refuse"})],
    )
    def test_another_seed_gpu_or_timer_measures_everything(self, run, arguments, env):
        assert resume(run, *arguments, env=env)[1] == {10, 20}

    def test_another_driver_measures_everything(self, run):
        newer = shutil.copy(run.environment["JITBENCH_DRIVER"], run.folder / "libcuda.so.999.1")
        env = {f"JITBENCH_{part}": str(newer) for part in ("DRIVER", "CUPTI", "NVML")}
        assert resume(run, env=env)[1] == {10, 20}

    def test_a_point_that_no_longer_builds_keeps_no_time(self, run):
        self.edit(run.folder / "kernel.cu", b"VALUE", b"oops")
        point = resume(run, code=1)[0].by_variant["edited"]
        assert point["status"] == "compile_error" and not point.get("time_us")


def test_a_new_baseline_renews_the_verdicts_against_it(standin):
    others = [variant(f"v{us}", us) for us in (20, 30, 40, 50, 60)]
    standin.spec("run", script(variant("base", 10), *others))
    standin.write("spec.yaml", script(variant("base", 100), *others))
    with held(standin, 100, *RUN, "--resume", "--only", "variant=base"):
        pass
    outcome, _ = resume(standin)
    ratios = [point["versus"]["ratio"] for point in outcome.points[1:]]
    assert ratios == pytest.approx([0.2, 0.3, 0.4, 0.5, 0.6], rel=0.01)
    assert [point["variant"] for point in outcome.points if point["best"]] == ["v20"]


def test_added_and_removed_points_settle_the_lead_anew(standin):
    standin.write("spec.yaml", ladder(1, 8))
    standin(*RUN, "--set", "p=2,3,4,5,6,7")
    assert_whole_ladder(resume(standin)[0], 8)
    outcome, _ = resume(standin, "--set", "p=1,2,3,4,5,6,7")
    assert [point["params"]["p"] for point in outcome.points if point["best"]] == [1]
    assert {p["versus"]["baseline"] for p in outcome.points[1:]} == {outcome.points[0]["id"]}


@pytest.mark.once
def test_a_hundred_kills_at_random_moments(standin):
    """The moments are spread over the length of a whole run, compiling and saving included."""
    standin.write("spec.yaml", ladder(6, 6))
    (standin.folder / "tmp").mkdir()
    env = {"TMPDIR": str(standin.folder / "tmp"), "STANDIN_SLEEP": "1"}
    results, chance, kills = standin.folder / "results.json", random.Random(0), 0

    def time_whole_run(*arguments):
        start = time.monotonic()
        standin(*RUN, *arguments, env=env)
        return time.monotonic() - start

    lengths = {("--no-cache",): time_whole_run("--no-cache")}
    time_whole_run()
    lengths[()] = lengths["--resume",] = time_whole_run()
    while kills < 100:
        arguments = chance.choices(list(lengths), weights=[1, 4, 4])[0]
        with started(standin, *RUN, *arguments, env=env) as process:
            start = time.monotonic()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(chance.uniform(0, lengths[arguments]))
                lengths[arguments] = time.monotonic() - start  # the machine is less busy now
        assert process.returncode in (0, -signal.SIGKILL)
        wait_for(lambda: not processes_in(standin.folder))
        saved = json.loads(results.read_text())
        assert saved["complete"] and len(saved["points"]) == 36
        kills += process.returncode != 0
        if process.returncode != 0 and kills % 4 == 0:
            assert_whole_ladder(resume(standin)[0], 36)
    standin(*RUN, "--no-cache", env=env)
    assert {path.name for path in standin.folder.glob("[!.]*")} == {
        "spec.yaml",
        "results.json",
        "tmp",
    }
    assert not any(path.is_file() for path in (standin.folder / "tmp").rglob("*"))
