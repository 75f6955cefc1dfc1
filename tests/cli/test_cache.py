"""The compile cache: what is in its key, and what damage, sharing and its limit do."""

import os
import shutil
import time

import pytest
from harness import Jitbench
from scripted import finish, started

SPEC = """
    source: kernel.cu
    kernel: k
    include: [extra]
    params: {N: 1}
    defines: [N]
    args: [{name: out, type: int, count: 1, role: scratch}]
    launch: {grid: 1, block: 1}
"""
KERNEL = "__global__ void k(int *out) { *out = N + VALUE; }\n"
COMPILE = ("compile", "spec.yaml", "--arch", "sm_90")


@pytest.fixture
def tool(jitbench):
    tool = Jitbench(jitbench.folder, {**jitbench.environment, "JITBENCH_CACHE": "cache"})
    tool.write("spec.yaml", SPEC)
    tool.write("kernel.cu", f'#include "outer.h"\n{KERNEL}')
    tool.write("outer.h", "#include <deep/inner.h>\n")
    tool.write("extra/deep/inner.h", '#include "../last.h"\n')
    tool.write("extra/last.h", "#define VALUE 100\n")
    return tool


def build(tool, *arguments, **options):
    return tool.results(*COMPILE, *arguments, **options).points[0]["build"]


def entries(tool):
    return sorted((tool.folder / "cache").glob("*.jitbench-build"))


def test_a_hit_gives_the_same_build(tool):
    first, second = build(tool), build(tool)
    assert not first["cached"] and second == {**first, "cached": True}
    (tool.folder / "outer.h").touch()
    tool.write("unrelated.h", "#define VALUE 5\n")
    assert build(tool)["cached"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("kernel.cu", f"#define VALUE 200\n{KERNEL}"),
        ("outer.h", "#define VALUE 200\n"),
        ("extra/last.h", "#define VALUE 200\n"),
        ("deep/inner.h", "#define VALUE 200\n"),  # a new file, which hides the one under extra/
        ("spec.yaml", SPEC.replace("N: 1", "N: 101")),
    ],
)
def test_an_edit_is_never_served_the_old_code(tool, name, text):
    old, path = build(tool), tool.folder / name
    before = path.stat().st_mtime_ns if path.exists() else 0
    os.utime(tool.write(name, text), ns=(before, before))
    new = build(tool)
    assert not new["cached"] and new["code_hash"] != old["code_hash"]


@pytest.mark.parametrize(
    ("top", "flags"),
    [
        ('#define NAME "value.h"\n#include NAME', ""),
        ("#include NAME", """flags: ['-DNAME="value.h"']"""),
        ("", "flags: [-include, value.h]"),
        ('#if N == 1\n  # /* a remark */ include \\\n "value.h"\n#endif', ""),
        ("#include <../value.h>", ""),
    ],
)
def test_a_header_counts_however_it_is_included(tool, top, flags):
    tool.write("spec.yaml", f"{SPEC}    {flags}\n")
    (tool.folder / "kernel.cu").write_text(f"{top}\n{KERNEL}")
    hashes = set()
    for value in (1, 2):
        tool.write("value.h", f"#define VALUE {value}\n")
        hashes.add(build(tool)["code_hash"])
    assert len(hashes) == 2


@pytest.mark.once
def test_nvcc_is_not_served_old_code_from_a_header_on_cpath(tool):
    tool.write("spec.yaml", f"{SPEC}    compiler: nvcc\n")
    tool.write("outer.h", "#include <far.h>\n")
    hashes = set()
    for value in (1, 2):
        folder = tool.write("far/far.h", f"#define VALUE {value}\n").parent
        hashes.add(build(tool, env={"CPATH": str(folder)})["code_hash"])
    assert len(hashes) == 2


@pytest.mark.once
@pytest.mark.parametrize(
    ("flags", "name", "text"),
    [
        ("-Xcompiler -Ifar", "far/far.h", "#define VALUE %d"),
        ("-Xcompiler -idirafter,{folder}/far", "far/far.h", "#define VALUE %d"),
        ("-Ifar --options-file more.txt", "more.txt", "-DVALUE=%d"),
    ],
)
def test_nvcc_is_not_served_old_code_whatever_leads_to_a_file(tool, flags, name, text):
    flags = flags.format(folder=tool.folder)
    tool.write("spec.yaml", f"{SPEC}    compiler: nvcc\n    flags: {flags}\n")
    tool.write("outer.h", "#include <far.h>\n")
    tool.write("far/far.h", "")
    hashes = set()
    for value in (1, 2):
        tool.write(name, text % value)
        hashes.add(build(tool)["code_hash"])
    assert len(hashes) == 2 and build(tool)["cached"]


@pytest.mark.parametrize("compiler", ["nvrtc", pytest.param("nvcc", marks=pytest.mark.once)])
def test_an_edit_during_a_run_reaches_none_of_its_builds(tool, compiler):
    count = 12 if compiler == "nvrtc" else 3
    tool.write("spec.yaml", f"{SPEC}    compiler: {compiler}\n")
    tool.write("kernel.cu", f'#include "outer.h"\n{KERNEL.replace("N + ", "")}')
    values = "N=" + ",".join(map(str, range(count)))
    with started(tool, *COMPILE, "--set", values, "--jobs", 1, "--json", "a.json") as run:
        while not entries(tool) and run.poll() is None:
            time.sleep(0.005)
        tool.write("extra/last.h", "#define VALUE 200\n")
        points = finish(tool, run, 0, "a.json").points
    (old,) = {point["build"]["code_hash"] for point in points}
    assert build(tool)["code_hash"] != old


def test_a_header_that_appears_counts(tool):
    test = '#if __has_include("new.h")\n#define VALUE 1\n#else\n#define VALUE 2\n#endif\n'
    tool.write("outer.h", test)
    old = build(tool)
    tool.write("new.h", "")
    assert build(tool)["code_hash"] != old["code_hash"]


def test_projects_with_the_same_relative_paths_stay_apart(tool):
    shutil.copytree(tool.folder, tool.folder / "other")
    other = Jitbench(tool.folder / "other", {**tool.environment, "JITBENCH_CACHE": "../cache"})
    other.write("extra/last.h", "#define VALUE 200\n")
    assert build(tool)["code_hash"] != build(other)["code_hash"]


def test_the_working_folder_supplies_no_header(tool):
    """Or else the key would have to cover it."""
    tool.write("project/spec.yaml", SPEC.replace("include: [extra]", ""))
    tool.write("project/kernel.cu", f'#include "here.h"\n{KERNEL}')
    tool.write("here.h", "#define VALUE 1\n")
    outcome = tool.results("compile", "project/spec.yaml", "--arch", "sm_90", code=1)
    assert "here.h" in outcome.points[0]["message"]


def test_flags_arch_and_kernel_are_in_the_key(tool):
    build(tool)
    assert not tool.results("compile", "spec.yaml", "--arch", "sm_80").points[0]["build"]["cached"]
    for spec in (f"{SPEC}    flags: [-lineinfo]\n", SPEC.replace("kernel: k", "kernel: '::k'")):
        tool.write("spec.yaml", spec)
        assert not build(tool)["cached"]


def test_the_compiler_and_its_headers_are_in_the_key(tool, toolkit):
    root = tool.folder / "toolkit"
    toolkit.lay_out(root / "lib")
    tool.write("toolkit/include/cuda_fp16.h", "#define VALUE 1\n")
    tool.write("outer.h", "#include <cuda_fp16.h>\n")
    env = {"JITBENCH_TOOLKIT": str(root)}
    old = build(tool, env=env)
    assert build(tool, env=env)["cached"]
    tool.write("toolkit/include/cuda_fp16.h", "#define VALUE 2\n")
    assert build(tool, env=env)["code_hash"] != old["code_hash"]
    (root / "lib" / toolkit.nvrtc.name).unlink()
    shutil.copy(toolkit.nvrtc, root / "lib")
    assert not build(tool, env=env)["cached"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: b"",
        lambda data, other: data[: len(data) // 2],
        lambda data, other: data + b"\0",
        lambda data, other: bytes(len(data)),
        lambda data, other: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
        lambda data, other: other,
    ],
    ids=["empty", "cut", "longer", "zeros", "one bit", "another's"],
)
def test_a_damaged_entry_is_rebuilt(tool, damage):
    right = build(tool)
    (entry,) = entries(tool)
    build(tool, "--set", "N=2")
    (other,) = set(entries(tool)) - {entry}
    entry.write_bytes(damage(entry.read_bytes(), other.read_bytes()))
    rebuilt = build(tool)
    assert not rebuilt["cached"] and rebuilt["code_hash"] == right["code_hash"]
    assert build(tool)["cached"]


def test_errors_are_not_kept(tool):
    tool.write("outer.h", "")
    tool(*COMPILE, code=1)
    assert not entries(tool)


def test_no_cache_neither_reads_nor_writes(tool):
    build(tool, "--no-cache")
    assert not (tool.folder / "cache").exists()
    build(tool)
    assert not build(tool, "--no-cache")["cached"]


@pytest.mark.parametrize("limit", ["512", "0.02"], ids=["roomy", "evicting"])
def test_runs_share_it_at_the_same_time(tool, limit):
    arguments = (*COMPILE, "--set", "N=" + ",".join(map(str, range(12))))
    env = {"JITBENCH_CACHE_MIB": limit}
    with (
        started(tool, *arguments, "--json", "a.json", env=env) as a,
        started(tool, *arguments, "--json", "b.json", env=env) as b,
    ):
        outcomes = [finish(tool, a, 0, "a.json"), finish(tool, b, 0, "b.json")]
    outcomes.append(tool.results(*arguments, env=env))
    hashes = [[point["build"]["code_hash"] for point in each.points] for each in outcomes]
    assert hashes[0] == hashes[1] == hashes[2] and len(set(hashes[0])) == 12
    assert not any(each.stderr for each in outcomes)
    assert all(point["build"]["cached"] for point in outcomes[2].points) == (limit == "512")
    assert sorted((tool.folder / "cache").iterdir()) == entries(tool)


def test_the_least_recently_used_go_and_nothing_else(tool):
    for n in (1, 2, 3):
        build(tool, "--set", f"N={n}")
    limit = 3.5 * entries(tool)[0].stat().st_size
    mine, abandoned = (
        tool.write("cache/notes.tmp", "mine"),
        tool.write("cache/.jitbench-1-2-3.tmp", ""),
    )
    for path in (mine, abandoned):
        os.utime(path, (0, 0))
    build(tool, "--set", "N=1")
    build(tool, "--set", "N=4", env={"JITBENCH_CACHE_MIB": str(limit / 2**20)})
    assert sum(entry.stat().st_size for entry in entries(tool)) <= limit
    assert [build(tool, "--set", f"N={n}")["cached"] for n in (1, 2, 3, 4)] == [
        True,
        False,
        True,
        True,
    ]
    assert mine.exists() and not abandoned.exists()


@pytest.mark.parametrize(
    ("env", "folder"),
    [({"XDG_CACHE_HOME": "xdg"}, "xdg/jitbench"), ({"XDG_CACHE_HOME": ""}, "home/.cache/jitbench")],
)
def test_where_it_lives(tool, env, folder):
    build(tool, env={"JITBENCH_CACHE": "", "HOME": "home", **env})
    assert len(list((tool.folder / folder).iterdir())) == 1


def test_a_place_that_cannot_be_a_cache_is_one_warning(tool):
    outcome = tool(*COMPILE, "--set", "N=1,2,3", env={"JITBENCH_CACHE": "spec.yaml/cache"})
    assert outcome.stderr.count("warning") == 1 and "JITBENCH_CACHE" in outcome.stderr
