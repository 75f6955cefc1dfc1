#!/usr/bin/env python3
"""Compiles the bundled kernels with nvcc, and writes the C file that holds them and their manifest.

Meson runs it. The lister (src/parity/list_builds.c) says which kernels the specs use.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from embed import render

# nvcc adds these to every command. Here they become flags like any other, so the manifest has them.
BEFORE, AFTER = "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"


class NvccError(Exception):
    pass


@dataclass
class Unit:
    """One source with one set of defines."""

    path: str
    key: str
    text: str
    kernels: dict[str, None] = field(default_factory=dict)

    def instantiated(self) -> str:
        addresses = ", ".join(f"(void *)&{kernel}" for kernel in self.kernels)
        return f"{self.text}\nvoid *jitbench_keep[] = {{{addresses}}};\n"


def list_units(lister: str, specs: list[Path]) -> list[Unit]:
    units: dict[str, Unit] = {}
    for line in subprocess.check_output([os.path.abspath(lister), *specs]).splitlines():
        build = json.loads(line)
        unit = units.setdefault(build["key"], Unit(build["path"], build["key"], build["text"]))
        unit.kernels.update(dict.fromkeys(build["kernels"]))
    return list(units.values())


def run_nvcc(nvcc: str, options: list[str], text: str) -> tuple[bytes, str]:
    """Gives the fatbin and the log."""
    # nvcc puts its folder's path in shell commands, so that must be a plain one.
    parent = os.path.realpath(tempfile.gettempdir())
    parent = parent if re.fullmatch(r"[\w/.+-]+", parent, re.ASCII) else "/tmp"
    with tempfile.TemporaryDirectory(prefix="jitbench-", dir=parent) as folder:
        Path(folder, "unit.cu").write_text(text, encoding="utf-8")
        done = subprocess.run(
            [nvcc, *options, "-o", "unit.fatbin", "unit.cu"],
            cwd=folder,
            env={**os.environ, BEFORE: "", AFTER: "", "TMPDIR": folder, "LC_ALL": "C"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        log = done.stdout.decode(errors="replace")
        if done.returncode != 0:
            raise NvccError(log.strip())
        return Path(folder, "unit.fatbin").read_bytes(), log


@dataclass
class Compiler:
    nvcc: str
    flags: list[str]
    folder: Path  # keeps what it has compiled, under a hash of all that went into it

    def compile(self, unit: Unit, arch: str) -> dict[str, object]:
        virtual = arch.replace("sm_", "compute_")
        options = ["-fatbin", f"-gencode=arch={virtual},code={arch}", *self.flags]
        options += ["-Xptxas=-v", "-Xfatbin=-compress-all"]
        text = unit.instantiated()
        program = os.stat(self.nvcc)
        inputs = json.dumps([self.nvcc, program.st_mtime, program.st_size, options, text])
        digest = hashlib.sha256(inputs.encode()).hexdigest()[:16]
        image = self.folder / f"{Path(unit.path).stem}-{arch}-{digest}.fatbin"
        log = image.with_suffix(".log")
        if not log.exists():
            try:
                code, printed = run_nvcc(self.nvcc, options, text)
            except NvccError as error:
                raise NvccError(f"{unit.path}: nvcc {shlex.join(options)}\n{error}") from error
            image.write_bytes(code)
            image.with_suffix(".part").write_text(printed, encoding="utf-8")
            image.with_suffix(".part").rename(log)
        return {
            "source": Path(unit.path).name,
            "key": unit.key,
            "arch": arch,
            "kernels": list(unit.kernels),
            "options": options,
            "log": log.read_text(encoding="utf-8"),
            "file": image.name,
        }


def make_manifest(compiler: Compiler, units: list[Unit], archs: list[str]) -> dict[str, object]:
    if not compiler.nvcc:
        return {"absence": "Meson found no nvcc"}
    if not archs:
        return {"absence": "-Dnvcc_archs was empty"}
    try:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            jobs = [pool.submit(compiler.compile, unit, arch) for unit in units for arch in archs]
            return {"flags": compiler.flags, "builds": [job.result() for job in jobs]}
    except NvccError as error:
        # An nvcc that can compile nothing, for want of a host compiler, is as good as none.
        try:
            run_nvcc(compiler.nvcc, ["-fatbin", *host_compiler_flags(compiler.flags)], "")
        except NvccError as basic:
            print(f"warning: nvcc does not work here: {basic}", file=sys.stderr)
            return {"absence": f"nvcc did not work: {basic}"}
        raise SystemExit(f"{error}\nCheck -Dnvcc_archs and -Dnvcc_flags.") from error


def host_compiler_flags(flags: list[str]) -> list[str]:
    names = ("-ccbin", "--compiler-bindir")
    pairs = zip(["", *flags], flags)
    return [flag for before, flag in pairs if flag.startswith(names) or before in names]


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def for_make(path: str | Path) -> str:
    return re.sub(r"([ #])", r"\\\1", str(path)).replace("$", "$$")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--lister", "--nvcc", "--archs", "--flags"):
        parser.add_argument(name, default="")
    for name in ("--output", "--depfile", "--folder"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("specs", type=Path, help="a spec, or a folder of them")
    given = parser.parse_args()
    archs = given.archs.replace(",", " ").split()
    for arch in archs:
        if not re.fullmatch(r"(sm|compute)_\d+[af]?", arch):
            parser.error(f"-Dnvcc_archs takes names such as sm_90 or compute_80, not '{arch}'")
    flags = shlex.split(f"{os.environ.get(BEFORE, '')} {given.flags} {os.environ.get(AFTER, '')}")
    specs = sorted(given.specs.glob("*.yaml")) if given.specs.is_dir() else [given.specs]
    units = list_units(given.lister, specs)

    given.folder.mkdir(parents=True, exist_ok=True)
    manifest = json.dumps(make_manifest(Compiler(given.nvcc, flags, given.folder), units, archs))
    write_if_changed(given.folder / "manifest.json", manifest)
    names = [build["file"] for build in json.loads(manifest).get("builds", [])]
    files = {name: (given.folder / name).read_bytes() for name in ["manifest.json", *names]}
    write_if_changed(given.output, render("jb_prebuilt_files", files))
    inputs = [given.specs, *specs, *(unit.path for unit in units)]
    given.depfile.write_text(f"{for_make(given.output)}: {' '.join(map(for_make, inputs))}\n")


if __name__ == "__main__":
    main()
