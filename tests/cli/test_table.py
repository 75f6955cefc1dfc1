"""The terminal's table, its closing words and the progress bar."""

import os
import pty
import re
import unicodedata

import made_up
import pytest
from harness import CASES, SCRIPTED
from made_up import contest, point, report


def words(outcome):
    return " ".join(outcome.stdout.split())


def rows(outcome):
    return [line.split() for line in outcome.stdout.split("\n\n", 2)[2].splitlines() if line]


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)


def test_points_are_ranked_within_each_problem_under_the_axes_that_vary(jitbench):
    points = [
        each
        for n, medians in {1024: (3, 1, 2), 1 << 20: (4, 6, 5)}.items()
        for each in contest(
            *(
                point("a", median, sizes={"n": n}, params={"block": block, "unroll": 4})
                for block, median in zip((32, 64, 128), medians, strict=True)
            )
        )
    ]
    outcome = report(jitbench, points)
    assert "demo: 6 points; variant=a unroll=4 arch=sm_90" in outcome.stdout
    assert [row[:3] for row in rows(outcome)[:7]] == [
        ["n", "block", "median"],
        ["*", "1024", "64"],
        ["1024", "128", "2.00"],
        ["1024", "32", "3.00"],
        ["*", "1Mi", "32"],
        ["1Mi", "128", "5.00"],
        ["1Mi", "64", "6.00"],
    ]


@pytest.mark.parametrize(
    ("median", "cell", "verdict"),
    [
        (4.33, "2.31x faster", "It is 2.31x faster than the baseline, a (99% interval 2.31x to 2.31x)."),
        (8, "1.25x faster", "It is 1.25x faster than the baseline, a (99% interval 1.249x to 1.251x)."),
        (9.7, "3.0% faster", "It is 3.0% faster than the baseline, a (99% interval 2.90% to 3.10%)."),
        (10.02, "+0.20% same", "a leads at 10.00 us. It ties with b, within the 0.5% margin."),
        (10.06, "0.60% slower", "The next, b, is 0.60% slower (99% interval 0.50% to 0.70%)."),
        (30, "3.00x slower", "a wins at 10.00 us. The next, b, is 3.00x slower"),
    ],
)  # fmt: skip
def test_a_gap_is_said_in_plain_words(jitbench, median, cell, verdict):
    text = words(report(jitbench, contest(point("a", 10), point("b", median))))
    assert f"1.0% {cell} " in text
    assert verdict in text


def test_the_verdict_claims_no_more_than_was_measured(jitbench):
    points = contest(point("a", 10), point("b", 10.01), point("c", 11), point("d", 12))
    points[1]["versus_leader"]["verdict"] = "unclear"
    del points[2]["versus_leader"]
    assert "The next, c, is 1.10x slower" in words(report(jitbench, points))  # a is its baseline
    points[2]["versus"]["baseline"] = points[3]["id"]
    assert words(report(jitbench, points)).endswith(
        "a leads at 10.00 us. It could not be told apart from b. The next, c, runs at 11.00 us."
    )
    cut_short = words(report(jitbench, [point("a", 10), point("b", 20)], code=1, complete=False))
    assert "Incomplete" in cut_short and "wins" not in cut_short


def test_a_yardstick_never_wins(jitbench):
    text = words(report(jitbench, contest(point("a", 10), point("copy", 8, yardstick=True))))
    assert "a runs at 10.00 us. It reaches 80.0% of the speed of the yardstick, copy." in text
    assert "2 ok (1 verified against 'expect'; 1 timed as a yardstick, unverified)." in text


def test_unverified_points_are_called_so(jitbench):
    points = [point(sizes={"n": n}, verify={"against": "none"}) for n in range(5)]
    assert "5 ok (unverified, for lack of an 'expect' or a 'reference')." in words(
        report(jitbench, points)
    )


def test_a_long_sweep_shows_its_leaders_and_baseline_unless_all_are_asked_for(jitbench):
    points = made_up.tiles(7)
    short, long = report(jitbench, points), report(jitbench, points, "--all")
    assert rows(short)[1][:3] == ["*", "3", "2"] and "baseline" in rows(short)[11]
    assert "... and 38 more points; --all shows them." in short.stdout
    assert sum("us" in row[:5] for row in rows(long)) == 49 and "--all" not in long.stdout


def test_nothing_is_wider_than_100_columns(jitbench):
    crowded = [
        point("very_long_name_" * 12 + str(n), 10 + n, params={f"parameter_{i}": n for i in range(24)})
        for n in range(2)
    ]  # fmt: skip
    wide = contest(point("\u65e5\u672c" * 40, 10), point("b", 12))
    for points in (contest(*crowded), wide, made_up.hostile()):
        outcome = report(jitbench, points, code=None)
        assert max(map(width, outcome.stdout.splitlines())) <= 100
        assert "10.00 us" in outcome.stdout
        assert not set(outcome.stdout + outcome.stderr) & set("\x01\x1b\u202e")


def test_a_warning_is_given_once_a_run(jitbench):
    points = [
        point(
            variant, sizes={"n": n}, spec=spec, warnings=["near the L2"] * (spec == "x" or n == 1)
        )
        for spec in "xy"
        for n in (1, 2)
        for variant in "ab"
    ]
    points[0]["warnings"].append("it printed")
    assert report(jitbench, points).stderr.splitlines() == [
        "warning: x; y n=1: near the L2",
        "warning: x n=1 a: it printed",
    ]


def test_a_failure_that_points_share_is_shown_once(jitbench):
    points = [point(params={"b": b}, status="compile_error", message="no ';'") for b in range(5)]
    outcome = report(jitbench, points, code=1)
    assert "compile_error: b=0; b=1; b=2; and 2 more\n  no ';'\n" in outcome.stdout
    assert outcome.stdout.count("no ';'") == 1


def test_a_flag_that_did_nothing_is_pointed_out(standin, jitbench):
    assert "precise and host_only have identical machine code and launch." in words(
        standin("run", CASES / "mix.yaml")
    )
    built = words(jitbench("compile", CASES / "mix.yaml", "--arch", "sm_90"))
    assert "Nothing was run or timed. precise and host_only have identical machine code." in built


def scripted(count):
    return f"""
        code: '{SCRIPTED}'
        kernel: scripted
        params: {{us: {{from: 1000, to: {1000 * count}, step: 1000}}}}
        pass: [us, 0, 0, null]
        launch: {{grid: 1, block: 1}}
        """


def test_energy_is_shown_for_the_leader(standin):
    outcome = standin.spec("run", scripted(2), "--energy")
    leader, other = outcome.points
    assert leader["energy"]["watts"] == pytest.approx(200, rel=0.5) and not other["energy"]
    assert re.search(r"it takes [\d.]+ [um]?J an execution, with the card at \d+ W", words(outcome))


def test_energy_owns_up_to_the_gaps_between_executions(jitbench):
    def said(watts):
        leader = point("a", 10, energy={"joules": 0.0032, "watts": watts})
        return words(report(jitbench, contest(leader, point("b", 20))))

    assert "1200 3.20 mJ" in said(320) and said(320).endswith("with the card at 320 W.")
    assert said(80).endswith("80 W; about 75% of that time was between executions.")


def test_the_heading_names_overhead_that_was_taken_off(jitbench):
    methods = [("traced", 0), ("serial", 1.9), ("events", 2.8), ("events", 3.1)]
    points = [
        point(sizes={"n": n}, time_us={"median": 5, "method": method, "subtracted": subtracted})
        for n, (method, subtracted) in enumerate(methods)
    ]
    assert "timer: cupti demo:" in words(report(jitbench, points[:1]))
    assert (
        "timer: cupti (large grids: serial records less 1.9 us, events less 2.8 to 3.1 us)"
        in words(report(jitbench, points))
    )


def on_terminal(jitbench, stream, *arguments, **env):
    """What the command writes to `stream` when that is a terminal."""
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": "", **env}
    with jitbench.start(*arguments, env=env, **{stream: theirs}) as process:
        os.close(theirs)
        seen = b""
        try:
            while more := os.read(ours, 4096):
                seen += more
        except OSError:  # how Linux tells of the other end's closing
            os.close(ours)
        process.communicate()
    assert process.returncode == 0
    return seen.decode()


def test_colour_needs_a_terminal_that_wants_it(jitbench):
    name = made_up.save(jitbench, contest(point("a", 10), point("b", 5)))
    piped = jitbench("report", name).stdout.replace("\n", "\r\n")
    coloured = on_terminal(jitbench, "stdout", "report", name)
    assert "\x1b[32m2.00x faster\x1b[0m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == piped
    assert on_terminal(jitbench, "stdout", "report", name, NO_COLOR="1") == piped
    assert on_terminal(jitbench, "stdout", "report", name, TERM="dumb") == piped


def test_progress_shows_the_time_left_on_a_terminal_only(standin):
    standin.write("spec.yaml", scripted(40))
    shown = on_terminal(standin, "stderr", "run", "spec.yaml", STANDIN_SLEEP="1000")
    assert re.search(r"\r\[#+ +\] \d+/40 points, \d+:\d\d left", shown)
    assert shown.endswith("\r\x1b[K")
    assert standin("run", "spec.yaml", env={"STANDIN_SLEEP": "200"}).stderr == ""
