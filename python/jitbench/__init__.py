"""Compile, verify and time CUDA kernels: the `jitbench` program, from Python.

    results = jitbench.run("relu.yaml", set={"n": [1 << 20]})
    results.ok, results.best, results.points, results.to_pandas()

Each function runs the command of its name. A keyword is the option of its name, so `no_cache=True`
is `--no-cache`. `jitbench run --help` lists them.
"""

from jitbench._commands import check, compare, compile, load, parity, run
from jitbench._errors import Error, Interrupted, MachineError, SpecError
from jitbench._results import Comparison, Point, Record, Results

__all__ = [
    "Comparison",
    "Error",
    "Interrupted",
    "MachineError",
    "Point",
    "Record",
    "Results",
    "SpecError",
    "check",
    "compare",
    "compile",
    "load",
    "parity",
    "run",
]
