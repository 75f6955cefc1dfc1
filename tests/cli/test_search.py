"""`search` and --budget, through the real binary."""

import json
import signal
import subprocess

import pytest
from harness import ADDRESS, BINARY, ROOT, SCRIPTED
from scripted import RUN, finish, started, wait_for


def scripted(params, us, extra="", fault=0):
    return f"""
code: '{SCRIPTED}'
kernel: scripted
params: {params}
args:
  - {{name: us, type: double, value: "{us}"}}
  - {{name: fault, type: int, value: "{fault}"}}
  - {{name: after, type: int, value: 0}}
  - {{name: out, type: float, count: 4, role: out, expect: "0"}}
launch: {{grid: 1, block: 1}}
{extra}
"""


DIGITS = "{" + ", ".join(f"{name}: {{from: 0, to: 9, step: 1}}" for name in "abcdefghijkl") + "}"
# 900 launches of one build, so that a test of many trials compiles once.
BOWL = scripted(
    "{x: {from: 1, to: 30, step: 1}, y: {from: 1, to: 30, step: 1}}",
    "10 + abs(x - 21) + abs(y - 8)",
)
TILES = scripted(
    "{A: [1, 2, 3, 4], B: [1, 2, 3], block: [32, 64]}", "10 + A + B + block", "defines: [A, B]"
)
QUIET = {"STANDIN_NOISE": "0"}


def ids(outcome):
    return [point["id"] for point in outcome.points]


def builds(outcome):
    return {(point["params"]["A"], point["params"]["B"]) for point in outcome.points}


def winner(outcome):
    return next(point for point in outcome.points if point["contest"])


def test_a_budget_counts_builds_and_each_brings_its_launches(jitbench):
    outcome = jitbench.spec("check", TILES, "--budget", 5)
    assert len(builds(outcome)) == 5 and len(set(ids(outcome))) == len(outcome.points) == 10
    assert outcome.points[0]["params"] == {"A": 1, "B": 1, "block": 32}
    assert outcome.results["searches"] == [
        {
            "spec": "spec",
            "sizes": {},
            "strategy": "random",
            "budget": 5,
            "builds": 5,
            "points": 10,
            "space": 24,
            "combinations": 24,
        }
    ]
    assert "5 builds: 10 of 24 points" in outcome.stdout


def test_a_large_budget_gives_the_exhaustive_points(jitbench):
    assert sorted(ids(jitbench.spec("check", TILES, "--budget", 1000))) == sorted(
        ids(jitbench.spec("check", TILES))
    )


def test_the_option_overrides_the_spec(jitbench):
    spec = TILES + "search: {budget: 2, strategy: random}"
    assert len(builds(jitbench.spec("check", spec))) == 2
    assert len(builds(jitbench.spec("check", spec, "--budget", 3))) == 3


def test_the_seed_decides_the_picks(jitbench):
    first, again, other = (
        ids(jitbench.spec("check", BOWL, "--budget", 20, "--seed", seed)) for seed in (1, 1, 2)
    )
    assert first == again and first[0] == other[0] and len(set(first) & set(other)) < 10


def test_each_problem_has_the_budget_and_they_share_builds(jitbench):
    outcome = jitbench.spec("check", TILES + "sizes: {n: [1, 2, 3]}", "--budget", 4)
    assert len(outcome.points) == 3 * 4 * 2 and len(builds(outcome)) == 4
    assert "over 3 problems" in outcome.stdout


def test_every_variant_is_tried_with_the_baseline_first(jitbench):
    variants = "variants: [{name: wide}, {name: lone, params: {x: 1, y: 1}}]\nbaseline: lone"
    outcome = jitbench.spec("check", BOWL + variants, "--budget", 4)
    assert [point["variant"] for point in outcome.points] == ["lone"] + ["wide"] * 3


@pytest.mark.once
@pytest.mark.parametrize(
    "where",
    [
        "1",
        "a + b + c + d + e + f + g + h + i + j + k + l == 5",
        "a == b and b == c and c == d and d == e and e == f + 1 and g == h and h == i and i == j",
        "a * b * c * d * e * f == 4096 and g > 8 and h > 8 and i == 3",
    ],
)
def test_a_trillion_combinations(jitbench, where):
    outcome = jitbench.spec("check", scripted(DIGITS, 10, f"where: {where}"), "--budget", 100)
    assert len(set(ids(outcome))) == 100
    assert all(eval(where, dict(point["params"])) for point in outcome.points)
    assert outcome.results["searches"][0]["space"] is None
    assert "1e+12 combinations" in outcome.stdout


def test_a_vast_space_with_fewer_points_than_the_budget(jitbench):
    params = "{x: {from: 1, to: 1e6, step: 1}, y: {from: 1, to: 1e6, step: 1}}"
    outcome = jitbench.spec("check", scripted(params, 10, "where: x * y == 4096"), "--budget", 50)
    assert sorted(point["params"]["x"] for point in outcome.points) == [2**k for k in range(13)]
    assert "found no more points" in outcome.stderr


@pytest.mark.once
def test_tiles_that_must_divide_each_other(jitbench):
    names = ["M", "N", "K", "MC", "NC", "V"]
    params = "{" + ", ".join(f"{name}: {{from: 1, to: 128, step: 1}}" for name in names) + "}"
    where = "M % (MC * V) == 0 and N % (NC * V) == 0 and MC * NC % 32 == 0 and K % V == 0 and V > 1"
    outcome = jitbench.spec("check", scripted(params, 10, f"where: {where}"), "--budget", 200)
    assert len(set(ids(outcome))) == 200
    assert all(eval(where, dict(point["params"])) for point in outcome.points)


def test_only_narrows_a_vast_space(jitbench):
    spec = scripted("{x: {from: 2, to: 2e12, step: 2}, w: [red, green]}", 10)
    outcome = jitbench.spec("check", spec, "--budget", 9, "--only", "x=8,1e12", "--only", "w=green")
    assert [point["params"] for point in outcome.points] == [
        {"x": 8, "w": "green"},
        {"x": 10**12, "w": "green"},
    ]


def test_only_finds_an_id_that_the_budget_would_miss(jitbench):
    last = ids(jitbench.spec("check", BOWL))[-1]
    assert ids(jitbench.spec("check", BOWL, "--budget", 1, "--only", f"id={last}")) == [last]


@pytest.mark.parametrize(
    ("spec", "arguments", "message"),
    [
        (scripted(DIGITS, 10, "where: a > 9"), ["--budget", 5], "found no point"),
        (BOWL + "where: x > 30", ["--budget", 5], "'where' leaves no point"),
        (BOWL, ["--budget", 5, "--only", "x=31"], "--only leaves no point"),
        (BOWL + "search: {strategy: random}", [], "budget"),
        (BOWL + "search: {budget: 0}", [], "budget"),
        (BOWL + "sizes: {n: {from: 1, to: 1e9, step: 1}}", ["--budget", 5], "only params are"),
        (scripted(DIGITS, 10), ["--budget", 5, "--only", "id=12"], "by its params"),
        (scripted(DIGITS, 10, "where: 1 / a"), ["--budget", 200], "division by zero"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_refusals(jitbench, spec, arguments, message):
    assert message in jitbench("check", jitbench.write("s.yaml", spec), *arguments, code=2).stderr


def test_a_cubin_does_not_carry_the_type_traits(jitbench, tmp_path):
    """A run keeps every cubin in memory."""
    jitbench.spec("compile", TILES, "--budget", 1, "--arch", "sm_90", "--keep", "kept")
    cubins = [path.read_bytes() for path in (tmp_path / "kept").rglob("*.cubin")]
    assert cubins and not any(b"jitbench_scalar" in cubin for cubin in cubins)


def test_compile_builds_what_check_lists(jitbench):
    options = ["--budget", 3, "--arch", "sm_90"]
    compiled = jitbench.spec("compile", TILES, *options)
    assert ids(compiled) == ids(jitbench.spec("check", TILES, *options))
    assert {point["status"] for point in compiled.points} == {"compiled"}


def test_adaptive_finds_what_random_misses(standin):
    options = ["--budget", 30, "--jobs", 2]
    adaptive = standin.spec("run", BOWL, *options, env=QUIET)
    random = standin.spec("run", BOWL + "search: {budget: 1, strategy: random}", *options)
    assert winner(adaptive)["params"] == {"x": 21, "y": 8} != winner(random)["params"]
    assert len(set(ids(adaptive))) == 30
    assert ids(random) == ids(standin.spec("check", BOWL, *options))
    assert "adaptive search tried 1 build: 30 of 900 points" in adaptive.results["notes"][0]


def test_picks_that_fill_an_sm_poorly_wait_once_that_has_proved_slow(standin):
    hoards = "x * x * 7 % 11 < 5"  # which no nearness in x gives away
    spec = scripted("{x: {from: 1, to: 900, step: 1}}", f"{hoards} ? 50 : 10")
    spec = spec.replace("1, block: 1}", f"1Mi, block: 32, shared: '{hoards} ? 40Ki : 0'}}")
    points = standin.spec("run", spec, "--budget", 48, "--jobs", 16, env=QUIET).points
    slow = [point["launch"]["shared"] > 0 for point in points]
    assert len(slow) == 48 and sum(slow) < 24 and all(slow[-8:])
    assert not any(slow[16:32])


@pytest.fixture
def stuck_build(standin):
    """A spec of five builds. The second never ends, as its host compiler only sleeps."""
    sleeper = standin.write("g++", "#!/bin/sh\nexec sleep 600\n")
    sleeper.chmod(0o755)
    variants = [{"name": f"v{number}", "defines": {"V": number}} for number in range(1, 6)]
    variants[1] |= {"compiler": "nvcc", "flags": ["-ccbin", str(sleeper)]}
    return scripted("{x: [1, 2, 3]}", "10 + x", f"variants: {json.dumps(variants)}")


def test_a_slow_build_holds_up_no_other(standin, stuck_build):
    standin.write("spec.yaml", stuck_build)
    journal = standin.folder / "results.json.journal"
    with started(standin, *RUN, "--budget", 9, "--jobs", 2) as run:
        wait_for(lambda: journal.exists() and journal.read_text().count('"v5"') >= 3)
        run.send_signal(signal.SIGINT)
        points = finish(standin, run, 130).points
    assert [point["variant"] for point in points[::3]] == ["v1", "v3", "v4", "v5", "v2"]


def test_a_time_limit_leaves_a_slow_build_out(standin, stuck_build):
    outcome = standin.spec("run", stuck_build, "--time-limit", "1s", "--jobs", 2)
    assert "v2" not in outcome.by_variant and outcome.results["complete"]
    assert {point["status"] for point in outcome.points} == {"ok"}
    assert winner(outcome)["params"] == {"x": 1}


@pytest.mark.parametrize("strategy", ["adaptive", "random"])
def test_a_time_limit_ends_a_vast_search_with_a_race(standin, strategy):
    spec = scripted(DIGITS, "100 - a", f"search: {{strategy: {strategy}}}\nsizes: {{n: [1, 2]}}")
    first = standin.spec("run", spec, "--time-limit", "1ms")
    assert [point["best"] for point in first.points] == [True, True]  # the baselines, regardless
    outcome = standin.spec("run", spec, "--time-limit", "2s", "--resume")
    assert set(ids(first)) <= set(ids(outcome)) and outcome.results["complete"]
    assert {point["status"] for point in outcome.points} == {"ok"}
    assert [point["sizes"]["n"] for point in outcome.points if point["contest"]] == [1, 2]
    again = standin.spec("run", spec, "--time-limit", "1ms", "--resume")
    assert again.points == outcome.points


def test_a_time_limit_ends_early_with_the_budget_or_the_space(standin):
    assert len(standin.spec("run", BOWL, "--time-limit", "1h", "--budget", 7).points) == 7
    few = standin.spec("run", scripted("{x: [1, 2, 3]}", "10 * x"), "--time-limit", "10min")
    assert len(few.points) == 3 and "may be better" not in few.stdout
    assert "10min" in standin("run", "spec.yaml", "--time-limit", "soon", code=2).stderr


def test_a_problem_starts_from_the_nearest_ones_leaders(standin):
    axes = "{x: {from: 1, to: 30, step: 1}, y: {from: 1, to: 30, step: 1}}"
    spec = scripted(
        axes, "10 + abs(x - (n < 100 ? 21 : 3)) + abs(y - 8)", "sizes: {n: [8, 4Ki, 9]}"
    )
    points = standin.spec("run", spec, "--budget", 16, "--jobs", 1, env=QUIET).points
    leaders = [point["params"] for point in points if point["contest"]]
    assert leaders[0] != leaders[1] and len(set(point["id"] for point in points)) == 48
    assert points[16 + 1]["params"] == points[32 + 1]["params"] == leaders[0]


def test_adaptive_runs_in_a_vast_tight_space(standin):
    total = " + ".join("abcdefghijkl")
    spec = scripted(DIGITS, "100 - 5 * a - 3 * g", f"where: {total} == 12")
    outcome = standin.spec("run", spec, "--budget", 60, "--jobs", 2, env=QUIET)
    assert all(sum(point["params"].values()) == 12 for point in outcome.points)
    assert len(outcome.points) == 60 and winner(outcome)["params"]["a"] >= 8


def test_failures_do_not_stop_a_search_and_the_hint_repeats_one(standin):
    spec = scripted(DIGITS, "10 + b", fault=f"a == 0 ? {ADDRESS} : 0")
    outcome = standin.spec("run", spec, "--budget", 12, code=1)
    crashed = outcome.points[0]
    assert len(outcome.points) == 12 and crashed["status"] == "crashed"
    assert winner(outcome)["params"]["a"] > 0
    again = standin.results(*crashed["message"].split("jitbench ")[-1].split(), code=1)
    assert ids(again) == [crashed["id"]]


def test_resume_keeps_the_points_and_spends_only_the_rest(standin, tmp_path):
    first = standin.spec("run", BOWL, "--budget", 12, "--jobs", 2)
    log = {"STANDIN_LOG": str(tmp_path / "launches")}
    again = standin.spec("run", BOWL, "--budget", 12, "--jobs", 5, "--resume", env=log)
    assert again.points == first.points and not (tmp_path / "launches").exists()
    more = standin.spec("run", BOWL, "--budget", 20, "--resume")
    assert ids(more)[:12] == ids(first) and len(set(ids(more))) == 20


def test_resume_after_a_kill(standin, tmp_path):
    standin.write("spec.yaml", BOWL)
    arguments = ["run", "spec.yaml", "--budget", 40, "--jobs", 2]
    journal = tmp_path / "results.json.journal"
    slow = {"STANDIN_SLEEP": "2000"}
    with started(standin, *arguments, "--json", "results.json", env=slow) as run:
        wait_for(lambda: journal.exists() and journal.read_text().count("\n") >= 9)
        run.send_signal(signal.SIGKILL)
    finished = {json.loads(line)["id"] for line in journal.read_text().split("\n")[1:-1]}
    resumed = standin.results(*arguments, "--resume")
    assert 8 <= len(finished) < 40 and finished < set(ids(resumed))
    assert len(resumed.points) == 40 and resumed.results["complete"]


def test_the_recordings_still_match_their_specs(jitbench):
    for spec in [ROOT / "tests/cases/sgemm.yaml", *(ROOT / "tests/search").glob("*.yaml")]:
        recording = json.loads((ROOT / "tests/search" / f"{spec.stem}.json").read_text())
        assert ids(jitbench.results("check", spec)) == [p["id"] for p in recording["points"]]


def test_adaptive_beats_random_on_the_recordings():
    """A seeded replay of saved times: nothing is timed here."""
    command = [ROOT / "tools/bench-search", "--build", BINARY.parent]
    replay = subprocess.run(command, capture_output=True, text=True)
    assert replay.returncode == 0, replay.stdout + replay.stderr
    assert replay.stdout.count("adaptive  median") == 3 and "The targets hold." in replay.stdout
