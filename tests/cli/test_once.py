"""--once, and the command that a crashed point suggests."""

import shlex

from harness import ADDRESS
from scripted import script, variant


def test_the_suggested_command_executes_that_point_once(standin):
    text = script(variant("sound", 10), variant("broken", 20, ADDRESS))
    crashed = standin.spec("run", text, code=1).by_variant["broken"]
    words = shlex.split(crashed["message"].split("to find where: ")[1])
    assert words[:2] == ["compute-sanitizer", "jitbench"]
    again = standin.results(*words[2:], code=1, env={"STANDIN_LOG": "log"})
    assert [(p["id"], p["status"]) for p in again.points] == [(crashed["id"], "crashed")]


def test_there_is_one_launch_and_no_time(standin):
    text = script(variant("a", 10), variant("b", 20))
    assert "there are 2" in standin("run", standin.write("s.yaml", text), "--once", code=2).stderr
    chosen = "--only", "variant=b", "--once"
    (point,) = standin.spec("run", text, *chosen, env={"STANDIN_LOG": "log"}).points
    assert (point["status"], point.get("time_us")) == ("ok", None)
    assert (standin.folder / "log").read_text().count("scripted") == 1
