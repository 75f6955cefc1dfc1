"""Each example in the spec's manual does what the manual says, and no key is left out of it."""

import json
import re

import pytest
from manual import blocks, examples, page

from specs import refusal, spec_with

EXAMPLES = examples()


def rows(name, heading):
    """The cells of the table whose first heading that is, without their backquotes."""
    table = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", page(name), re.MULTILINE)[1]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in table.splitlines()]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_compiles_without_a_warning(jitbench, name):
    outcome = jitbench.spec("compile", EXAMPLES[name], "--arch", "sm_90")
    assert {point["status"] for point in outcome.points} == {"compiled"} and not outcome.stderr


def test_the_first_example_has_the_points_that_it_claims(jitbench):
    points = jitbench.spec("compile", EXAMPLES["spec-1"], "--arch", "sm_90").points
    problems = {point["sizes"]["n"] for point in points}
    builds = {point["build"]["code_hash"] for point in points}
    assert f"{len(points)} points, {len(problems)} problems and {len(builds)} builds" in page(
        "spec"
    )


def test_the_values_of_expressions_and_texts(jitbench):
    cases = [(f"$({text})", value) for text, value, _ in rows("expressions", "expression")]
    cases += rows("expressions", "text")
    flags = [f"-DE{i}={text}" for i, (text, _) in enumerate(cases)]
    outcome = jitbench.spec("compile", spec_with(f"sizes: {{n: 1000, T: f16}}\nflags: {flags}"))
    shown = [option for option in outcome.points[0]["build"]["options"] if option[:3] == "-DE"]
    assert shown == [f"-DE{i}={value}" for i, (_, value) in enumerate(cases)]


@pytest.mark.parametrize(("written", "why", "mended"), rows("spec-errors", "written"))
def test_a_mistake_and_its_fix(jitbench, written, why, mended):
    refusal(jitbench, spec_with(written), line=1)
    assert jitbench.spec("check", spec_with(mended)).points, why


def test_the_sample_message(jitbench):
    _, spec, message = re.split(r"^\$ .*\n", blocks("spec-errors", "console")[0], flags=re.M)
    assert jitbench("check", jitbench.write("typo.yaml", spec).name, code=2).stderr == message


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
    if isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from keys_of(part)


def test_every_key_is_in_the_manual(jitbench):
    keys = set(keys_of(json.loads(jitbench("schema").stdout)))
    manual = page("spec") + page("args")
    assert len(keys) > 60
    assert [key for key in keys if not re.search(rf"`{key}`|\b{key}:", manual)] == []
