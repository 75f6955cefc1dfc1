"""Runs inside the program. Says how PyTorch and CuPy have divided their allocations."""

from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Iterator

# A range is its start, its bytes, and whether it is free.


def of_torch() -> Iterator[tuple[int, int, bool]]:
    for segment in sys.modules["torch"].cuda.memory_snapshot():
        start = segment["address"]
        for block in segment["blocks"]:
            is_free = block["state"] == "inactive"
            yield start, block["size"] if is_free else block["requested_size"], is_free
            start += block["size"]


def of_cupy() -> Iterator[tuple[int, int, bool]]:
    kind = sys.modules["cupy"].ndarray
    for array in gc.get_objects():
        if issubclass(type(array), kind):
            yield array.data.mem.ptr, array.data.mem.size, False


def save(path: str) -> None:
    ranges: set[tuple[int, int, bool]] = set()
    for source in of_torch, of_cupy:
        # The program lacks that library, or has given it another allocator.
        with contextlib.suppress(Exception):
            ranges |= set(source())
    with contextlib.suppress(OSError), open(path, "w") as file:
        for start, size, is_free in sorted(ranges):
            file.write(f"{start:x}-{start + size:x} {'free' if is_free else 'used'}\n")
