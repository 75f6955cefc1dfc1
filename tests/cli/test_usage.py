"""The command line itself: help, version, usage errors, exit codes, and the reference page."""

import re
import shutil
import subprocess
import sys

import pytest
from harness import BINARY, CASES, ROOT

SPEC = CASES / "ordinary" / "base.yaml"
REFERENCE = ROOT / "docs" / "commands.md"

# What scripts rely on. More may be added; none of these may go.
OUTPUTS = "--json --csv --markdown --html --junit --t4"
POINTS = "--set --only --arch --budget --shard"
PROMISED = {
    "run": f"{OUTPUTS} {POINTS} --jobs --device --seed --no-cache --resume --once --dump",
    "check": f"{OUTPUTS} {POINTS}",
    "compile": f"{OUTPUTS} {POINTS} --jobs --no-cache --keep",
    "parity": f"{OUTPUTS} {POINTS} --against --nvcc-flags --strict",
    "init": "--kernel",
    "compare": "--threshold --force --allow-missing",
    "report": OUTPUTS,
    "probe": f"{OUTPUTS} --device",
    "doctor": "",
    "list": "",
    "schema": "",
    "completion": "",
}


def test_the_overview_lists_the_commands_and_exit_codes(jitbench):
    outcome = jitbench("--help")
    rows = re.findall(r"(?m)^  (\w+)", outcome.stdout)
    assert set(rows) >= {*PROMISED, "0", "1", "2", "3"} and not outcome.stderr
    assert max(map(len, outcome.stdout.splitlines())) <= 100
    assert jitbench("-h").stdout == jitbench("help").stdout == outcome.stdout


@pytest.mark.parametrize("command", PROMISED)
def test_a_command_has_help_with_its_options(jitbench, command):
    outcome = jitbench(command, "--help")
    assert outcome.stdout.startswith(f"usage: jitbench {command} ") and not outcome.stderr
    assert set(re.findall(r"(?m)^  (--\S+)", outcome.stdout)) >= set(PROMISED[command].split())
    assert max(map(len, outcome.stdout.splitlines())) <= 100
    assert jitbench("help", command).stdout == outcome.stdout
    for example in re.findall(r"(?m)^  jitbench ([^>\n]*)", outcome.stdout):
        assert jitbench(*example.split(), "--help").stdout == outcome.stdout  # it parses


def test_the_version_is_the_projects(jitbench):
    version = re.search(r"(?m)^  version: '(.*)'", (ROOT / "meson.build").read_text())[1]
    assert jitbench("--version").stdout == jitbench("-V").stdout == f"jitbench {version}\n"
    assert jitbench.results("check", SPEC).results["environment"]["jitbench"] == version


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "'jitbench --help' lists the commands"),
        (["rnu"], "did you mean 'run'?"),
        (["help", "rnu"], "did you mean 'run'?"),
        (["k.yaml"], "did you mean 'jitbench run k.yaml'?"),
        (["k.cu"], "did you mean 'jitbench init k.cu'?"),
        (["--json", "r.json", "run"], "the command comes first"),
        (["run"], "'run' needs SPEC"),
        (["compare", "old.json"], "'compare' needs OLD.json NEW.json"),
        (["init", "a.cu", "b.cu"], "'b.cu' is one too many"),
        (["probe", "relu"], "'probe' takes no operand"),
        (["completion", "fish"], "bash and zsh"),
        (["check", SPEC, "--jsno", "r.json"], "did you mean '--json'?"),
        (["check", SPEC, "--keep", "out"], "it is for compile"),
        (["check", SPEC, "--json"], "--json needs a value"),
        (["check", SPEC, "--json", "--all"], "--json needs a value"),
        (["check", SPEC, "--json="], "--json needs a value"),
        (["check", SPEC, "--all=yes"], "--all takes no value"),
        (["check", SPEC, "--json", "a", "--json", "b"], "--json is given twice"),
        (["check", SPEC, "\N{EN DASH}json", "r.json"], "dash"),
        (["compile", SPEC, "-j0"], "--jobs takes a whole number"),
        (["check", "absent.yaml"], "absent.yaml"),
        (["check", "--", "--help.yaml"], "--help.yaml"),
        (["run", CASES / "refused" / "bad-role.yaml"], "bad-role.yaml:20:"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_usage_exits_with_2_and_says_why_on_stderr(jitbench, arguments, message):
    outcome = jitbench(*arguments, code=2)
    assert message in outcome.stderr and not outcome.stdout
    assert not list(jitbench.folder.iterdir())


def test_options_may_be_written_in_any_of_the_usual_ways(jitbench):
    expected = jitbench("check", SPEC, "--only", "block=64", "--jobs", "2").stdout
    assert jitbench("check", "--only=block=64", "-j2", SPEC).stdout == expected
    assert jitbench("check", "-j", "2", "--only", "block=64", "--", SPEC).stdout == expected
    assert jitbench("check", SPEC).stdout != expected


def test_a_finding_exits_with_1(jitbench):
    broken = jitbench.write("broken.yaml", SPEC.read_text().replace("GAIN * in", "GAIN * nothing"))
    assert "compile_error" in jitbench("compile", broken, code=1).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", SPEC], "no GPU"),
        (["compile", SPEC, "--arch", "native"], "--arch sm_90"),
        (["check", SPEC, "--json", "absent/r.json"], "absent/r.json"),
    ],
    ids=["gpu", "native", "output"],
)
def test_what_the_machine_lacks_exits_with_3(jitbench, arguments, message):
    outcome = jitbench(*arguments, code=3)
    assert message in outcome.stderr and not outcome.stdout


@pytest.mark.parametrize("command", ["--help", "--version", "schema", "list", "completion zsh"])
def test_a_full_stdout_exits_with_3(jitbench, command):
    with open("/dev/full", "w") as full:
        assert "cannot write" in jitbench(*command.split(), stdout=full, code=3).stderr


def test_the_reference_is_in_step_with_the_tables(tmp_path):
    fresh = shutil.copy(REFERENCE, tmp_path / "commands.md")
    subprocess.run(
        [sys.executable, ROOT / "packaging/manual.py", "update", BINARY, fresh], check=True
    )
    remedy = "run: packaging/manual.py update build/jitbench docs/commands.md"
    assert REFERENCE.read_text() == fresh.read_text(), remedy
    options = re.findall(r'\{"(--[\w-]+)"', (ROOT / "src/cli/options.c").read_text())
    assert sorted(re.findall(r"(?m)^\| `(--[\w-]+)", fresh.read_text())) == sorted(options)


def test_the_reference_has_every_exit_code_and_variable():
    page = REFERENCE.read_text()
    codes = re.findall(r"JB_EXIT_\w+ = (\d+)", (ROOT / "src/base/error.h").read_text())
    assert re.findall(r"(?m)^\| `(\d+)` ", page) == codes

    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    read = set(re.findall(r'(?:getenv|jb_environment_get)\("(\w+)"\)', source))
    read |= set(re.findall(r'"((?:SLURM|OMPI)_\w+)"', source))
    listed = set(re.findall(r"`([A-Z][A-Z_]+)`", page.split("## Environment")[1]))
    assert read <= listed, f"add these to docs/commands.md: {read - listed}"
    assert [name for name in listed if f'"{name}"' not in source] == []
