"""Builds and launches timing.cu through cuda-python, for the peers that only time a callable."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cuda.bindings import driver, nvrtc

SOURCE = Path(__file__).resolve().parents[2] / "tests" / "cases" / "timing.cu"
WORKS = [("empty", 0), ("chain", 1000), ("chain", 1005), ("stream", 1 << 20), ("stream", 16 << 20)]


def checked(answer: tuple[Any, ...]) -> Any:
    if int(answer[0]) != 0:
        raise RuntimeError(answer[0])
    return answer[1] if len(answer) > 1 else None


def load() -> Any:
    checked(driver.cuInit(0))
    device = checked(driver.cuDeviceGet(0))
    checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(device))))
    attribute = driver.CUdevice_attribute
    major, minor = (
        checked(driver.cuDeviceGetAttribute(part, device))
        for part in (
            attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
        )
    )
    program = checked(nvrtc.nvrtcCreateProgram(SOURCE.read_bytes(), b"timing.cu", 0, [], []))
    checked(nvrtc.nvrtcCompileProgram(program, 1, [f"-arch=sm_{major}{minor}".encode()]))
    cubin = b" " * checked(nvrtc.nvrtcGetCUBINSize(program))
    checked(nvrtc.nvrtcGetCUBIN(program, cubin))
    return checked(driver.cuModuleLoadData(cubin))


def launcher(module: Any, work: str, amount: int) -> Callable[[int], None]:
    """Gives a function that launches one of timing.yaml's points on a stream."""
    function = checked(driver.cuModuleGetFunction(module, work.encode()))
    sink, source = (int(checked(driver.cuMemAlloc(4 * max(amount, 132 * 128)))) for _ in range(2))
    pointer, number = ctypes.c_void_p, ctypes.c_int
    shapes: dict[str, tuple[int, int, Any]] = {
        "empty": (1, 32, 0),
        "chain": (132, 128, ((sink, amount), (pointer, number))),
        "stream": (amount // 1024, 256, ((sink, source, amount // 4), (pointer, pointer, number))),
    }
    grid, block, arguments = shapes[work]

    def launch(stream: int) -> None:
        checked(driver.cuLaunchKernel(function, grid, 1, 1, block, 1, 1, 0, stream, arguments, 0))

    return launch
