"""The examples in the spec's manual give the outputs that they expect."""

import pytest
from manual import examples

EXAMPLES = examples()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(gpu, name):
    for point in gpu.spec("run", EXAMPLES[name]).points:
        assert point["status"] == "ok", point["message"]
        assert point["yardstick"] or point["verify"]["against"] in ("expect", "reference")


def test_a_type_of_two_words_can_be_cast_to(gpu):
    text = """
        code: "__global__ void k(T *out) { out[threadIdx.x] = T(100 * threadIdx.x); }"
        kernel: k
        sizes: {T: [u8, u16, i64, bf16]}
        defines: [T]
        args: [{name: out, type: $T, count: 4, role: out, expect: T(100 * int(i)), exact: true}]
        launch: {grid: 1, block: 4}
    """
    assert [point["status"] for point in gpu.spec("run", text).points] == ["ok"] * 4
