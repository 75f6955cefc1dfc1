"""The completion scripts, by typing a line and a tab into each shell on a terminal."""

import os
import pty
import select
import subprocess

import pytest
from harness import BINARY

# Ctrl-T prints the line as it stands, and leaves.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile", "-i"],
        "source scripts/_jitbench\n"
        """bind -x '"\\C-t": echo "$READLINE_LINE" >scripts/line; exit'\n""",
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        "{load}\n"
        "show() {{ echo $BUFFER >scripts/line; exit }}; zle -N show; bindkey -e '^T' show\n",
    ),
}
COMPINIT = "autoload compinit; compinit -u -D"
ZSH_LOADS = {
    "fpath": f"fpath=($PWD/scripts $fpath); {COMPINIT}",
    "source": f"{COMPINIT}; source scripts/_jitbench",
}


def complete(jitbench, shell, typed, load="fpath"):
    command, start_up = SHELLS[shell]
    jitbench.write("scripts/_jitbench", "").write_text(jitbench("completion", shell).stdout)
    jitbench.write("scripts/start", start_up.format(load=ZSH_LOADS[load]))
    for name in ("kernel one.yaml", "kernel.cu", "kernel.json", "folder/inner.yaml", "fodder"):
        jitbench.write(name, "")
    environment = {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "TERM": "vt100", "HISTFILE": ""}
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        command,
        cwd=jitbench.folder,
        env=environment,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    ) as process:
        try:
            os.write(ours, b"source scripts/start; PS1=REA''DY\n")
            screen = b""
            while b"READY" not in screen:
                assert select.select([ours], [], [], 60)[0], screen
                screen += os.read(ours, 4096)
            os.write(ours, f"jitbench {typed}\t\x14".encode())
            process.wait(timeout=60)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    return (jitbench.folder / "scripts/line").read_text().removeprefix("jitbench ").strip()


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("doc", "doctor"),
        ("--ver", "--version"),
        ("help doc", "help doctor"),
        ("compile x --kee", "compile x --keep"),
        ("run x --kee", "run x --kee"),
        ("run transp", "run transpose"),
        ("run --all ker", r"run --all kernel\ one.yaml"),
        ("run folder/", "run folder/inner.yaml"),
        ("init ker", "init kernel.cu"),
        ("compare old.json ker", "compare old.json kernel.json"),
        ("run --json fod", "run --json fodder"),
        ("run --json=fod", "run --json=fodder"),
        ("compile --keep fo", "compile --keep folder/"),
        ("run --jobs ker", "run --jobs ker"),
        ("run --set n=ker", "run --set n=ker"),
        ("parity --against bui", "parity --against build"),
        ("completion z", "completion zsh"),
    ],
)
def test_a_tab_completes(jitbench, shell, typed, completed):
    assert complete(jitbench, shell, typed).removesuffix("=") == completed


def test_zshs_script_can_also_be_sourced(jitbench):
    assert complete(jitbench, "zsh", "run transp", load="source") == "run transpose"


def test_bashs_script_is_clean(jitbench):
    script = jitbench("completion", "bash").stdout
    subprocess.run(["shellcheck", "--shell=bash", "-"], input=script, text=True, check=True)
