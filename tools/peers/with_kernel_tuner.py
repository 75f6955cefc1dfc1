"""sgemm.yaml in Kernel Tuner at its defaults. Writes its ranking to the JSON file named.

with_kernel_tuner.py FILE                         every tiling
with_kernel_tuner.py FILE STRATEGY BUDGET SEED    those that a strategy picks
"""

import json
import random
import sys
from pathlib import Path
from typing import Any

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


def threads(tiling: dict[str, int]) -> int:
    return tiling["BM"] // tiling["TM"] * (tiling["BN"] // tiling["TN"])


def searching(strategy: str, budget: int, seed: int) -> dict[str, Any]:
    """Seeds the generators that the strategies draw from, and gives the options for `tune`."""
    random.seed(seed)
    np.random.seed(seed)
    return {"strategy": strategy, "strategy_options": {"max_fevals": budget}}


def tune(arguments: list[Any], **options: Any) -> list[dict[str, Any]]:
    """The tilings that were timed, in the order in which they were first tried."""
    results, _ = tune_kernel(
        "sgemm",
        SOURCE.read_text(),
        (N, N),
        arguments,
        {**TILES, "block_size_x": [64, 128, 256, 512, 1024]},
        grid_div_x=["BN"],
        grid_div_y=["BM"],
        restrictions=["block_size_x * TM * TN == BM * BN"],
        lang="NVCUDA",
        **options,
    )
    timed = (result for result in results if result and isinstance(result.get("time"), float))
    times = {tuple(int(result[name]) for name in TILES): result["time"] for result in timed}
    return [
        {"params": dict(zip(TILES, tiling, strict=True)), "us": 1e3 * milliseconds}
        for tiling, milliseconds in times.items()
    ]


def main(file: str, *search: str) -> None:
    options = searching(search[0], int(search[1]), int(search[2])) if search else {}
    a, b = np.random.default_rng(0).uniform(-1, 1, (2, N, N)).astype(np.float32)
    arguments = [np.zeros_like(a), a, b, np.int32(N)]
    tried = tune(arguments, answer=[a @ b, None, None, None], atol=1e-3, **options)
    Path(file).write_text(json.dumps(sorted(tried, key=lambda each: each["us"])))


if __name__ == "__main__":
    main(*sys.argv[1:])
