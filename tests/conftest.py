import os
import subprocess

import pytest
from harness import BINARY, STANDIN, Jitbench


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """One compile cache serves the whole suite; a test of the cache sets its own."""
    return {**os.environ, "JITBENCH_CACHE": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture
def jitbench(tmp_path, environment):
    """With the real compilers and no GPU, whatever the machine has."""
    return Jitbench(tmp_path, {**environment, "JITBENCH_DRIVER": str(tmp_path / "no-driver.so")})


@pytest.fixture
def standin(tmp_path, environment):
    """With the real compilers and the stand-in driver; see standin/standin.h."""
    libraries = {f"JITBENCH_{part}": str(STANDIN) for part in ("DRIVER", "CUPTI", "NVML")}
    return Jitbench(tmp_path, {**environment, **libraries})


@pytest.fixture(scope="session")
def gpu_description():
    """doctor's line on GPU 0."""
    doctor = subprocess.run([BINARY, "doctor"], capture_output=True, text=True, check=True)
    found = [line for line in doctor.stdout.splitlines() if line.startswith("GPU 0")]
    if not found or "stand-in" in found[0]:
        pytest.skip("there is no GPU")
    return found[0]


@pytest.fixture
def gpu(tmp_path, environment, gpu_description):
    """With a real GPU; the test is skipped where there is none."""
    return Jitbench(tmp_path, environment)
