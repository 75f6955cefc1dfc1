"""Each mistake in a spec is refused with its place, its line, its cause and a fix."""

import re

import pytest
from harness import CASES

from specs import refusal, spec_with


@pytest.mark.parametrize("path", sorted(CASES.glob("refused/*.yaml")), ids=lambda path: path.stem)
def test_saved_mistakes(jitbench, path):
    line, word = re.match(r"# line (\d+): (\S+)", path.read_text()).groups()
    assert word in refusal(jitbench, path.read_bytes(), line=int(line))


def arg(keys):
    return f"args: [{{name: a, {keys}}}]"


def buffer(keys):
    return arg(f"type: float, count: n, {keys}")


# The mistake is on the last line of each text. After it come words that the message must have.
YAML_TRAPS = [
    ("where: ! block", "negation", "quotes", "'not'"),
    ("where: !block", "negation", "quotes", "'not'"),
    ("where:\n- !(block > 64)", "negation"),
    ("description: !!binary aGk=", "'!!binary'", "safe_dump"),
    ("launch: {grid: cdiv(n, 32), block: 32}", "'cdiv(n'", "quotes"),
    ("pass: [out, in, min(n, 32)]", "'min(n'", "quotes"),
    ("variants: [{name: a, kernel: reduce<$block, 4>}]", "'reduce<$block'", "quotes"),
    ("params: {block: 1, T: [int, pair<int, float>]}", "'pair<int'", "quotes"),
    ("params: {block: 1, T: [tuple<int, int, int>]}", "'tuple<int'", "quotes"),
    ("flags: [-Xptxas=-O1,-v]", "'-Xptxas=-O1'", "quotes"),
    ("flags: [-Xptxas -O1,-v]", "'-Xptxas -O1'", "quotes"),
    ("flags: [-Xptxas, -O1,-v]", "'-O1'", "quotes"),
    ("flags: [--ptxas-options=-O1,-v]", "quotes"),
    ("flags: [-diag-suppress=177,550]", "'-diag-suppress=177'", "quotes"),
    ("flag_sets: {low: -Xptxas=-O1,-v}", "'-Xptxas=-O1'", "quotes"),
    ("launch: {threads: n, block: 16, 16}", "'16'", "[a, b]"),
    ("sizes: {n: 1,000}", "comma", "1000"),
    ("let:\n  a: n > 1 ? 2 : 3", "? :", "quotes"),
    ("let: {a: n > 1 ? 2 : 3}", "? :", "quotes"),
    ("where:\n- n > 1 ? 2 : 3", "? :", "quotes"),
    ("pass: [out, in, n ? 1 : 2]", "? :", "quotes"),
    (buffer("role: out, expect: in[i]"), "brackets", "quotes"),
    ("launch:\n\tblock: 32", "tabs", "spaces"),
    ("launch:\n  block: 32\n\tgrid: 1", "tabs", "spaces"),
    ("launch: {block:32, grid: 1}", "space after the colon"),
    ("params: {block:[64, 128]}", "space after the colon"),
    ("flags: [-lineinfo", "closed"),
    ("flags: [-I${CUDA_HOME}/include]", "never read the environment"),
    ('source: "data\\file.cu"', "U+000C", "backslash"),
    ('source: "src\\kernel.cu"', "backslash"),
    ('source: "C:\\Users\\k.cu"', "backslash"),
    ("code:\n  int a;\n  #define B\n  int c;", "code: |"),
    ("code:\n  int a;\n  struct s { public: int b; };", "code: |"),
    ("launch: *usual", "'*usual'", "'&usual'"),
    ("x-loop: &a [*a]", "'*a'"),
    ("x-a: &a {}\nlet:\n  <<: *a\n  <<: *a", "repeated", "[*a, *b]"),
    ("let: {<<: 1}", "mapping"),
    ("sizes: {[m, n]: [[1, 2]]}", '"m, n"'),
    ("```yaml", "Markdown"),
    ("%TAG ! tag:example.com,2000:", "tags"),
]

NUMBERS = [
    ("sizes: {n: [1,000]}", "1000", "1Ki"),
    ("sizes:\n  n: 1,000", "1000", "1Ki"),
    ("sizes:\n  n: 1.000.000", "1000"),
    ("sizes:\n  n: 4 096", "1000"),
    ("sizes: {n: 010}", "octal", "1000", "1Ki"),
    ("sizes: {n: 1K}", "1Ki", "1000"),
    ("sizes: {n: 4KB}", "4Ki", "4000"),
    ("sizes: {n: 16MiB}", "16Mi"),
    ("sizes: {n: 1 << 20}", "'let'"),
    ("sizes: {n: 9223372036854775808}", "64 bits"),
    ("sizes: {n: 1e999}", "64 bits"),
    ("let: {a: 4KB}", "4Ki"),
    ("let: {a: 010}", "octal"),
    ("let:\n  a: 1,000", "1000"),
    ("let:\n  a: 1'000", "1_000"),
    ("measure: {margin: 5}", "0.5%"),
    ("measure:\n  margin: 0,5%", "0.5%"),
    ("measure: {timeout: 1m}", "1min"),
    ("measure: {max_time: 0}", "positive"),
    ("measure: {samples: block}", "$name"),
    ("measure: {streams: 65}", "1 to 64"),
    ("measure: {cache: wram}", "'warm'"),
    ("search: {budget: 0}", "positive"),
    ("version: 2", "version 1"),
]

EXPRESSIONS = [
    ("let: {a: ceil(n / block)}", "cdiv"),
    ("let: {a: n // block}", "'/'"),
    ("let: {a: 2 ** 10}", "pow"),
    ("let: {a: 2 ^ 10}", "pow"),
    ("where: 32 <= block <= 256", "&&"),
    ("where: block = 64", "'=='"),
    ("where: block in (1)", "||"),
    ("let: {a: 1 if n else 2}", "? a : b"),
    ("let: {a: $n}", "write n, not $n"),
    ("let: {a: (size_t)n * 4}", "casts"),
    ("let: {a: n & ~31}", "complement"),
    ("let: {a: n +}", "at the end"),
    ("let: {a: sqr(n)}", "'sqrt'"),
    ("let: {a: cdiv(n)}", "second argument"),
    ("let: {a: blokc}", "'block'"),
    ("let: {a: device.sm_cuont}", "'device.sm_count'"),
    ("let: {a: b, b: c, c: a}", "a -> b -> c -> a"),
    ("let: {n: 1}", "already a size"),
    ("let: {True: 1}", "cannot be a name"),
    ("params: {block: 1, mode: [on, off]}\nwhere: mode == on", 'quotes: "on"'),
    ("params: {block: 1, mode: [on, off]}\nwhere: mode", "true or false", "mode = on"),
    ("metrics: {bytes: n * 1Gi * 1Gi}", "overflow", "n = 4096"),
    ("metrics: {bytes: 1 << 64}", "shift"),
    ("metrics: {bytes: sqrt(-1)}", "not a number"),
    ("metrics: {bytes: n % 0}", "division by zero"),
    ("metrics: {bytes: 1.0 / 0}", "division by zero"),
    ("metrics: {bytes: -n}", "at least 0"),
    ("metrics: {bytes: in * 2}", "a buffer"),
    ("metrics: {bytes: sizeof(in)}", "built-in type"),
    ("launch: {grid: n / 3.0, block: 32}", "whole number", "cdiv"),
    ("launch: {grid: step, block: 32}", "'repeat'"),
    ("launch: {grid: 1, block: 'dim3(4, 4)'}", "[16, 16]"),
    ("launch: {grid: 1, block: 1, carveout: 50%}", "50 for a carveout"),
    ("kernel: k<$>", "$$"),
    ("defines: {P: $in}", "cannot go into text"),
]

FLAGS = [
    *(
        (f"flags: {flags}", "'arch")
        for flags in (
            "[-arch=sm_90]",
            "-arch sm_90",
            "--gpu-architecture=sm_90",
            "-gencode arch=compute_90,code=sm_90",
            "[-gencode=arch=compute_90,code=sm_90]",
            "-O3 -o a.out",
            "[-c]",
            "[-lineinfo -cubin]",
        )
    ),
    ("flag_sets: {old: [-arch=sm_80]}", "'arch"),
    ("flags: -I$(CUDA_HOME)/include", "never read the environment"),
    ("flags: $NVCCFLAGS", "never read the environment"),
    ("include: $(CUDA_HOME)/include", "never read the environment"),
    ("source: ${HOME}/k.cu", "never read the environment"),
    ("flags: [--use-fast-math]", "'--use_fast_math'"),
    ("flags: [lineinfo]", "start it with '-'"),
    ("flags: nvcc -O3", "compiler's name"),
    ("flags: -O3 k.cu", "'source'"),
    ('flags: -DA="1', "quote"),
]

CHARACTERS = [
    ("name: \u201crelu\u201d", "curly quote", "U+201C"),
    ("let: {a: 1, b: \u2018a\u2019}", "curly quote", "U+2018"),
    ("flags: [\u2013use_fast_math]", "en dash", "U+2013"),
    ("flags: |\n  -O3\n  \u2013lineinfo", "en dash"),
    ("let:\u00a0{a: 1}", "no-break space", "U+00A0"),
    ("let:\n\u00a0\u00a0a: 1", "no-break space"),
    ("let: {a: 2\u00a0* n}", "no-break space"),
    ("let: {a: 2 \u00d7 n}", "U+00D7", "*"),
    ("where: block \u2264 64", "U+2264", "<="),
    ("let: {a\u200b: 1}", "zero-width"),
    ("source: \u201ck.cu\u201d", "curly quote"),
    ("name: a\ndescription: a\x1b[0m", "U+001B"),
    ("name: a\n# \x00", "U+0000"),
    ("name: a\n\x1a", "U+001A"),
    ('name: "a\\0b"', "U+0000"),
]

STRUCTURE = [
    ("sizes: {n: []}", "'n' is empty"),
    ("sizes:\n  n:", "'n' is empty"),
    ("sizes: {n: {from: 8, to: 1}}", "empty", "'to'"),
    ("sizes: {n: {from: 1, to: 8, step: 0}}", "'step' cannot be 0"),
    ("sizes: {n: {from: 1, to: 8, times: 1}}", "above 1"),
    ("sizes: {n: {from: 0, to: 8, times: 2}}", "above 0"),
    ("sizes: {n: {from: 1, to: 8, step: 1, times: 2}}", "both"),
    ("sizes: {n: {from: 1}}", "no 'to'"),
    ("sizes: {n: {form: 1, to: 2}}", "'from'"),
    ("sizes: {n: {from: 1, to: block}}", "must be a number"),
    ("sizes: {n: [1Ki, 1024]}", "1024 twice"),
    ("sizes: {n: 1, x: [0.0, -0.0]}", "twice"),
    ('sizes: {"m, n": [[1, 2], [3]]}', "2 values"),
    ("sizes:\n  n: 1\n  T: float, double", "not a list", "[a, b]"),
    ("sizes: [1, 2]", "mapping"),
    ("flag_sets: {}", "empty"),
    ("arch: []", "empty"),
    ("arch: H100", "sm_90"),
    ("arch: [90, sm_90]", "repeated"),
    ("arch: sm_80,sm_90", "[sm_80, sm_90]"),
    ("parity: {band: wide}", "percentage"),
    ("parity: {against: [a, b]}", "single value"),
    ("include: ''", "empty"),
    ("variants: [{name: a, where: tile}]", "of the variant 'a'"),
    ("reference: {let: {a: tile}}", "of the reference"),
    ('params: {"block, m": [[1, 2]]}\nvariants: [{name: a, params: {m: 3}}]', "as a whole"),
    ("where: block > 1024", "leaves no point"),
    ("variants: []", "empty"),
    ("variants: [plain]", "a variant must be a mapping"),
    ("variants: [{kernel: k}]", "'name'"),
    ("variants:\n- {name: a}\n- {name: a}", "already on line 2"),
    ("variants: [{name: a, kernal: k}]", "'kernel'"),
    ("variants: [{name: a, sizes: {n: 1}}]", "top level"),
    ("variants: [{name: a, block: 32}]", "under 'launch'"),
    ("variants: [{name: a, params: {tile: }}]", "'tile' is empty"),
    ("variants: [{name: a, verify: maybe}]", "true or false"),
    ("variants: [{name: plain}]\nbaseline: plian", "'plain'"),
    ("baseline: [a]", "single value"),
    ("name: ''", "empty"),
    ("kernel: ''", "empty"),
    ("kernel: k<<<1, 2>>>", "'launch'"),
    ("kernel: k(out, in)", "'pass'"),
    ("compiler: $block", "no $name"),
    ("compiler: nvrct", "'nvrtc'"),
    ("source: missing.cu", "missing.cu", "relative to the spec"),
    ("source: spce.yaml", "'spec.yaml'"),
    ("source: src\\k.cu", "with /"),
    ("source: ~/k.cu", "~ is not expanded"),
    ("source: .", "directory"),
    ("include: [nowhere]", "no folder"),
    ("defines: [A=1]", "{NAME: value}"),
    ("launch: {block: 32, grid: 1, threads: 32}", "both"),
    ("launch: {block: 0, grid: 1}", "at least 1"),
    ("launch: {block: 32, grid: -1}", "at least 0"),
    ("launch: {block: 32, grid: 1, carveout: 4Ki}", "percentage"),
    ("launch: {block: 32}\nkernel: k", "'grid' or 'threads'"),
    ("steps: [{repeat: 2}]", "'kernel', 'call' or 'fill'"),
    ("steps: [{fill: n}]", "must name a buffer"),
    ("steps: [{fill: in, pass: [1]}]", "either"),
    ("steps: [{kernel: k, timed: false}]", "no timed step"),
    ("steps: [{kernel: k}, {kernel: k, timed: false}]", "leading"),
    ("reference: {params: {a: 1}}", "'params'"),
    ("reference: {where: n > 1}", "'where'"),
    ("reference: {host: f, kernel: k}", "host reference", "'kernel'"),
]

ARGS = [
    ("args: {a: 1}", "list"),
    ("args: [{type: int, value: 1}]", "'name'"),
    (arg("type: float"), "'count' or a 'value'"),
    (arg("count: n"), "'type'"),
    (arg("value: [1, 2]"), "'type'"),
    (arg("type: flaot, count: n"), "'float'"),
    (arg("type: float32, count: n"), "'f32'"),
    (arg("type: u64, value: 0x10000000000000000"), "fits u64"),
    (arg("type: u64, value: 0xffffffffffffffff - 1"), "too large", "cpp"),
    (arg("type: e4m3, value: INFINITY"), "fits e4m3"),
    (buffer("init: ''"), "empty"),
    (arg("type: float, count: sizeof(Nothing)"), "no such type"),
    (arg("type: block, count: n"), "$block"),
    (arg("type: u8, value: 256"), "fits u8"),
    (arg("type: int, value: 0.5"), "fits int"),
    (arg("type: f16, value: 1e5"), "fits f16"),
    (arg("type: int, value: {x: 1}"), "no field 'x'"),
    (arg("type: int, value: 1, count: 1"), "by value"),
    (arg("type: float, count: -n"), "at least 0"),
    (buffer("expect: 0"), "'role: out'"),
    (buffer("role: out, init: 0"), "'role: inout'"),
    (buffer("role: scratch, expect: 0"), "never checked"),
    (buffer("role: out, exact: true, rtol: 1"), "exactly"),
    (buffer("role: out, outliers: 100%"), "below 100%"),
    (buffer("role: out, expect: 'a[i]'"), "no contents"),
    (buffer("init: 'a[i - 1]'"), "earlier buffers"),
    (buffer("init: [1, 2, 3]"), "cannot be a list"),
    (buffer("init: data.npy"), "{file: "),
    (buffer("init: {return 1;}"), "quotes"),
    (arg("tensor_map: {of: n, dims: 1, box: 1}"), "must name a buffer"),
    (arg("tensor_map: {dims: 1}"), "'of'"),
]

MISTAKES = YAML_TRAPS + NUMBERS + EXPRESSIONS + FLAGS + CHARACTERS + STRUCTURE + ARGS


@pytest.mark.parametrize("case", MISTAKES, ids=lambda case: ascii(case[0])[1:-1])
def test_mistake(jitbench, case):
    text, *words = case
    refusal(jitbench, spec_with(text), *words, line=text.count("\n") + 1)


@pytest.mark.parametrize(
    ("text", "line", "word"),
    [
        (b"", 1, "empty"),
        (b"# only a comment\n", 1, "empty"),
        (b"\xef\xbb\xbf", 1, "empty"),
        (b"- a\n- b\n", 1, "mapping"),
        (b"name: a\n---\nname: b\n", 3, "second"),
        (b"name: a\n# caf\xe9\n", 2, "0xE9"),
        (b"name: a\r\n\r\nname: \xff\r\n", 3, "0xFF"),
        ("name: a\nparms: 1\n".encode("utf-16"), 2, "'params'"),
        (b"name: a\nflags: [-G,\n  -O3,", 2, "closed"),
        (b"name: a\nwhere: |", 2, "expected"),
        (b"kernel: k\n", 1, "source"),
        (b"code: x\n", 1, "'kernel'"),
        (spec_with("x-f: &f [\u2013G]\nflags: *f").encode(), 1, "en dash"),
        (spec_with("rank: flops").encode(), 1, "metrics"),
        (spec_with("measure: {margin: $(block)%}").encode(), 1, "'sizes'"),
    ],
)
def test_mistake_in_the_whole_file(jitbench, text, line, word):
    refusal(jitbench, text, word, line=line)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("let: {a: 1 + nope}", 14),
        ("let: {a: '1 + nope'}", 15),
        ("description: d\nflags: -O3 -DA=\u00e9$nope", 18),
        ("where: |\n    1 + nope", 9),
        ("defines: [block, nope]", 18),
    ],
)
def test_the_caret_stands_under_the_cause(jitbench, text, column):
    message = refusal(jitbench, spec_with(text))
    assert re.match(rf"spec\.yaml:\d+:{column}: ", message), message
    quoted, caret = message.splitlines()[1:3]
    assert quoted[caret.index("^") :].startswith("nope")


@pytest.mark.parametrize(
    "text",
    [
        "code: >\n  #define A\n  __global__ void k() {}",
        "code:\n  #define A\n  __global__ void k() {}",
        "code:\n  __global__ void k()\n  {}",
        "code: __global__ void k() {}\n  #define A",
    ],
)
def test_code_that_yaml_would_mangle_gets_one_warning(jitbench, text):
    outcome = jitbench.spec("check", spec_with(text + "\nvariants: [{name: a}, {name: b}]"))
    assert len(re.findall(r"^spec\.yaml:\d+:\d+: warning: .*'code: \|'", outcome.stderr, re.M)) == 1


def test_a_comma_that_may_group_thousands_gets_a_warning(jitbench):
    assert "warning" in jitbench.spec("check", spec_with("sizes: {n: [4096, 65,536]}")).stderr
    assert not jitbench.spec("check", spec_with("sizes: {n: [64,128,256]}")).stderr


def test_files_that_are_no_spec(jitbench):
    assert "missing.yaml: No such file" in jitbench("check", "missing.yaml", code=2).stderr
    assert "directory" in jitbench("check", ".", code=2).stderr
    assert "jitbench init" in jitbench("check", CASES / "mix.cu", code=2).stderr
