"""Compilers, toolkits and git revisions, raced against each other."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from harness import CASES, SCRIPTED
from scripted import OUT, script, variant

SM_90 = ("--arch", "sm_90")


def test_a_list_of_compilers_is_an_axis(jitbench):
    mix = ("compile", CASES / "mix.yaml", *SM_90, "--only", "flag_set=fast")
    (alone,) = jitbench.results(*mix).points
    both = jitbench.results(*mix, "--compiler", "nvrtc,nvcc")
    assert [(each["compiler"], each["build"]["compiler"]) for each in both.points] == [
        ("nvrtc", "nvrtc"),
        ("nvcc", "nvcc"),
    ]
    assert both.points[1]["build"]["compiler_version"] == both.results["environment"]["nvcc"]
    assert len({alone["id"], *(each["id"] for each in both.points)}) == 3
    (insisted,) = jitbench.results(*mix, "--compiler", "nvcc").points
    assert insisted["id"] == alone["id"] and insisted["build"]["compiler"] == "nvcc"


def test_those_axes_are_picked_searched_and_shared_like_any(jitbench):
    spec = script(variant("a", 10), compiler=["nvrtc", "nvcc"], toolkit={"x": ".", "y": "/"})

    def listed(*arguments):
        points = jitbench.spec("check", spec, *arguments).points
        return [(each["compiler"], each["toolkit"]) for each in points]

    assert listed() == [("nvrtc", "x"), ("nvrtc", "y"), ("nvcc", "x"), ("nvcc", "y")]
    assert listed("--only", "compiler=nvcc", "--only", "toolkit=y") == [("nvcc", "y")]
    assert listed("--compiler", "nvcc", "--toolkit", "y,z=.") == [(None, "y"), (None, "z")]
    assert len(set(listed("--budget", 3))) == 3 and len(listed("--shard", "1/2")) in (2, 3)


def test_a_host_function_is_not_on_the_axis_of_compilers(jitbench):
    spec = script({"name": "a", "call": "launch", "pass": []}, launch=None)
    (point,) = jitbench.spec("check", spec, "--compiler", "nvrtc,nvcc").points
    assert point["compiler"] is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--compiler", "clang"], "--compiler: 'clang' is not a compiler"),
        (["--compiler", "nvcc,nvcc"], "repeated"),
        (["--toolkit", "nowhere"], "no folder nowhere"),
        (["--compiler", "nvrtc,nvcc", "--only", "compiler=nvc"], "did you mean 'nvcc'"),
        (["--set", "compiler=nvcc"], "--compiler"),
        (["--vs", "HEAD", "--budget", "1"], "is searched"),
    ],
)
def test_mistakes(jitbench, arguments, words):
    jitbench.write("spec.yaml", script(variant("a", 10)))
    assert words in jitbench("check", "spec.yaml", *arguments, code=2).stderr


def test_each_toolkit_builds_with_its_own_headers(jitbench, toolkit):
    for number, name in enumerate(["one", "two"]):
        toolkit.lay_out(jitbench.folder / name / "lib")
        jitbench.write(f"{name}/include/cuda_fp16.h", f"#define WHICH {number + 2}")
    code = "#include <cuda_fp16.h>\n__global__ void k(int *o) { *o = WHICH; }"
    spec = json.dumps(
        {"code": code, "kernel": "k", "pass": [None], "launch": {"grid": 1, "block": 1}}
    )
    for _ in ("built", "cached"):
        points = jitbench.spec("compile", spec, *SM_90, "--toolkit", "one,two", "--jobs", 1).points
        assert [each["toolkit"] for each in points] == ["one", "two"]
        assert len({each["build"]["code_hash"] for each in points}) == 2
    assert "NVRTC" in jitbench("compile", "spec.yaml", *SM_90, "--toolkit", ".", code=3).stderr


def git(folder, *arguments):
    settings = ["user.name=test", "user.email=test@localhost", "protocol.file.allow=always"]
    command = ["git", *(word for each in settings for word in ("-c", each)), *arguments]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def commit(folder):
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", "Change")


def test_a_revision_is_built_from_its_own_files(jitbench):
    project, library = jitbench.folder / "project", jitbench.folder / "library"
    headers = ["src/near.h", "listed/listed.h", "flagged/flagged.h", "library/inner.h"]
    jitbench.write("library/inner.h", "#define V3 1")
    commit(library)
    for at, header in enumerate(headers[:3]):
        jitbench.write(f"project/{header}", f"#define V{at} 1")
    includes = ["near.h", "listed.h", "flagged.h", "../library/inner.h", "../made/made.h"]
    kernel = "__global__ void k(int *o) { *o = V0 + V1 + V2 + V3 + MADE; }"
    jitbench.write(
        "project/src/k.cu", "".join(f'#include "{each}"\n' for each in includes) + kernel
    )
    jitbench.write("project/.gitignore", "made/")
    jitbench.write("project/made/made.h", "#define MADE 1")
    git(project, "init", "--quiet", "--initial-branch=main")
    git(project, "submodule", "--quiet", "add", library, "library")
    commit(project)
    spec = """
        source: project/src/k.cu
        include: [project/listed]
        flags: [-I, project/flagged]
        kernel: k
        pass: [null]
        launch: {grid: 1, block: 1}
        """

    def hashes(code=0):
        outcome = jitbench.spec("compile", spec, *SM_90, "--vs", "HEAD", code=code)
        assert list(outcome.by_variant) == ["default@HEAD", "default"]
        return [each["build"]["code_hash"] for each in outcome.points]

    old, new = hashes()
    assert old == new
    for at, header in enumerate(headers):
        jitbench.write(f"project/{header}", f"#define V{at} 2")
    status = git(project, "status", "--porcelain")
    assert hashes()[0] == old != hashes()[1] and git(project, "status", "--porcelain") == status

    jitbench.write("project/src/near.h", "#define V0 2\n#error broken")
    commit(project)
    jitbench.write("project/src/near.h", "#define V0 2")
    broken = jitbench.spec("compile", spec, *SM_90, "--vs", "HEAD", code=1)
    assert "HEAD:src/near.h" in broken.by_variant["default@HEAD"]["message"]


def test_a_revision_that_cannot_serve_is_named(jitbench):
    spec = script(variant("a", 10), code=None, source="project/k.cu")
    jitbench.write("spec.yaml", spec)
    jitbench.write("project/other.txt", "")
    commit(jitbench.folder / "project")
    jitbench.write("project/k.cu", SCRIPTED)
    for revision, words in (("HEAD", "HEAD has no project/k.cu"), ("v9", "no revision 'v9'")):
        assert words in jitbench("check", "spec.yaml", "--vs", revision, code=2).stderr


def test_slower_than_the_revision_fails(standin):
    """The stand-in takes its time from whichever field the source puts first."""
    kernel = SCRIPTED.replace("double us", "Times us")
    times = {"name": "us", "type": "Times", "value": {"old": "100 * p", "now": "101 * p"}}
    rivals = variant("a", "us"), variant("b", "us", flags=["-DSAME"])

    def run(fields, *arguments, code=0, **options):
        code_text = f"""
            #ifdef SAME
            struct Times {{ double old, now; }};
            #else
            struct Times {{ double {fields}; }};
            #endif
            {kernel}"""
        spec = script(*rivals, code=code_text, args=[OUT, times], params={"p": [1, 2]})
        return standin.spec("run", spec, *arguments, code=code, **options)

    run("old, now")
    commit(standin.folder)
    assert "0 regressions, 4 no slower" in run("old, /* comment */ now", "--vs", "HEAD").stdout
    slower = run("now, old", "--vs", "main", "--junit", "r.xml", code=1)
    by_id = {each["id"]: each for each in slower.points}
    for point in slower.points[4:]:
        earlier = by_id[point["versus"]["baseline"]]
        assert (earlier["variant"], earlier["params"]) == (
            point["variant"] + "@main",
            point["params"],
        )
        assert bool(point["regression"]) == (point["variant"] == "a")
    assert "slower than at main" in slower.stdout
    assert ElementTree.parse(standin.folder / "r.xml").getroot().get("failures") == "2"
    standin("report", "results.json", code=1)
    run("now, old", "--vs", "main", "--threshold", "2%", "--resume")
    one = run("now, old", "--vs", "main", "--only", f"id={slower.points[4]['id']}", code=1)
    assert list(one.by_variant) == ["a@main", "a"]
