#!/usr/bin/env python3
"""Writes the C file that holds files inside the binary: embed.py OUTPUT ROOT FILE..."""

import json
import os
import sys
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
    named = {os.path.relpath(path, sys.argv[2]): Path(path).read_bytes() for path in sys.argv[3:]}
    Path(sys.argv[1]).write_text(render("jb_embedded_files", named))
