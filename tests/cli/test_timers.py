"""Which way of timing a problem gets. As on a real GPU, the stand-in's tracing slows a grid of
many waves, and its serial records and events each add a constant."""

from pathlib import Path

import pytest
from scripted import LOG, RUN, finish, held, processes_in, release, script, variant

MANY_WAVES = {"grid": 20_000, "block": 1024}


def times(outcome):
    return [
        (time["method"], round(time["subtracted"], 1), round(time["median"]))
        for time in (point["time_us"] for point in outcome.points)
    ]


def test_a_resident_grid_is_traced(standin):
    assert times(standin.spec("run", script(variant("a", 50)))) == [("traced", 0, 50)]


def test_many_waves_give_all_rivals_serial_records(standin):
    spec = script(variant("few", 50), variant("many", 40, launch=MANY_WAVES))
    outcome = standin.spec("run", spec)
    assert times(outcome) == [("serial", 1.8, 50), ("serial", 1.8, 40)]
    assert outcome.by_variant["many"]["versus"]["verdict"] == "faster"


def test_many_waves_in_a_graph_get_events_without_their_overhead(standin):
    spec = script(variant("a", 40), launch=MANY_WAVES, measure={"submit": "graph"})
    outcome = standin.spec("run", spec)
    assert times(outcome) == [("events", 3, 40)]
    assert outcome.stderr == ""


@pytest.mark.parametrize("launch", [{"grid": 1, "block": 32}, MANY_WAVES])
def test_events_asked_for_by_name_keep_their_overhead(standin, launch):
    spec = script(variant("a", 40), launch=launch, measure={"timer": "events"})
    assert times(standin.spec("run", spec)) == [("events", 0, 43)]


def test_each_problem_chooses_for_itself(standin):
    launch = {"grid": "blocks", "block": 1024}
    spec = script(variant("a", 40), sizes={"blocks": [20_000, 1]}, launch=launch)
    assert times(standin.spec("run", spec)) == [("serial", 1.8, 40), ("traced", 0, 40)]


def test_parity_records_its_method_too(standin):
    outcome = standin.spec("parity", script(variant("a", 40), launch=MANY_WAVES))
    assert times(outcome) == [("serial", 1.8, 40)]
    assert "serial records less 1.8 us" in " ".join(outcome.stdout.split())


def test_so_does_the_probe(standin):
    methods = {p["spec"]: p["time_us"]["method"] for p in standin.results("probe").points}
    assert (methods["device_copy"], methods["upload"]) == ("events", "host")


def test_several_launches_are_not_traced(standin):
    spec = script(variant("a", 40), steps=[{"kernel": "scripted", "repeat": 2}], kernel=None)
    assert times(standin.spec("run", spec)) == [("events", 3, 80)]


def test_no_sample_runs_on_a_clock_that_a_rival_has_lowered(standin):
    spec = script(variant("heavy", 90), variant("light", 100), measure={"samples": 16})
    light = standin.spec("run", spec, env={"STANDIN_HEAT": "90"}).by_variant["light"]
    assert light["time_us"]["max"] == pytest.approx(100, rel=0.01)


def test_a_sustained_load_runs_back_to_back(standin):
    spec = script(variant("a", 5000), measure={"load": "sustained", "samples": 1})
    point = standin.spec("run", spec, env={"STANDIN_SLEEP": "1000", **LOG}).points[0]
    assert point["measure"]["load"] == "sustained"
    assert point["time_us"]["median"] == pytest.approx(5000, rel=0.01)
    assert (standin.folder / "log").read_text().count("scripted") > 300


def test_more_streams_than_queues_are_warned_of(standin):
    measure = {"streams": "$streams", "samples": 2}
    spec = script(variant("a", 10), sizes={"streams": [32, 33]}, measure=measure)
    fits, waits = standin.spec("run", spec).points
    assert not fits["warnings"] and "32 queues" in waits["warnings"][0]


@pytest.mark.parametrize(
    "measure, queues",
    [({}, "1"), ({"streams": 2}, "5"), ({"copies": "pinned"}, "5"), ({"streams": 9}, "32")],
)
def test_a_worker_has_the_queues_that_its_points_need(standin, measure, queues):
    standin.write("spec.yaml", script(variant("a", 10), measure={"samples": 2, **measure}))
    with held(standin, 10, *RUN, env={"CUDA_DEVICE_MAX_CONNECTIONS": "5"}) as process:
        [worker] = processes_in(standin.folder, "gpu-worker")
        variables = Path(f"/proc/{worker}/environ").read_text().split("\0")
        release(standin)
        finish(standin, process, 0)
    assert f"CUDA_DEVICE_MAX_CONNECTIONS={queues}" in variables


def test_a_later_spec_with_streams_costs_no_second_start(standin):
    standin.write("a.yaml", script(variant("a", 10)))
    standin.write("b.yaml", script(variant("b", 10), measure={"streams": 2}))
    outcome = standin.results("run", "a.yaml", "b.yaml", env={"JITBENCH_TRACE": "1"})
    assert outcome.stderr.count("context made") == 1
