"""However a spec is saved, wherever it lies and whatever the locale, it gives the same points."""

import json
import subprocess
import sys

import numpy
import pytest
import yaml
from harness import CASES

from specs import spec_with

BASE = (CASES / "ordinary" / "base.yaml").read_text()


def summary(outcome):
    keys = ("id", "sizes", "params", "arch", "launch", "status")
    return [
        (*(point[key] for key in keys), point["build"]["code_hash"]) for point in outcome.points
    ]


@pytest.fixture
def base(jitbench):
    points = summary(jitbench.results("compile", CASES / "ordinary" / "base.yaml"))
    assert len(points) == 6
    return points


@pytest.mark.parametrize("path", sorted(CASES.glob("ordinary/*.yaml")), ids=lambda path: path.stem)
def test_saved_specs(jitbench, base, path):
    assert summary(jitbench.results("compile", path)) == base


SAVED = {
    "utf-16": BASE.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + BASE).encode("utf-16-be"),
    "utf-16 without a mark": BASE.encode("utf-16-le"),
    "carriage returns": BASE.replace("\n", "\r").encode(),
    "json": json.dumps(yaml.safe_load(BASE), separators=(",", ":")).encode(),
    "json with tabs": json.dumps(yaml.safe_load(BASE), indent="\t", sort_keys=True).encode(),
    "every tag": yaml.dump(yaml.safe_load(BASE), canonical=True).encode(),
    "tuples": BASE.replace("[64, ", "!!python/tuple [64, ").encode(),
    "document marks": f"%YAML 1.1\n---\n{BASE}...\n".encode(),
    "no last newline": BASE.rstrip().encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_other_ways_to_save_it(jitbench, base, way):
    (jitbench.folder / "spec.yaml").write_bytes(SAVED[way])
    assert summary(jitbench.results("compile", "spec.yaml")) == base


def both_compilers(**keys):
    """As JSON, which quotes any path."""
    variants = [{"name": "nvrtc"}, {"name": "nvcc", "compiler": "nvcc"}]
    spec = {**yaml.safe_load(spec_with("source: k.cu")), "params": {"block": 32}}
    return json.dumps({**spec, "variants": variants, **keys}, ensure_ascii=False)


KERNEL = "__global__ void k(float *out, const float *in, int len) { *out = A + B; }\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_sources_and_headers_from_windows(jitbench, encoding):
    for name, text in (
        ("k.cu", f'#include "a.h"\n#define B \\\n 2 // \xe9\n{KERNEL}'),
        ("a.h", "#define A \\\n 1 // \xe9\n"),
    ):
        (jitbench.folder / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    nvrtc, nvcc = jitbench.spec("compile", both_compilers()).points
    assert nvrtc["build"]["code_hash"] == nvcc["build"]["code_hash"]


@pytest.mark.once
@pytest.mark.parametrize("name", ['it\'s "$n" $(x) `y`', "-ядро 核 🙂 a,b;c=d:e#f%s&[g]*?\\h"])
def test_any_character_in_a_path(standin, name):
    standin.write(f"{name}/{name}.cu", f'#include "a.h"\n#include <b.h>\n{KERNEL}')
    standin.write(f"{name}/a.h", "#define A 1\n")
    standin.write(f"{name}/{name}/b.h", "#define B 2\n")
    numpy.save(standin.folder / name / f"{name}.npy", numpy.zeros(4096, "f4"))
    text = both_compilers(source=f"{name}.cu", include=[name], flags=["-lineinfo"])
    spec = json.loads(text)
    spec["args"][1]["init"] = {"file": f"{name}.npy"}
    path = standin.write(f"{name}/{name}.yaml", json.dumps(spec, ensure_ascii=False))
    scratch = {key: str(path.parent) for key in ("TMPDIR", "JITBENCH_CACHE")}
    points = standin.results("run", path, file=f"./{name}/{name}.json", env=scratch).points
    assert [(point["spec"], point["status"]) for point in points] == [(name, "ok")] * 2
    standin("compile", path, "--keep", f"./{name}/kept", env=scratch)
    assert len(list((path.parent / "kept").rglob("*.cubin"))) == 2


def test_a_locale_with_a_decimal_comma_changes_nothing(standin):
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", standin.folder / "de_DE"], check=True
    )
    german = {"LOCPATH": str(standin.folder), "LC_ALL": "de_DE"}
    ask = "import locale; locale.setlocale(locale.LC_ALL, ''); print(locale.str(0.5))"
    assert subprocess.check_output([sys.executable, "-c", ask], env=german) == b"0,5\n"

    text = """
        code: |
          static_assert(G == 0.25 || G == 1.5);
          __global__ void k(float *out, const float *in, int len) { *out = G; }
        params: {block: 32, g: 0.5}
        defines: {G: $g}
        measure: {margin: 1.5%, max_time: 0.25s}
    """
    usual = standin.spec("check", spec_with(text), "--set", "g=0.25,1.5")
    assert standin("check", "spec.yaml", "--set", "g=0.25,1.5", env=german).stdout == usual.stdout
    options = ("--set", "g=0.25,1.5", "--no-cache", "--csv", "-")
    run = standin.results("run", "spec.yaml", *options, env=german)
    for point, listed in zip(run.points, usual.points, strict=True):
        assert all(point[key] == listed[key] for key in ("id", "params"))
        assert (point["measure"]["margin"], point["measure"]["max_time"]) == (0.015, 0.25)
        assert 10 <= point["time_us"]["median"] <= 21
    assert ",0.25," in run.stdout and ",1.5," in run.stdout
    standin("compare", "results.json", "results.json", "--threshold", "2.5%", env=german)
