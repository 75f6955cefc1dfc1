"""The bundled specs, as far as they can be checked with no GPU."""

import runpy
import shutil

import numpy as np
import pytest
from bundled import EXAMPLES, LIBRARIES, NEED_SM_90, SMALL, WORKLOADS, is_missing, name_of, small
from harness import ROOT

pytestmark = pytest.mark.once


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
@pytest.mark.parametrize("specs", [WORKLOADS, EXAMPLES], ids=["workloads", "examples"])
def test_every_spec_compiles_without_a_warning(jitbench, toolkit, specs, arch):
    if arch == "sm_120":
        toolkit.need(12, 8)
    if specs is EXAMPLES:
        toolkit.need(12, 9)  # for CUB under NVRTC
    specs = [spec for spec in specs if arch != "sm_80" or spec.stem not in NEED_SM_90]
    own = ",".join(jitbench.results("check", *specs).by_variant.keys() - LIBRARIES)
    outcome = jitbench.results("compile", *specs, "--arch", arch, "--only", f"variant={own}")
    assert {point["spec"] for point in outcome.points} == {spec.stem for spec in specs}
    assert "warning" not in outcome.stderr
    for point in outcome.points:
        found = point["status"], point["warnings"], point["build"]["spill_bytes"]
        assert found == ("compiled", [], 0), name_of(point)


@pytest.mark.parametrize("spec", WORKLOADS + EXAMPLES, ids=lambda spec: spec.stem)
def test_every_variant_compiles_under_nvcc_too(jitbench, spec):
    for folder in ("specs", "kernels-cu"):
        shutil.copytree(ROOT / folder, jitbench.folder / folder)
    copy = jitbench.folder / spec.relative_to(ROOT)
    copy.write_text(spec.read_text() + "compiler: nvcc\n")
    planned = jitbench.results("check", copy, "--arch", "sm_90").by_variant
    planned = {name: point for name, point in planned.items() if name not in LIBRARIES}
    ids = ",".join(point["id"] for point in planned.values())
    points = jitbench.results("compile", copy, "--arch", "sm_90", "--only", f"id={ids}").points
    assert [point["status"] for point in points] == ["compiled"] * len(planned)
    assert all("-cubin" in point["build"]["options"] for point in points)


def test_the_libraries_compile_where_they_are_installed(jitbench):
    only = f"variant={','.join(LIBRARIES)}"
    outcome = jitbench.results("compile", *WORKLOADS, "--arch", "sm_90", "--only", only)
    assert outcome.by_variant.keys() == LIBRARIES
    assert outcome.by_variant["cub"]["status"] == "compiled"
    assert all(point["status"] == "compiled" or is_missing(point) for point in outcome.points)


@pytest.mark.parametrize("name", SMALL)
def test_the_small_size_leaves_out_no_variant(jitbench, name):
    (spec,) = (spec for spec in WORKLOADS + EXAMPLES if spec.stem == name)
    full, reduced = jitbench.results("check", spec), jitbench.results("check", *small(spec))
    assert reduced.by_variant.keys() == full.by_variant.keys()


def test_the_softmax_arrays_are_what_their_script_saves(tmp_path):
    folder = ROOT / "specs" / "examples"
    runpy.run_path(shutil.copy(folder / "softmax_data.py", tmp_path))
    for name in ("softmax_in.npy", "softmax_out.npy"):
        np.testing.assert_allclose(np.load(folder / name), np.load(tmp_path / name), rtol=1e-6)
