"""Triton's do_bench at its defaults. Writes means in microseconds to the JSON file named.

with_triton.py FILE         timing.yaml's five points
with_triton.py FILE RUNS    resolution.yaml's three, that many times over
"""

import json
import sys
from functools import partial
from pathlib import Path

import torch
from timing_kernels import WORKS, launcher, load
from triton.testing import do_bench

RESOLUTION = [("chain", 1000), ("chain", 1000), ("chain", 1005)]

stream = torch.cuda.current_stream().cuda_stream
module = load()
works, runs = (RESOLUTION, int(sys.argv[2])) if len(sys.argv) > 2 else (WORKS, 1)
launches = [partial(launcher(module, *work), stream) for work in works]
times = [[1e3 * do_bench(launch) for launch in launches] for _ in range(runs)]
Path(sys.argv[1]).write_text(json.dumps(times))
