"""The JSON Schema accepts what `check` does, and refuses the mistakes that a schema can see."""

import json
import subprocess

import jsonschema
import pytest
import yaml
from harness import BINARY, CASES, ROOT

GOOD = [
    *sorted((ROOT / "specs").rglob("*.yaml")),
    *sorted((ROOT / "src").rglob("*.yaml")),
    *sorted(CASES.glob("*.yaml")),
    *sorted((CASES / "ordinary").glob("*.yaml")),
]
BASE = (CASES / "ordinary" / "base.yaml").read_text()


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(subprocess.run([BINARY, "schema"], capture_output=True, check=True).stdout)
    kind = jsonschema.validators.validator_for(schema, default=None)
    kind.check_schema(schema)
    return kind(schema)


def load(path):
    return yaml.load(path.read_bytes(), yaml.FullLoader)  # it takes PyYAML's own tags


def complaints(errors):
    """With those inside each anyOf, where the cause is."""
    return "\n".join(f"{e.json_path}: {e.message}\n{complaints(e.context)}" for e in errors)


@pytest.mark.parametrize("path", GOOD, ids=lambda path: str(path.relative_to(ROOT)))
def test_it_accepts_a_good_spec(validator, path):
    assert complaints(validator.iter_errors(load(path))) == ""


@pytest.mark.parametrize("name", ["bad-role", "four-dimensions", "lost-indent", "top-key-typo"])
def test_it_names_the_mistake_in_a_refused_spec(validator, name):
    path = CASES / "refused" / f"{name}.yaml"
    word = path.read_text().splitlines()[0].split()[-1]
    assert word in complaints(validator.iter_errors(load(path)))


@pytest.mark.parametrize(
    ("change", "valid"),
    [
        ("x-anything: {at: all}", True),
        ("measure: {cache: warm, samples: 10, margin: 1%}", True),
        ("{sizes: {n: 4, c: [cold, warm]}, measure: {cache: $c}}", True),
        ("variants: [{name: a, launch: {threads: null, grid: 4}, metrics: null}]", True),
        ("flag_sets: {none: [], text: -G -lineinfo, nested: [[-G], -lineinfo], bare: null}", True),
        ("launch: {threads: [n, 1, 1], block: block, cooperative: 'yes'}", True),
        ("measure: {cache: hot}", False),
        ("measure: {caches: cold}", False),
        ("launch: {threads: n, grid: 4, block: 32}", False),
        ("launch: {threads: n, block: []}", False),
        ("launch: {threads: n, block: 32, cooperative: maybe}", False),
        ("source: scale.cu", False),
        ("variants: [{kernel: scale}]", False),
        ("variants: [{name: a, sizes: {n: 1}}]", False),
        ("variants: [{name: a, x-b: 1}]", False),
        ("variants: []", False),
        ("args: [{type: float, count: 4}]", False),
        ("args: {name: out}", False),
        ("sizes: {n: {from: 1, step: 1}}", False),
        ("search: {budget: 0}", False),
        ("rank: speed", False),
    ],
)
def test_it_agrees_with_check(validator, jitbench, change, valid):
    spec = {**yaml.safe_load(BASE), **yaml.safe_load(change)}
    assert validator.is_valid(spec) == valid, complaints(validator.iter_errors(spec))
    jitbench("check", jitbench.write("spec.yaml", json.dumps(spec)), code=0 if valid else 2)


def test_every_key_is_explained(validator):
    top = validator.schema["properties"]
    launch = top["launch"]["anyOf"][0]["properties"]
    assert {"kernel", "args", "variants"} <= set(top) and "carveout" in launch
    assert all(key["description"].endswith(".") for key in (*top.values(), *launch.values()))
