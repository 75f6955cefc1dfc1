"""Specs that script the stand-in driver, and ways to act on a run while it is under way."""

import contextlib
import json
import time
from pathlib import Path

from harness import PRINT, SCRIPTED, wait_for_exit

FLOOD, CHANGED_INPUT, IN_COMPANY, RACE, WATCHDOG = range(PRINT + 1, PRINT + 6)

OUT = {"name": "out", "type": "float", "count": 64, "role": "out", "expect": "1"}
RUN = ("run", "spec.yaml", "--json", "results.json")
LOG = {"STANDIN_LOG": "log"}


def variant(name, us, fault=0, after=0, **keys):
    """It takes `us`, and shows `fault` once a worker has launched it `after` times."""
    return {"name": name, "pass": [us, fault, after, "out"], **keys}


def script(*variants, **keys):
    """A spec's text. A key given as None is left out."""
    spec = {
        "code": SCRIPTED,
        "kernel": "scripted",
        "args": [OUT],
        "launch": {"grid": 1, "block": 32},
        "variants": list(variants) or None,
        **keys,
    }
    return json.dumps({key: value for key, value in spec.items() if value is not None}, indent=1)


def ladder(sizes, params, **keys):
    """Problem n's point p takes 100 n + 10 p µs."""
    axes = {"sizes": {"n": list(range(1, sizes + 1))}, "params": {"p": list(range(params))}}
    return script(variant("only", "100 * n + 10 * p"), **axes, **keys)


def launched(run):
    """The µs of each kernel that was launched with LOG in its environment since the last call."""
    log = run.folder / "log"
    lines = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return {float(words[2]) for words in map(str.split, lines) if "scripted" in words[1]}


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


def processes_in(folder, role=""):
    """Live processes that run in the folder, which is one test's own."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (entry / "cwd").readlink() == folder and role in (entry / "cmdline").read_text():
                found.append(int(entry.name))
    return found


@contextlib.contextmanager
def started(run, *arguments, **options):
    with run.start(*arguments, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def held(run, moment, *arguments, env=None, **options):
    """Gives the process while its GPU worker waits in the kernel of `moment` µs."""
    for name in ("held", "released"):
        (run.folder / name).unlink(missing_ok=True)
    env = {"STANDIN_HOLD": str(moment), **(env or {})}
    with started(run, *arguments, env=env, **options) as process:
        wait_for(lambda: (run.folder / "held").exists() or process.poll() is not None)
        assert process.poll() is None, process.communicate()
        yield process


def release(run):
    (run.folder / "released").touch()


def finish(run, process, code, file="results.json"):
    outcome = wait_for_exit(process, code)
    path = run.folder / file
    outcome.results = json.loads(path.read_text()) if path.exists() else None
    return outcome
