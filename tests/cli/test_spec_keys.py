"""What each key of a spec does, seen in the points that `check` lists and `compile` builds."""

import pytest

from specs import params, spec_with


def check(jitbench, text, *arguments):
    return jitbench.spec("check", spec_with(text), *arguments)


def build(jitbench, text, *arguments, code=0):
    return jitbench.spec("compile", spec_with(text), *arguments, code=code)


def test_the_defaults(jitbench):
    first, second = check(jitbench, "arch: null").points
    assert [first[key] for key in ("spec", "variant", "flag_set", "arch", "rank", "status")] == [
        "spec", "default", None, "native", "time", "planned",
    ]  # fmt: skip
    assert (first["sizes"], second["params"]) == ({"n": 4096}, {"block": 128})
    assert first["measure"] == {
        "cache": "cold", "timer": "auto", "span": "gpu", "submit": "direct", "streams": 1,
        "copies": "none", "margin": 0.005, "warmup": None, "samples": None, "max_time": 2,
        "timeout": 10, "load": "burst",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ("7", [7]),
        ("[1_000_000, 2e6, 0x100, 4Ki, 16Mi, 1Gi]", [10**6, 2 * 10**6, 256, 2**12, 2**24, 2**30]),
        ("[1ULL, '2', !!int '3', 1000000.0, -4, 1.5Ki]", [1, 2, 3, 10**6, -4, 1536]),
        ("[0.5f, 2, 1e-3]", [0.5, 2.0, 0.001]),
        ("[true, False]", [True, False]),
        ("[n, y, on, no, 2d, unsigned int]", ["n", "y", "on", "no", "2d", "unsigned int"]),
        ("['pair<int, float>', '']", ["pair<int, float>", ""]),
        ("{from: 1Ki, to: 64Ki, times: 4}", [1024, 4096, 16384, 65536]),
        ("{from: 1, to: 7, times: 2}", [1, 2, 4]),
        ("{from: 32, to: 96, step: 32}", [32, 64, 96]),
        ("{from: 8, to: 1, step: -3}", [8, 5, 2]),
        ("{from: 3, to: 5}", [3, 4, 5]),
        ("{from: 3, to: 3}", [3]),
        ("{from: 0, to: 0.3, step: 0.1}", [0.0, 0.1, 0.2, 0.3]),
    ],
)
def test_an_axis(jitbench, axis, values):
    listed = params(check(jitbench, f"params: {{block: 32, x: {axis}}}"), "x")
    assert repr(listed) == repr(values)  # 2, 2.0 and True differ


def test_words_that_yaml_could_read_as_booleans_are_names(jitbench):
    text = "params: {block: 1, y: 2, on: 3, no: 4}\nlaunch: {grid: [y, on, no], block: n / n}"
    assert check(jitbench, text).points[0]["launch"]["grid"] == [2, 3, 4]


def test_the_points_are_the_product_of_every_axis(jitbench):
    text = """
        sizes: {"m, n": [[64, 128], [256, 32]]}
        flag_sets: {precise: [], fast: [--use_fast_math]}
        arch: [sm_80, sm_90a, compute_80]
        variants: [{name: a}, {name: b}]
    """
    keys = ("variant", "flag_set", "arch")
    listed = [
        (*point["sizes"].values(), point["params"]["block"], *(point[key] for key in keys))
        for point in check(jitbench, text).points
    ]
    assert sorted(listed) == [
        (*size, block, variant, flags, arch)
        for size in ((64, 128), (256, 32))
        for block in (64, 128)
        for variant in "ab"
        for flags in ("fast", "precise")
        for arch in ("compute_80", "sm_80", "sm_90a")
    ]


@pytest.mark.parametrize("arch", ["sm_90", "sm90", "90", "9.0", "'9.0'", "SM_90"])
def test_spellings_of_an_arch(jitbench, arch):
    assert check(jitbench, f"arch: {arch}").points[0]["arch"] == "sm_90"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("where: block > 1", [2, 3]),
        ("where: [block > 0, block < 3]", [1, 2]),
        ("where: not block", [0]),
        ("where: '!block'", [0]),
        ("where: block == 1 or block > 1 and block != 2", [1, 3]),
        ("let: {b: a + 1, a: 2 * block}\nwhere: b == 5", [2]),
        ("let: {a: 6 / block}\nwhere: [block != 0, a < 3]", [3]),
    ],
)
def test_where_and_let(jitbench, text, kept):
    text += "\nparams: {block: [0, 1, 2, 3]}\nlaunch: {grid: 1, block: 32}"
    assert params(check(jitbench, text), "block") == kept


@pytest.mark.parametrize(
    ("launch", "grid", "block", "shared"),
    [
        ("{threads: 65, block: 32}", [3, 1, 1], [32, 1, 1], 0),
        ("{threads: [33, 8, 3], block: [16, 8]}", [3, 1, 3], [16, 8, 1], 0),
        ("{grid: [2, n / 1Ki], block: 1, shared: 8 * sizeof(f16)}", [2, 4, 1], [1, 1, 1], 16),
        ("{grid: sqrt(n), block: 32.0}", [64, 1, 1], [32, 1, 1], 0),
        ("{threads: 0, block: 32}", [0, 1, 1], [32, 1, 1], 0),
        ("{threads: 1Gi * 8, block: 8}", [2**30, 1, 1], [8, 1, 1], 0),
    ],
)
def test_launch(jitbench, launch, grid, block, shared):
    made = check(jitbench, f"launch: {launch}").points[0]["launch"]
    assert made == {"grid": grid, "block": block, "shared": shared, "launches": int(all(grid))}


def test_only_timed_launches_count_among_the_steps(jitbench):
    text = """
        steps:
          - {kernel: k, timed: false}
          - {fill: out, value: 0}
          - {kernel: k, repeat: 3, launch: {grid: 8 >> step}}
    """
    launch = check(jitbench, text).points[0]["launch"]
    assert (launch["grid"], launch["block"], launch["launches"]) == ([8, 1, 1], [64, 1, 1], 3)


def test_measure(jitbench):
    text = """
        params: {block: 32, copies: 2, state: [warm, dirty]}
        measure: {cache: $state, load: sustained, timer: events, span: wall, submit: graph,
                  streams: $(2 * copies), copies: pinned, margin: 2%, warmup: 0, samples: 1Ki, max_time: 500ms, timeout: 1min}
    """
    warm, dirty = (point["measure"] for point in check(jitbench, text).points)
    assert {**dirty, "cache": "warm"} == warm != dirty
    assert list(warm.values()) == [
        "warm", "sustained", "events", "wall", "graph", 4, "pinned", 0.02, 0, 1024, 0.5, 60,
    ]  # fmt: skip


def test_what_depends_on_an_absent_device_is_unresolved(jitbench):
    text = "launch: {grid: 2 * device.sm_count, block: block}\nwhere: device.cc >= 90"
    point = check(jitbench, text).points[0]
    assert sorted(point["unresolved"]) == ["device.cc", "device.sm_count"]
    assert point["launch"]["grid"] == [None, 1, 1]
    point = check(jitbench, text, "--set", "device.sm_count=10", "--set", "device.cc=9.0").points[0]
    assert (point["launch"]["grid"], point["unresolved"]) == ([20, 1, 1], [])


def test_a_variant_merges_mappings_and_appends_conditions(jitbench):
    text = """
        params: {block: [32, 64, 128], tile: [1, 2]}
        let: {a: 1, b: 10}
        where: block > 32
        launch: {threads: n, block: block, shared: a + b}
        measure: {cache: warm, samples: 5}
        variants:
          - {name: same}
          - {name: narrow, where: block < 128, params: {tile: null, depth: 3}}
          - {name: wide, where: null, params: {tile: 9}}
          - {name: other, let: {b: 20}, launch: {grid: 7}, measure: {samples: null}}
    """
    outcome = check(jitbench, text)
    swept = {name: [] for name in outcome.by_variant}
    for point in outcome.points:
        swept[point["variant"]].append(tuple(point["params"].values()))
    assert swept["same"] == swept["other"] == [(64, 1), (64, 2), (128, 1), (128, 2)]
    assert swept["narrow"] == [(64, 3)]
    assert swept["wide"] == [(32, 9), (64, 9), (128, 9)]
    same, other = outcome.by_variant["same"], outcome.by_variant["other"]
    assert (same["launch"]["grid"][0], same["launch"]["shared"]) == (32, 11)
    assert (other["launch"]["grid"][0], other["launch"]["shared"]) == (7, 21)
    assert (other["measure"]["cache"], other["measure"]["samples"]) == ("warm", None)


def test_a_variant_drops_the_rival_of_the_key_that_it_sets(jitbench):
    jitbench.write("k.cu", "__global__ void from_file(float *, const float *, int) {}")
    text = """
        params: {block: 32}
        variants:
          - {name: file, source: k.cu, kernel: from_file}
          - {name: steps, steps: [{kernel: k}, {kernel: k}]}
    """
    assert [point["launch"]["launches"] for point in build(jitbench, text).points] == [1, 2]


def test_a_null_that_removes_nothing_gets_a_warning(jitbench):
    assert not check(jitbench, "defines: [n]\nvariants: [{name: a, defines: {n: null}}]").stderr
    warning = check(jitbench, "variants: [{name: a, params: {blcok: null}}]").stderr
    assert warning.startswith("spec.yaml:1:31: warning: null removes nothing")


def test_anchors_and_merge_keys(jitbench):
    text = """
        x-small: &small {grid: 1, block: 32, shared: 4}
        x-large: &large {grid: 2, block: 256}
        variants:
          - &first {name: alias, launch: *small}
          - {<<: *first, name: copy}
          - {name: own_key_wins, launch: {block: 64, <<: *small}}
          - {name: first_wins, launch: {<<: [*large, *small]}}
        params: {block: 1}
    """
    launches = [point["launch"] for point in check(jitbench, text).points]
    assert [(each["grid"][0], each["block"][0], each["shared"]) for each in launches] == [
        (1, 32, 4), (1, 32, 4), (1, 64, 4), (2, 256, 4),
    ]  # fmt: skip


def test_the_baseline_comes_first_and_a_yardstick_is_labelled(jitbench):
    text = "params: {block: 32}\nvariants: [{name: a, verify: no}, {name: b}]\nbaseline: b"
    listed = [(point["variant"], point["yardstick"]) for point in check(jitbench, text).points]
    assert listed == [("b", False), ("a", True)]


def test_an_id_depends_only_on_what_names_the_point(jitbench):
    def first_id(text, *arguments):
        return check(jitbench, text, *arguments).points[0]["id"]

    axes = "params: {block: 64, tile: 4Ki}\n"
    usual = first_id(axes)
    assert usual == "4ffc07bbf3838f1b"  # results files of every version are compared by it
    assert usual == first_id("params: {tile: 4096.0, block: [64, 128]}\narch: 9.0")
    assert usual == first_id(axes + "flags: [-G]\nmeasure: {cache: warm}\ndescription: changed")
    assert usual == first_id("params: {block: 1, tile: 4Ki}", "--set", "block=0x40")
    others = [
        *(axes + more for more in ("name: b", "variants: [{name: b}]", "sizes: {n: 1}")),
        *(axes + more for more in ("flag_sets: {b: []}", "arch: sm_80", "arch: native")),
        "params: {block: 4Ki, tile: 64}",
        "params: {block: 64}\nsizes: {n: 4096, tile: 4Ki}",
    ]
    assert len({usual, *map(first_id, others)}) == 1 + len(others)


def test_native_has_the_same_id_on_any_machine(jitbench, standin):
    text = spec_with("arch: native")
    run, listed = standin.spec("run", text).points[0], jitbench.spec("check", text).points[0]
    assert (run["id"], run["arch"]) == (listed["id"], "sm_90")


def test_points_that_differ_only_in_their_launch_share_a_build(jitbench):
    text = "params: {block: [32, 64], tile: [1, 2]}\ndefines: [tile]"
    build(jitbench, text, "--keep", "kept")
    assert len(list(jitbench.folder.glob("kept/**/*.cubin"))) == 2


def holds(jitbench, assertions, text):
    """Builds the assertions under the keys in `text`."""
    jitbench.write("k.cu", f"{assertions}\n__global__ void k(float *, const float *, int) {{}}")
    return build(jitbench, f"source: k.cu\n{text}")


@pytest.mark.parametrize(
    ("assertions", "text"),
    [
        ("static_assert(TILE == 64 && BM == 32);", "let: {TILE: 2 * BM}\ndefines: [BM, TILE]"),
        ("static_assert(A == 64 && B[0] == '$');", "defines: {A: $(2 * BM), B: '\"$$\"'}"),
        ("static_assert(sizeof(R) == 8 && ON);", "defines: {R: $T, ON: $on}"),
        ("static_assert(1 / G == 0.5 && sizeof(F) == 4);", "defines: {G: $g, F: $(g)f}"),
        ("typedef int row[N]; static_assert(N == 4);", "let: {N: sqrt(16)}\ndefines: [N]"),
        ("static_assert(EMPTY 1);", "defines: {EMPTY: }"),
        ("#ifndef BM\n#define BM 1\n#endif\nstatic_assert(BM == 32);", "defines: [BM]"),
        ("#ifdef A\n#error\n#endif", "variants: [{name: a, defines: {A: null}}]"),
        (
            "#ifdef g\n#error\n#endif\nstatic_assert(BM == 32 && C == 3);",
            "defines: [BM, g]\nvariants: [{name: a, defines: {g: null, C: 3}}]",
        ),
    ],
)
def test_defines(jitbench, assertions, text):
    axes = "\nparams: {block: 1, BM: 32, T: double, on: true, g: [0.5, 2]}\nwhere: g == 2"
    assert holds(jitbench, assertions, text + axes).points[0]["status"] == "compiled"


def test_a_source_that_redefines_a_define_does_not_compile(jitbench):
    text = 'code: "#define block 32\\n__global__ void k(float *, const float *, int) {}"'
    point = build(jitbench, text + "\ndefines: [block]", code=1).points[0]
    assert point["status"] == "compile_error" and "#ifndef" in point["message"]


SIZES = {"f16": 2, "bf16": 2, "u8": 1, "c128": 16, "half": 2, "int16_t": 2, "cuFloatComplex": 8}
GENERIC = """
    code: |
      template <class A> struct box { A a; };
      template <class A> __global__ void k(A *out) {
          static_assert(sizeof(A) == bytes && sizeof(REAL) == bytes && sizeof(BOX) == bytes);
          *out = REAL();
      }
    kernel: k<$T>
    defines: {REAL: $T, BOX: box<$T>, bytes: $bytes}
    where: sizeof(T) == bytes
    args: [{name: out, type: $T, count: 1, role: out}]
    launch: {grid: 1, block: 1}
    params: {"T, bytes": ROWS}
"""


@pytest.mark.parametrize(("compiler", "names"), [("nvrtc", SIZES), ("nvcc", ["f16", "int16_t"])])
def test_a_type_name_in_the_kernel_or_a_define_gets_its_cuda_spelling(jitbench, compiler, names):
    text = GENERIC.replace("ROWS", str([[name, SIZES[name]] for name in names]))
    text = text.replace("bytes", "BYTES") + f"    compiler: {compiler}"
    assert params(build(jitbench, text), "T") == list(names)


@pytest.mark.parametrize(
    "assertions",
    [
        "enum { f16 = 7 }; static_assert(T == 7);",
        "#define PASTE(t) n_##t\n#define N(t) PASTE(t)\nconst int n_f16 = 7; static_assert(N(T) == 7);",
        '#include "names.h"\n#if T != 7\n#error\n#endif',
    ],
    ids=["declared", "pasted", "compared"],
)
def test_a_type_name_that_the_source_has_its_own_use_for_stays(jitbench, assertions):
    jitbench.write("names.h", "#define f16 7\n")
    outcome = holds(jitbench, assertions, "params: {block: 1, T: f16}\ndefines: [T]")
    assert outcome.points[0]["status"] == "compiled"


def test_paths_start_from_the_spec_and_headers_also_from_the_source(jitbench):
    for name, macro in (("src/own.h", "A"), ("more/a.h", "B"), ("flag/b.h", "C")):
        jitbench.write(f"project/{name}", f"#define {macro} 1\n")
    jitbench.write(
        "project/src/k32.cu",
        '#include "own.h"\n#include <a.h>\n#include <b.h>\nstatic_assert(A + B + C == 3);\n'
        "namespace ns { template <int N> __global__ void k(float *, const float *, int) {} }",
    )
    text = "source: src/k$block.cu\ninclude: more\nflags: -I flag\nkernel: ns::k<$block>"
    jitbench.write("project/spec.yaml", spec_with(text + "\nparams: {block: 32}"))
    assert jitbench.results("compile", "project/spec.yaml").points[0]["status"] == "compiled"


def test_flags_come_from_the_top_then_the_variant_then_the_set(jitbench):
    text = """
        params: {block: 32, fused: false}
        flags: -DTOP -fmad=$fused
        flag_sets: {one: [-DSET=$(block / 2)]}
        variants: [{name: more, flags: [-DOWN]}, {name: none, flags: null}]
    """
    more, none = (
        [option for option in point["build"]["options"] if option.startswith(("-D", "-fmad"))]
        for point in build(jitbench, text).points
    )
    assert (more, none) == (["-DTOP", "-fmad=false", "-DOWN", "-DSET=16"], ["-DSET=16"])


@pytest.mark.parametrize(
    "flags",
    [
        "-use_fast_math -fmad=false -ftz=true -prec-div=false -prec-sqrt=false -maxrregcount 40",
        "-G -dopt=on -std c++17 -D A=1 -U B -I . -restrict -extra-device-vectorization",
        "-O3 -g -m64 -Xcompiler -fPIC -isystem . -Xptxas=-O1,-v -lineinfo -include k.h",
        "--expt-relaxed-constexpr --extended-lambda --ptxas-options -dlcm=cg",
        "-default-device --minimal --device-int128",
    ],
)
def test_both_compilers_take_flags_in_either_spelling(jitbench, flags):
    jitbench.write("k.h", "\n")
    text = f"flags: {flags}\nvariants: [{{name: a}}, {{name: b, compiler: nvcc}}]"
    points = build(jitbench, text, "--only", "block=64").points
    assert [point["status"] for point in points] == ["compiled"] * 2


@pytest.mark.parametrize(
    ("items", "status"),
    [
        ("[out, in + n / 2, n / 4]", "compiled"),
        ("['block > 64 ? out : null', null, 2.0]", "compiled"),
        ("[out, in, 1 << 31]", "bad_arguments"),
        ("[out, in, 0.5]", "bad_arguments"),
        ("[out, in]", "bad_arguments"),
        ("[out, n, in]", "bad_arguments"),
    ],
)
def test_what_is_passed_must_fit_the_kernel(jitbench, items, status):
    outcome = build(jitbench, f"pass: {items}", code=int(status != "compiled"))
    assert {point["status"] for point in outcome.points} == {status}
