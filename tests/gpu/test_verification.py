"""The checker, tried with kernels that are right and kernels that are wrong in one way each."""

import numpy as np
from harness import assert_named_statuses


def run(gpu, text, *arguments):
    outcome = gpu.spec("run", text, *arguments, code=None)
    assert outcome.code in (0, 1), outcome.stderr
    assert_named_statuses(outcome)
    return outcome


def test_every_scalar_type_is_checked(gpu):
    outcome = run(
        gpu,
        """
        code: |
            #include <cuda_fp16.h>
            #include <cuda_bf16.h>
            template <class T> __global__ void copy(T *out, const T *in, int n, int spoil) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) out[i] = i == spoil ? T(float(in[i]) + 9) : in[i];
            }
        kernel: copy<$T>
        sizes: {T: [__half, __nv_bfloat16, float, double, signed char, short, int, long long,
                    unsigned char, unsigned short, unsigned, unsigned long long]}
        args:
          - {name: out, type: $T, count: 1001, role: out, expect: "in[i]"}
          - {name: in, type: $T, count: 1001, init: "randint(1, 100)"}
        launch: {threads: 1001, block: 64}
        measure: {samples: 3}
        variants:
          - {name: copy-ok, pass: [out, in, 1001, -1]}
          - {name: last-wrong, pass: [out, in, 1001, 1000]}
          - {name: short-wrong, pass: [out, in, 1000, -1]}
        """,
    )
    assert len(outcome.points) == 36
    assert all("out[1000]" in p["message"] for p in outcome.points if p["status"] == "wrong")


def test_one_wrong_float_is_found_wherever_it_lies(gpu):
    """Floats are read four at a time, by threads that each come back for more."""
    outcome = run(
        gpu,
        """
        code: |
            #include <cuda_fp16.h>
            #include <cuda_bf16.h>
            template <class T> __global__ void twice(T *out, const T *in, int n, int spoil) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) out[i] = T(float(in[i]) * (i == spoil ? 3 : 2));
            }
        kernel: twice<$T>
        sizes:
          T: [__half, __nv_bfloat16, float]
          at: [0, 1, 2, 3, 500001, 999999, 1000000, 1000002]
        let: {n: 1000003}
        args:
          - {name: out, type: $T, count: n, role: out, expect: "2 * float(in[i])"}
          - {name: in, type: $T, count: n, init: "uniform(1, 2)"}
        launch: {threads: n, block: 256}
        measure: {samples: 3}
        variants:
          - {name: twice-ok, where: at == 0, pass: [out, in, n, -1]}
          - {name: one-wrong, pass: [out, in, n, at]}
        """,
    )
    wrong = [point for point in outcome.points if point["status"] == "wrong"]
    assert len(wrong) == 24
    for point in wrong:
        first = f"out[{point['sizes']['at']}]"
        assert f"1 of 1000003 values is wrong; the first is {first}" in point["message"]


def test_tolerances_and_special_values(gpu):
    outcome = run(
        gpu,
        """
        code: |
            __global__ void set(float *out, float usual, int at, int count, float other) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                out[i] = i >= at && i < at + count ? other : usual;
            }
            __global__ void bits(float *out, int usual) { out[blockIdx.x * blockDim.x + threadIdx.x] = __int_as_float(usual); }
        kernel: set
        args: [{name: out, type: float, count: 1024, role: out, expect: "2"}]
        launch: {threads: 1024, block: 256}
        measure: {samples: 3}
        variants:
          - {name: near-ok, pass: [out, 2, 7, 1, 2.0003]}
          - {name: far-wrong, pass: [out, 2, 7, 1, 2.0005]}
          - {name: exact-wrong, pass: [out, 2, 7, 1, 2.0000003], args: [{name: out, exact: true}]}
          - {name: loose-ok, pass: [out, 2, 7, 1, 2.1], args: [{name: out, rtol: 0.1}]}
          - {name: absolute-wrong, pass: [out, 2, 7, 1, 2.1], args: [{name: out, rtol: 0, atol: 0.05}]}
          - {name: outliers-ok, pass: [out, 2, 7, 10, 5], args: [{name: out, outliers: 1%}]}
          - {name: outliers-wrong, pass: [out, 2, 7, 11, 5], args: [{name: out, outliers: 1%}]}
          - {name: sum-ok, pass: [out, 0, 7, 1, 2048], args: [{name: out, check: sum}]}
          - {name: sum-wrong, pass: [out, 0, 7, 1, 2050], args: [{name: out, check: sum}]}
          - {name: nan-ok, kernel: bits, pass: [out, 0x7fc00000], args: [{name: out, expect: NAN}]}
          - {name: nan-wrong, kernel: bits, pass: [out, 0x7fc00000]}
          - {name: not_nan-wrong, pass: [out, 2, 0, 0, 0], args: [{name: out, expect: NAN}]}
          - {name: infinity-ok, kernel: bits, pass: [out, 0x7f800000], args: [{name: out, expect: INFINITY}]}
          - {name: sign-wrong, kernel: bits, pass: [out, 0x7f800000], args: [{name: out, expect: -INFINITY}]}
          - {name: like_poison-ok, kernel: bits, pass: [out, -1], args: [{name: out, expect: NAN}]}
          - {name: poison_is_nan-wrong, kernel: bits, pass: [out, -1], args: [{name: out, expect: NAN}], launch: {threads: 512}}
          - {name: zeros-ok, pass: [out, 0, 0, 0, 0], args: [{name: out, expect: "0"}]}
        """,
    ).by_variant
    assert "out[7]: got 2.000" in outcome["far-wrong"]["message"]
    assert outcome["near-ok"]["verify"]["max_ulp"] == 1258
    assert abs(outcome["near-ok"]["verify"]["max_abs"] - 3e-4) < 1e-6
    assert not outcome["zeros-ok"]["verify"]["weak"]  # its `expect` says that zeros are meant
    assert not outcome["near-ok"]["warnings"]


def test_roles(gpu):
    outcome = run(
        gpu,
        """
        code: |
            __device__ int calls;
            __global__ void add(float *y, const float *x, int *work, int from, int late) {
                int i = threadIdx.x;
                bool broken = late && calls > late;
                __syncthreads();
                if (i == 0 && late) calls++;
                y[i] += x[i] + work[i]++ + broken;
                if (from && i == 0) y[from] = 1;
            }
        kernel: add
        args:
          - {name: y, type: float, count: 256, role: inout, expect: "y[i] + x[i] + 3"}
          - {name: x, type: float, count: 256}
          - {name: work, type: int, count: 256, role: scratch, init: "3"}
        launch: {grid: 1, block: 256}
        measure: {samples: 5}
        variants:
          - {name: restored-ok, pass: [y, x, work, 0, 0]}
          - {name: before-wrong, pass: [y, x, work, -3, 0]}
          - {name: far_after-wrong, pass: [y, x, work, 4000, 0]}
          - {name: late-wrong, pass: [y, x, work, 0, 3]}
          - {name: again-ok, pass: [y, x, work, 0, 0]}
        """,
    ).by_variant
    assert "y[-3]" in outcome["before-wrong"]["message"]
    assert "a first execution that passed" in outcome["late-wrong"]["message"]


def test_references_and_baselines(gpu):
    text = """
        code: |
            __global__ void scale(float *out, const float *in, float by) { out[threadIdx.x] = by * in[threadIdx.x]; }
            __global__ void twice(float *out, const float *in) { out[threadIdx.x] = in[threadIdx.x] + in[threadIdx.x]; }
        kernel: scale
        args:
          - {name: out, type: float, count: 256, role: out}
          - {name: in, type: float, count: 256}
        launch: {grid: 1, block: 256}
        measure: {samples: 3}
        variants:
          - {name: first-ok, pass: [out, in, 2]}
          - {name: other-ok, kernel: twice}
          - {name: thrice-wrong, pass: [out, in, 3]}
          - {name: yardstick-ok, pass: [out, in, 3], verify: false}
    """
    outcome = run(gpu, text).by_variant
    assert outcome["other-ok"]["verify"]["against"] == "baseline"
    assert not outcome["yardstick-ok"]["best"]
    outcome = run(gpu, text + "    reference: {kernel: twice, pass: [out, in]}\n").by_variant
    assert outcome["first-ok"]["verify"]["against"] == "reference"


def test_structs_vectors_and_complex_numbers(gpu):
    outcome = run(
        gpu,
        """
        code: |
            struct Item { char tag; double weight; float3 at; };
            struct Options { float scale; const Item *items; int spoil; };
            __global__ void move(Item *out, float4 *wide, float2 *z, Options options) {
                int i = threadIdx.x;
                Item item = options.items[i];
                out[i].tag = item.tag + (options.spoil == 1 && i == 5);
                if (options.spoil != 2 || i != 5) out[i].weight = item.weight * options.scale;
                out[i].at = item.at;
                wide[i] = make_float4(i, i, i + (options.spoil == 3 && i == 5), i);
                z[i] = make_float2(1000, options.spoil == 4 ? 1 : 0.01f);
            }
        kernel: move
        let: {spoil: 0}
        args:
          - {name: items, type: Item, count: 64, init: {tag: "randint(0, 100)", weight: "normal(0, 1)", at: "uniform(0, 1)"}}
          - {name: out, type: Item, count: 64, role: out, expect: {tag: "items[i].tag", weight: "2 * items[i].weight", at: "items[i].at"}}
          - {name: wide, type: float4, count: 64, role: out, expect: "i"}
          - {name: z, type: c64, count: 64, role: out, expect: "make_float2(1000, 0)", atol: 0}
          - {name: options, type: Options, value: {scale: 2, items: items, spoil: spoil}}
        pass: [out, wide, z, options]
        launch: {grid: 1, block: 64}
        measure: {samples: 3}
        variants:
          - {name: right-ok}
          - {name: tag-wrong, let: {spoil: 1}}
          - {name: unwritten-wrong, let: {spoil: 2}}
          - {name: lane-wrong, let: {spoil: 3}}
          - {name: imaginary-wrong, let: {spoil: 4}}
        """,
    ).by_variant
    assert "out[5]" in outcome["tag-wrong"]["message"]
    assert "never written" in outcome["unwritten-wrong"]["message"]
    assert "wide[5].z" in outcome["lane-wrong"]["message"]


def test_random_inputs_follow_their_distribution_and_the_seed(gpu):
    text = """
        code: "__global__ void idle(float *, double *, int *, float *) {}"
        kernel: idle
        args:
          - {name: flat, type: float, count: 1Mi, role: inout, init: "uniform(2, 4)"}
          - {name: bell, type: double, count: 1Mi, role: inout, init: "normal(5, 3)"}
          - {name: dice, type: int, count: 1Mi, role: inout, init: "randint(1, 7)"}
          - {name: usual, type: float, count: 1Mi, role: inout}
        launch: {grid: 1, block: 1}
    """

    def draw(folder, seed):
        gpu.spec("run", text, "--once", "--dump", folder, "--seed", seed)
        return {path.stem: np.load(path) for path in (gpu.folder / folder).iterdir()}

    first, again, other = draw("first", 1), draw("again", 1), draw("other", 2)
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not any(np.array_equal(first[name], other[name]) for name in first)
    assert first["flat"].min() >= 2 and first["flat"].max() <= 4
    assert abs(first["flat"].mean() - 3) < 0.01
    assert abs(first["bell"].mean() - 5) < 0.02 and abs(first["bell"].std() - 3) < 0.02
    assert set(first["dice"]) == {1, 2, 3, 4, 5, 6}
    assert abs(first["usual"].std() - 3**-0.5) < 0.01
    assert abs(np.corrcoef(first["flat"], first["usual"])[0, 1]) < 0.01


def test_files_give_inputs_and_expected_outputs(gpu):
    data = np.random.default_rng(0).normal(size=(8, 32)).astype(np.float32)
    np.save(gpu.folder / "in.npy", data)
    np.save(gpu.folder / "right.npy", -data)
    data.tofile(gpu.folder / "same.raw")
    outcome = run(
        gpu,
        """
        code: "__global__ void negate(float *out, const float *in) { out[threadIdx.x] = -in[threadIdx.x]; }"
        kernel: negate
        args:
          - {name: out, type: float, count: 256, role: out, expect: {file: right.npy}}
          - {name: in, type: float, init: {file: in.npy}}
        launch: {grid: 1, block: 256}
        measure: {samples: 3}
        variants:
          - {name: npy-ok}
          - {name: raw-ok, args: [{name: in, init: {file: same.raw}}]}
          - {name: other-wrong, args: [{name: out, expect: {file: same.raw}}]}
        """,
    )
    assert outcome.by_variant["npy-ok"]["verify"]["against"] == "file"


def test_counts_from_none_to_more_than_fit(gpu):
    outcome = run(
        gpu,
        """
        code: |
            __global__ void count(unsigned char *out, long long n, long long spoil) {
                for (long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x; i < n; i += gridDim.x * (long long)blockDim.x)
                    out[i] = i % 101 + (i == spoil);
            }
        kernel: count
        sizes: {n: [0, 1, 4295000000, 1000Gi]}
        args: [{name: out, type: u8, count: n, role: out, expect: "i % 101"}]
        pass: [out, n, -1]
        launch: {threads: "min(n, 1Mi)", block: 256}
        measure: {samples: 3}
        variants:
          - {name: right-ok, where: n < 1000Gi}
          - {name: last-wrong, where: n > 0 && n < 1000Gi, pass: [out, n, n - 1]}
          - {name: huge-skipped, where: n == 1000Gi}
        """,
    )
    assert not outcome.points[0].get("time_us")
    assert any("out[4294999999]" in (point["message"] or "") for point in outcome.points)


def test_nothing_to_do_at_size_zero_is_no_weak_check(gpu):
    outcome = run(
        gpu,
        """
        code: |
            __global__ void sum(int *total, const int *in, int n, int start) {
                *total = start;
                for (int i = 0; i < n; i++) *total += in[i];
            }
            __global__ void bump(int *x) { x[threadIdx.x]++; }
        sizes: {n: [0, 5]}
        measure: {samples: 3}
        variants:
          - &sum
            name: sum-ok
            kernel: sum
            args:
              - {name: total, type: int, count: 1, role: out, expect: "int s = 0; for (int j = 0; j < n; j++) s += in[j]; return s;"}
              - {name: in, type: int, count: n, init: "randint(1, 9)"}
            pass: [total, in, n, 0]
            launch: {grid: 1, block: 1}
          - {<<: *sum, name: offset-wrong, pass: [total, in, n, 1]}
          - name: bump-ok
            kernel: bump
            args: [{name: x, type: int, count: n + 1, role: inout, init: "randint(1, 9)", expect: "x[i] + (i < n)"}]
            launch: {grid: "min(n, 1)", block: 5}
        """,
    )
    assert len(outcome.points) == 6
    assert not any(point["verify"]["weak"] for point in outcome.points)
