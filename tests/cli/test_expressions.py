"""Random expressions give what the C compiler's give, and fail where C's have no value."""

import random
import subprocess

import pytest

from specs import refusal, spec_with

NAMES = {"a": 7, "b": -13, "c": 4096, "z": 0, "big": 2**62, "x": 0.375, "y": -2.5}
INTEGERS = ["a", "b", "c", "z", "big", "0", "1", "2", "3", "5", "31", "0x100", "1000003"]
DOUBLES = ["x", "y", "0.5", "2.0", "0.1", "1e3", "1e200"]

# For each operator: whether it takes doubles, and whether it then gives one.
ARITHMETIC, INTEGRAL, TRUTH = (True, True), (False, False), (True, False)
LEVELS = [
    {"||": TRUTH},
    {"&&": TRUTH},
    {"|": INTEGRAL},
    {"&": INTEGRAL},
    {"==": TRUTH, "!=": TRUTH},
    {"<": TRUTH, "<=": TRUTH, ">": TRUTH, ">=": TRUTH},
    {"<<": INTEGRAL, ">>": INTEGRAL},
    {"+": ARITHMETIC, "-": ARITHMETIC},
    {"*": ARITHMETIC, "/": ARITHMETIC, "%": INTEGRAL},
]
OPERATORS = [(op, level, kind) for level, ops in enumerate(LEVELS) for op, kind in ops.items()]
CHOICE, PREFIX = -1, len(LEVELS)


def tokens(rng, depth, doubles, least=CHOICE):
    """With only the parentheses that C needs, so that precedence is tested too."""
    if depth == 0:
        return [rng.choice(DOUBLES if doubles and rng.random() < 0.3 else INTEGERS)]

    def part(doubles=doubles, least=CHOICE):
        return tokens(rng, rng.randrange(depth), doubles, least)

    form, level = rng.random(), PREFIX
    if form < 0.1:
        text = [rng.choice("-!+"), *part(least=PREFIX)]
    elif form < 0.2:
        text, level = [*part(True, 0), "?", *part(), ":", *part()], CHOICE
    elif form < 0.3:
        name = rng.choice(["min", "max", "cdiv", "pow"] if doubles else ["min", "max", "cdiv"])
        takes_doubles = doubles and name != "cdiv"
        text = [name, "(", *part(takes_doubles), ",", *part(takes_doubles), ")"]
    elif form < 0.4:
        name = rng.choice(["abs", "sqrt", "log2", "floor"]) if doubles else "abs"
        # floor of an integer stays one, unlike C's.
        text = [name, "(", *(["x", "*"] if name == "floor" else []), *part(least=PREFIX), ")"]
    else:
        op, level, (takes_doubles, gives_double) = rng.choice(
            [each for each in OPERATORS for _ in range(3 if each[2] == ARITHMETIC else 1)]
        )
        inner = takes_doubles and (doubles or not gives_double)
        left = part(inner, level + (op[0] in "=!<>"))  # comparisons may not chain
        if op in ("<<", ">>"):  # C shifts no negative number left, and a comparison only as an int
            left = ["abs", "(", *left, ")"] if op == "<<" else ["z", "-", *part(False, PREFIX)]
        text = [*left, op, *part(inner, level + 1)]
    return text if level >= least else ["(", *text, ")"]


PROGRAM = r"""
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

typedef long long whole;
static sigjmp_buf back;
static void trapped(int number) { siglongjmp(back, number); }

// Calls keep the compiler from folding away an operation that has no value.
static whole I(whole value) { return value; }
static double D(double value) { return value; }
static whole imin(whole p, whole q) { return p < q ? p : q; }
static whole imax(whole p, whole q) { return p > q ? p : q; }
static whole iabs(whole p) { return p < 0 ? -p : p; }
static whole cdiv(whole p, whole q) { return p / q + ((long double)(p % q) / q > 0); }
#define IS_DOUBLE(e) _Generic((e), double: 1, default: 0)
#define min(p, q) _Generic((p) + (q), double: fmin, default: imin)(p, q)
#define max(p, q) _Generic((p) + (q), double: fmax, default: imax)(p, q)
#define abs(p) _Generic((p), double: fabs, default: iabs)(p)
#define SHOW(e) \
    if (sigsetjmp(back, 1) == 0) { \
        feclearexcept(FE_ALL_EXCEPT); \
        volatile __typeof__(e) value = (e); \
        if (fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO)) puts("none"); \
        else if (IS_DOUBLE(e)) printf("%.17e\n", (double)value); \
        else printf("%lld\n", (whole)value); \
    } else puts("none");

int main(void) {
    signal(SIGILL, trapped);
    signal(SIGTRAP, trapped);
"""


def in_c(token):
    value = NAMES.get(token, token)
    return f"I({value})" if token in INTEGERS else f"D({value})" if token in DOUBLES else token


def answers_of_c(folder, expressions):
    """An int, a float, or None for overflow, division by zero and the like."""
    lines = "".join(f"SHOW({' '.join(map(in_c, each))})\n" for each in expressions)
    (folder / "answers.c").write_text(PROGRAM + lines + "}\n")
    traps = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    exact = ["-fno-builtin", "-ffp-contract=off"]
    command = ["cc", "-std=gnu17", "-w", *traps, *exact, "answers.c", "-o", "answers", "-lm"]
    subprocess.run(command, cwd=folder, check=True)
    printed = subprocess.check_output([folder / "answers"], text=True).split()
    return [
        None if text == "none" else float(text) if "." in text else int(text) for text in printed
    ]


@pytest.mark.parametrize("seed", range(2))
def test_against_the_c_compiler(jitbench, seed):
    rng = random.Random(seed)
    expressions = [tokens(rng, rng.randint(1, 5), True) for _ in range(500)]
    texts = [" ".join(each) for each in expressions]
    answers = list(zip(texts, answers_of_c(jitbench.folder, expressions), strict=True))
    valued = [(text, answer) for text, answer in answers if answer is not None]
    assert 350 < len(valued) < 490 and sum(type(answer) is float for _, answer in valued) > 50

    # A build's options show the values. Halving 1 shows the type.
    axes = f"params: {dict(NAMES, block=1)}\n"
    flags = [f"-DE{i}=$({text}),$((({text}) * 0 + 1) / 2)" for i, (text, _) in enumerate(valued)]
    options = jitbench.spec("compile", spec_with(f"{axes}flags: {flags}")).points[0]["build"]
    shown = [option.split("=")[1] for option in options["options"] if option.startswith("-DE")]
    for (text, answer), both in zip(valued, shown, strict=True):
        value, half = both.split(",")
        assert ((float if half == "0.5" else int)(value), half == "0.5") == (
            answer,
            type(answer) is float,
        ), text

    for text, answer in answers:
        if answer is None:
            refusal(jitbench, spec_with(f"{axes}where: '{text}'"), "'where'", line=2)
