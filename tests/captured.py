"""Plays a CUDA program on the stand-in driver, for `capture`: captured.py CUBIN SCRIPT.

The script is Python, with the names below.
"""

import ctypes
import json
import os
import sys
import types
from ctypes import c_float, c_int, c_size_t, c_void_p
from pathlib import Path

ON_DEVICE, ON_HOST, MANAGED, ON_OTHER_DEVICE = range(4)

driver = ctypes.CDLL(os.environ["JITBENCH_DRIVER"])
driver.standin_allocate.restype = c_void_p
cubin = Path(sys.argv[1]).read_bytes()
kernels = json.loads(Path(sys.argv[1]).with_suffix(".json").read_text())
symbols = {name: symbol.encode() for name, (symbol, _) in kernels.items()}


class Module(ctypes.Structure):
    _fields_ = (("id", c_int), ("bytes", c_size_t), ("cubin", ctypes.c_char_p))


class Job(ctypes.Structure):
    _fields_ = (
        ("out", c_void_p),
        ("source", c_void_p),
        ("count", c_int),
        ("stride", c_int),
        ("gain", c_float),
    )


def floats(count, place=ON_DEVICE, first=1):
    """The address of `first`, `first` + 1 and so on."""
    address = driver.standin_allocate(c_size_t(4 * count), place)
    (c_float * count).from_address(address)[:] = range(first, first + count)
    return address


def launch(name, *given, blocks=4, by_graph=False):
    values = given if len(given) == 1 else (c_void_p(given[0]), c_void_p(given[1]), c_int(given[2]))
    sizes = (c_size_t * len(values))(*map(ctypes.sizeof, values))
    addresses = (c_void_p * len(values))(*map(ctypes.addressof, values))
    module = ctypes.byref(Module(0, len(cubin), cubin))
    driver.standin_launch(
        symbols[name],
        module,
        kernels[name][1],
        c_size_t(len(values)),
        sizes,
        addresses,
        blocks,
        by_graph,
    )


def pretend_torch(address, *sizes):
    """Its allocator has divided the allocation into tensors of these bytes."""
    blocks = [
        {"state": "active_allocated", "size": -(-size // 512) * 512, "requested_size": size}
        for size in sizes
    ]
    cuda = types.SimpleNamespace(memory_snapshot=lambda: [{"address": address, "blocks": blocks}])
    sys.modules["torch"] = types.SimpleNamespace(cuda=cuda)


driver.standin_start()
exec(sys.argv[2])
