"""Host functions and Python references. `pytest -s` shows the figures."""

import json
import pathlib
import subprocess
import sys

import pytest
from harness import assert_named_statuses

CASES = pathlib.Path(__file__).parents[1] / "cases" / "call"
ENVIRONMENT = {
    "JITBENCH_WORKER_TIMEOUT": "30",
    "JITBENCH_PYTHON": sys.executable,
    "JITBENCH_TRACE": "1",
}

PROFILE = """
import json, statistics, torch
a, b = (torch.rand(1024, 1024, device="cuda") * 2 - 1 for _ in "ab")
for _ in range(200):
    a @ b
with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
    for _ in range(50):
        a @ b
        torch.cuda.synchronize()
kernels = [event for event in profile.events() if "gemm" in event.name]
print(json.dumps([statistics.median(event.device_time for event in kernels), kernels[0].name]))
"""


def run(gpu, spec, *arguments):
    outcome = gpu.results("run", spec, *arguments, code=None, env=ENVIRONMENT)
    untraced = [line for line in outcome.stderr.splitlines() if "trace " not in line]
    print(outcome.stdout, *untraced, "restarts:", outcome.stderr.count("runtime was stuck"))
    for point in outcome.points:
        time = point["time_us"] or {}
        print(point["variant"], time.get("median"), time.get("method"), point["call"])
    assert_named_statuses(outcome)
    return outcome


def median(outcome, variant):
    return outcome.by_variant[variant]["time_us"]["median"]


def test_a_kernel_takes_as_long_however_it_is_launched(gpu):
    outcome = run(gpu, CASES / "gemm.yaml")
    direct = median(outcome, "direct-ok")
    assert median(outcome, "launcher-ok") == pytest.approx(direct, rel=0.03)
    assert median(outcome, "waits-ok") == pytest.approx(direct, rel=0.03)
    assert outcome.by_variant["waits-ok"]["call"] == {
        "kernels": [{"name": "tiled<16>", "launches": 1, "share": 1}],
        "host_paced": False,
    }


def test_cublas_takes_as_long_as_pytorchs_profiler_says(gpu):
    profiled = subprocess.run([sys.executable, "-c", PROFILE], capture_output=True, text=True)
    if "No module named 'torch'" in profiled.stderr:
        pytest.skip("PyTorch is not installed")
    assert profiled.returncode == 0, profiled.stderr
    microseconds, kernel = json.loads(profiled.stdout.splitlines()[-1])
    print("PyTorch:", microseconds, kernel)
    # The profiler's inputs are in the L2.
    spec = (CASES / "gemm.yaml").read_text().replace("{max_time", "{cache: warm, max_time")
    gpu.write("gemm.cu", (CASES / "gemm.cu").read_text())
    outcome = run(gpu, gpu.write("gemm.yaml", spec), "--only", "variant=cublas-ok")
    assert median(outcome, "cublas-ok") == pytest.approx(microseconds, rel=0.03)


def test_no_work_hides_and_a_fault_costs_one_point(gpu):
    outcome = run(gpu, CASES / "streams.yaml")
    points = outcome.by_variant
    for variant in ("plain-ok", "left_running-ok", "dawdles-ok", "sets_up-ok"):
        assert 499 < median(outcome, variant) < 540, variant
        assert not points[variant]["call"]["host_paced"], variant
    assert 599 < median(outcome, "steps-ok") < 640
    assert median(outcome, "waits_between-ok") > 3000
    assert "the host's pace is in the time" in points["waits_between-ok"]["warnings"][0]
    launched = {each["name"]: each["share"] for each in points["sets_up-ok"]["call"]["kernels"]}
    assert list(launched) == ["cudaMemset", "twice", "cudaMemcpy"] and launched["twice"] > 0.95


def test_a_grid_of_many_waves_is_not_slowed_by_its_timer(gpu):
    spec = """
    code: |
        __global__ void twice(float *out, const float *in) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            out[i] = 2 * in[i];
        }
        void launch(float *out, const float *in) { twice<<<1 << 17, 256>>>(out, in); }
    args:
      - {name: out, type: float, count: 1 << 25, role: out, expect: "2 * in[i]"}
      - {name: in, type: float, count: 1 << 25}
    measure: {max_time: 0.1s}
    variants:
      - {name: direct-ok, kernel: twice, launch: {grid: 1 << 17, block: 256}}
      - {name: launcher-ok, call: launch}
    """
    path = gpu.write("spec.yaml", spec)
    alone = median(run(gpu, path, "--only", "variant=direct-ok"), "direct-ok")
    assert median(run(gpu, path), "launcher-ok") == pytest.approx(alone, rel=0.03)


def test_a_host_reference_may_use_the_runtime(gpu):
    run(gpu, CASES / "host-reference-uses-cuda.yaml")


def test_a_python_reference_is_called_for_each_problem(gpu):
    assert len(run(gpu, CASES / "python-reference.yaml").points) == 4


@pytest.mark.parametrize(("arrays", "package"), [("numpy", "ml_dtypes"), ("torch", "torch")])
def test_a_python_reference_takes_narrow_types(gpu, arrays, package):
    pytest.importorskip(package)
    widen = "c.float()" if arrays == "torch" else "c.astype('f4')"
    returned = f"{{'x': a * 2, 'y': b * 2, 'z': {widen} * 2}}"
    gpu.write("reference.py", f"def twice(a, b, c):\n    return {returned}\n")
    spec = f"""
    code: |
        #include <cuda_bf16.h>
        #include <cuda_fp16.h>
        #include <cuda_fp8.h>
        __global__ void scale(half *x, nv_bfloat16 *y, __nv_fp8_e4m3 *z, const half *a,
                              const nv_bfloat16 *b, const __nv_fp8_e4m3 *c, float by) {{
            z[threadIdx.x] = __nv_fp8_e4m3(by * (float)c[threadIdx.x]);
            x[threadIdx.x] = by * (float)a[threadIdx.x];
            y[threadIdx.x] = by * (float)b[threadIdx.x];
        }}
    kernel: scale
    args:
      - {{name: x, type: f16, count: 256, role: out}}
      - {{name: y, type: bf16, count: 256, role: out}}
      - {{name: z, type: e4m3, count: 256, role: out}}
      - {{name: a, type: f16, count: 256}}
      - {{name: b, type: bf16, count: 256}}
      - {{name: c, type: e4m3, count: 256}}
    launch: {{grid: 1, block: 256}}
    reference: {{python: "reference.py:twice", arrays: {arrays}}}
    measure: {{samples: 3}}
    variants:
      - {{name: two-ok, pass: [x, y, z, a, b, c, 2]}}
      - {{name: three-wrong, pass: [x, y, z, a, b, c, 3]}}
    """
    run(gpu, gpu.write("spec.yaml", spec))
