"""A small valid spec for tests of the spec language to change, and a check of refusals."""

import re
import textwrap

KEYS = {
    "code": '"__global__ void k(float *out, const float *in, int len) {}"',
    "kernel": "k",
    "arch": "sm_90",
    "sizes": "{n: 4096}",
    "params": "{block: [64, 128]}",
    "args": "\n- {name: out, type: float, count: n, role: out}"
    "\n- {name: in, type: float, count: n}"
    "\n- {name: len, type: int, value: n}",
    "launch": "{threads: n, block: block}",
}


def spec_with(text):
    """`text` first, so that its line numbers hold, then each usual key that it lacks."""
    text = textwrap.dedent(text).strip("\n") + "\n"
    given = set(re.findall(r"^(\w+):", text, re.MULTILINE))
    given |= {key for key, rival in (("code", "source"), ("kernel", "steps")) if rival in given}
    return text + "".join(f"{key}: {value}\n" for key, value in KEYS.items() if key not in given)


def refusal(jitbench, text, *words, line=None, command="check"):
    """Checks that the message has a place, the line, a caret, a hint and each of `words`."""
    data = text if isinstance(text, bytes) else text.encode()
    (jitbench.folder / "spec.yaml").write_bytes(data)
    outcome = jitbench(command, "spec.yaml", code=2)
    found = re.search(
        r"^spec\.yaml:(\d+):\d+: error: ((?:.*\n)+?) *\1 \| .*\n +\| +\^\n((?:  hint: .*\n)+)",
        outcome.stderr,
        re.MULTILINE,
    )
    assert found and not outcome.stdout, outcome.stderr
    assert line in (None, int(found[1])), outcome.stderr
    for word in words:
        assert word in found[2] + found[3], outcome.stderr
    return outcome.stderr


def params(outcome, name):
    return [point["params"][name] for point in outcome.points]
