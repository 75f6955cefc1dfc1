#!/usr/bin/env python3
"""Prints the pip requirement for the CUDA toolkit that suits this machine's driver."""

import ctypes
import os

WITH_NO_DRIVER = (13, 0)
PARTS = "cccl,cudart,cupti,curand,nvcc,nvjitlink,nvrtc"


def driver_version() -> tuple[int, int]:
    try:
        driver = ctypes.CDLL(os.environ.get("JITBENCH_DRIVER") or "libcuda.so.1")
    except OSError:
        return WITH_NO_DRIVER
    version = ctypes.c_int()
    if driver.cuDriverGetVersion(ctypes.byref(version)) != 0 or version.value == 0:
        return WITH_NO_DRIVER
    return version.value // 1000, version.value % 1000 // 10


def requirement(major: int, minor: int) -> str:
    """The newest that is no newer than the driver, which could not load its PTX."""
    if major < 12:
        raise SystemExit(
            f"The NVIDIA driver is for CUDA {major}.{minor}, and jitbench needs 12.0 or later. "
            "Update it, or set CUDA_HOME to a CUDA 12 or 13 toolkit to build regardless."
        )
    if major == 12:
        return f"cuda-toolkit[{PARTS}]>=12.1,<12.{max(minor, 1) + 1}"
    limit = f"13.{minor + 1}" if major == 13 else "14"
    return f"cuda-toolkit[{PARTS},crt,nvvm]>=13,<{limit}"


if __name__ == "__main__":
    print(requirement(*driver_version()))
