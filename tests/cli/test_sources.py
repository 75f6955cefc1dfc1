"""Source preparation: what is left out, what stands in for the standard library, and the errors."""

import resource
import textwrap

import pytest

HEAD = "source: k.cu\ncompiler: nvrtc\nkernel: k\narch: sm_90\nlaunch: {grid: 1, block: 32}\n"
OUT = "args: [{name: out, type: float, count: 64, role: out}]\n"
KERNEL = "__global__ void k(float *out) { *out = VALUE; }\n"


def compile_source(jitbench, source, more="", code=0):
    jitbench.write("k.cu", source)
    return jitbench.spec("compile", HEAD + OUT + textwrap.dedent(more), code=code)


def build(jitbench, source, more="", code=0):
    return compile_source(jitbench, source, more, code).points


def same_as_literal(jitbench, source, value, more=""):
    """The source's VALUE compiles to the same code as the number. Gives the run's notes."""
    source = textwrap.dedent(source) + KERNEL
    variants = f"variants: [{{name: a}}, {{name: b, code: '{KERNEL.replace('VALUE', value)}'}}]\n"
    outcome = compile_source(jitbench, source, more + variants.replace("\n'", "'"))
    ours, literal = outcome.points
    assert ours["build"]["code_hash"] == literal["build"]["code_hash"]
    assert ours["warnings"] == []
    return outcome.results["notes"]


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (
            """
            #include <vector>
            struct Stale : Gone { std::vector<Missing> all; };
            void stale(Removed *what) { what->launch<<<1, 2>>>(undeclared; ) ( }
            Unknown global = make(1);
            constexpr int twice(int x) { return 2 * x; }
            #define VALUE twice(21)
            """,
            "42",
        ),
        (
            """
            struct Base { Base() {} double a; char b; };
            struct Packed : Base { char c; };
            struct Dynamic { virtual int size() const = 0; virtual ~Dynamic(); int x; };
            struct Derived : Dynamic { int size() const override { return 1; } int y; };
            #define VALUE sizeof(Packed) * 100 + sizeof(Derived)
            """,
            "1616",
        ),
        (
            """
            #define MEMBERS int a; double b; void print() { show(a); }
            #define DECLARE(name) float name = 3;
            struct S { MEMBERS float (c)[2]; };
            DECLARE(on_host)
            #define VALUE sizeof(S)
            """,
            "24",
        ),
        (
            """
            #define EACH(X) X(1) X(2)
            #define X(n) const int c##n = n;
            EACH(X)
            #undef X
            #define X(n) if (n > 0) { sum += c##n; }
            __device__ int total() { int sum = 0; EACH(X) return sum; }
            #define VALUE total()
            """,
            "3",
        ),
        (
            """
            int N;
            template <class T, int N> struct Size { enum { value = N }; };
            template <int N> struct Size<float, N> { enum { value = N + 1 }; };
            #define VALUE Size<float, 4>::value
            """,
            "5",
        ),
        (
            """
            typedef unsigned long uint64_t;
            constexpr float M_PI = 3;
            #define FLT_MAX 4
            #define VALUE M_PI * FLT_MAX + sizeof(uint64_t)
            """,
            "20",
        ),
        (
            """
            __device__ int f() { auto twice = [](auto x) { return 2 * x; }; return twice(4); }
            #define VALUE f()
            """,
            "8",
        ),
        (
            """
            __device__ int f() { struct Local { int get() { return 9; } }; return Local().get(); }
            #define VALUE f()
            """,
            "9",
        ),
        (
            """
            constexpr int width(int bits) { return bits; }
            struct Bits { unsigned a : width(30); unsigned b : width(30), c : 1; };
            enum { three = 3 } on_host;
            #define VALUE sizeof(Bits) + three
            """,
            "11",
        ),
        (
            """
            template <class T> struct Has {
                template <class U> static long test(typename U::tag *);
                template <class U> static char test(...);
                enum { size = sizeof(test<T>(0)) };
            };
            struct Tagged { typedef int tag; };
            #define VALUE Has<Tagged>::size + Has<int>::size
            """,
            "9",
        ),
        ("typedef Gone out;\n#define VALUE 1\n", "1"),
        ("#if CUDART_VERSION >= 12000\n#define VALUE 1\n#endif\n", "1"),
        ("#ifndef M_PI\n#define M_PI 3\n#endif\n#define VALUE M_PI\n", "3.14159265f"),
        ("#define VALUE (float)(long)(((__int128)3 << 100) >> 99)\n", "6"),
        ("#define NDEBUG\n#include <cassert>\n#define VALUE (assert(!out), 1)\n", "1"),
        (
            """
            #define N -1
            #define NEGATE(x) -x
            #define TEXT(x) #x
            #define EXPANDED(x) TEXT(x)
            constexpr int line = __LINE__;
            int main() {}
            #define VALUE -N + NEGATE(-2) + sizeof(EXPANDED(a-N)) + sizeof(R"(`])") + line
            """,
            "1 + 2 + 5 + 3 + 6",
        ),
        (
            """
            #define SUM(a, b) ((a) + (b))
            constexpr int both = SUM(1,
            #if 2 > 1
                2);
            #else
                3);
            #endif
            int main() {}
            #define VALUE both
            """,
            "3",
        ),
        (
            """
            #include <exception>
            struct Fault : std::exception {};
            struct Range : Fault { using Fault::Fault; };
            enum class Mode { Point, Range };
            #define VALUE (int)Mode::Range
            """,
            "1",
        ),
        (
            """
            __device__ int f() { return [] __device__(int x) { return x; }(7); }
            #define VALUE f()
            """,
            "7",
        ),
        (
            """
            #include <ostream>
            namespace a { struct S {}; std::ostream &operator<<(std::ostream &, S); }
            namespace b { using a::operator<<; using a::S; }
            #define VALUE sizeof(b::S)
            """,
            "1",
        ),
        (
            """
            struct Shown { static int count() { return on_host; } void show() const { print(); } };
            template <class T> constexpr auto has(T *x) -> decltype(x->show(), T::count()) { return 1; }
            constexpr int has(...) { return 0; }
            #define VALUE has((Shown *)0)
            """,
            "1",
        ),
    ],
    ids=[
        "stale host code",
        "layouts",
        "fields in a macro",
        "a macro used both ways",
        "shadowed global",
        "own standard names",
        "generic lambda",
        "local class",
        "bit-fields",
        "functions for traits",
        "a parameter's name",
        "CUDART_VERSION",
        "fallback",
        "int128",
        "NDEBUG",
        "tokens stay apart",
        "a call across branches",
        "an enumerator's name",
        "extended lambda",
        "an import of host code",
        "a trait that seeks a host member",
    ],
)
def test_the_kernel_keeps_its_meaning(jitbench, source, value):
    assert same_as_literal(jitbench, source, value) == []


STANDARD = """
    #include <algorithm>
    #include <cfloat>
    #include <climits>
    #include <cmath>
    #include <cstddef>
    #include <cstdint>
    #include <limits>
    #include <type_traits>
    %s
    template <class T> using limits = std::numeric_limits<T>;
    #define HOLDS(type, low, high) static_assert(limits<type>::lowest() == low && \\
        limits<type>::max() == high && sizeof(high) >= sizeof(type) && -1 < +high == limits<decltype(+(type)0)>::is_signed, #type);
    HOLDS(char, CHAR_MIN, CHAR_MAX) HOLDS(signed char, SCHAR_MIN, SCHAR_MAX) HOLDS(short, SHRT_MIN, SHRT_MAX)
    HOLDS(int, INT_MIN, INT_MAX) HOLDS(long, LONG_MIN, LONG_MAX) HOLDS(long long, LLONG_MIN, LLONG_MAX)
    HOLDS(unsigned char, 0, UCHAR_MAX) HOLDS(ushort, 0, USHRT_MAX) HOLDS(uint, 0, UINT_MAX) HOLDS(ulong, 0, ULONG_MAX)
    HOLDS(int8_t, INT8_MIN, INT8_MAX) HOLDS(int16_t, INT16_MIN, INT16_MAX) HOLDS(std::int32_t, INT32_MIN, INT32_MAX)
    HOLDS(int64_t, INT64_MIN, INT64_MAX) HOLDS(uint8_t, 0, UINT8_MAX) HOLDS(uint16_t, 0, UINT16_MAX)
    HOLDS(uint32_t, 0, UINT32_MAX) HOLDS(std::uint64_t, 0, UINT64_MAX) HOLDS(std::size_t, 0, SIZE_MAX)
    HOLDS(float, -FLT_MAX, FLT_MAX) HOLDS(double, -DBL_MAX, DBL_MAX)
    static_assert(limits<float>::min() == FLT_MIN && limits<float>::epsilon() == FLT_EPSILON, "");
    static_assert(limits<double>::min() == DBL_MIN && limits<double>::epsilon() == DBL_EPSILON, "");
    struct Pair { char a; double b; };
    __global__ void k(float *out) {
        float x = out[1], y = out[2];
        int n = threadIdx.x;
        static_assert(std::is_same<decltype(std::sqrt(n)), double>::value, "");
        static_assert(std::is_same<decltype(std::sqrt(x)), float>::value, "");
        static_assert(std::is_same<decltype(pow(x, 2.0)), double>::value, "");
        out[3] = std::min(x, y); out[4] = std::max(x, y); out[5] = std::clamp(n, 2, 9);
        out[6] = std::max({n, 3, 7}); out[7] = std::sqrt(x) + std::fabs(y) + std::isnan(x);
        out[8] = INFINITY; out[9] = -HUGE_VALF; out[10] = NAN; out[11] = M_PI * M_SQRT2 + M_E / M_LN2;
        out[12] = offsetof(Pair, b) + UINT64_C(1); out[13] = sqrt(n);
    }
"""


@pytest.mark.once
def test_the_stand_ins_give_the_code_of_the_real_headers(jitbench):
    ours, theirs = build(
        jitbench,
        STANDARD % "",
        "variants: [{name: a}, {name: b, compiler: nvcc, flags: --expt-relaxed-constexpr}]",
    )
    assert ours["build"]["code_hash"] == theirs["build"]["code_hash"]


@pytest.mark.once
@pytest.mark.parametrize("guard", ["", "#if __CUDA_ARCH__"], ids=["before", "after"])
def test_the_stand_ins_agree_with_cuda_std(jitbench, guard):
    headers = "".join(f"#include <cuda/std/{name}>\n" for name in ("cstdint", "cfloat", "cmath"))
    agree = 'static_assert(std::is_same<std::int64_t, cuda::std::int64_t>::value, "");\n'
    build(jitbench, textwrap.dedent(STANDARD) % f"{guard}\n{headers}{guard and '#endif'}\n{agree}")


LIBRARIES = {
    "fp16, bf16, fp8": (
        "cuda_fp16.h cuda_bf16.h cuda_fp8.h",
        "*out = __half2float(hexp(__half(*out))) + float(__nv_bfloat16(*out)) + float(__nv_fp8_e4m3(*out));",
    ),
    "cooperative groups": (
        "cooperative_groups.h cooperative_groups/reduce.h",
        "namespace cg = cooperative_groups; auto warp = cg::tiled_partition<32>(cg::this_thread_block());"
        "*out = cg::reduce(warp, *out, cg::plus<float>());",
    ),
    "curand": (
        "curand.h curand_kernel.h",
        "curandStatePhilox4_32_10_t s; curand_init(1, 2, 0, &s); *out = curand_normal(&s);",
    ),
    "cuda/std": (
        "cuda/std/array cuda/std/complex cuda/atomic",
        "cuda::std::array<cuda::std::complex<float>, 1> z{*out};"
        "cuda::atomic_ref<float, cuda::thread_scope_device>(*out) += norm(z[0]);",
    ),
    "borrowed from cuda/std": (
        "array utility",
        "std::array<std::pair<int, float>, 2> both{}; std::swap(out[0], out[1]); out[2] = both[1].second;",
    ),
    "CUB's warps": (
        "cub/warp/warp_reduce.cuh",
        "__shared__ cub::WarpReduce<float>::TempStorage s; *out = cub::WarpReduce<float>(s).Sum(*out);",
    ),
    "dependent launch": (
        "cuda_runtime.h",
        "cudaGridDependencySynchronize(); *out = 1; cudaTriggerProgrammaticLaunchCompletion();",
    ),
    "small ones": (
        "cuComplex.h math_constants.h cuda_pipeline.h cuda_runtime_api.h cuda_profiler_api.h",
        "*out = cuCabsf(make_cuFloatComplex(*out, CUDART_PI_F)); __pipeline_commit();",
    ),
}


@pytest.mark.once
@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_needs_no_set_up(jitbench, toolkit, name):
    if "CUB" in name:
        toolkit.need(12, 9)  # for CUB under NVRTC
    if name == "curand":
        toolkit.need_header("curand.h")
    headers, body = LIBRARIES[name]
    includes = "".join(f"#include <{header}>\n" for header in headers.split())
    # The libraries use T themselves.
    more = "params: {T: float}\ndefines: [T]"
    (point,) = build(jitbench, f"{includes}__global__ void k(T *out) {{ {body} }}", more)
    assert (point["status"], point["warnings"]) == ("compiled", [])


def test_wgmma_compiles_for_sm_90a_only(jitbench):
    source = """
        #include <cstdint>
        __global__ void k(float *out) {
            uint64_t a = out[8], b = out[9];
            asm volatile("wgmma.fence.sync.aligned;");
            asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                         : "+f"(out[0]), "+f"(out[1]), "+f"(out[2]), "+f"(out[3]) : "l"(a), "l"(b));
            asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
        }
        """
    jitbench.write("k.cu", source)
    plain, hopper = jitbench.spec("compile", HEAD + OUT, "--arch", "sm_90,sm_90a", code=1).points
    assert hopper["status"] == "compiled"
    assert "wgmma" in plain["message"]
    assert "arch: sm_90a" in jitbench("init", "k.cu").stdout


def test_errors_keep_their_file_and_line(jitbench):
    host = 'const char *text = R"(\n\n)";\nvoid host() {\n#pragma omp parallel \\\n  for\n}\n'
    jitbench.write("sub/h.h", f"#include <vector>\n{host}__device__ int f() {{ return oops; }}\n")
    source = f'#include "sub/h.h"\n{host.replace("text", "more")}' + KERNEL.replace(
        "VALUE", "f() + ouch"
    )
    (point,) = build(jitbench, source, code=1)
    assert 'h.h(9): error: identifier "oops"' in point["message"]
    assert 'k.cu(9): error: identifier "ouch"' in point["message"]
    assert "compiler: nvcc" not in point["message"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            "\nfloat f() { return 1; }\n#define VALUE f()",
            "k.cu:2) was left out as host code: it has no __device__",
        ),
        ("float x = 1;\n#define VALUE x", "neither const nor __device__"),
        (
            "#include <string>\nstruct S { std::string s; };\n#define VALUE sizeof(S)",
            "it uses std::string",
        ),
        ("#include <optional>\n#define VALUE *std::optional<int>(1)", "has no stand-in"),
        (
            "#include <type_traits>\nstruct Mine {};\n"
            "namespace std { template <> struct is_integral<Mine> : true_type {}; }\n"
            "#define VALUE std::is_integral_v<Mine>",
            "cannot be specialised",
        ),
        ('#include "nowhere.h"', "searches only"),
        ("void host() { if (1) {\n}\n#define VALUE 1", "brackets from"),
    ],
    ids=["function", "variable", "type", "library", "specialised", "header", "brackets"],
)
def test_a_file_that_is_beyond_it_gets_a_reason(jitbench, source, words):
    (point,) = build(jitbench, f"{source}\n{KERNEL}", code=1)
    assert words in point["message"]
    assert "'compiler: nvcc'" in point["message"]


def test_a_missing_header_is_mentioned_only_where_it_is_included(jitbench):
    source = (
        "#include <viewer/window.hpp>\n#ifdef PLOT\n#include <plot.h>\n#endif\n#define VALUE 1\n"
    )
    (note,) = same_as_literal(jitbench, source + "using namespace viewer;\n", "1")
    assert "left out <viewer/window.hpp>" in note


def test_another_kernels_fault_costs_only_a_note(jitbench):
    source = "#define VALUE 1\n__global__ void other() { broken(); }\n"
    (note,) = same_as_literal(jitbench, source, "1")
    assert "k.cu(2)" in note


def test_an_assertion_still_guards_a_sweep(jitbench):
    source = 'static_assert(VALUE % 2 == 0, "even only");\n' + KERNEL
    even, odd = build(jitbench, source, "params: {VALUE: [2, 3]}\ndefines: [VALUE]", code=1)
    assert even["status"] == "compiled"
    assert "even only" in odd["message"]


@pytest.mark.parametrize(
    ("top", "more"),
    [
        ("#include <lib.h>", "include: [inc]\n"),
        ('#define LIB "inc/lib.h"\n#include LIB', ""),
        ("#define TEXT(x) #x\n#include TEXT(inc/lib.h)", ""),
        ("", "flags: [-include, inc/lib.h]\n"),
    ],
    ids=["include", "macro", "macro with parameters", "flag"],
)
def test_a_header_is_prepared_however_it_is_included(jitbench, top, more):
    jitbench.write(
        "inc/lib.h", "#include <cstdio>\ninline void say() { puts(0); }\nconst int VALUE = 5;"
    )
    same_as_literal(jitbench, top + "\n", "5", more)


@pytest.mark.parametrize("by_flag", [False, True])
def test_a_header_with_an_absolute_path_is_the_users(jitbench, by_flag):
    header = jitbench.write("inc/lib.h", "const int five = 5;")
    top, more = ("", "flags: [-include, inc/lib.h]\n") if by_flag else (f'#include "{header}"', "")
    same_as_literal(jitbench, top + "\n#define VALUE five\n", "5", more)


def test_default_device_keeps_the_functions_that_are_called(jitbench):
    source = """
        #include <cstdio>
        int six() { return 6; }
        int main() { fprintf(stderr, "%d", six()); }
        #define VALUE six()
        """
    same_as_literal(jitbench, source, "6", "flags: [-default-device]\n")


def test_init_and_expect_see_the_stand_ins_and_the_sources_types(jitbench):
    jitbench.write(
        "k.cu",
        """
        #include <iostream>
        struct Cell { float x; void show() { std::cout << x; } };
        __global__ void k(Cell *cells, float *out) {}
        int main() {}
        """,
    )
    args = """args:
      - {name: cells, type: Cell, count: 4, role: inout, init: {x: "sqrt(i)"}, expect: "cells[i]"}
      - {name: out, type: float, count: 4, role: out, expect: "std::max(pow(i, 2), DBL_MIN)"}
    """
    assert jitbench.spec("compile", HEAD + args).points[0]["status"] == "compiled"


CUB = """
    #include <cub/warp/warp_reduce.cuh>
    #include "scale.h"
    __global__ void k(float *out) {
        __shared__ cub::WarpReduce<float, LANES>::TempStorage storage;
        *out = cub::WarpReduce<float, LANES>(storage).Sum(*out) * scale;
    }
    """


@pytest.mark.once
def test_a_precompiled_header_changes_no_code_and_hides_no_edit(jitbench, toolkit):
    toolkit.need(12, 9)  # for CUB under NVRTC

    def sweep(lanes, keep):
        spec = HEAD + OUT + f"params: {{LANES: {lanes}}}\ndefines: [LANES]"
        points = jitbench.spec("compile", spec, "--jobs", 1, "--keep", keep).points
        logs = [path.read_text() for path in (jitbench.folder / keep).glob("*.log")]
        assert not any("PCH" in log for log in logs)
        return [p["build"] for p in points], sum("using precompiled" in log for log in logs)

    jitbench.write("k.cu", CUB)
    jitbench.write("scale.h", "const float scale = 2;")
    builds, uses = sweep([2, 4, 8, 16, 32], "many")
    assert uses >= 3
    assert len({build["code_hash"] for build in builds}) == 5
    jitbench.write("scale.h", "const float scale = 1 + 1;")
    (alone,), uses = sweep([32], "one")
    assert (uses, alone["cached"]) == (0, False)
    assert (alone["code_hash"], alone["options"]) == (
        builds[-1]["code_hash"],
        builds[-1]["options"],
    )


def test_a_tensor_map_may_not_reach_past_its_buffer(jitbench):
    jitbench.write(
        "k.cu", "#include <cuda.h>\n__global__ void k(const __grid_constant__ CUtensorMap m) {}"
    )
    args = """args:
      - {name: data, type: float, count: 4096}
      - {name: map, tensor_map: {of: data, dims: [64, rows], box: [8, 8]}}
    """
    text = HEAD + "sizes: {rows: [64, 65]}\npass: [map]\n" + args
    fits, spills = jitbench.spec("compile", text, code=1).points
    assert (fits["status"], spills["status"]) == ("compiled", "bad_arguments")


@pytest.mark.once
def test_no_room_for_a_precompiled_header_fails_no_build(jitbench):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    jitbench.write("k.cu", "#include <cuda/std/limits>\n" + KERNEL)
    spec = HEAD + OUT + "params: {VALUE: [1, 2, 3, 4]}\ndefines: [VALUE]"
    points = jitbench.spec("compile", spec, "--jobs", 1, preexec_fn=limit_files).points
    assert [point["status"] for point in points] == ["compiled"] * 4


def test_a_header_behind_a_stand_in_is_in_the_cache_key(jitbench, toolkit):
    toolkit.lay_out(jitbench.folder / "toolkit" / "lib")
    jitbench.write("toolkit/include/cuda_fp16.h", "")
    jitbench.write("k.cu", KERNEL.replace("VALUE", "std::numeric_limits<int>::digits"))
    hashes = set()
    for digits in (1, 2):
        limits = f"template <class> struct numeric_limits {{ enum {{ digits = {digits} }}; }};"
        jitbench.write("toolkit/include/cuda/std/limits", f"namespace cuda::std {{ {limits} }}\n")
        env = {"JITBENCH_TOOLKIT": str(jitbench.folder / "toolkit")}
        hashes.add(jitbench.spec("compile", HEAD + OUT, env=env).points[0]["build"]["code_hash"])
    assert len(hashes) == 2


def test_a_name_that_is_left_out_does_not_give_way_to_another(jitbench):
    source = """
        #include <string>
        const int size = 1;
        namespace inner { const int size = sizeof(std::string); constexpr int value = size; }
        __global__ void k(float *out) { *out = inner::value + size; }
        """
    assert "k.cu(4)" in build(jitbench, source, code=1)[0]["message"]


def test_an_overload_that_is_left_out_does_not_give_way_to_another(jitbench):
    source = """
        #include <string>
        constexpr int size(long) { return 1; }
        constexpr int size(int) { return sizeof(std::string); }
        __global__ void k(float *out) { constexpr int chosen = size(0); *out = chosen; }
        """
    assert "k.cu(5)" in build(jitbench, source, code=1)[0]["message"]


def test_a_source_that_is_written_for_nvrtcs_integers_still_builds(jitbench):
    source = "__global__ void k(float *out) { atomicAdd((uint64_t *)out, 1); }"
    assert build(jitbench, source)[0]["status"] == "compiled"


def test_nesting_past_the_limit_is_refused(jitbench):
    source = "namespace a {" * 50_000 + KERNEL.replace("VALUE", "1") + "}" * 50_000
    (point,) = build(jitbench, source, "variants: [{name: a, compiler: auto}]", code=1)
    assert "k.cu:1: error: namespaces and classes are nested more than 256" in point["message"]
    assert "nested more than 256" in jitbench("init", "k.cu", code=2).stderr


def test_prepare_false_touches_nothing(jitbench):
    variants = "prepare: false\nvariants: [{name: a, compiler: auto}]"
    source = "#include <cuda/std/cstdint>\n__device__ int f(long long *) { return 1; }\n"
    build(jitbench, source + KERNEL.replace("VALUE", "f((int64_t *)out)"), variants)
    (point,) = build(jitbench, KERNEL.replace("VALUE", "INT_MAX"), variants, code=1)
    assert '"INT_MAX" is undefined' in point["message"]


def test_a_path_may_start_with_a_dash(jitbench):
    code = KERNEL.replace("VALUE", "1")
    jitbench.write("-a.yaml", HEAD.replace("source: k.cu", f"code: '{code}'") + OUT)
    jitbench("compile", "--", "-a.yaml")
