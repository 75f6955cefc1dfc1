"""Replays a sweep of sgemm.yaml through Kernel Tuner's strategies, in its simulation mode.

with_kernel_tuner_replay.py FILE RANKING SEEDS NEAR

RANKING is a file as with_kernel_tuner.py writes it. FILE gets, for each strategy and seed, how many
tilings were tried up to the first that takes at most NEAR times the best time, or null.
"""

import json
import multiprocessing
import signal
import sys
import tempfile
import warnings
from itertools import product
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits
from with_kernel_tuner import TILES, N, searching, threads, tune

STRATEGIES = (
    "adaptive_tabu_greywolf",
    "bayes_opt",
    "diff_evo",
    "dual_annealing",
    "genetic_algorithm",
    "greedy_mls",
    "hybrid_vndx",
    "pso",
    "simulated_annealing",
)
MOST_TRIES = 100
MOST_SECONDS = 3  # of CPU time: a strategy can go round for ever among tilings that it has tried


def cache_file(ranking: list[dict[str, Any]]) -> str:
    entries = {}
    for place in ranking:
        point = {name: place["params"][name] for name in TILES}
        point["block_size_x"] = threads(point)
        entries[",".join(map(str, point.values()))] = point | {"time": place["us"] / 1e3}
    head = {"device_name": "replay", "kernel_name": "sgemm", "problem_size": [N, N]}
    return json.dumps(head | {"tune_params_keys": [*TILES, "block_size_x"], "cache": entries})


def give_up(*_: object) -> None:
    raise TimeoutError


def tries(contents: str, enough_us: float, strategy: str, seed: int) -> int | None:
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGVTALRM, give_up)
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        cache = Path(folder) / "cache.json"
        cache.write_text(contents)
        options = searching(strategy, MOST_TRIES, seed)
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
        try:
            tried = tune([], cache=cache, simulation_mode=True, quiet=True, **options)
        except TimeoutError:
            return None
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return next((count for count, each in enumerate(tried, 1) if each["us"] <= enough_us), None)


def main(file: str, ranking_file: str, seeds: str, near: str) -> None:
    ranking = json.loads(Path(ranking_file).read_text())
    shared = cache_file(ranking), float(near) * ranking[0]["us"]
    searches = list(product(STRATEGIES, range(int(seeds))))
    with multiprocessing.get_context("fork").Pool() as pool:
        counts = pool.starmap(tries, [shared + search for search in searches], chunksize=1)
    answer: dict[str, list[int | None]] = {}
    for (strategy, _), count in zip(searches, counts, strict=True):
        answer.setdefault(strategy, []).append(count)
    Path(file).write_text(json.dumps(answer))


if __name__ == "__main__":
    main(*sys.argv[1:])
