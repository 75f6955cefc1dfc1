"""The shape of the source tree."""

import graphlib
import subprocess
from collections import defaultdict

import pytest
from harness import BINARY


@pytest.mark.once
def test_no_files_depend_on_each_other_in_a_circle():
    library = BINARY.parent / "src" / "libjitbench.a"
    listing = subprocess.check_output(["nm", "-APg", library], text=True)
    home, needs = {}, defaultdict(set)
    for line in listing.splitlines():
        file, symbol = line.rsplit(": ", 1)
        name, kind, *_ = symbol.split()
        if kind == "U":
            needs[file].add(name)
        else:
            home[name] = file
    uses = {file: {home[name] for name in names if name in home} for file, names in needs.items()}
    assert any(uses.values())
    graphlib.TopologicalSorter(uses).prepare()  # names the circle, if there is one
