"""--set, --only and --arch, and mistakes in the values of options."""

import pytest

from specs import params, spec_with

SWEEP = spec_with("""
    sizes: {n: [4Ki, 8Ki]}
    params: {block: {from: 64, to: 128, step: 64}, "T, width": [[float, 4], [double, 2]], g: [0.5]}
    let: {half: n / 2}
    flag_sets: {precise: [], fast: [--use_fast_math]}
    arch: [sm_80, sm_90]
    variants: [{name: plain}, {name: tiled, params: {tile: 8}}]
""")


def check(jitbench, arguments, text=SWEEP):
    return jitbench.spec("check", text, *arguments.split())


def describe(point):
    return {**point, **point["sizes"], **point["params"]}


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ("--only n=4096", {"n": [4096]}),
        ("--only n=8Ki --only block=0x40", {"n": [8192], "block": [64]}),
        ("--only block=64,128 --only g=.5", {}),
        ("--only T=float --only T=double", {}),
        ("--only width=2", {"T": ["double"]}),
        ("--only variant=tiled", {"variant": ["tiled"]}),
        ("--only tile=8", {"variant": ["tiled"]}),
        ("--only flag_set=fast", {"flag_set": ["fast"]}),
        ("--only arch=9.0", {"arch": ["sm_90"]}),
        ("--arch sm90", {"arch": ["sm_90"]}),
        ("--set n=8Ki", {"n": [8192]}),
        ("--set block=[64] --set arch=80", {"block": [64], "arch": ["sm_80"]}),
    ],
)
def test_a_selection_is_that_part_of_the_whole(jitbench, arguments, wanted):
    whole = check(jitbench, "").points
    assert len(whole) == 64
    assert check(jitbench, arguments).points == [
        point for point in whole if all(describe(point)[key] in wanted[key] for key in wanted)
    ]


def test_only_takes_an_id_or_its_start(jitbench):
    first, *_, last = check(jitbench, "").points
    assert check(jitbench, f"--only id={first['id']},{last['id'][:6]}").points == [first, last]


@pytest.mark.parametrize(
    ("setting", "values"),
    [
        ("x=1e6,0x10,2Ki,-1", [10**6, 16, 2048, -1]),
        ("x=true,false", [True, False]),
        ("x=pair<int,float>,f16", ["pair<int,float>", "f16"]),
        ("g=2", [2.0]),
    ],
)
def test_set_reads_values_as_a_spec_does(jitbench, setting, values):
    outcome = check(jitbench, f"--set {setting}", spec_with("params: {block: 1, x: 1, g: 0.5}"))
    assert repr(params(outcome, setting[0])) == repr(values)


def test_set_takes_a_name_out_of_its_group(jitbench):
    points = check(jitbench, "--set width=1,8").points
    pairs = {(point["params"]["T"], point["params"]["width"]) for point in points}
    assert pairs == {("float", 1), ("float", 8), ("double", 1), ("double", 8)}


def test_set_reaches_each_variant_that_has_the_axis(jitbench):
    variants = check(jitbench, "--set tile=3").by_variant
    assert variants["tiled"]["params"]["tile"] == 3 and "tile" not in variants["plain"]["params"]


def test_a_selection_spans_several_specs(jitbench):
    jitbench.write("a.yaml", SWEEP)
    jitbench.write("b.yaml", spec_with("variants: [{name: own}]"))
    options = ("--set", "tile=3", "--only", "variant=own,tiled")
    points = jitbench.results("check", "a.yaml", "b.yaml", *options).points
    assert {(point["spec"], point["variant"]) for point in points} == {("a", "tiled"), ("b", "own")}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--set blokc=1", "did you mean 'block'?"),
        ("--set half=1", "'half' is a let"),
        ("--set variant=plain", "--only variant="),
        ("--set block", "NAME=V1,V2"),
        ("--set block=", "NAME=V1,V2"),
        ("--set block=64,,32", "empty"),
        ("--set block=64,64", "twice"),
        ("--set n=1 --set n=2", "n=V1,V2"),
        ("--set n=4KB", "4Ki"),
        ("--set n=1,000", "1000"),
        ("--set n=\N{MINUS SIGN}1", "minus sign"),
        ("--set n=\x01", "control character"),
        ("--set device.sm_cuont=1", "'device.sm_count'"),
        ("--set device.sm_count=0", "positive"),
        ("--only blokc=64", "did you mean 'block'?"),
        ("--only block=64,96", "block takes 64, 128; --set block=96"),
        ("--only n=4K", "4Ki"),
        ("--only variant=plain,tield", "did you mean 'tiled'?"),
        ("--only flag_set=fsat", "did you mean 'fast'?"),
        ("--only T=flaot", "did you mean 'float'?"),
        ("--only arch=H100", "sm_90"),
        ("--only id=zz", "leaves no point"),
        ("--only T=float --only width=2", "leaves no point"),
        ("--only block=64,", "empty"),
        ("--arch sm_80;sm_90", "--arch sm_80,sm_90"),
        ("--arch 90,sm_90", "repeated"),
        ("--budget 0", "from 1 to"),
        ("--shard 2/2", "count from 0"),
        ("--jobs 1.5", "whole number"),
        ("--seed -1", "from 0 to"),
        ("--seed 99999999999999999999", "from 0 to"),
        ("--device cuda:0", "whole number"),
        ("--device 0,0", "twice"),
    ],
)
def test_a_mistaken_value_is_named(jitbench, arguments, words):
    outcome = jitbench("run", jitbench.write("spec.yaml", SWEEP), *arguments.split(), code=2)
    assert words in outcome.stderr and not outcome.stdout
