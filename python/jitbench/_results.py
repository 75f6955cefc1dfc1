"""The binary's JSON as objects. docs/results.md explains each field."""

from __future__ import annotations

import html
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jitbench._process import execute

if TYPE_CHECKING:
    import pandas


class Record(dict[str, Any]):
    """A JSON object, whose fields also read as attributes: `point.time_us.median`."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"there is no field '{name}', only {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Point(Record):
    """One point. A part that does not apply to it is None."""

    id: str
    spec: str
    variant: str
    sizes: Record
    params: Record
    flag_set: str | None
    arch: str
    status: str
    message: str | None
    best: bool | None
    launch: Record | None
    measure: Record | None
    build: Record | None
    verify: Record | None
    time_us: Record | None
    rates: Record | None
    versus: Record | None
    versus_leader: Record | None
    identical_to: str | None
    energy: Record | None
    parity: Record | None
    explain: Record | None

    def __getattr__(self, name: str) -> Any:
        return self.get(name) if name in Point.__annotations__ else super().__getattr__(name)


class _Document:
    """What one command wrote and printed."""

    def __init__(self, text: str, table: str, ok: bool) -> None:
        self._text = text
        self._table = table
        self.data: Record = json.loads(text, object_hook=Record)
        self.ok = ok

    def __repr__(self) -> str:
        return self._table.rstrip()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes what `--json` would."""
        Path(path).write_text(self._text, encoding="utf-8")


class Results(_Document):
    """A results file. `ok` says that it is complete and has no finding; `data` is all of it."""

    def __init__(self, text: str, table: str, ok: bool) -> None:
        super().__init__(text, table, ok)
        self.complete: bool = self.data.complete
        self.ok = ok and self.complete
        self.environment: Record = self.data.environment
        self.points = [Point(point) for point in self.data.points]

    @property
    def best(self) -> list[Point]:
        """For each problem in turn, its leader and then the points that tie with it."""
        problems: dict[tuple[str, str], list[Point]] = {}
        for point in self.points:
            if point.best:
                problem = point.spec, json.dumps(point.sizes, sort_keys=True)
                problems.setdefault(problem, []).append(point)
        return [
            point
            for tied in problems.values()
            for point in sorted(tied, key=lambda point: point.versus_leader is not None)
        ]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each point, with columns such as `params.block` and `time_us.median`."""
        import pandas

        return pandas.json_normalize(json.loads(self._text)["points"])

    def to_html(self) -> str:
        """The report with charts, as a whole page."""
        outcome = execute(["report", "/dev/stdin", "--html=-"], self._text, progress=False)
        if failure := outcome.failure():
            raise failure
        return outcome.stdout

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts out of the notebook. IPython warns of HTML
        # that starts with one, hence the div.
        return (
            '<div><iframe sandbox="allow-scripts" style="width:100%;height:640px;border:0" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe></div>'
        )


class Comparison(_Document):
    """Two results compared. `ok` says that there is no regression."""

    def __init__(self, text: str, table: str, ok: bool) -> None:
        super().__init__(text, table, ok)
        self.points: list[Record] = self.data.points

    @property
    def regressions(self) -> list[Record]:
        return [point for point in self.points if point.regression]
