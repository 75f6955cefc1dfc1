#!/usr/bin/env python3
"""Writes the C file that holds files inside the binary."""

import argparse
import json
import os
from pathlib import Path


def render(table: str, files: dict[str, bytes]) -> str:
    lines = ['#include "base/embedded.h"']
    entries = []
    for index, (name, data) in enumerate(files.items()):
        lines.append(f"static const unsigned char file{index}[] = {{")
        lines += [
            "".join(f"{byte}," for byte in data[at : at + 32]) for at in range(0, len(data), 32)
        ]
        lines.append("0};")
        entries.append(f"    {{{json.dumps(name)}, {{file{index}, {len(data)}}}}},")
    lines += [f"const jb_embedded_file {table}[] = {{", *entries, "    {0},", "};", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("root", help="that their names start from")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--table", default="jb_embedded_files")
    given = parser.parse_args()
    named = {os.path.relpath(path, given.root): path.read_bytes() for path in given.files}
    given.output.write_text(render(given.table, named))
