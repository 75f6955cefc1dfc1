"""The specs in specs/ give right answers. tools/bench-workloads shows how fast."""

import numpy as np
import pytest
from bundled import WORKLOADS, assert_clean, assert_verified, assert_verify_when_small, sanitize
from harness import ROOT

pytestmark = pytest.mark.once


def test_every_workload_verifies(gpu):
    outcome = gpu.results("run", *WORKLOADS, code=None)
    assert_verified(outcome.points)
    assert outcome.code == 0, outcome.stdout + outcome.stderr
    untimed = {
        (each["spec"], each["sizes"]["n"])
        for each in outcome.points
        if each["status"] == "ok" and not each.get("time_us")
    }
    assert untimed == {("buffers", 0)}


def test_every_workload_verifies_at_an_awkward_size(gpu):
    assert_verify_when_small(gpu, WORKLOADS)


@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
def test_every_kernel_is_clean(gpu, tool):
    assert_clean(gpu, tool, WORKLOADS)


@pytest.mark.parametrize(
    ("tool", "body", "finding"),
    [
        ("memcheck", "out[t] = in[t + 1];", "Invalid __global__ read"),
        ("racecheck", "__shared__ float s[64]; s[t] = in[t]; out[t] = s[63 - t];", "Race reported"),
    ],
    ids=["memcheck", "racecheck"],
)
def test_the_sanitizer_sees_a_fault_through_jitbench(gpu, tool, body, finding):
    spec = gpu.write(
        "faulty.yaml",
        f"""
        code: |
          __global__ void faulty(float *out, const float *in) {{ int t = threadIdx.x; {body} }}
        kernel: faulty
        args:
          - {{name: out, type: float, count: 64, role: out}}
          - {{name: in, type: float, count: 64}}
        launch: {{grid: 1, block: 64}}
        """,
    )
    assert finding in str(sanitize(gpu, tool, spec))


@pytest.mark.parametrize(("length", "batch"), [(512, 3), (1 << 20, 2)])
def test_the_fft_reference_agrees_with_numpy(gpu, length, batch):
    random = np.random.default_rng(length)
    signals = random.normal(size=(batch, 2 * length)).astype(np.float32).view(np.complex64)
    np.save(gpu.folder / "signals.npy", signals)
    # Only a point's outputs can be saved, so the reference also becomes a variant.
    text = (ROOT / "specs" / "fft.yaml").read_text() + "  - {<<: *reference, name: in_double}\n"
    text = text.replace("../kernels-cu", str(ROOT / "kernels-cu"))
    text = text.replace('init: "normal(0, 1)"', "init: {file: signals.npy}")
    sizes = ["--set", f"N={length}", "--set", f"batch={batch}", "--only", "copies=none"]
    gpu.spec("run", text, *sizes, "--only", "variant=in_double", "--once", "--dump", "dump")

    got = np.load(gpu.folder / "dump" / "out.npy").reshape(batch, length)
    wanted = np.fft.fft(signals.astype(np.complex128))
    np.testing.assert_allclose(got, wanted, rtol=2.0**-23, atol=1e-9 * length**0.5)
