"""Flags mean what they mean to nvcc, wherever they are given, and never serve a stale build."""

import json

import pytest

HEAD = "source: k.cu\nkernel: k\narch: sm_90\nargs: []\nlaunch: {grid: 1, block: 32}\n"
SOURCE = """
    #include <a.h>
    #include <b.h>
    static_assert(A == 2 && B == 4 && IN_A && IN_B, "");
    __global__ void k() {}
    """


@pytest.fixture
def project(jitbench):
    jitbench.write("k.cu", SOURCE)
    jitbench.write("a/a.h", "#define IN_A 1\n")
    jitbench.write("b/b.h", "#define IN_B 1\n")
    return jitbench


@pytest.mark.parametrize("compiler", ["nvrtc", pytest.param("nvcc", marks=pytest.mark.once)])
@pytest.mark.parametrize(
    "flags",
    [
        ["-DA=2,B=4", "-Ia,b", "-Xptxas", "-O3 -v", "--concat"],
        "-Xcompiler -DA=2,-Wall,-Ia -Xcompiler '-D B=4' --options-file more.txt",
    ],
    ids=["lists", "forwarded"],
)
def test_flags_are_taken_as_nvcc_takes_them(project, flags, compiler):
    project.write("more.txt", "-I b\n")
    spec = HEAD + f"compiler: {compiler}\nflags: {json.dumps(flags)}"
    assert project.spec("compile", spec).points[0]["status"] == "compiled"


def test_the_command_line_adds_flags_from_its_own_folder(project):
    project.write("specs/s.yaml", HEAD.replace("k.cu", "../k.cu") + "flags: -DA=2")
    project("compile", "specs/s.yaml", "--flags", "-DB=4 -Ia", "--flags=-Ib")
    assert "cannot be among the flags" in project("check", "x", "--flags=-c", code=2).stderr


def test_a_build_folder_gives_the_flags(project):
    command = "nvcc -DA=2 -DB=4 -I../a -I ../b -arch=sm_80 -c ../k.cu -o k.o"
    entry = {"directory": str(project.folder / "build"), "command": command, "file": "../k.cu"}
    project.write("build/compile_commands.json", json.dumps([entry]))
    project.spec("compile", HEAD, "--compile-commands", "build")
    spec = project("init", "k.cu", "--compile-commands", "build").stdout
    assert "flags: [-DA=2, -DB=4, -Ia, -Ib]" in spec


def test_werror_is_passed_on_if_nvrtc_has_it(jitbench):
    jitbench.write("k.cu", "__global__ void k() { int unused; }")
    outcome = jitbench.spec("compile", HEAD + "flags: -Werror=all-warnings", code=None)
    (point,) = outcome.points
    passed_on = "-Werror=all-warnings" in point["build"]["options"]
    assert point["status"] == ("compile_error" if passed_on else "compiled")
    assert passed_on != any("dropped -Werror" in note for note in outcome.results["notes"])
