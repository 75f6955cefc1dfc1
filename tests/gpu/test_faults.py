"""Faults that only a real GPU can show. Every kernel here ends by itself within seconds."""

import contextlib
import json
import os
import signal
import time

from harness import assert_named_statuses
from scripted import finish, processes_in, started, wait_for

LINGER = """
    code: |
        __global__ void linger(int *out, long long ns, bool prints) {
            long long start, now;
            asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
            do {
                if (prints) printf("here since %lld\\n", start);
                asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
            } while (now - start < ns);
            *out = 1;
        }
    kernel: linger
    args: [{name: out, type: int, count: 1, role: out, expect: "1"}]
    launch: {grid: 4, block: 32}
"""
RUN = ("run", "spec.yaml", "--json", "results.json")


def test_a_kernel_that_prints_past_its_timeout_spoils_nothing(gpu):
    variants = """
    measure: {samples: 3}
    variants:
      - {name: first-ok, pass: [out, 1000, false]}
      - {name: flood-timeout, pass: [out, 4000000000, true], measure: {timeout: 500ms}}
      - {name: chatter-ok, pass: [out, 20000000, true]}
      - {name: last-ok, pass: [out, 1000, false]}
    """
    outcome = gpu("run", gpu.write("spec.yaml", LINGER + variants), "--json", "-", code=1)
    outcome.results = json.loads(outcome.stdout)
    assert_named_statuses(outcome)
    assert "the kernel prints" in outcome.by_variant["chatter-ok"]["warnings"][0]
    assert not outcome.by_variant["last-ok"]["warnings"] and len(outcome.stderr) < 5000


@contextlib.contextmanager
def in_mid_kernel(gpu):
    """Gives a run whose first problem is in the journal, in the second one's first launch."""
    keys = """
    sizes: {ns: [1000, 600000000, 2000]}
    pass: [out, ns, false]
    measure: {samples: 2, warmup: 0}
    """
    gpu.write("spec.yaml", LINGER + keys)
    journal = gpu.folder / "results.json.journal"
    with started(gpu, *RUN) as process:
        wait_for(lambda: journal.exists() and '"ok"' in journal.read_text())
        time.sleep(0.3)
        yield process


def test_a_worker_killed_in_mid_kernel_costs_its_point(gpu):
    with in_mid_kernel(gpu) as process:
        os.kill(*processes_in(gpu.folder, "gpu-worker"), signal.SIGKILL)
        first, struck, last = finish(gpu, process, 1).points
    assert (first["status"], struck["status"], last["status"]) == ("ok", "crashed", "ok")
    assert "signal 9" in struck["message"] and not struck.get("time_us")


def test_a_run_killed_in_mid_kernel_frees_the_gpu_and_resumes(gpu):
    with in_mid_kernel(gpu) as process:
        process.kill()
    wait_for(lambda: not processes_in(gpu.folder))
    saved = json.loads((gpu.folder / "results.json.journal").read_text().splitlines()[-1])
    outcome = gpu.results("run", "spec.yaml", "--resume")
    assert [point["status"] for point in outcome.points] == ["ok"] * 3
    assert outcome.points[0]["time_us"] == saved["time_us"]
