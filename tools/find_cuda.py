#!/usr/bin/env python3
"""Finds the CUDA toolkit to build with, in the order that src/compile/toolkit.c uses at run time.

Prints its root, then its include folders, a line each. Exits with 3 if there is none.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

NEEDED = ("cuda.h", "cudaTypedefs.h", "nvrtc.h")


def prefix_of(program: str | None) -> Path | None:
    return Path(program).parent.parent if program else None


def prefixes() -> Iterator[Path | str | None]:
    if os.environ.get("JITBENCH_TOOLKIT"):
        yield os.environ["JITBENCH_TOOLKIT"]
        return
    nvcc = shutil.which("nvcc")
    yield os.environ.get("CUDA_HOME")
    if owner := prefix_of(os.path.realpath(nvcc) if nvcc else None):
        yield owner
        if owner.name == "compilers":  # NVIDIA's HPC SDK
            yield owner.parent / "cuda"
    yield from (os.environ.get(name) for name in ("CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"))
    yield Path(__file__).resolve().parent.parent / ".cuda"
    yield "/usr/local/cuda"
    yield from sorted(Path("/usr/local").glob("cuda-*"), reverse=True)
    yield "/opt/cuda"
    yield prefix_of(shutil.which("python3"))
    yield from (os.path.expanduser("~/.local"), "/usr/local", "/usr")


def roots() -> Iterator[Path]:
    for prefix in (Path(name) for name in prefixes() if name):
        yield prefix
        yield from sorted(prefix.glob("lib/python3*/*-packages/nvidia/cu[0-9]*"), reverse=True)
        yield from sorted(prefix.glob("lib/python3*/*-packages/nvidia"), reverse=True)
    if not os.environ.get("JITBENCH_TOOLKIT"):  # what pip installed for this one build
        for folder in sys.path:
            yield from sorted(Path(folder).glob("nvidia/cu[0-9]*"), reverse=True)


def include_folders(root: Path) -> list[Path]:
    patterns = ("include", "targets/*/include", "cuda_*/include")
    found = (folder.resolve() for pattern in patterns for folder in sorted(root.glob(pattern)))
    wanted = (*NEEDED, "cupti.h", "crt")
    return [f for f in dict.fromkeys(found) if any((f / name).exists() for name in wanted)]


def main() -> int:
    for root in roots():
        folders = include_folders(root)
        if all(any((folder / name).exists() for folder in folders) for name in NEEDED):
            print(root, *folders, sep="\n")
            return 0
    print("no CUDA toolkit was found; set CUDA_HOME, or run tools/setup", file=sys.stderr)
    return 3


if __name__ == "__main__":
    sys.exit(main())
