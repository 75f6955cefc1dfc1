"""The bundled specs, and ways to run many of them at once."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BINARY, ROOT

WORKLOADS = sorted((ROOT / "specs").glob("*.yaml"))
EXAMPLES = sorted((ROOT / "specs" / "examples").glob("*.yaml"))
NEED_SM_90 = {"cluster", "tma_copy"}
LIBRARIES = {"cub", "cublas", "cufft"}  # variants that a machine may have to skip

# Sizes that fit no block, warp or vector, as far as each kernel allows.
SMALL = {
    "bandwidth": "n=4099 cache=cold",
    "buffers": "n=1027",
    "daxpy": "n=1027",
    "fft": "N=256 batch=3",
    "fma_chain": "n=1027 depth=137",
    "graph": "n=1027 rounds=3 span=gpu",
    "parity": "n=1027",
    "reduce": "n=20483",
    "relu": "n=4099",
    "saxpy": "n=1027",
    "scale": "n=4099",
    "sgemm": "m=131 n=133 k=37",
    "streams": "n=1027 rounds=37",
    "transpose": "rows=67 cols=45",
    "vector_add": "n=1027",
    "voxel_raycast": "side=21 n=2003",
    "voxel_reduce": "side=35",
    "voxel_update": "side=7 n=1027",
    "cluster": "rows=3 cols=2051",
    "convolution": "n=1027",
    "cub_reduce": "rows=5 cols=301",
    "grid_sum": "n=1027",
    "layernorm": "rows=11 cols=67",
    "lookup": "n=1027",
    "softmax": "",
    "tma_copy": "rows=67 cols=76",
}


def small(spec):
    """The arguments that give `spec` at its small size."""
    settings = SMALL.get(spec.stem, "").split()
    return [spec, *(word for setting in settings for word in ("--set", setting))]


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def name_of(point):
    return f"{point['spec']} {point['variant']} {point['sizes']} {point['params']}"


def is_missing(point):
    lacks = point["status"] == "skipped" and "this machine lacks" in point["message"]
    return lacks and point["variant"] in LIBRARIES


def assert_verified(points):
    """Each is `ok` with no warning or weakness and, unless it is a yardstick, met an expectation of its own."""
    faults = [
        f"{name_of(point)}: {point['status']}, {point.get('message')}, {point.get('verify')}, {point['warnings']}"
        for point in points
        if not is_missing(point)
        if point["status"] != "ok"
        or point["warnings"]
        or (point["verify"] or {}).get("weak")
        or not (
            point.get("yardstick") or point["verify"]["against"] in ("expect", "file", "reference")
        )
    ]
    assert points and not faults, "\n".join(faults)


def assert_verify_when_small(gpu, specs):
    def run(spec):
        return gpu.results("run", *small(spec), file=f"{spec.stem}.json", code=None).points

    assert_verified([point for points in in_parallel(run, specs) for point in points])


def sanitize(gpu, tool, *arguments):
    """Executes one point under compute-sanitizer. Returns what went wrong, or None."""
    sanitizer = shutil.which("compute-sanitizer") or pytest.skip("there is no compute-sanitizer")
    options = ["--tool", tool, "--target-processes", "all", "--error-exitcode", "9"]
    if tool == "racecheck":  # it is slow, so spare it jitbench's own kernels
        options += ["--kernel-name-exclude", "kernel_substring=jitbench_"]
    done = subprocess.run(
        [sanitizer, *options, BINARY, "run", *arguments, "--once"],
        cwd=gpu.folder,
        env=gpu.environment,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    clean = "ERROR SUMMARY: 0 errors" if tool == "memcheck" else "(0 errors, 0 warnings)"
    if done.returncode == 0 and clean in done.stdout:
        return None
    return f"exit {done.returncode}\n{done.stdout[:1500]}\n{done.stderr[:500]}"


def assert_clean(gpu, tool, specs):
    """Takes each variant's last point, and each of `buffers`' operations."""
    chosen = {}
    for spec in specs:
        for point in gpu.results("check", *small(spec)).points:
            if point["variant"] not in LIBRARIES:
                chosen[spec, point["variant"], point["sizes"].get("op")] = spec, point

    def run(choice):
        spec, point = choice
        fault = sanitize(gpu, tool, *small(spec), "--only", f"id={point['id']}")
        return fault and f"{name_of(point)}: {fault}"

    faults = [fault for fault in in_parallel(run, chosen.values()) if fault]
    assert chosen and not faults, f"{len(faults)} of {len(chosen)}:\n" + "\n".join(faults)
