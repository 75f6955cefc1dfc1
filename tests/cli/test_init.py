"""init's guesses and refusals. test_programs.py runs it on whole programs."""

import pytest
import yaml


def draft(jitbench, source, *arguments, name="k.cu"):
    """The spec that init prints, once it has compiled as it stands."""
    jitbench.write(name, source)
    text = jitbench("init", name, *arguments).stdout
    (point,) = jitbench.spec("compile", text, "--arch", "sm_90").points
    assert point["status"] == "compiled"
    return yaml.load(text, yaml.BaseLoader), text


def test_names_types_and_roles_come_from_the_signature(jitbench):
    spec, text = draft(
        jitbench,
        """
        #include <cstdint>
        typedef const double *Input;
        __global__ void k(float *__restrict__ y, int8_t const *x, Input w, float *const sum,
                          size_t n, float alpha) { y[n] = x[0] * w[0]; *sum += alpha; }
        void k_cpu(float *, const int8_t *, Input, float *, size_t, float) {}
        """,
    )
    assert [(arg["name"], arg["type"], arg["role"]) for arg in spec["args"]] == [
        ("y", "float", "out"),
        ("x", "int8_t", "in"),
        ("w", "double", "in"),
        ("sum", "float", "inout"),
    ]
    assert spec["pass"] == ["y", "x", "w", "sum", "n", "alpha"]
    assert (list(spec["sizes"]), list(spec["let"])) == (["n"], ["alpha"])
    assert all("guess" in line for line in text.splitlines() if "role:" in line or "1Mi" in line)
    assert "# reference: {host: k_cpu, pass: [y, x, w, sum, n, alpha]}" in text


@pytest.mark.parametrize(
    "source",
    [
        "__global__ void k() {}",
        "__global__ void k(void) {}",
        "__global__ void k(float *, int, const void *raw, char c = 'x') {}",
        "__global__ void k(int i, int block, float *device, bool null, float *n, int arch) {}",
        "__global__ void k(float **rows, float (*tile)[4], int (*f)(int), int2 at, dim3 shape) {}",
        "__global__ void k(long unsigned int *a, unsigned, volatile short *b, double4 *c) {}",
        "#include <cuda.h>\n__global__ void k(const __grid_constant__ CUtensorMap map) {}",
        "#include <cuComplex.h>\n__global__ void k(cuFloatComplex *z, cuFloatComplex w) {}",
        "__global__ void k(cudaTextureObject_t image, float *out) {}",
        """
        namespace a { namespace b { struct S { float *p, x; int n[2]; }; enum class E { one }; }
        using T = b::S;
        __global__ void k(T s, b::S *all, b::E e) {} }
        """,
        """
        template <class T> struct Span { T *data; int size; };
        template <class T> __global__ void k(Span<T> x, const Span<const int> y, Span<T> *z) {}
        """,
        """
        struct Add { __device__ float operator()(float a, float b) { return a + b; } };
        template <class Op> __global__ void k(float *x, Op op) { *x = op(*x, 1); }
        int main() { k<Add><<<1, 1>>>(0, Add()); }
        """,
        """
        namespace m { enum class Mode { a, b };
        template <Mode M, Mode Other, unsigned N, bool B = true> __global__ void k(int *x) {}
        template <unsigned N> void launch() { k<Mode::b, (Mode)0, N><<<1, 1>>>(0); } }
        """,
        """
        template <class T> concept Small = sizeof(T) <= 4;
        template <class T> requires Small<T> __global__ void k(T *x) {}
        """,
        "__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(64, 2) k(float *x) {}",
        "__global__ void k(float *x,\n#ifdef EXTRA\nint *extra,\n#endif\nint n);\n"
        "__global__ void k(float *x,\n#ifdef EXTRA\nint *extra,\n#endif\nint n) {}",
    ],
    ids=range(16),
)
def test_an_unusual_signature_compiles_as_it_stands(jitbench, source):
    draft(jitbench, source)


def test_the_launch_follows_the_kernel(jitbench):
    spec, text = draft(
        jitbench,
        """
        constexpr int warps = 2;
        __constant__ float table[4];
        __global__ void __launch_bounds__(warps * 32) k(float *x) {
            extern __shared__ float staged[];
            *x = *staged + *table;
        }
        """,
    )
    assert (spec["launch"]["block"], spec["launch"]["shared"]) == ("64", "16Ki")
    assert "table is all zeros" in text


TWO = """
    namespace a { template <class T, int N> __global__ void scale(T *x) {} __global__ void k() {} }
    namespace b { __global__ void k() {} }
    __global__ void twin(int *) {}
    __global__ void twin(float *) {}
    """


def test_template_arguments_can_be_given(jitbench):
    spec, _ = draft(jitbench, TWO, "--kernel", "scale<double, 8>", name="my $file: 1.cu")
    assert spec["kernel"] == "a::scale<$T, $N>"
    assert (spec["params"]["T"], spec["params"]["N"]) == (["double"], ["8"])


@pytest.mark.parametrize(
    ("source", "arguments", "words"),
    [
        (TWO, ["--kernel", "twim"], "did you mean 'twin'"),
        (TWO, ["--kernel", "k"], "give its namespace"),
        (TWO, ["--kernel", "twin"], "overloaded"),
        ('#include "gone.h"', [], "--flags"),
        ("int main() {}\n// __global__ void k() {}", [], "no __global__ function"),
        ("\0", [], "not text"),
    ],
    ids=["typo", "ambiguous", "overloaded", "header", "none", "binary"],
)
def test_a_refusal_names_the_cause(jitbench, source, arguments, words):
    jitbench.write("k.cu", source)
    outcome = jitbench("init", "k.cu", *arguments, code=2)
    assert words in outcome.stderr
    assert outcome.stdout == ""


def test_a_missing_file_gets_a_hint(jitbench):
    jitbench.write("kernel.cu", TWO)
    assert "did you mean 'kernel.cu'" in jitbench("init", "kernl.cu", code=2).stderr


def test_an_overload_is_chosen_by_its_parameters(jitbench):
    spec, _ = draft(jitbench, TWO, "--kernel", "twin(float *)")
    assert (spec["kernel"], spec["args"][0]["type"]) == ("twin(float*)", "float")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("template <class... T> __global__ void k(T... x) {}", "pack"),
        ('template <int N> __global__ void k() { static_assert(N == 7, "only 7"); }', "only 7"),
    ],
)
def test_no_spec_is_printed_that_compile_refuses(jitbench, source, words):
    jitbench.write("k.cu", source)
    outcome = jitbench("init", "k.cu", code=1)
    assert outcome.stdout == "" and words in outcome.stderr and "--kernel 'k<" in outcome.stderr


LAUNCHERS = """
    #define NUM_THREADS 128
    #define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))
    template <int BM, int BN> __global__ void other(float *x) {}
    template <int BM, int BN>
    __global__ void product(const float *A, const float *B, float *C, int M, int N, int K) {
        int row = blockIdx.y * BM + threadIdx.x / BN, column = blockIdx.x * BN + threadIdx.x % BN;
        for (int k = 0; k < K && row < M; k++) C[row * N + column] += A[row * K + k] * B[k * N + column];
    }
    void run_other(float *x) { const int BM = 64, BN = 64; other<BM, BN><<<1, 1>>>(x); }
    void run_product(float *a, float *b, float *c, int m, int n, int k) {
        const int BM = 16, BN = BM / 2;
        dim3 grid(CEIL_DIV(n, BN), CEIL_DIV(m, BM));
        product<BM, BN><<<grid, NUM_THREADS, 2 * BM * sizeof(float)>>>(a, b, c, m, n, k);
    }
    __global__ void flat(float *x, int n, int rounds) {}
    int main() {
        const int n = 3 << 20;
        float *x;
        cudaMalloc(&x, 2 * n * sizeof(float));
        flat<<<(n + 63) / 64, 64>>>(x, n, 5);
    }
    """


def test_the_launch_and_the_template_arguments_are_the_kernels_own_launchers(jitbench):
    spec, _ = draft(jitbench, LAUNCHERS, "--kernel", "product")
    assert spec["params"] == {"BM": ["16"], "BN": ["8"]}
    assert [arg["count"] for arg in spec["args"]] == ["M * K", "K * N", "M * N"]
    assert spec["launch"]["block"] == "128"
    sizes = {"M": 100, "N": 50, "BM": 16, "BN": 8}
    parts = [*spec["launch"]["grid"], spec["launch"]["shared"]]
    assert [eval(part.replace("/", "//"), sizes) for part in parts] == [7, 7, 128]


def test_sizes_and_counts_are_the_programs_own(jitbench):
    spec, _ = draft(jitbench, LAUNCHERS, "--kernel", "flat")
    assert (spec["sizes"], spec["let"]) == ({"n": "3Mi"}, {"rounds": "5"})
    assert eval(spec["args"][0]["count"], {"n": 7}) == 14
    assert (spec["launch"]["threads"], spec["params"]["block"]) == ("n", ["64"])


def test_what_is_not_known_is_marked(jitbench):
    source = """
        class Sealed { double hidden[3]; };
        template <class T> struct Of { using Pointer = const T *; };
        __global__ void k(Sealed sealed, Of<short>::Pointer x, int a, int b, int c) {}
        """
    spec, text = draft(jitbench, source)
    assert {arg["name"]: arg.get("value", arg.get("role")) for arg in spec["args"]} == {
        "sealed": {},
        "x": "in",
    }
    assert all("UNKNOWN" in line for line in text.splitlines() if "- {" in line or "grid:" in line)
