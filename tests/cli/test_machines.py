"""Cards and drivers that differ from a data centre's."""

from harness import STANDIN
from scripted import WATCHDOG, script, variant

SPEC = script(variant("a", 10), metrics={"bytes": 1000})


def test_the_display_s_watchdog_is_a_timeout(standin):
    spec = script(variant("long", 10, WATCHDOG), variant("short", 20))
    long, short = standin.spec("run", spec, code=1).points
    assert long["status"] == "timeout" and "watchdog" in long["message"]
    assert short["status"] == "ok"


def test_a_library_name_that_is_no_version_is_not_taken_for_one(standin):
    from_wsl = standin.folder / "libcuda.so.1.1"
    from_wsl.write_bytes(STANDIN.read_bytes())
    parts = {f"JITBENCH_{part}": str(from_wsl) for part in ("DRIVER", "CUPTI", "NVML")}
    environment = standin.spec("run", SPEC, env=parts).results["environment"]
    assert environment["driver"] == "580.1.2 (CUDA 13.0)"


def test_a_desktop_on_the_card_is_noticed(standin):
    assert "another process" in standin.spec("run", SPEC, env={"STANDIN_NVML": "desktop"}).stderr


def test_a_board_s_limit_is_named(standin):
    assert "limit of its board" in standin.spec("run", SPEC, env={"STANDIN_NVML": "board"}).stderr


def test_an_integrated_gpu_gets_no_peak(standin):
    outcome = standin.spec("run", SPEC, env={"STANDIN_DRIVER": "integrated"})
    assert outcome.results["environment"]["peak_gb_per_s"] is None
    assert outcome.points[0]["rates"]["percent_of_peak"] is None
