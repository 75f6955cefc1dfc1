"""Follows docs/tutorial.md, as its reader would."""

import os
import shutil
import subprocess
import sys

from harness import BINARY, ROOT, cuda_folders
from manual import blocks


def follow(tool, edits=()):
    """What each block of commands prints, after the replacements in `edits`."""
    shutil.copytree(ROOT / "docs" / "tutorial", tool.folder, dirs_exist_ok=True)
    (tool.folder / "bin").mkdir()
    (tool.folder / "bin" / "jitbench").symlink_to(BINARY)
    path = [tool.folder / "bin", f"{cuda_folders()[0]}/bin", os.environ["PATH"]]
    environment = {**tool.environment, "PATH": os.pathsep.join(map(str, path))}
    printed = []
    for commands in blocks("tutorial", "sh"):
        for old, new in edits:
            commands = commands.replace(old, new)
        done = subprocess.run(
            ["bash", "-e", "-c", commands],
            cwd=tool.folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == ("# exits with 1" in commands), done.stdout + done.stderr
        printed.append(done.stdout)
    return printed


def follow_in_python(tool):
    """What the part on Python prints."""
    shutil.copy(ROOT / "docs" / "tutorial" / "silu.cu", tool.folder)
    (script,) = (block for block in blocks("tutorial", "python") if "import jitbench" in block)
    environment = {**tool.environment, "JITBENCH": str(BINARY), "PYTHONPATH": str(ROOT / "python")}
    return subprocess.check_output(
        [sys.executable, "-c", script], cwd=tool.folder, env=environment, text=True
    )
