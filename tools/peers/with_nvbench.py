"""timing.yaml's five points in NVBench at its defaults. Arguments go to NVBench."""

import sys

import cuda.bench
from timing_kernels import WORKS, launcher, load

MODULE = load()


def timing(state: cuda.bench.State) -> None:
    launch = launcher(MODULE, *WORKS[state.get_int64("point")])
    state.exec(lambda run: launch(run.get_stream().addressof()))


cuda.bench.register(timing).add_int64_axis("point", list(range(len(WORKS))))
cuda.bench.run_all_benchmarks(sys.argv)
