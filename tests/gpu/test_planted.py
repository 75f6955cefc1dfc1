"""Planted faults are caught and right kernels pass, whatever the seed."""

import pytest
from bundled import EXAMPLES, NEED_SM_90, WORKLOADS, assert_verified, in_parallel, name_of, small
from harness import CASES, ROOT

pytestmark = pytest.mark.once

SEEDS = range(1, 6)


def outcome_of(point):
    weak = point["status"] == "ok" and point["verify"]["weak"]
    return "weak" if weak else point["status"]


@pytest.mark.parametrize(
    "folder", [CASES / "verify", ROOT / "src" / "selftest" / "faults"], ids=["cases", "selftest"]
)
def test_every_variant_has_the_status_that_its_name_ends_in(gpu, folder):
    """One seed at a time, since a neighbour on the GPU would use up the time for checks."""
    specs = sorted(folder.glob("*.yaml"))
    astray = []
    for seed in SEEDS:
        outcome = gpu.results("run", *specs, "--seed", seed, file=f"{seed}.json", code=1)
        assert {point["spec"] for point in outcome.points} == {spec.stem for spec in specs}
        for point in outcome.points:
            got = outcome_of(point)
            if got != point["variant"].rsplit("-", 1)[-1]:
                astray.append(f"seed {seed}: {name_of(point)}: {got}, {point['message']}, {point.get('verify')}")  # fmt: skip
            assert got == "ok" or not point["best"], name_of(point)
            assert bool(point.get("time_us")) == (point["status"] == "ok"), name_of(point)
    assert not astray, "\n".join(astray)


def test_no_bundled_spec_raises_a_false_alarm(gpu):
    arch = gpu.results("compile", EXAMPLES[0].with_stem("softmax")).points[0]["arch"]
    recent = int(arch.removeprefix("sm_")) >= 90
    specs = [spec for spec in WORKLOADS + EXAMPLES if recent or spec.stem not in NEED_SM_90]

    def run(spec, seed):
        file = f"{spec.stem}-{seed}.json"
        return gpu.results("run", *small(spec), "--seed", seed, file=file, code=None).points

    runs = in_parallel(lambda each: run(*each), [(spec, seed) for seed in SEEDS for spec in specs])
    points = [point for each in runs for point in each]
    assert_verified(points)


def test_the_selftest_passes(gpu):
    outcome = gpu("selftest")
    print(outcome.stdout, outcome.stderr)
    assert "The self-test passed." in outcome.stdout
