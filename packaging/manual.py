#!/usr/bin/env python3
"""Keeps the command reference in step with the binary: manual.py update|man BINARY PAGE

PAGE is docs/commands.md. `update` rewrites its tables of commands and options from the binary's
help. `man` prints the same page, with fresh tables, as a man page.
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def printed(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def help_rows(help_text: str, heading: str) -> list[tuple[str, str]]:
    """The rows under that heading, as what is typed and what it does."""
    block = help_text.split(f"\n{heading}:\n")[1].split("\n\n")[0]
    rows = (line.rsplit("  ", 1) for line in block.splitlines())
    return [(" ".join(usage.split()), meaning) for usage, meaning in rows]


def table(titles: list[str], rows: list[list[str]]) -> str:
    cells = [titles, ["---"] * len(titles), *rows]
    return "".join("| " + " | ".join(c.replace("|", r"\|") for c in row) + " |\n" for row in cells)


def make_tables(binary: str) -> dict[str, str]:
    commands = help_rows(printed(binary, "--help"), "commands")
    takers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for usage, _ in commands:
        name = usage.split()[0]
        for option in help_rows(printed(binary, name, "--help"), "options"):
            takers[option].append(name)
    options = [
        [f"`{usage}`", meaning, "all" if len(names) == len(commands) else ", ".join(names)]
        for (usage, meaning), names in takers.items()
    ]
    options.sort(key=lambda row: row[2] == "all")
    return {
        "command": table(["command", "does"], [[f"`{usage}`", does] for usage, does in commands]),
        "option": table(["option", "does", "commands"], options),
    }


def updated(page: str, binary: str) -> str:
    """Each table is known by its first column's title."""
    for title, fresh in make_tables(binary).items():
        before, after = re.split(rf"(?m)^\| {title} \|.*\n(?:\|.*\n)*", page)
        page = before + fresh + after
    return page


def roff_text(markdown: str) -> str:
    text = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", markdown).replace("\\", r"\e").replace("-", r"\-")
    text = re.sub(r"`(.*?)`", r"\\fB\1\\fR", text)
    return re.sub(r"(?m)^(?=[.'])", r"\\&", text)


def roff_row(row: str) -> str:
    cells = (cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1])
    term, meaning, *remarks = map(roff_text, cells)
    return f".TP\n{term}\n{meaning}" + "".join(f"\n({remark})" for remark in remarks)


def roff_block(block: str, after_heading: bool) -> str:
    """Knows the little Markdown that the page uses."""
    if block.startswith("## "):
        return f".SH {block[3:].upper()}"
    if block.startswith("|"):
        return "\n".join(map(roff_row, block.splitlines()[2:]))
    if block.startswith("    "):
        return f".IP\n.nf\n{roff_text(re.sub('(?m)^    ', '', block))}\n.fi"
    return ("" if after_heading else ".PP\n") + roff_text(block)


def man_page(page: str, version: str) -> str:
    lines = [
        f'.TH JITBENCH 1 "" "{version}" "User Commands"',
        ".SH NAME",
        r"jitbench \- compile, verify and time CUDA kernels from a spec",
        ".SH SYNOPSIS",
        r"\fBjitbench\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIOPERAND\fR...]",
        ".SH DESCRIPTION",
    ]
    _title, *blocks = page.rstrip("\n").split("\n\n")
    for block in blocks:
        lines.append(roff_block(block, after_heading=lines[-1].startswith(".SH")))
    return "\n".join(lines)


def main() -> int:
    if len(sys.argv) != 4 or sys.argv[1] not in ("update", "man"):
        print(__doc__, file=sys.stderr)
        return 2
    binary, path = str(Path(sys.argv[2]).resolve()), Path(sys.argv[3])
    page = updated(path.read_text(encoding="utf-8"), binary)
    if sys.argv[1] == "update":
        path.write_text(page, encoding="utf-8")
    else:
        print(man_page(page, printed(binary, "--version").strip()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
