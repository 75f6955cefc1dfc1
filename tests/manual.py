"""The examples in the spec's manual."""

import re

from harness import ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


def laid_over(whole, part):
    """`part`, and each top-level key of `whole` that it lacks."""
    given = re.findall(r"^\w+:", part, re.MULTILINE)
    keys = re.split(r"^(?=\w+:)", whole, flags=re.MULTILINE)
    return part + "".join(key for key in keys if not key.startswith(tuple(given)))


def examples():
    """Whole specs by name. A block without `code` adds to the last one that had it."""
    specs = {}
    for name in ("args", "spec", "expressions"):
        for number, block in enumerate(blocks(name, "yaml"), 1):
            if "code: |" in block:
                whole = block
            specs[f"{name}-{number}"] = laid_over(whole, block)
    return specs
