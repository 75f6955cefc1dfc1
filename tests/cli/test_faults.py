"""Faults of the machine: workers that die or hang, outputs that cannot be written, missing parts."""

import json
import os
import resource
import shutil
import signal
import stat
import subprocess
import time

import numpy
import pytest
from harness import BINARY, SCRIPTED, assert_named_statuses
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

COMPILE = ("compile", "spec.yaml", "--arch", "sm_90", "--json", "results.json")

# Forty doublings of a macro: the compiler neither ends nor stops growing.
DOUBLINGS = "".join(f"#define X{i + 1} X{i} X{i}\n" for i in range(40))
GREEDY = f"#define X0 0,\n{DOUBLINGS}__device__ int table[] = {{X40}};\n{SCRIPTED}"
# The same with nothing to keep, so it only never ends.
ENDLESS = f"#define X0\n{DOUBLINGS}" + SCRIPTED.replace("{}", "{ X40 }")


def between_good_ones(culprit):
    return script(
        variant("first-compiled", 1), culprit, variant("last-compiled", 3, flags=["-DLAST"])
    )


def is_busy(pid):
    """Whether it has used 0.3 s of CPU."""
    with open(f"/proc/{pid}/stat") as status:
        return int(status.read().split()[13]) > 0.3 * os.sysconf("SC_CLK_TCK")


class TestCompileWorkers:
    @pytest.mark.once
    def test_a_compiler_that_never_returns_costs_one_point(self, jitbench):
        spec = between_good_ones(variant("endless-compile_error", 2, code=ENDLESS))
        jitbench(
            "compile",
            jitbench.write("spec.yaml", spec),
            "--arch",
            "sm_90",
            "--only",
            "variant=first-compiled",
        )
        outcome = jitbench.results(
            *COMPILE[:4], "--jobs", 1, env={"JITBENCH_WORKER_TIMEOUT": "4"}, code=1
        )
        assert_named_statuses(outcome)
        assert "did not finish in 4 s" in outcome.points[1]["message"]

    @pytest.mark.once
    def test_a_compiler_that_runs_out_of_memory_costs_one_point(self, jitbench):
        spec = between_good_ones(variant("greedy-compile_error", 2, code=GREEDY))
        outcome = jitbench.spec(
            "compile",
            spec,
            "--arch",
            "sm_90",
            "--jobs",
            1,
            code=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20)),
        )
        assert_named_statuses(outcome)
        assert "memory" in outcome.points[1]["message"].lower()

    def test_a_build_that_kills_two_workers_costs_one_point(self, jitbench):
        jitbench.write(
            "spec.yaml", between_good_ones(variant("fatal-compile_error", 2, code=ENDLESS))
        )
        jitbench(*COMPILE, "--only", "variant=first-compiled")
        with started(jitbench, *COMPILE, "--jobs", 1) as process:
            for _ in range(2):
                (worker,) = wait_for(lambda: processes_in(jitbench.folder, "compile-worker"))
                wait_for(lambda worker=worker: is_busy(worker))
                os.kill(worker, signal.SIGKILL)
                wait_for(lambda worker=worker: worker not in processes_in(jitbench.folder))
            outcome = finish(jitbench, process, 1)
        assert_named_statuses(outcome)
        assert "compile worker was ended by signal 9" in outcome.points[1]["message"]

    def test_they_are_nicer_than_the_run_even_if_it_is_nice(self, jitbench):
        jitbench.write("spec.yaml", script(variant("endless", 1, code=ENDLESS)))
        with started(jitbench, *COMPILE, "--jobs", 1, preexec_fn=lambda: os.nice(2)):
            (worker,) = wait_for(lambda: processes_in(jitbench.folder, "compile-worker"))
            wait_for(lambda: is_busy(worker))
            assert os.getpriority(os.PRIO_PROCESS, worker) == min(os.nice(0) + 2 + 5, 19)

    def test_one_kill_costs_nothing_even_on_a_build_that_all_points_need(self, standin):
        standin.write("spec.yaml", script(variant("a-ok", 10), variant("b-ok", 11)))
        with started(standin, *RUN, "--no-cache", "--jobs", 1) as process:
            os.kill(
                *wait_for(lambda: processes_in(standin.folder, "compile-worker")), signal.SIGKILL
            )
            outcome = finish(standin, process, 0)
        assert_named_statuses(outcome)
        assert "signal 9" in outcome.stderr and "started again" in outcome.stderr

    @pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
    def test_a_busy_worker_ends_with_the_run(self, jitbench, number, code):
        jitbench.write("spec.yaml", script(variant("endless", 1, code=ENDLESS)))
        with started(jitbench, *COMPILE, "--jobs", 1) as process:
            (worker,) = wait_for(lambda: processes_in(jitbench.folder, "compile-worker"))
            wait_for(lambda: is_busy(worker))
            process.send_signal(number)
            assert finish(jitbench, process, code).results is None
        wait_for(lambda: not processes_in(jitbench.folder))


class TestNvcc:
    """An nvcc that starts a program of its own, and waits for it for ever."""

    @pytest.fixture
    def env(self, jitbench, toolkit):
        toolkit.lay_out(jitbench.folder / "toolkit/lib")
        stuck = f"#!/bin/sh\ncd '{jitbench.folder}'\nsleep 300 &\ntouch stuck\nwait\n"
        jitbench.write("toolkit/bin/nvcc", stuck).chmod(0o755)
        culprit = variant("stuck-compile_error", 2, compiler="nvcc")
        jitbench.write("spec.yaml", between_good_ones(culprit))
        return {"JITBENCH_TOOLKIT": str(jitbench.folder / "toolkit")}

    def test_if_it_never_returns_it_costs_one_point(self, jitbench, env):
        jitbench(*COMPILE, "--only", "variant=first-compiled,last-compiled", env=env)
        outcome = jitbench.results(
            *COMPILE[:4], env={**env, "JITBENCH_WORKER_TIMEOUT": "1"}, code=1
        )
        assert_named_statuses(outcome)
        assert "did not finish in" in outcome.points[1]["message"]
        wait_for(lambda: not processes_in(jitbench.folder))

    @pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
    def test_it_ends_with_the_run_and_so_do_its_children(self, jitbench, env, number):
        with started(jitbench, *COMPILE, env=env) as process:
            wait_for((jitbench.folder / "stuck").exists)
            process.send_signal(number)
            process.wait()
        wait_for(lambda: not processes_in(jitbench.folder))


class TestGpuWorker:
    @pytest.mark.parametrize(
        ("number", "status", "said"),
        [
            (signal.SIGKILL, "crashed", "lack of memory"),
            (signal.SIGSEGV, "crashed", "during the kernel"),
            (signal.SIGSTOP, "timeout", "did not finish in 2 s"),
        ],
    )
    def test_killed_or_stopped_it_costs_one_point(self, standin, number, status, said):
        struck = variant(
            f"b-{status}", 11, measure={"timeout": "2s" if status == "timeout" else "100s"}
        )
        standin.write("spec.yaml", script(variant("a-ok", 10), struck, variant("c-ok", 12)))
        with held(standin, 11, *RUN, env={"ASAN_OPTIONS": "handle_segv=0"}) as process:
            os.kill(*processes_in(standin.folder, "gpu-worker"), number)
            outcome = finish(standin, process, 1)
        assert_named_statuses(outcome)
        assert said in outcome.points[1]["message"]
        assert not processes_in(standin.folder)

    @pytest.mark.parametrize("moment", ["start", "context", "trial"])
    def test_killed_while_it_starts_it_costs_nothing(self, standin, moment):
        standin.write("spec.yaml", script(variant("a-ok", 10)))
        with held(standin, moment, *RUN) as process:
            os.kill(*processes_in(standin.folder, "gpu-worker"), signal.SIGKILL)
            release(standin)
            outcome = finish(standin, process, 0)
        assert_named_statuses(outcome)
        assert "signal 9" in outcome.stderr and "started again" in outcome.stderr

    def test_a_driver_that_never_starts_is_reported(self, standin):
        standin.write("spec.yaml", ladder(1, 1))
        env = {"STANDIN_HOLD": "start", "JITBENCH_WORKER_TIMEOUT": "0.3"}
        assert "did not finish in 0.3 s" in standin(*RUN, env=env, code=3).stderr

    def test_it_is_what_the_system_kills_first(self, standin):
        standin.write("spec.yaml", ladder(1, 1))
        with held(standin, 100, *RUN):
            for worker in processes_in(standin.folder, "-worker"):
                with open(f"/proc/{worker}/oom_score_adj") as score:
                    assert int(score.read()) == 1000

    def test_time_spent_suspended_is_no_timeout(self, standin):
        standin.write("spec.yaml", script(variant("a-ok", 10), measure={"timeout": "2s"}))
        with held(standin, 10, *RUN) as process:
            job = [process.pid, *processes_in(standin.folder, "gpu-worker")]
            for pid in job:
                os.kill(pid, signal.SIGSTOP)
            time.sleep(2.5)
            for pid in job:
                os.kill(pid, signal.SIGCONT)
            time.sleep(0.1)
            release(standin)
            assert_named_statuses(finish(standin, process, 0))


class TestOutputs:
    @pytest.mark.parametrize("option", ["--json", "--csv"])
    @pytest.mark.parametrize(
        "path",
        [
            "absent/r.json",
            ".",
            "spec.yaml/r.json",
            "/proc/r.json",
            "new/",
            pytest.param("r" * 300, id="long"),
        ],
    )
    def test_an_unwritable_path_is_found_before_the_sweep(self, standin, option, path):
        standin.write("spec.yaml", ladder(1, 1))
        assert (
            f"cannot write {path}"
            in standin("run", "spec.yaml", option, path, env=LOG, code=3).stderr
        )
        assert not launched(standin)

    @pytest.mark.parametrize(
        "path", ["spec.yaml", "./kernel.cu", "in.npy", "link", "hard", "own.h"]
    )
    def test_an_input_is_never_overwritten(self, standin, path):
        standin.write("own.h", "// mine\n")
        standin.write("kernel.cu", f'#include "own.h"\n{SCRIPTED}')
        numpy.save(standin.folder / "in.npy", numpy.ones(4, "f4"))
        data = {"name": "in", "type": "float", "init": {"file": "in.npy"}}
        standin.write(
            "spec.yaml", script(variant("a", 10), code=None, source="kernel.cu", args=[OUT, data])
        )
        (standin.folder / "link").symlink_to("kernel.cu")
        os.link(standin.folder / "spec.yaml", standin.folder / "hard")
        before = (standin.folder / path).read_bytes()
        assert "also an input" in standin("run", "spec.yaml", "--json", path, code=2).stderr
        assert (standin.folder / path).read_bytes() == before

    def test_a_dump_does_not_overwrite_what_was_expected(self, standin):
        numpy.save(standin.folder / "out.npy", numpy.ones(64, "f4"))
        standin.write(
            "spec.yaml", script(variant("a", 10), args=[{**OUT, "expect": {"file": "out.npy"}}])
        )
        assert "also an input" in standin("run", "spec.yaml", "--dump", ".", code=2).stderr
        assert numpy.load(standin.folder / "out.npy").all()

    def test_a_replaced_file_keeps_its_link_and_its_privacy(self, standin):
        name = "r" * 240
        standin.write(name, "old").chmod(0o600)
        (standin.folder / "results.json").symlink_to(name)
        assert standin.spec("run", ladder(1, 1)).results["complete"]
        assert (standin.folder / "results.json").is_symlink()
        assert stat.S_IMODE((standin.folder / name).stat().st_mode) == 0o600

    def test_dev_stdout_is_stdout_even_if_that_is_a_file(self, standin):
        standin.write("spec.yaml", ladder(1, 1))
        path = standin.write("both", "before\n")
        with path.open("a") as stdout:
            standin("run", "spec.yaml", "--json", "/dev/stdout", stdout=stdout)
        assert json.loads(path.read_text().removeprefix("before\n"))["complete"]
        assert path.read_text().startswith("before\n")

    @pytest.mark.parametrize("kind", ["pipe", "full", "closed"])
    def test_the_file_is_saved_though_stdout_fails(self, standin, kind):
        reader, writer = os.pipe()
        os.close(reader)
        with open("/dev/full", "w") as full, open(writer, "w") as pipe:
            outcome = standin.spec(
                "run",
                ladder(2, 2),
                code=3,
                stdout=full if kind == "full" else pipe,
                preexec_fn=lambda: kind == "closed" and os.close(1),
            )
        assert outcome.results["complete"] and "cannot write to stdout" in outcome.stderr
        assert "Success" not in outcome.stderr

    def test_a_run_needs_neither_stdin_nor_stderr(self, standin):
        def neglect():
            os.close(0)
            os.close(2)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)

        assert standin.spec("run", ladder(1, 2), preexec_fn=neglect).results["complete"]

    def test_one_failed_output_does_not_take_the_others_with_it(self, standin):
        outcome = standin.spec("run", ladder(1, 2), "--csv", "/dev/full", code=3)
        assert "No space left" in outcome.stderr and outcome.results["complete"] and outcome.stdout


class TestSmallDisk:
    """A real file system of 256 KiB at disk/, mounted in a namespace of the test's own."""

    @pytest.fixture
    def shell(self, standin):
        def run(commands):
            mount = "mkdir -p disk && mount -t tmpfs -o size=256k none disk"
            return subprocess.run(
                ["unshare", "-rm", "sh", "-c", f"{mount} && {commands}", BINARY],
                cwd=standin.folder,
                env=standin.environment,
                capture_output=True,
                text=True,
            )

        if not shutil.which("unshare") or run("true").returncode != 0:
            pytest.skip("user namespaces are not allowed here")
        standin.write("spec.yaml", ladder(40, 2))
        return run

    def test_full_from_the_start(self, shell, standin):
        done = shell('cat /dev/zero > disk/f; STANDIN_LOG=log "$0" run spec.yaml --csv disk/r.csv')
        assert done.returncode == 3 and "cannot write disk/r.csv: No space left" in done.stderr
        assert not launched(standin)

    def test_filling_up_and_then_resuming(self, shell, standin):
        done = shell(
            'echo old > disk/r.json; head -c 200k /dev/zero > disk/f; "$0" run spec.yaml --json disk/r.json;'
            "code=$?; cp -a disk/. . && exit $code"
        )
        assert done.returncode == 3 and "No space left" in done.stderr and "--resume" in done.stderr
        assert (standin.folder / "r.json").read_text() == "old\n" and not list(
            standin.folder.glob(".*")
        )
        outcome = standin.results("run", "spec.yaml", "--resume", file="r.json", env=LOG)
        assert [point["status"] for point in outcome.points] == ["ok"] * 80
        assert 0 < len(launched(standin)) < 70

    @pytest.mark.parametrize("spoil", ["cat /dev/zero > disk/f", "mount -o remount,ro disk"])
    def test_a_cache_that_takes_nothing_is_one_warning(self, shell, spoil):
        done = shell(f'{spoil}; JITBENCH_CACHE=disk "$0" compile spec.yaml --arch sm_80,sm_90')
        assert done.returncode == 0 and done.stderr.count("builds are not being cached") == 1

    def test_a_read_only_cache_still_serves(self, shell):
        compile_all = 'JITBENCH_CACHE=disk "$0" compile spec.yaml --arch sm_90'
        done = shell(
            f"{compile_all} >/dev/null && mount -o remount,ro disk && {compile_all} --json -"
        )
        assert done.stderr == ""
        assert all(point["build"]["cached"] for point in json.loads(done.stdout)["points"])


@pytest.mark.parametrize(
    ("env", "arguments", "said"),
    [
        (
            {"JITBENCH_DRIVER": "/nowhere/libcuda.so.1"},
            [],
            ["/nowhere/libcuda.so.1", "install it", "--arch sm_90"],
        ),
        ({"JITBENCH_DRIVER": "libm.so.6"}, [], ["libm.so.6", "older than CUDA 12", "update it"]),
        ({"STANDIN_DRIVER": "stub"}, [], ["libstandin.so", "stub", "LD_LIBRARY_PATH"]),
        (
            {"STANDIN_DEVICES": "0", "CUDA_VISIBLE_DEVICES": "7"},
            [],
            [
                "CUDA_ERROR_NO_DEVICE",
                "libstandin.so",
                "nvidia-smi",
                "CUDA_VISIBLE_DEVICES=7",
                "jitbench check",
            ],
        ),
        ({"STANDIN_DRIVER": "old"}, [], ["cannot load what this toolkit compiles", "CUDA_HOME"]),
        ({"STANDIN_DRIVER": "busy"}, [], ["cannot be used", "nvidia-smi"]),
        ({"STANDIN_DEVICES": "2"}, ["--device", "2"], ["no GPU 2", "shows 2", "jitbench doctor"]),
        ({"STANDIN_DEVICES": "2"}, ["--device", "0,5"], ["no GPU 5"]),
        ({"JITBENCH_TOOLKIT": "/nowhere"}, [], ["libnvrtc.so", "/nowhere", "CUDA_HOME"]),
    ],
)
def test_what_the_machine_lacks_is_named_with_a_next_step(standin, env, arguments, said):
    standin.write("spec.yaml", ladder(1, 1))
    outcome = standin(*RUN, *arguments, env=env, code=3)
    assert [words for words in said if words not in outcome.stderr] == [], outcome.stderr
    assert outcome.stdout == "" and not list(standin.folder.glob("results*"))


@pytest.mark.parametrize("device", ["-1", "one", "0,0", "0,", "99999999999"])
def test_a_device_that_is_no_number_is_bad_usage(standin, device):
    standin.write("spec.yaml", ladder(1, 1))
    assert "--device" in standin(*RUN, f"--device={device}", code=2).stderr


def test_ptx_that_is_too_new_for_the_driver_is_skipped(standin):
    outcome = standin.spec(
        "run", ladder(1, 1), "--arch", "native,compute_80", env={"STANDIN_DRIVER": "old_ptx"}
    )
    assert [point["status"] for point in outcome.points] == ["ok", "skipped"]
    assert "driver is older than the toolkit" in outcome.points[1]["message"]


@pytest.mark.parametrize("name", ["JITBENCH_WORKER_TIMEOUT", "JITBENCH_CACHE_MIB"])
def test_a_limit_that_is_no_number_is_mentioned_once(standin, name):
    outcome = standin.spec("run", ladder(1, 1), env={name: "5 minutes"})
    assert outcome.stderr.count(f"{name} must be a positive number") == 1
