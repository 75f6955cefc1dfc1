"""Runs the real binary for the end-to-end and GPU suites."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
BINARY = Path(os.environ.get("JITBENCH", ROOT / "build" / "jitbench")).resolve()
STANDIN = BINARY.parent / "tests" / "standin" / "libstandin.so"

# The stand-in driver reads its script from this kernel's first three arguments.
SCRIPTED = 'extern "C" __global__ void scripted(double us, int fault, int after, float *out) {}'
ADDRESS, HANG, ABORT, WRONG_VALUE, OVERRUN, PRINT = range(1, 7)


@cache
def cuda_folders():
    """The toolkit that the build uses, then its include folders."""
    found = subprocess.check_output([sys.executable, ROOT / "tools" / "find_cuda.py"], text=True)
    return found.splitlines()


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    results: dict | None = None

    @property
    def points(self):
        return self.results["points"]

    @property
    def by_variant(self):
        return {point["variant"]: point for point in self.points}


def wait_for_exit(process, code):
    """Checks that no sanitizer spoke, and the exit code unless `code` is None."""
    stdout, stderr = process.communicate(timeout=900)
    report = f"exit {process.returncode}\n{stdout}\n{stderr}"
    assert "Sanitizer:" not in report and "runtime error:" not in report, report
    assert code is None or process.returncode == code, report
    return Outcome(process.returncode, stdout, stderr)


class Jitbench:
    """The binary, run in a test's own folder with a given environment."""

    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = environment

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def start(self, *arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [BINARY, *map(str, arguments)],
            cwd=self.folder,
            env={**self.environment, **(env or {})},
            text=True,
            **options,
        )

    def __call__(self, *arguments, code=0, env=None, **options):
        """Runs to the end and checks the exit code, unless `code` is None."""
        with self.start(*arguments, env=env, **options) as process:
            try:
                return wait_for_exit(process, code)
            finally:
                process.kill()

    def results(self, *arguments, file="results.json", **options):
        """The same with --json, whose contents it adds."""
        outcome = self(*arguments, "--json", file, **options)
        outcome.results = json.loads((self.folder / file).read_text())
        return outcome

    def spec(self, command, text, *arguments, **options):
        """Saves `text` as spec.yaml and gives the command's results for it."""
        return self.results(command, self.write("spec.yaml", text).name, *arguments, **options)


def assert_named_statuses(outcome):
    """Each variant's name ends in the status that it must have, and only `ok` has a time."""
    astray = [
        (point["variant"], point["sizes"], point["params"], point["status"], point["message"])
        for point in outcome.points
        if point["status"] != point["variant"].rsplit("-", 1)[-1]
    ]
    assert not astray, "\n".join(map(str, astray))
    assert not any(point.get("time_us") for point in outcome.points if point["status"] != "ok")
