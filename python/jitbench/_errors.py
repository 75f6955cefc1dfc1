"""What is raised. A finding, such as a wrong kernel, is a result and raises nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jitbench._results import Results


class Error(Exception):
    """jitbench could not do what was asked. `results` has the points that it had finished."""

    results: Results | None = None


class SpecError(Error, ValueError):
    """A bad spec, option or input file: exit code 2."""


class MachineError(Error):
    """The machine lacks something, or an output cannot be written: exit code 3."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `results` has the points that were finished."""

    results: Results | None = None
