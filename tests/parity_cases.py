"""What the parity tests share, with and without a GPU."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, CASES, ROOT, cuda_folders

MIX = CASES / "mix.yaml"
BUNDLED = ROOT / "specs" / "parity.yaml"
SM_90 = "--arch", "sm_90"
PRECISE = MIX, *SM_90, "--only", "flag_set=precise"

# NVRTC multiplies here, and nvcc calls pow.
POWER = """
    code: |
      __global__ void power(float *out, const float *in, int by, int n) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) out[i] = pow(in[i], by);
      }
    kernel: power
    sizes: {n: 1Mi}
    args:
      - {name: out, type: float, count: n, role: out, expect: "pow((double)in[i], 7.0)"}
      - {name: in, type: float, count: n, init: "uniform(0.5, 2)"}
    pass: [out, in, 7, n]
    launch: {threads: n, block: 256}
"""

# The compilers address shared memory differently, in this body and in TILED.
SHARED = """__shared__ float s[16][16]; int x = threadIdx.x, y = threadIdx.y; s[y][x] = out[x];
    __syncthreads(); for (int i = 0; i < out[0]; i++) out[x] += s[i][y] * s[x][i];""".replace(
    "\n", ""
)

TILED = """
    code: |
      __global__ void tiled(float *c, const float *a, const float *b, int n) {
          __shared__ float left[16][16], right[16][16];
          int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
          float sum = 0;
          for (int at = 0; at < n; at += 16) {
              left[y][x] = a[row * n + at + x];
              right[y][x] = b[(at + y) * n + col];
              __syncthreads();
              for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
              __syncthreads();
          }
          c[row * n + col] = sum / n;
      }
    kernel: tiled
    sizes: {n: 512}
    args:
      - name: c
        type: float
        count: n * n
        role: out
        expect: |
          double sum = 0;
          for (int k = 0; k < n; k++) sum += (double)a[i / n * n + k] * b[k * n + i % n];
          return sum / n;
      - {name: a, type: float, count: n * n}
      - {name: b, type: float, count: n * n}
    pass: [c, a, b, n]
    launch: {threads: [n, n], block: [16, 16]}
"""


def small(body, **keys):
    spec = {
        "code": f"{keys.pop('above', '')}\n__global__ void k(float *out) {{ {body} }}",
        "kernel": "k",
        "arch": "sm_90",
        "args": [{"name": "out", "type": "float", "count": 8, "role": "inout"}],
        "launch": {"grid": 1, "block": 1},
    }
    return json.dumps({**spec, **keys})


def spec_for(source, kernel, against, **keys):
    spec = {
        "source": source,
        "kernel": kernel,
        "arch": "sm_90",
        "args": [{"name": "out", "type": "float", "count": 64, "role": "inout"}],
        "launch": {"grid": 1, "block": 1},
        "parity": {"against": against},
    }
    return json.dumps({**spec, **keys})


def nvcc_path():
    return Path(cuda_folders()[0]) / "bin" / "nvcc"


def nvcc(folder, output, *arguments):
    """Builds a file as a user would, and gives its path."""
    subprocess.run([nvcc_path(), "-o", output, *map(str, arguments)], cwd=folder, check=True)
    return folder / output


def mix_library(folder, flags, arch="sm_90"):
    shared = ["-shared", "-Xcompiler", "-fPIC", "-cudart", "none", f"-arch={arch}"]
    return nvcc(folder, "libmix.so", *shared, *flags.split(), CASES / "mix.cu")


def built_with(monkeypatch, name):
    """Makes the harness run one of the binaries of tests/prebuilt."""
    binary = BINARY.parent / "tests" / "prebuilt" / f"jitbench-{name}"
    if not binary.exists():
        pytest.skip(f"{binary} was not built")
    monkeypatch.setattr("harness.BINARY", binary)


def only(outcome):
    (point,) = outcome.points
    return point["parity"]


def said(parity):
    return "\n".join(parity["reasons"] + parity["notes"])


def toolkit_with(folder, *programs):
    """The environment for a toolkit that has NVRTC, but only these of the real one's programs."""
    real, root = nvcc_path().parent.parent, folder / "toolkit"
    (root / "bin").mkdir(parents=True)
    for part in real.iterdir():
        if part.name != "bin":
            (root / part.name).symlink_to(part)
    for name in programs:
        script = root / "bin" / name
        script.write_text(f'#!/bin/sh\nexec {shlex.quote(str(real / "bin" / name))} "$@"\n')
        script.chmod(0o755)
    return {"JITBENCH_TOOLKIT": str(root)}
