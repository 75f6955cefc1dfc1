"""CSV, Markdown, JUnit, T4 and the C header, each read back by a reader of that format."""

import csv
import io
import json
import re
import subprocess
from xml.etree import ElementTree

import made_up
import pytest
from harness import ROOT
from made_up import HOSTILE, contest, point, report

FORMATS = ["json", "csv", "markdown", "html", "junit", "t4", "header"]


def rendered(jitbench, name, points, *arguments, **fields):
    return report(jitbench, points, f"--{name}", "-", *arguments, code=None, **fields).stdout


def mixed():
    block = {"sizes": {"n": 4096}, "params": {"block": 64}}
    return contest(
        point("plain", 20, **block),
        point("tiled", 10, **block, energy={"joules": 0.003, "watts": 300}),
        point("bad", **block, status="wrong", message="3 of 9 differ\nfirst at 4"),
        point("big", **block, status="skipped", message="too many threads"),
    )


@pytest.mark.parametrize("command", ["check", "compile", "run"])
def test_a_command_writes_what_report_writes_from_its_results(standin, command):
    standin(command, "saxpy", "--set", "n=1000", *(f"--{name}=first.{name}" for name in FORMATS))
    standin("report", "first.json", *(f"--{name}=again.{name}" for name in FORMATS))
    for name in FORMATS:
        first, again = (
            (standin.folder / f"{which}.{name}").read_text() for which in ("first", "again")
        )
        # The results file keeps 15 digits, so a figure derived from it can differ in the last.
        assert re.sub(r"\d+", "", first) == re.sub(r"\d+", "", again) != "", name


def test_csv_has_a_row_for_each_point(jitbench):
    plain, tiled, bad, _ = csv.DictReader(io.StringIO(rendered(jitbench, "csv", mixed())))
    wanted = {
        "sizes.n": "4096",
        "params.block": "64",
        "best": "true",
        "time_us.median": "10",
        "time_us.sample_count": "24",
        "versus.ratio": "0.5",
        "energy.joules": "0.003",
    }
    assert {name: tiled[name] for name in wanted} == wanted
    assert (plain["versus.ratio"], bad["time_us.median"]) == ("", "")
    assert bad["message"] == "3 of 9 differ\nfirst at 4"


def test_csv_holds_no_formula(jitbench):
    points = [*made_up.hostile(), point(params={"shift": -2}, message=" \t+A1")]
    head, *rows = csv.reader(io.StringIO(rendered(jitbench, "csv", points)))
    assert {len(row) for row in rows} == {len(head)}
    names = [row[head.index("variant")] for row in rows]
    assert names[:5] == [*HOSTILE[:2], f"'{HOSTILE[2]}", f"'{HOSTILE[3]}", HOSTILE[4]]
    assert [cell for row in rows for cell in row if re.match(r"\s*[-+=@]", cell)] == ["-2"]


def as_github_shows(markdown):
    extensions = [word for name in ("table", "autolink", "strikethrough") for word in ("-e", name)]
    command = ["cmark-gfm", "--unsafe", *extensions]
    page = subprocess.run(command, input=markdown, capture_output=True, text=True, check=True)
    return ElementTree.fromstring(f"<page>{page.stdout}</page>")


def text_of(node):
    return "".join(node.itertext()).replace("\u2060", "")


def test_markdown_has_the_verdict_then_the_table_and_the_logs(jitbench):
    page = as_github_shows(rendered(jitbench, "markdown", mixed()))
    assert text_of(page[1]).startswith("tiled wins at 10.00 us. It is 2.00x faster")
    head, leader, *_ = [list(map(text_of, row)) for row in page.iter("tr")]
    cells = dict(zip(head, leader, strict=True))
    assert [cells[name] for name in ("", "variant", "energy")] == ["*", "tiled", "3.00 mJ"]
    assert text_of(page.find("pre")) == "3 of 9 differ\nfirst at 4\n"


def test_markdown_keeps_names_and_logs_as_text(jitbench):
    notes = [*HOSTILE, "1. one", "> quote", "===", "www.a.invalid ~~b~~ _c_ $d$", "    code"]
    page = as_github_shows(rendered(jitbench, "markdown", made_up.hostile(), notes=notes))
    tags = "page h3 p table thead tbody tr th td strong sub pre code ul li"
    assert {node.tag for node in page.iter()} == set(tags.split())
    names = [text_of(row[1]) for row in page.iter("tr")][1:]
    assert names[:5] == [text.replace("\n", " ") for text in HOSTILE[:5]]
    assert {note.strip() for note in notes[-5:]} <= set(map(text_of, page.iter("p")))
    (log,) = page.iter("pre")
    assert text_of(log).startswith("\n```\n".join(HOSTILE[:5]))


def test_markdown_fits_in_a_comment_unless_all_is_asked_for(jitbench):
    points = [
        point(f"v{v}", spec=f"s{s}", status="compile_error", message=f"{v} " + "error " * 600)
        for s in range(6)
        for v in range(20)
    ]
    short = rendered(jitbench, "markdown", points)
    assert len(short) <= 65536 and "### s5" in short and "--all shows them" in short
    assert rendered(jitbench, "markdown", points, "--all").count("```text") == 120


def junit(jitbench, points, **fields):
    return ElementTree.fromstring(rendered(jitbench, "junit", points, **fields))


def test_junit_has_a_case_for_each_point(jitbench):
    root = junit(jitbench, mixed())
    assert [root[0].get(count) for count in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    # Jenkins's junit-10.xsd allows the root no more than these and `time`.
    assert root.attrib == {"name": "jitbench", "tests": "4", "failures": "1", "errors": "0"}
    plain, _, bad, big = root.iter("testcase")
    assert (
        plain.get("name").startswith("n=4096 plain block=64") and float(plain.get("time")) == 20e-6
    )
    assert bad.find("failure").attrib == {"type": "wrong", "message": "3 of 9 differ"}
    assert big.find("skipped").get("message") == "too many threads"


def test_junit_fails_when_no_point_does_but_the_run_is_no_good(jitbench):
    skipped = junit(jitbench, [point(status="skipped")])
    assert skipped.find(".//failure").text == "every point was skipped"
    cut_short = junit(jitbench, [point("a"), point("b", status="planned")], complete=False)
    assert (cut_short.get("failures"), cut_short[0].get("skipped")) == ("1", "1")


def test_junit_keeps_names_and_logs_as_text(jitbench):
    root = junit(jitbench, made_up.hostile())
    assert root[0].get("name") == HOSTILE[0]
    assert root.find(".//failure").text.startswith("\n```\n".join(HOSTILE[:5]))


@pytest.mark.parametrize("name", ["csv", "markdown", "junit"])
def test_a_parity_failure_is_shown_with_its_cause(jitbench, name):
    points = [point(verdict, parity=made_up.parity(verdict)) for verdict in ("pass", "fail")]
    text = rendered(jitbench, name, points, environment={"command": "parity"})
    for part in (
        "-fmad is true for NVRTC and false for nvcc",
        "flags explain",
        "add -fmad",
        "+FMUL R0",
    ):
        assert part in text


def test_markdown_sets_the_two_compilers_side_by_side(jitbench):
    points = [point(verdict, parity=made_up.parity(verdict)) for verdict in ("pass", "fail")]
    page = as_github_shows(rendered(jitbench, "markdown", points))
    _, failed, passed = [list(map(text_of, row)) for row in page.find("table").iter("tr")]
    assert {"fail", "16 / 18"} <= set(failed) and "pass" in passed


def test_t4_gives_each_result_its_parts_in_milliseconds(jitbench):
    points = [*mixed(), point("copy", 1, yardstick=True), point("later", status="planned")]
    document = json.loads(rendered(jitbench, "t4", points))
    assert document["schema_version"] == "1.0.0"
    assert [(each["invalidity"], each["correctness"]) for each in document["results"]] == [
        ("correct", 1),
        ("correct", 1),
        ("correctness", 0),
        ("constraints", 0),
        ("constraints", 0),
    ]
    tiled = document["results"][1]
    assert tiled["configuration"].items() >= {"n": 4096, "block": 64, "variant": "tiled"}.items()
    samples = points[1]["time_us"]["samples"]
    assert tiled["times"]["runtimes"] == pytest.approx([sample / 1000 for sample in samples])
    assert {"name": "time", "value": 0.01, "unit": "ms"} in tiled["measurements"]
    assert {"name": "energy", "value": 0.003, "unit": "J"} in tiled["measurements"]
    hostile = json.loads(rendered(jitbench, "t4", made_up.hostile()))["results"]
    assert [each["configuration"]["variant"] for each in hostile[:5]] == HOSTILE[:5]


def test_t4_has_what_autotuning_methodology_reads(jitbench):
    failed = point("bad", status="compile_error", build=None)
    points = [failed, point("copy", 1, yardstick=True), point("good", 10)]
    good, *others = json.loads(rendered(jitbench, "t4", points))["results"]
    assert good["configuration"]["variant"] == "good" and good["times"]["compilation"] == 30
    assert good["times"].keys() >= {"runtimes", "framework", "search_algorithm", "validation"}
    names = [each["name"] for each in good["measurements"]]
    assert names == ["time", "gb_per_s", "gflop_per_s", "registers"]
    for result in others:
        measured = {each["name"]: each["value"] for each in result["measurements"]}
        assert measured == dict.fromkeys(names, "InvalidConfig")


def run_with_header(jitbench, points, body, compiler=("gcc", "-std=c99"), **fields):
    report(jitbench, points, "--header", "best.h", code=None, **fields)
    source = (
        f'#include <stdio.h>\n#include "best.h"\n#include "best.h"\nint main(void) {{{body}}}\n'
    )
    (jitbench.folder / "use.c").write_text(source)
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    subprocess.run([*compiler, *strict, "use.c", "-o", "use"], cwd=jitbench.folder, check=True)
    return subprocess.check_output(jitbench.folder / "use").decode()


@pytest.mark.parametrize("compiler", [("gcc", "-std=c99"), ("g++", "-std=c++11")])
def test_the_header_gives_each_problems_best_params(jitbench, compiler):
    points = [
        each
        for n, best in {1000: 64, 1000000: 256}.items()
        for each in contest(
            *(
                point("a", 5 + (block != best), sizes={"n": n, "T": "f32"}, params={"block": block})
                for block in (64, 256)
            )
        )
    ]
    body = """printf("%d %d %lld %lld %d", DEMO_n_1000_block, DEMO_n_1000000_block,
        demo_best_for(20000, "f32")->param_block, demo_best_for(50000, "f32")->param_block,
        !demo_best_for(1000, "f64"));"""
    assert run_with_header(jitbench, points, body, compiler) == "64 256 64 256 1"


def test_the_header_compiles_whatever_the_names(jitbench):
    params = {"a-b": -1, "a_b": 0.5, "int": True}
    points = [
        *made_up.hostile(),
        point(spec="none", status="wrong"),
        *(
            contest(point(text, spec="9 lives", sizes={"t": at}, params=params))[0]
            for at, text in enumerate(HOSTILE)
        ),
    ]
    body = "for (int t = 0; t < 8; t++) puts(k9_lives_best_for(t)->variant);"
    printed = run_with_header(jitbench, points, body, notes=[*HOSTILE, "ends in \\"])
    assert printed == "\n".join(HOSTILE) + "\n"


def test_the_reference_names_every_field_of_the_results_file():
    source = (ROOT / "src/results/shapes.c").read_text()
    fields = set(re.findall(r"\b(?!JB_ENUM)[A-Z_]+\((?:RECORD, )?([a-z_0-9]+)[,)]", source))
    page = (ROOT / "docs/results.md").read_text()
    assert len(fields) > 80 and not fields - set(re.findall(r"`(\w+)`", page))
