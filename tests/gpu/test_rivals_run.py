"""Compilers and git revisions, raced on a real GPU."""

import shutil
import subprocess

import pytest
from harness import CASES


def test_both_compilers_are_raced(gpu):
    mix = ("run", CASES / "mix.yaml", "--only", "flag_set=precise,fast")
    points = gpu.results(*mix, "--compiler", "nvrtc,nvcc").points
    assert [point["build"]["compiler"] for point in points] == ["nvrtc", "nvcc"] * 2
    assert all(point["status"] == "ok" and point["versus"] for point in points[1:])


@pytest.mark.skipif(not shutil.which("git"), reason="--vs needs git")
def test_one_percent_in_a_header_is_caught_and_a_comment_is_not(gpu):
    """The chain settles at 2, so more rounds cost time and change no output."""
    spec = """
        code: |
          #include "rounds.h"
          __global__ void chain(float *out, float half) {
              float x = threadIdx.x;
          #pragma unroll 10
              for (int i = 0; i < ROUNDS; i++) x = x * half + 1;
              out[blockIdx.x * blockDim.x + threadIdx.x] = x;
          }
        kernel: chain
        args: [{name: out, type: float, count: 4096, role: out, expect: "2"}]
        pass: [out, 0.5]
        launch: {threads: 4096, block: 128}
        """
    gpu.write("spec.yaml", spec)
    gpu.write("rounds.h", "#define ROUNDS 50000")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "spec.yaml", "rounds.h"], ["commit", "-m", "Start"]):
        subprocess.run([*git, *words], cwd=gpu.folder, check=True, capture_output=True)
    gpu.write("rounds.h", "#define ROUNDS 50000 // enough")
    assert gpu.spec("run", spec, "--vs", "HEAD").points[1]["versus"]["verdict"] == "same"
    gpu.write("rounds.h", "#define ROUNDS 50500")
    slower = gpu.spec("run", spec, "--vs", "HEAD", code=1).points[1]
    assert slower["regression"] and slower["versus"]["ratio"] == pytest.approx(1.01, abs=0.003)
