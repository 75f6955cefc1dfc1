"""sgemm.yaml in Kernel Tuner at its defaults. Writes its ranking to the JSON file named."""

import json
import sys
from pathlib import Path

import numpy as np
from kernel_tuner import tune_kernel

N = 1024
SOURCE = Path(__file__).resolve().parents[2] / "tests" / "cases" / "sgemm.cu"
TILES = {
    "BM": [32, 64, 128],
    "BN": [32, 64, 128],
    "BK": [8, 16, 32],
    "TM": [2, 4, 8],
    "TN": [2, 4, 8],
}

a, b = np.random.default_rng(0).uniform(-1, 1, (2, N, N)).astype(np.float32)
results, _ = tune_kernel(
    "sgemm",
    SOURCE.read_text(),
    (N, N),
    [np.zeros_like(a), a, b, np.int32(N)],
    {**TILES, "block_size_x": [64, 128, 256, 512, 1024]},
    grid_div_x=["BN"],
    grid_div_y=["BM"],
    restrictions=lambda p: p["block_size_x"] * p["TM"] * p["TN"] == p["BM"] * p["BN"],
    answer=[a @ b, None, None, None],
    atol=1e-3,
    lang="NVCUDA",
)
timed = sorted((r for r in results if isinstance(r["time"], float)), key=lambda r: r["time"])
ranking = [{"params": {name: r[name] for name in TILES}, "us": 1e3 * r["time"]} for r in timed]
Path(sys.argv[1]).write_text(json.dumps(ranking))
