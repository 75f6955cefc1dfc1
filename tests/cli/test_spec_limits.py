"""A spec beyond a limit is refused before it takes much memory; one just inside is read."""

import re
import resource

import pytest

from specs import refusal, spec_with


def laughs(levels):
    lines = ["x-0: &a0 [" + ", ".join("x" * 10) + "]"]
    lines += [f"x-{i}: &a{i} [" + ", ".join([f"*a{i - 1}"] * 10) + "]" for i in range(1, levels)]
    return "\n".join(lines)


def nested_by_aliases(levels):
    return "x-0: &a0 [1]\n" + "\n".join(f"x-{i}: &a{i} [*a{i - 1}]" for i in range(1, levels))


def numbers(count):
    return "[" + ", ".join(map(str, range(1, count + 1))) + "]"


def variants(count):
    return "\nvariants:\n" + "\n".join(f"- {{name: v{i}}}" for i in range(count))


def parentheses(levels):
    return "where: " + "(" * levels + "1" + ")" * levels


def let_chain(length):
    return "let:\n" + "".join(f"  a{i}: a{i + 1}\n" for i in range(length)) + f"  a{length}: 1"


# Functions, so that only the test that needs a large text makes it.
BEYOND = {
    "brackets": (lambda: "x-a: " + "[" * 100_000 + "]" * 100_000, "64 levels"),
    "65 levels": (lambda: "x-a: " + "[" * 64 + "]" * 64, "64 levels"),
    "levels by aliases": (lambda: nested_by_aliases(64), "64 levels"),
    "parentheses": (lambda: parentheses(100_000), "256 levels"),
    "257 parentheses": (lambda: parentheses(257), "256 levels"),
    "negations": (lambda: "where: 1 + " + "-" * 100_000 + "1", "256 levels"),
    "a long sum": (lambda: "where: " + "1+" * 100_000 + "1", "2048 operations"),
    "a chain of lets": (lambda: let_chain(50_000), "too deeply"),
    "a long expression": (lambda: "where: " + "1+" * 5_000_000 + "1", "256 KiB"),
    "a long line of flags": (lambda: "flags: " + "-G " * 3_000_000, "256 KiB"),
    "aliases": (lambda: laughs(9), "1000000 nodes"),
    "a 10 MB list": (lambda: "x-a: [" + "1," * 5_000_000 + "]", "1000000 nodes"),
    "aliased text": (lambda: "x-a: &a " + "a" * 2**20 + "\nx-b: [" + "*a, " * 99 + "]", "16 MiB"),
    "inherited values": (
        lambda: f"params: {{block: {numbers(100_000)}}}" + variants(1000),
        "each variant is written out",
    ),
    "inherited arguments": (
        lambda: f"pass: {numbers(50_000)}\nsteps: [" + "{kernel: k}, " * 50_000 + "]",
        "each variant is written out",
    ),
    "a fine range": (lambda: "sizes: {n: {from: 0, to: 1, step: 1e-300}}", "range of integers"),
    "variants": (lambda: variants(1001), "1000 variants"),
    "a long word": (lambda: "sizes: {n: 1, w: " + "w" * 1025 + "}", "1024 bytes"),
    "steps": (lambda: "steps: [{kernel: k, repeat: 100001}]", "100000 steps"),
    "kernels": (lambda: "steps: [{kernel: k<$step>, repeat: 1001}]", "1000 kernels"),
    "arguments": (
        lambda: f"steps: [{{kernel: k, repeat: 100000, pass: {numbers(11)}}}]",
        "1000000 arguments",
    ),
    "combinations": (
        lambda: "params: {block: {from: 1, to: 10001}, b: {from: 1, to: 10000}}",
        "search",
    ),
    "the widest range": (lambda: "params: {block: {from: 1, to: 9e18}}", "combinations"),
    "points": (lambda: "params: {block: {from: 1, to: 1000001}}", "1000000 points"),
}

INSIDE = {
    "64 levels": lambda: "x-a: " + "[" * 63 + "]" * 63,
    "levels by aliases": lambda: nested_by_aliases(63),
    "256 parentheses": lambda: parentheses(256),
    "a chain of lets": lambda: let_chain(300) + "\nwhere: a0",
    "lets that double": lambda: re.sub(r": (a\d+)", r": \1 + \1", let_chain(60)) + "\nwhere: a0",
    "100000 anchors": lambda: "x-a: [" + ", ".join(f"&a{i} 1" for i in range(100_000)) + "]",
    "aliases": lambda: laughs(5),
    "15 MiB": lambda: "description: " + "d" * 15 * 2**20,
}


class Confined:
    """Runs in 256 MB of address space, which the sanitizers could not."""

    def __init__(self, jitbench):
        self.jitbench, self.folder = jitbench, jitbench.folder

    def __call__(self, *arguments, **options):
        def confine():
            resource.setrlimit(resource.RLIMIT_AS, (256_000_000, 256_000_000))

        return self.jitbench(*arguments, preexec_fn=confine, **options)


@pytest.mark.once
@pytest.mark.parametrize("name", BEYOND)
def test_beyond_a_limit(jitbench, name):
    make, word = BEYOND[name]
    assert len(refusal(Confined(jitbench), spec_with(make()), word)) < 4200


@pytest.mark.parametrize("name", INSIDE)
def test_inside_the_limits(jitbench, name):
    assert len(jitbench.spec("check", spec_with(INSIDE[name]())).points) == 2


@pytest.mark.once
def test_a_file_beyond_16_mib(jitbench):
    jitbench.write("spec.yaml", spec_with("#" + "x" * 2**24))
    assert "16 MiB" in Confined(jitbench)("check", "spec.yaml", code=2).stderr


def test_where_may_narrow_more_combinations_than_there_may_be_points(jitbench):
    text = spec_with("params: {block: {from: 1, to: 1100000}}\nwhere: block < 4")
    assert [point["params"]["block"] for point in jitbench.spec("check", text).points] == [1, 2, 3]
