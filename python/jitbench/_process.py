"""Runs the binary, with its progress line and with Ctrl-C, in a terminal or a notebook."""

from __future__ import annotations

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import tty
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from jitbench._errors import Error, Interrupted, MachineError, SpecError

# As src/report/progress.c draws its line, and wipes it.
_DRAWING = re.compile(rb"\r([^\r\n\x1b]*)\x1b\[K")


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str  # without the progress line
    interrupted: bool

    def failure(self) -> Error | Interrupted | None:
        message = self.stderr.strip()
        if self.interrupted or self.code == 130:
            return Interrupted("the points that were finished are in its .results")
        if self.code in (0, 1):
            return None
        if self.code == 2:
            return SpecError(message)
        if self.code == 3:
            return MachineError(message)
        how = f"signal {-self.code}" if self.code < 0 else f"exit code {self.code}"
        return Error(f"jitbench ended with {how}\n{message}".strip())


@cache
def _installed_binary() -> str | None:
    """The one that came in this package's wheel, whether or not its folder is on PATH."""
    try:
        files = metadata.files("jitbench") or []
    except metadata.PackageNotFoundError:
        return None
    paths = (str(file.locate()) for file in files if file.name == "jitbench")
    return next((path for path in paths if path.endswith("/bin/jitbench")), None)


def _find_binary() -> str:
    name = os.environ.get("JITBENCH") or _installed_binary() or "jitbench"
    if found := shutil.which(name):
        return found
    raise MachineError(f"the program {name} was not found; install the wheel, or set JITBENCH")


def _someone_watches() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Messages:
    """The binary's stderr. It draws progress only on a terminal, so it may be given one."""

    def __init__(self, progress: bool) -> None:
        self.reader, self.writer = os.openpty() if progress else os.pipe()
        if progress:
            tty.setraw(self.writer)
        self._received = bytearray()
        self._scanned = 0
        self._shown = ""

    def follow(self) -> None:
        """Returns once nothing can write any more."""
        while chunk := self._read():
            self._received += chunk
            for drawing in list(_DRAWING.finditer(self._received, self._scanned)):
                self._scanned = drawing.end()
                self.show(drawing[1].decode(errors="replace"))

    def _read(self) -> bytes:
        try:
            return os.read(self.reader, 1 << 16)
        except OSError as error:
            if error.errno != errno.EIO:  # how a terminal says that it has ended
                raise
            return b""

    def show(self, line: str) -> None:
        # Notebooks know no escape that wipes a line, so spaces do it.
        if line != self._shown:
            sys.stderr.write("\r" + line.ljust(len(self._shown)) + ("" if line else "\r"))
            sys.stderr.flush()
            self._shown = line

    def text(self) -> str:
        return _DRAWING.sub(b"", self._received).decode(errors="replace")


def _wait(process: subprocess.Popen[bytes], messages: _Messages) -> bool:
    """Whether Ctrl-C came. After the first the binary saves its work; a second is raised."""
    try:
        messages.follow()
        process.wait()
        return False
    except KeyboardInterrupt:
        process.send_signal(signal.SIGINT)  # a notebook may have signalled only this process
        messages.follow()
        process.wait()
        return True


def execute(arguments: list[str], stdin: str = "", progress: bool | None = None) -> Outcome:
    # Python references run under the caller's interpreter, which has the caller's packages.
    environment = {"JITBENCH_PYTHON": sys.executable, **os.environ, "NO_COLOR": "1"}
    command = [_find_binary(), *arguments]
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode(errors="surrogateescape"))
        given.seek(0)
        messages = _Messages(_someone_watches() if progress is None else progress)
        process = None
        try:
            try:
                process = subprocess.Popen(
                    command, stdin=given, stdout=printed, stderr=messages.writer, env=environment
                )
            finally:
                os.close(messages.writer)
            interrupted = _wait(process, messages)
        finally:
            if process:
                process.kill()
                process.wait()
            os.close(messages.reader)
            messages.show("")
        printed.seek(0)
        stdout = printed.read().decode(errors="replace")
    return Outcome(process.returncode, stdout, messages.text(), interrupted)
