"""The Python package on a real GPU, with each library's arrays."""

import jitbench as package
import numpy as np
import pytest
from harness import BINARY


def arrays(library, type_name):
    """An input that is not contiguous, and twice it."""
    values = np.arange(1, 97, dtype="f4").reshape(8, 12)
    if library == "torch":
        torch = pytest.importorskip("torch")
        dtype = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}[type_name]
        given = torch.tensor(values, dtype=dtype, requires_grad=True).T
    else:
        given = pytest.importorskip(library).asarray(values).T
    return given, 2 * given


@pytest.mark.parametrize(
    ("library", "type_name"),
    [("numpy", "f32"), ("cupy", "f32"), ("torch", "f32"), ("torch", "f16"), ("torch", "bf16")],
)
def test_arrays_tell_a_right_kernel_from_a_wrong_one(gpu, monkeypatch, library, type_name):
    monkeypatch.setenv("JITBENCH", str(BINARY))
    monkeypatch.setenv("JITBENCH_CACHE", gpu.environment["JITBENCH_CACHE"])
    given, doubled = arrays(library, type_name)
    results = package.run(
        {
            "code": "template <class T> __global__ void k(T *out, const T *in, float by) {"
            " out[threadIdx.x] = T(by * float(in[threadIdx.x])); }",
            "kernel": f"k<{type_name}>",
            "args": [
                {"name": "out", "type": type_name, "role": "out", "expect": doubled},
                {"name": "in", "type": type_name, "init": given},
            ],
            "launch": {"grid": 1, "block": 96},
            "variants": [{"name": f"by{by}", "pass": ["out", "in", by]} for by in (2, 3)],
        }
    )
    assert [point.status for point in results.points] == ["ok", "wrong"] and not results.ok
