"""A function for each command."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, Union

from jitbench._errors import Error, SpecError
from jitbench._inputs import option_words, spec_text
from jitbench._process import execute
from jitbench._results import Comparison, Results

File = Union[str, os.PathLike[str]]
Spec = Union[File, Mapping[str, Any]]
_Made = TypeVar("_Made", Results, Comparison)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="jitbench-") as name:
        yield Path(name)


def _version_of(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.is_file() else None


def _call(
    kind: type[_Made],
    command: str,
    operands: list[str],
    options: Mapping[str, Any],
    folder: Path,
    stdin: str = "",
) -> _Made:
    options = dict(options)
    progress = options.pop("progress", None)
    path = options["json"] = Path(options.get("json") or folder / "written.json")
    if str(path) == "-" or "{shard}" in str(path):
        raise SpecError(f"json= takes the file's own name, not '{path}'")
    earlier = _version_of(path)
    outcome = execute([command, *option_words(options), "--", *operands], stdin, progress)

    made = None
    if _version_of(path) not in (None, earlier):
        made = kind(path.read_text(encoding="utf-8"), outcome.stdout, outcome.code == 0)
    if failure := outcome.failure():
        failure.results = made if isinstance(made, Results) else None
        raise failure
    if made is None:
        raise Error(f"jitbench {command} wrote no results\n{outcome.stderr}".strip())
    if outcome.stderr:
        print(outcome.stderr, end="", file=sys.stderr)
    return made


def _on_specs(command: str, specs: tuple[Spec, ...], options: Mapping[str, Any]) -> Results:
    dicts = [spec for spec in specs if isinstance(spec, Mapping)]
    if len(dicts) > 1:
        raise SpecError("one call takes only one spec that is a dict")
    operands = ["/dev/stdin" if isinstance(spec, Mapping) else os.fspath(spec) for spec in specs]
    with _scratch_folder() as folder:
        stdin = spec_text(dicts[0], folder) if dicts else ""
        return _call(Results, command, operands, options, folder, stdin)


def run(*specs: Spec, **options: Any) -> Results:
    """Compiles, verifies, times and ranks every point.

    A spec is a file, a bundled spec's name, or a dict, whose `init` and `expect` may be arrays.
    Keywords are the command's options, as in `set={"n": [1024, 4096]}` or `html="report.html"`.
    """
    return _on_specs("run", specs, options)


def check(*specs: Spec, **options: Any) -> Results:
    """Validates specs and lists their points. It compiles nothing."""
    return _on_specs("check", specs, options)


def compile(*specs: Spec, **options: Any) -> Results:
    """Builds every point. Given `arch="sm_90"` or the like, it needs no GPU."""
    return _on_specs("compile", specs, options)


def parity(*specs: Spec, **options: Any) -> Results:
    """Compares NVRTC's build of each kernel with nvcc's."""
    return _on_specs("parity", specs, options)


def _as_file(results: File | Results, spare: Path) -> str:
    if not isinstance(results, Results):
        return os.fspath(results)
    results.save(spare)
    return str(spare)


def load(*results: File | Results, **options: Any) -> Results:
    """Reads results, merging several, as `report` does. It can write reports: `csv="a.csv"`."""
    with _scratch_folder() as folder:
        files = [_as_file(each, folder / f"{at}.json") for at, each in enumerate(results)]
        return _call(Results, "report", files, options, folder)


def compare(old: File | Results, new: File | Results, **options: Any) -> Comparison:
    """Finds the points that have become slower or broken."""
    with _scratch_folder() as folder:
        files = [_as_file(old, folder / "old.json"), _as_file(new, folder / "new.json")]
        return _call(Comparison, "compare", files, options, folder)
