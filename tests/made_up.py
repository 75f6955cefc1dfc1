"""Results files with made-up figures, for tests of what reads them."""

import json
import random

ENVIRONMENT = {
    "command": "run",
    "gpu": "made-up GPU",
    "driver": "580",
    "nvrtc": "13.0",
    "timer": "cupti",
    "seed": 0,
    "peak_gb_per_s": 3000,
    "peak_gflop_per_s": 60000,
}

HOSTILE = [
    "</script><img src=x onerror=window.hacked=1>",
    "<!--<script>",
    "=1+1",
    '@SUM(A1)","x',
    "a|b\nc `d` **e** [f](http://g.invalid) #1",
    "]]> &amp; \x01\x1b[31m \u202e",
    "*/ \\ ??/",
    "- \u65e5\u672c\u8a9e",
]


def point(variant="a", median=10.0, *, sizes=None, params=None, spec="demo", **fields):
    """An `ok` point that moves 6 MB and does 12 MFLOP, unless `fields` say otherwise."""
    sizes, params = sizes or {}, params or {}
    made = {
        "id": "-".join(map(str, [spec, variant, *sizes.values(), *params.values()])),
        "spec": spec,
        "variant": variant,
        "sizes": sizes,
        "params": params,
        "arch": "sm_90",
        "status": "ok",
        "measure": {"margin": 0.005},
        "build": {"registers": 16, "spill_bytes": 0, "code_hash": "c0de", "compile_ms": 30.0},
        **fields,
    }
    if made["status"] != "ok":
        return made
    noise = random.Random(made["id"])
    samples = [round(median * noise.gauss(1, 0.01), 4) for _ in range(24)]
    return {
        "verify": {"against": "expect"},
        "time_us": {"median": median, "stddev": median / 100, "samples": samples},
        "rates": {
            "gb_per_s": 6000 / median,
            "gflop_per_s": 12000 / median,
            "percent_of_peak": 200 / median,
        },
        **made,
    }


def versus(own, other):
    ratio = own["time_us"]["median"] / other["time_us"]["median"]
    verdict = "same" if abs(ratio - 1) < 0.004 else "faster" if ratio < 1 else "slower"
    ends = {"low": ratio * 0.999, "high": ratio * 1.001}
    return {"baseline": other["id"], "ratio": ratio, **ends, "verdict": verdict}


def contest(*points):
    """Compares one problem's points with the first, and marks the leader and its ties."""
    timed = [each for each in points if each["status"] == "ok"]
    rivals = [each for each in timed if not each.get("yardstick")]
    leader = min(rivals, key=lambda each: each["time_us"]["median"])
    leader |= {"best": True, "contest": "settled"}
    for each in timed[1:]:
        each["versus"] = versus(each, timed[0])
    for each in rivals:
        if each is not leader:
            each["versus_leader"] = versus(each, leader)
            each["best"] = each["versus_leader"]["verdict"] == "same"
    return list(points)


def tiles(count, **fields):
    """count * count points of one problem: x=3 y=2 wins at 10 us, and x=0 y=0 is the baseline."""
    return contest(
        *(
            point("a", 10 + abs(x - 3) + abs(y - 2) / 2, params={"x": x, "y": y}, **fields)
            for x in range(count)
            for y in range(count)
        )
    )


def hostile():
    """Each hostile text as a variant's name, a param's value, a log and a warning."""
    timed = [
        point(text, 10 + at, spec=HOSTILE[0], params={HOSTILE[2]: text}, warnings=[text])
        for at, text in enumerate(HOSTILE)
    ]
    log = "\n```\n".join(HOSTILE)
    return contest(*timed, point("broken", spec=HOSTILE[0], status="compile_error", message=log))


def save(jitbench, points, name="made.json", environment=None, **fields):
    head = {"format": "jitbench-results", "version": 1, "complete": True, **fields}
    results = {**head, "environment": ENVIRONMENT | (environment or {}), "points": points}
    (jitbench.folder / name).write_text(json.dumps(results))
    return name


def report(jitbench, points, *arguments, code=0, **fields):
    return jitbench("report", save(jitbench, points, **fields), *arguments, code=code)


def parity(verdict, **fields):
    different = {
        "code": "different",
        "cause": "-fmad is true for NVRTC and false for nvcc",
        "reasons": ["flags explain the different code"],
        "fix": "add -fmad=false to NVRTC's flags",
        "diff": "@@ -1 +1 @@\n-FFMA R0\n+FMUL R0",
    }
    return {
        "verdict": verdict,
        "against": "nvcc",
        "code": "identical",
        "outputs": "identical",
        "ratio": 1.01,
        "low": 1.0,
        "high": 1.02,
        "band": 0.05,
        "nvcc_build": {"registers": 16 if verdict == "pass" else 18},
        "flags": [{"name": "-fmad", "nvrtc": "true", "nvcc": str(verdict == "pass").lower()}],
        **(different if verdict == "fail" else {}),
        **fields,
    }
