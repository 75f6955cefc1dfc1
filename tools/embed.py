#!/usr/bin/env python3
"""Writes the C file that holds files inside the binary: embed.py OUTPUT ROOT FILE..."""

import json
import os
import sys
from pathlib import Path


def render(root: str, paths: list[str]) -> str:
    lines = ['#include "base/embedded.h"']
    entries = []
    for index, path in enumerate(paths):
        data = Path(path).read_bytes()
        lines.append(f"static const unsigned char file{index}[] = {{")
        lines += [
            "".join(f"{byte}," for byte in data[at : at + 32]) for at in range(0, len(data), 32)
        ]
        lines.append("0};")
        name = json.dumps(os.path.relpath(path, root))
        entries.append(f"    {{{name}, {{file{index}, {len(data)}}}}},")
    lines += ["const jb_embedded_file jb_embedded_files[] = {", *entries, "    {0},", "};", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(render(sys.argv[2], sys.argv[3:]))
