"""The HTML report, as headless Chromium shows it."""

import re

import made_up
import pytest
from browser import Browser
from made_up import HOSTILE, contest, point


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("chromium"))
    yield opened
    opened.close()


@pytest.fixture
def show(jitbench, browser):
    def open_report(points, scheme="light", width=1280, **fields):
        made_up.report(jitbench, points, "--html", "page.html", **fields)
        browser.open(jitbench.folder / "page.html", scheme, width)
        return browser

    return open_report


def by_size():
    """fast wins at n=1Ki, and slow at n=1Mi."""
    medians = {1024: (8, 4), 1 << 20: (1000, 1500)}
    return [
        each
        for n, (slow, fast) in medians.items()
        for each in contest(
            point("slow", slow, sizes={"n": n}), point("fast", fast, sizes={"n": n})
        )
    ]


def column(page, number):
    return page.each(f".points tbody td:nth-child({number})")


def test_the_verdict_comes_first_and_nothing_is_fetched(show):
    page = show(by_size())
    assert page.each("section", "node.id || node.className") == ["verdict", "spec", "environment"]
    assert page.each("#verdict p")[0].startswith("n=1024: fast wins at 4.00 us. It is 2.00x faster")
    assert page.each("h3") == [
        "Ratios",
        "Throughput against size",
        "Samples",
        "Roofline",
        "Points",
        "Environment",
    ]
    assert "made-up GPU" in page.each("#environment dd")
    fetched = [event["request"]["url"] for event in page.seen("Network.requestWillBeSent")]
    assert [url for url in fetched if not url.startswith("data:")] == [
        page.evaluate("document.URL")
    ]


def test_ratios_follow_the_chosen_problem_and_lie_on_their_side_of_one(show):
    page = show(by_size())

    def offsets():
        (one,) = page.each(".ratios .rule", "node.x1.baseVal.value")
        return [round(x - one) for x in page.each(".ratios circle", "node.cx.baseVal.value")]

    assert page.each(".ratios .note") == ["baseline", "1.50x slower"]
    assert offsets()[0] == 0 < offsets()[1]
    page.enter("[name=problem]", "n=1024")
    assert page.each(".ratios .note") == ["2.00x faster", "baseline"]
    assert offsets()[0] < 0 == offsets()[1]
    page.evaluate("document.querySelector('.ratios .row').dispatchEvent(new Event('pointerenter'))")
    assert page.each(".ratios title") == ["fast\n0.5 (99% interval 0.4995 to 0.5005) of slow"]
    page.enter("[name=against]", "leader")
    assert page.each(".ratios .note") == ["leader", "2.00x slower"]


def test_throughput_is_drawn_to_scale_under_the_peak(show):
    page = show(by_size())
    (peak,) = page.each(".throughput .peak", "node.y1.baseVal.value")
    zero = page.each(".throughput .grid", "node.y1.baseVal.value")[0]
    heights = page.each(".throughput circle", "node.cy.baseVal.value")
    rates = [3000 * (zero - y) / (zero - peak) for y in heights]
    assert rates == pytest.approx([1500, 4, 750, 6], abs=0.1)
    assert page.each(".throughput .legend li") == ["fast", "slow"]
    page.enter("[name=unit]", "GFLOP/s")
    assert "FP32 peak, 60000 GFLOP/s" in page.each(".throughput text")
    copies = [point(sizes={"n": n}, rates={"gb_per_s": 50}) for n in (1, 2)]
    assert (
        show(copies).each(".throughput .peak") == [] and len(page.each(".throughput circle")) == 2
    )


def test_samples_are_shown_around_their_medians_or_on_one_scale(show):
    page = show(by_size())
    assert len(page.each(".samples .sample")) == 48
    slow, fast = page.each(".samples .median", "node.x1.baseVal.value")
    assert slow == fast
    page.enter("[name=scale]", "absolute")
    slow, fast = page.each(".samples .median", "node.x1.baseVal.value")
    assert slow < fast


def test_a_heat_map_shows_each_pair_of_params(show):
    wrong = point("a", params={"x": 4, "y": 0}, status="wrong")
    page = show([*made_up.tiles(4), wrong], code=1)
    place = "[node.y.baseVal[0].value, node.x.baseVal[0].value, node.textContent]"
    cells = [text for _, _, text in sorted(page.each(".heat .cell + text", place))]
    assert cells[:5] == ["1.40x", "1.30x", "1.20x", "1.10x", "wrong"]
    assert cells[9:13] == ["1.30x", "1.20x", "1.10x", "1.00x"]


def test_the_table_sorts_by_value_and_filters(show):
    page = show(by_size())
    assert column(page, 4) == ["4.00 us", "8.00 us", "1.000 ms", "1.500 ms"]
    for expected in ("4.00 us", "1.500 ms", "4.00 us"):
        page.click(".points th:nth-child(4) button")
        assert column(page, 4)[0] == expected
    page.enter(".points input", "n=1Mi FAS")
    assert column(page, 4) == ["1.500 ms"]
    page.enter(".points input", "best")
    assert column(page, 4) == ["4.00 us", "1.000 ms"]
    page.enter(".points input", "n=1")
    assert "No point matches." in page.each(".points p")


def test_parity_shows_failures_first_with_both_sides(show):
    points = [point(name, parity=made_up.parity(name)) for name in ("pass", "fail")]
    page = show(points, environment={"command": "parity"}, code=1)
    assert "Parity: 1 pass, 1 fail." in page.each("#verdict p")
    assert page.each(".parity summary b") == page.each(".parity-ratios .note") == ["fail", "pass"]
    assert page.each(".parity tr.doubtful td") == [
        "registers",
        "16",
        "18",
        "-fmad",
        "true",
        "false",
    ]
    assert page.each(".parity pre .good") == ["+FMUL R0\n"]


def test_names_and_logs_stay_text(show):
    page = show(made_up.hostile(), environment={"gpu": HOSTILE[0]}, notes=HOSTILE, code=1)
    assert page.evaluate("[window.hacked ?? 0, document.images.length]") == [0, 0]
    assert page.evaluate("document.title") == f"{HOSTILE[0]} - jitbench"
    assert column(page, 2)[:5] == HOSTILE[:5]
    assert page.each(".failures pre")[0].startswith("\n```\n".join(HOSTILE[:5]))
    assert "\u202e" not in page.evaluate("document.body.textContent")


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = [c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


@pytest.mark.once
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 400)])
def test_text_is_readable_and_the_page_fits(show, scheme, width):
    page = show([*by_size(), *made_up.hostile()], scheme, width, code=1)
    paper = luminance(page.each(".card", "getComputedStyle(node).backgroundColor")[0])
    assert (paper > 0.5) == (scheme == "light")
    inks = page.each("p, td, dt, summary, li", "getComputedStyle(node).color")
    inks += page.each("text:not(.inverse)", "getComputedStyle(node).fill")
    for ink in map(luminance, set(inks)):
        assert max(ink / paper, paper / ink) >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.once
@pytest.mark.parametrize("layout", ["one problem", "many problems"])
def test_ten_thousand_points_are_shown_a_page_at_a_time(show, jitbench, layout):
    lone = (point("a", 1 + x / 100, sizes={"x": x}, best=True) for x in range(10_000))
    page = show(made_up.tiles(100) if layout == "one problem" else list(lone))
    assert (jitbench.folder / "page.html").stat().st_size < 10e6
    assert page.evaluate("document.querySelectorAll('*').length") < 15_000
    page.click(".points [name=next]")
    assert page.each(".points nav span") == ["51 to 100 of 10000"]
    page.enter(".points input", "x=99")
    assert set(column(page, 2)) == {"99"}


ODD = {
    "no points": [],
    "one point": [point()],
    "planned": [point(status="planned", launch={"grid": [2, 1, 1], "block": [32, 1, 1]})],
    "nothing but medians": [
        point(name, time_us={"median": 1}, rates=None, build=None, measure={}) for name in "ab"
    ],
    "no interval": [point("a"), point("b", versus={"baseline": "demo-a", "ratio": 2})],
    "equal samples": [point(time_us={"median": 2, "samples": [2, 2]})],
    "zero time": [point(time_us={"median": 0, "samples": [0]}, rates=None)],
    "sizes from zero": [point(sizes={"n": n, "T": t}) for n in (0, 5) for t in ("f32", "f64")],
    "many lines": [
        point(f"v{v}", 5 + v, sizes={"n": n, "m": m})
        for n in (1, 99)
        for m in (1, 2)
        for v in range(9)
    ],
}


def test_odd_results_draw_without_an_error(show):
    for name, points in ODD.items():
        page = show(points, environment={"peak_gflop_per_s": None}, code=0 if points else 1)
        assert len(page.each(".points tbody tr")) == len(points), name
        drawn = "".join(page.each(".card", "node.outerHTML"))
        assert not re.search("NaN|Infinity|undefined|null", drawn), name


def test_a_run_writes_a_page(standin, browser):
    standin("run", "saxpy", "--set", "n=1000,100000", "--html", "page.html")
    browser.open(standin.folder / "page.html")
    assert len(browser.each(".samples .row")) == 2
    assert sorted(column(browser, 3)) == ["packed", "packed", "scalar", "scalar"]
