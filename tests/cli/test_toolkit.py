"""`doctor`, and finding the toolkit in each layout, at run time and at build time."""

import re
import shutil
import subprocess
import sys

import pytest
from harness import BINARY, ROOT
from scripted import ladder

PIP = "lib/python3.11/site-packages/nvidia"
NOTHING = dict.fromkeys(
    ["JITBENCH_TOOLKIT", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH"], ""
)

# The root under a prefix; then, under the root, NVRTC, CUPTI, the headers and nvcc.
LAYOUTS = {
    "installer": ("", "lib64", "extras/CUPTI/lib64", ["include"], "bin"),
    "conda": ("", "lib", "lib", ["targets/x86_64-linux/include"], "bin"),
    "targets": (
        "",
        "targets/sbsa-linux/lib",
        "targets/sbsa-linux/lib",
        ["targets/sbsa-linux/include"],
        "bin",
    ),
    "debian": ("", "lib/x86_64-linux-gnu", "lib/x86_64-linux-gnu", ["include"], "bin"),
    "pip 13": (f"{PIP}/cu13", "lib", "lib", ["include"], "bin"),
    "pip 12": (
        PIP,
        "cuda_nvrtc/lib",
        "cuda_cupti/lib",
        ["cuda_nvrtc/include", "cuda_runtime/include"],
        "cuda_nvcc/bin",
    ),
}


def install(tool, toolkit, prefix, layout="installer"):
    under, nvrtc, cupti, headers, programs = LAYOUTS[layout]
    root = tool.folder / prefix / under
    toolkit.lay_out(root / nvrtc)
    tool.write(root / cupti / "libcupti.so.99", "")
    tool.write(root / headers[0] / "nvrtc.h", "")
    for name in ("cuda.h", "cudaTypedefs.h", "cuda_fp16.h"):
        tool.write(root / headers[-1] / name, "")
    tool.write(root / programs / "nvcc", "#!/bin/sh\necho release 99.1, V99.1.2\n").chmod(0o755)
    return root


def doctor(tool, **env):
    return {line[:9].strip(): line[10:] for line in tool("doctor", env=env).stdout.splitlines()}


def found_for_building(env):
    found = subprocess.run(
        [sys.executable, ROOT / "tools" / "find_cuda.py"], env=env, capture_output=True, text=True
    )
    return found.stdout.split("\n")[0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_found_and_works(jitbench, toolkit, layout):
    root = install(jitbench, toolkit, "a [prefix]", layout)
    _, nvrtc, cupti, headers, programs = LAYOUTS[layout]
    env = {**NOTHING, "CONDA_PREFIX": str(jitbench.folder / "a [prefix]")}
    report = doctor(jitbench, **env)
    assert report["toolkit"] == str(root) == found_for_building(env)
    assert report["NVRTC"].endswith(f", {root / nvrtc / toolkit.nvrtc.name}")
    assert report["headers"] == str(root / headers[-1])
    assert report["nvcc"] == f"99.1.2, {root / programs / 'nvcc'}"
    assert str(root / cupti) in report["CUPTI"]


def test_the_order_of_the_search(jitbench, toolkit):
    order = ["JITBENCH_TOOLKIT", "CUDA_HOME", "PATH", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"]
    roots = {name: install(jitbench, toolkit, name) for name in order}
    (jitbench.folder / "links").mkdir()
    (jitbench.folder / "links" / "nvcc").symlink_to(roots["PATH"] / "bin" / "nvcc")
    env = {name: str(root) for name, root in roots.items()} | {
        "PATH": str(jitbench.folder / "links")
    }
    for name in order:
        assert doctor(jitbench, **env)["toolkit"] == str(roots[name]) == found_for_building(env)
        env[name] = "" if name == "JITBENCH_TOOLKIT" else str(jitbench.folder / "empty")


@pytest.mark.once
@pytest.mark.parametrize("layout", ["pip 12", "pip 13"])
def test_a_whole_toolkit_in_the_binarys_own_prefix_comes_before_that_on_path(
    jitbench, toolkit, layout
):
    own = install(jitbench, toolkit, "venv", layout)
    system = install(jitbench, toolkit, "system")
    (jitbench.folder / "venv/bin").mkdir()
    link = jitbench.folder / "as pipx links it"
    link.symlink_to(shutil.copy(BINARY, jitbench.folder / "venv/bin"))

    def found(**env):
        env = {**jitbench.environment, **NOTHING, "PATH": str(system / "bin"), **env}
        printed = subprocess.check_output([link, "doctor"], env=env, text=True)
        return re.search(r"^toolkit +(.*)", printed, re.MULTILINE)[1]

    assert found() == str(system)  # so far it has only what PyTorch would bring
    (own / LAYOUTS[layout][3][-1] / "crt").mkdir()
    assert found() == str(own)
    assert found(CUDA_HOME=str(system)) == str(system)


@pytest.mark.parametrize(
    ("driver", "versions"),
    [
        (12000, ">=12.1,<12.2"),
        (12040, ">=12.1,<12.5"),
        (13020, ">=13,<13.3"),
        (14000, ">=13,<14"),
        (11080, None),
    ],
)
def test_setup_picks_a_toolkit_that_suits_the_driver(jitbench, driver, versions):
    source = jitbench.write("a.c", f"int cuDriverGetVersion(int *v) {{ *v = {driver}; return 0; }}")
    env = jitbench.environment
    subprocess.run(["cc", "-shared", "-o", env["JITBENCH_DRIVER"], source], check=True)
    done = subprocess.run([ROOT / "tools/pick_cuda.py"], env=env, capture_output=True, text=True)
    if versions:
        assert done.stdout.endswith(f"]{versions}\n")
    else:
        assert done.returncode == 1 and "CUDA 11.8" in done.stderr


def test_setup_shows_why_the_search_for_a_toolkit_broke(jitbench):
    (jitbench.folder / "tools").mkdir()
    setup = shutil.copy(ROOT / "tools/setup", jitbench.folder / "tools")
    jitbench.write("tools/packages/build.txt", "")
    jitbench.write("tools/find_cuda.py", "#!/bin/sh\necho TypeError >&2; exit 1\n").chmod(0o755)
    done = subprocess.run([setup], capture_output=True, text=True)
    assert done.returncode == 1 and "TypeError" in done.stderr
    assert not (jitbench.folder / ".cuda").exists()


def test_the_hpc_sdk_keeps_its_toolkit_beside_its_compilers(jitbench, toolkit):
    root = install(jitbench, toolkit, "sdk/cuda")
    shutil.copytree(root / "bin", jitbench.folder / "sdk/compilers/bin")
    env = {**NOTHING, "PATH": str(jitbench.folder / "sdk/compilers/bin")}
    assert doctor(jitbench, **env)["toolkit"] == str(root) == found_for_building(env)


@pytest.mark.parametrize("stray", ["notes", "libnvrtc-builtins.so.11.8"])
def test_nvrtc_without_its_builtins(jitbench, toolkit, stray):
    toolkit.lay_out(jitbench.folder / "half/lib", builtins=False)
    jitbench.write(f"half/lib/{stray}", "")
    env = {"JITBENCH_TOOLKIT": str(jitbench.folder / "half")}
    jitbench.write("spec.yaml", ladder(1, 1))
    stderr = jitbench("compile", "spec.yaml", "--arch", "sm_90", env=env, code=3).stderr
    assert "libnvrtc-builtins.so" in stderr and "half/lib" in stderr and "CUDA_HOME" in stderr
    assert "libnvrtc-builtins.so" in doctor(jitbench, **env)["NVRTC"]
    jitbench("check", "spec.yaml", env=env)


def test_a_library_that_does_not_load(jitbench):
    for name in ("libnvrtc.so.13", "libnvrtc-builtins.so.13.0"):
        jitbench.write(f"broken/lib/{name}", "half a download")
    env = {"JITBENCH_TOOLKIT": str(jitbench.folder / "broken")}
    jitbench.write("spec.yaml", ladder(1, 1))
    assert (
        "broken/lib" in jitbench("compile", "spec.yaml", "--arch", "sm_90", env=env, code=3).stderr
    )
    assert "does not work" in doctor(jitbench, **env)["NVRTC"]


def test_doctor_on_a_bare_machine_says_where_it_looked(jitbench):
    report = doctor(jitbench, JITBENCH_TOOLKIT="/nowhere")
    assert "/nowhere" in report["NVRTC"] and "no-driver.so" in report["driver"]
    assert report["toolkit"] == "not found" and "compile --arch" in report["GPU"]
    assert found_for_building({"JITBENCH_TOOLKIT": "/nowhere"}) == ""


def test_doctor_lists_every_gpu(standin):
    report = doctor(standin, STANDIN_DEVICES="2")
    assert report["GPU 0"] == report["GPU 1"] and "GPU 2" not in report
    assert report["GPU 0"].startswith("jitbench stand-in, sm_90, 100 SMs, 16 GiB")
    assert all("libstandin.so" in report[part] for part in ("driver", "CUPTI", "NVML"))
    assert (
        "(CUDA 13.0)" in report["driver"]
        and report["cache"] == standin.environment["JITBENCH_CACHE"]
    )


def test_doctor_warns_of_a_driver_older_than_the_toolkit(standin):
    assert "older" not in standin("doctor", env={"STANDIN_VERSION": "99000"}).stdout
    assert "older than NVRTC" in doctor(standin, STANDIN_VERSION="11080")["warning"]


@pytest.mark.once
def test_the_binary_works_when_copied_alone(standin):
    alone = shutil.copy(BINARY, standin.folder / "alone")
    standin.write("spec.yaml", ladder(1, 2))
    env = {**standin.environment, "CUDA_HOME": doctor(standin)["toolkit"]}
    done = subprocess.run(
        [alone, "run", "spec.yaml"], cwd=standin.folder, env=env, capture_output=True
    )
    assert done.returncode == 0, done.stderr
