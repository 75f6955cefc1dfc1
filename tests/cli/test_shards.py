"""--shard, --device and `report`."""

import json
import shutil
import subprocess
from collections import Counter

import pytest
from harness import BINARY, CASES, ROOT, SCRIPTED, WRONG_VALUE

SPEC = f"""
code: '{SCRIPTED}'
kernel: scripted
params: {{A: [1, 2, 3]}}
defines: {{TILE: $A, KIND: $kind}}
let: {{kind: 0}}
args:
  - {{name: us, type: double, value: 30 - 4 * A - 3 * kind}}
  - {{name: fault, type: int, value: 0}}
  - {{name: after, type: int, value: 0}}
  - {{name: out, type: float, count: 4, role: out, expect: "0"}}
launch: {{grid: 1, block: 1}}
variants: [{{name: old}}, {{name: new, let: {{kind: 1}}}}]
"""
SGEMM = CASES / "sgemm.yaml"
SCHEDULERS = ("SLURM_", "OMPI_")


@pytest.fixture(scope="session")
def environment(environment):
    """The suite itself may run under a scheduler."""
    return {name: value for name, value in environment.items() if not name.startswith(SCHEDULERS)}


def own_ids(points):
    return [point["id"] for point in points if not point["borrowed"]]


def run_shards(standin, count, *arguments, command="run", spec=SPEC):
    standin.write("spec.yaml", spec)
    for index in range(count):
        shard = ["--shard", f"{index}/{count}", "--json", "{shard}.json"]
        standin(command, "spec.yaml", *shard, *arguments)
    return [f"{index}.json" for index in range(count)]


def load(jitbench, name):
    return json.loads((jitbench.folder / name).read_text())


def edit(jitbench, name, change):
    results = load(jitbench, name)
    change(results)
    jitbench.write(name, json.dumps(results))


@pytest.mark.parametrize("count", [1, 2, 7])
@pytest.mark.parametrize("search", [[], ["--budget", 53], ["--budget", 999]])
def test_shards_split_the_builds_evenly(jitbench, count, search):
    whole = jitbench.results("check", SGEMM, *search).points
    shards = [
        jitbench.results("check", SGEMM, *search, "--shard", f"{index}/{count}").points
        for index in range(count)
    ]
    shares = [own_ids(points) for points in shards]
    assert sorted(each for share in shares for each in share) == sorted(own_ids(whole))
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert all(points[0]["id"] == whole[0]["id"] for points in shards)


def test_a_build_stays_in_one_shard_with_all_its_sizes(jitbench):
    files = run_shards(jitbench, 3, command="check", spec=SPEC + "sizes: {n: [1, 2]}")
    for name in files:
        points = [point for point in load(jitbench, name)["points"] if not point["borrowed"]]
        assert list(Counter((p["variant"], p["params"]["A"]) for p in points).values()) == [2, 2]


def test_shards_of_a_vast_search_do_not_overlap(jitbench):
    spec = SPEC.replace("[1, 2, 3]", "{from: 1, to: 1e12, step: 1}")
    files = run_shards(jitbench, 3, "--budget", 20, command="check", spec=spec)
    merged = jitbench.results("report", *files)
    assert len(merged.points) == 20 and merged.results["complete"] and not merged.stderr
    assert "20 builds: 20 points out of 2e+12" in merged.stdout


def test_a_shard_runs_the_baselines_that_it_needs(standin):
    files = run_shards(standin, 6)
    for index, name in enumerate(files):
        points = {point["id"]: point for point in load(standin, name)["points"]}
        assert len(own_ids(points.values())) == 1 and len(points) <= 3
        for point in points.values():
            assert point["shard"] == index
            if point["variant"] == "new":
                baseline = points[point["versus"]["baseline"]]
                assert (baseline["variant"], baseline["params"]) == ("old", point["params"])


def test_a_shard_with_no_build_succeeds(standin):
    files = run_shards(standin, 2, "--only", "A=1", "--only", "variant=old")
    assert load(standin, files[1])["points"] == []
    assert "no build fell to it" in standin("report", files[1], code=1).stdout
    assert standin.results("report", *files).results["complete"]


def test_merging_then_resuming_races_the_leaders(standin, tmp_path):
    merged = standin.results("report", *run_shards(standin, 3))
    assert merged.results["complete"] and len(own_ids(merged.points)) == len(merged.points) == 6
    assert "different shards were not raced" in " ".join(merged.stdout.split())
    (leader,) = [point for point in merged.points if point["best"]]
    assert (leader["variant"], leader["params"], leader["unraced"]) == ("new", {"A": 3}, True)
    assert not any(point["contest"] for point in merged.points)

    log = tmp_path / "launches"
    raced = standin.results("run", "spec.yaml", "--resume", env={"STANDIN_LOG": str(log)})
    assert [point["id"] for point in raced.points if point["contest"]] == [leader["id"]]
    assert not any(point["unraced"] or point["borrowed"] for point in raced.points)
    assert raced.results["notes"] == raced.results["shards"] == []
    times = {line.split()[-1] for line in log.read_text().splitlines()}
    assert {"15", "18"} <= times and not {"19", "22", "23"} & times


def test_resuming_a_merged_search_tries_nothing_new(standin):
    merged = standin.results("report", *run_shards(standin, 2, "--budget", 4))
    assert "tried 4 builds: 4 of 6 points" in merged.results["notes"][0]
    raced = standin.results("run", "spec.yaml", "--budget", 4, "--resume")
    assert sorted(own_ids(raced.points)) == sorted(own_ids(merged.points))
    assert any(point["contest"] for point in raced.points)


def test_missing_shards_are_named_and_can_be_added_later(jitbench):
    files = run_shards(jitbench, 6, command="check")
    part = jitbench.results("report", files[1], files[5], file="part.json", code=1)
    assert "Shards 0, 2 to 4 of 6 are missing" in part.stderr and not part.results["complete"]
    assert part.results["notes"] == ["Shards 0, 2 to 4 of 6 are missing."]
    assert "Shard 3 of 6 is missing" in jitbench("report", *files[:3], *files[4:], code=1).stderr
    whole = jitbench.results("report", "part.json", files[0], *files[2:5])
    assert whole.results["complete"] and whole.results["notes"] == [] and not whole.stderr


def test_shards_of_another_sweep_do_not_fill_a_gap(jitbench):
    run_shards(jitbench, 2, command="check")
    jitbench("check", "spec.yaml", "--set", "A=7,8", "--shard", "1/2", "--json", "other.json")
    assert jitbench("report", "0.json", "other.json", code=1).stderr.count("is missing") == 2


def test_an_unfinished_shard_is_named(jitbench):
    files = run_shards(jitbench, 2, command="check")
    edit(jitbench, files[1], lambda r: (r.update(complete=False), r["shards"][0].pop("complete")))
    merged = jitbench.results("report", *files, code=1)
    assert "1.json is incomplete" in merged.stderr and not merged.results["complete"]


def test_report_refuses_what_cannot_be_ranked_together(standin):
    files = run_shards(standin, 2)
    shard = ["run", "spec.yaml", "--shard", "1/2"]
    standin(*shard, "--json", "model.json", env={"STANDIN_NAME": " B"})
    standin(*shard, "--json", "timer.json", env={"STANDIN_CUPTI": "refuse"})
    standin("check", "spec.yaml", "--json", "check.json")
    assert "different GPU models" in standin("report", files[0], "model.json", code=2).stderr
    assert "with events" in standin("report", files[0], "timer.json", code=2).stderr
    assert "one command" in standin("report", files[0], "check.json", code=2).stderr
    assert "overwrite" in standin("report", *files, "--json", files[0], code=2).stderr
    assert "absent.json" in standin("report", "absent.json", code=2).stderr
    edit(standin, files[1], lambda results: results["shards"][0].update(index=2))
    assert "below its count" in standin("report", *files, code=2).stderr


def test_a_fault_in_a_borrowed_baseline_is_not_hidden(standin):
    files = run_shards(standin, 2)
    name = next(name for name in files if load(standin, name)["points"][0]["borrowed"])
    edit(standin, name, lambda r: r["points"][0].update(status="wrong", time_us=None))
    for order in (files, files[::-1]):
        merged = standin.results("report", *order, code=1)
        assert merged.points[0]["status"] == "wrong" and not merged.points[0]["borrowed"]


def test_shards_of_different_code_are_noticed(standin):
    files = run_shards(standin, 2)
    standin.write("spec.yaml", SPEC.replace("30 - 4", "31 - 4"))
    standin("run", "spec.yaml", "--shard", "1/2", "--json", files[1])
    merged = standin.results("report", *files)
    assert "did not run the same baseline" in merged.stderr
    assert not any(point["best"] for point in merged.points)


def test_one_file_is_rendered_as_it_was(standin):
    spec = SPEC.replace("int, value: 0", f"int, value: {WRONG_VALUE} * (A == 2)", 1)
    run = standin.spec("run", spec, "--budget", 5, code=1)
    again = standin.results("report", "results.json", file="again.json", code=1)
    assert (again.results, again.stdout) == (run.results, run.stdout)


def test_a_later_file_replaces_a_point(standin):
    standin.spec("run", SPEC, file="first.json")
    standin.spec("run", SPEC.replace("30 - 4", "50 - 4"), "--only", "A=3", file="second.json")
    merged = standin.results("report", "first.json", "second.json")
    assert "2 points are in more than one file" in merged.stderr
    assert [point["params"] for point in merged.points if point["best"]] == [{"A": 2}]


def array(task, count, **more):
    names = {"ID": task, "COUNT": count, **more}
    return {f"SLURM_ARRAY_TASK_{name}": value for name, value in names.items()}


SRUN = {"SLURM_PROCID": 1, "SLURM_STEP_NUM_TASKS": 2, "SLURM_NTASKS": 8, "SLURM_STEP_ID": 0}


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (array(2, 4), (2, 4)),
        (array(4, 4, MIN=1, MAX=4, STEP=1), (3, 4)),
        (array(20, 4, MIN=0, MAX=30, STEP=10), (2, 4)),
        ({**array(1, 3), "SLURM_PROCID": 0, "SLURM_NTASKS": 2}, (1, 3)),
        ({**array(1, 3), **SRUN}, (3, 6)),
        (SRUN, (1, 2)),
        ({"SLURM_PROCID": 1, "SLURM_NTASKS": 3}, (1, 3)),
        ({**SRUN, "OMPI_COMM_WORLD_RANK": 3, "OMPI_COMM_WORLD_SIZE": 5}, (3, 5)),
        ({}, "not started by Slurm or Open MPI"),
        (array(5, 3, MIN=1, MAX=9, STEP=1), "not evenly spaced"),
        (array(0, 0), "not evenly spaced"),
        ({"OMPI_COMM_WORLD_RANK": 1}, "OMPI_COMM_WORLD_SIZE"),
        ({"OMPI_COMM_WORLD_RANK": 2, "OMPI_COMM_WORLD_SIZE": 2}, "not below"),
        ({"SLURM_PROCID": "x", "SLURM_NTASKS": 2}, "SLURM_PROCID"),
    ],
)
def test_auto_reads_the_scheduler(jitbench, variables, expected):
    env = {name: str(value) for name, value in variables.items()}
    arguments = ["check", SGEMM, "--shard", "auto", "--json", "s{shard}-{shard}.json"]
    if isinstance(expected, str):
        assert expected in jitbench(*arguments, env=env, code=2).stderr
        return
    assert not jitbench(*arguments, env=env).stderr
    (shard,) = load(jitbench, f"s{expected[0]}-{expected[0]}.json")["shards"]
    assert (shard["index"], shard["count"]) == expected


def test_auto_warns_of_likely_mistakes(standin):
    standin.write("spec.yaml", SPEC)
    auto = ["spec.yaml", "--shard", "auto"]
    batch = {"SLURM_PROCID": "0", "SLURM_NTASKS": "2"}
    warnings = standin("check", *auto, "--json", "one.json", env=batch).stderr
    assert "srun did not start" in warnings and "put {shard} in its name" in warnings
    ranks = {f"OMPI_COMM_WORLD_{name}": "2" for name in ("SIZE", "LOCAL_SIZE")}
    ranks |= {"OMPI_COMM_WORLD_RANK": "0", "CUDA_VISIBLE_DEVICES": "0,1"}
    assert "all use GPU 0" in standin("run", *auto, env=ranks).stderr
    second = batch | {"SLURM_PROCID": "1"}
    assert (
        "holds shard 0" in standin("check", *auto, "--json", "one.json", env=second, code=2).stderr
    )


def test_ranks_on_one_machine_take_a_gpu_each(standin):
    ranks = {"SIZE": "2", "LOCAL_SIZE": "2", "RANK": "1", "LOCAL_RANK": "1"}
    env = {f"OMPI_COMM_WORLD_{name}": value for name, value in ranks.items()}
    outcome = standin.spec("run", SPEC, "--shard", "auto", env=env | {"STANDIN_DEVICES": "2"})
    assert {point["device"] for point in outcome.points} == {1} and "spoil" not in outcome.stderr


@pytest.mark.parametrize("shard", ["2/2", "0/0", "1", "-1/2", "a/b", "1/2/3", "0/2000000", "/"])
def test_a_bad_shard_is_refused(jitbench, shard):
    assert "--shard" in jitbench("check", SGEMM, f"--shard={shard}", code=2).stderr


def test_the_placeholder_needs_a_shard(jitbench):
    assert "no --shard" in jitbench("check", SGEMM, "--json", "{shard}.json", code=2).stderr


def test_mpirun(standin):
    assert shutil.which("mpirun"), "tools/setup --tests installs it"
    standin.write("spec.yaml", SPEC)
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "3"]
    # Ranks on this machine need no ssh, but Open MPI insists on finding some agent.
    launcher += ["--mca", "plm_rsh_agent", "false"]
    arguments = ["run", "spec.yaml", "--shard", "auto", "--json", "{shard}.json"]
    subprocess.run(
        [*launcher, BINARY, *arguments],
        cwd=standin.folder,
        env=standin.environment,
        check=True,
        timeout=600,
    )
    merged = standin.results("report", "0.json", "1.json", "2.json")
    assert merged.results["complete"]
    assert Counter(point["shard"] for point in merged.points) == {0: 2, 1: 2, 2: 2}


def test_the_sbatch_script_runs_a_shard_and_resumes_it(standin, tmp_path):
    standin.write("spec.yaml", SPEC)
    job = {"SLURM_ARRAY_JOB_ID": "7", "SLURM_CPUS_PER_TASK": "2"}
    job["PATH"] = f"{BINARY.parent}:{standin.environment['PATH']}"
    for task, log in [("0", "first"), ("1", "second"), ("1", "requeued")]:
        subprocess.run(
            ["bash", ROOT / "docs/sweep.sbatch", "run", "spec.yaml"],
            cwd=tmp_path,
            env={**standin.environment, **job, **array(task, "2"), "STANDIN_LOG": log},
            check=True,
        )
    assert (tmp_path / "second").exists() and not (tmp_path / "requeued").exists()
    merged = standin.results("report", "sweep-7/0.json", "sweep-7/1.json")
    assert merged.results["complete"] and len(merged.points) == 6


@pytest.mark.parametrize("search", [[], ["--budget", 5, "--jobs", 1]])
def test_each_problem_stays_on_one_gpu(standin, tmp_path, search):
    spec = SPEC.replace("30 - 4", "100 * n + 30 - 4") + "sizes: {n: [1, 2, 3, 4, 5, 6]}"
    log = tmp_path / "launches"
    env = {"STANDIN_DEVICES": "3", "STANDIN_LOG": str(log), "STANDIN_SLEEP": "500"}
    outcome = standin.spec("run", spec, "--device", "2,1", *search, env=env)
    launched = {(int(us) // 100, int(gpu)) for gpu, _, us in map(str.split, log.open())}
    assert launched == {(point["sizes"]["n"], point["device"]) for point in outcome.points}
    assert len(launched) == 6 and {gpu for _, gpu in launched} == {1, 2}
    assert sum(bool(point["contest"]) for point in outcome.points) == 6


def test_a_crash_on_one_gpu_costs_only_its_point(standin):
    spec = SPEC.replace("int, value: 0", "int, value: n == 2 and A == 2", 1) + "sizes: {n: [1, 2]}"
    outcome = standin.spec("run", spec, "--device", "0,1", env={"STANDIN_DEVICES": "2"}, code=1)
    assert Counter(point["status"] for point in outcome.points) == {"ok": 10, "crashed": 2}


def test_gpus_that_are_absent_or_idle(standin):
    standin.write("spec.yaml", SPEC)
    both = ["run", "spec.yaml", "--device", "0,1"]
    assert "GPU 1" in standin(*both, code=None).stderr
    assert "only 1 of the 2" in standin(*both, env={"STANDIN_DEVICES": "2"}).stderr
