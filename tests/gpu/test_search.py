"""A search, and a sweep in shards, on a real GPU."""

from harness import CASES

SGEMM = CASES / "sgemm.yaml"


def winner(outcome):
    (leader,) = [point for point in outcome.points if point["contest"]]
    return leader


def test_a_search_spends_its_budget_and_improves_on_the_baseline(gpu):
    outcome = gpu.results("run", SGEMM, "--budget", 24)
    assert [point["status"] for point in outcome.points] == ["ok"] * 24
    assert "adaptive search tried 24 builds: 24 of 213 points" in outcome.results["notes"][0]
    versus = winner(outcome)["versus"]
    assert (versus["baseline"], versus["verdict"]) == (outcome.points[0]["id"], "faster")


def test_shards_are_merged_and_their_leaders_raced(gpu):
    sweep = ["run", SGEMM, "--only", "BK=8", "--only", "BM=64"]
    whole = gpu.results("check", *sweep[1:], file="plan.json")
    for index in range(2):
        gpu(*sweep, "--shard", f"{index}/2", "--json", "{shard}.json")
    merged = gpu.results("report", "0.json", "1.json")
    assert merged.results["complete"] and {point["shard"] for point in merged.points} == {0, 1}
    assert sorted(p["id"] for p in merged.points) == sorted(p["id"] for p in whole.points)
    assert all(point["status"] == "ok" for point in merged.points)
    assert "different shards were not raced" in merged.results["notes"][0]

    raced = gpu.results(*sweep, "--resume")
    assert not any(point["unraced"] for point in raced.points)
    assert winner(raced)["versus"]["verdict"] == "faster"
    # What is far behind keeps the samples that its shard took.
    slowest = max(merged.points[1:], key=lambda point: point["time_us"]["median"])
    assert slowest["time_us"] in [point["time_us"] for point in raced.points]
