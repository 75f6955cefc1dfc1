"""Each way of getting jitbench does the main job from outside the checkout, on the stand-in driver."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BINARY, CASES, ROOT, cuda_folders

pytestmark = pytest.mark.once

BUILD = BINARY.parent
QUICK_BUILD = ("-Doptimization=0", "-Ddebug=false")
GENERATED = (
    "share/jitbench/spec.schema.json",
    "share/bash-completion/completions/jitbench",
    "share/doc/jitbench/commands.md",
)


def call(*command, code=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def toolkit():
    """It may lie inside the checkout, where nothing installed would look."""
    return {"CUDA_HOME": cuda_folders()[0]}


@pytest.fixture
def elsewhere(standin, toolkit):
    """Runs a command in an empty folder."""
    folder = standin.folder / "elsewhere"
    folder.mkdir()
    environment = {**standin.environment, **toolkit}
    return lambda *command, code=0: call(*command, code=code, cwd=folder, env=environment)


def assert_measures(elsewhere, binary, *arguments):
    results = elsewhere("sh", "-c", '"$@" --json - 2>/dev/null', "sh", binary, *arguments)
    points = json.loads(results)["points"]
    assert points and all(p["status"] == "ok" and p["time_us"]["median"] > 0 for p in points)


def assert_does_the_main_job(elsewhere, binary, specs):
    assert elsewhere(binary, "list").startswith(f"In {specs}:")
    assert_measures(elsewhere, binary, "run", "vector_add", "--set", "n=1000")


def files_under(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder) for p in found if p.name != "meson.build" and p.suffix != ".pyc"}


def assert_is_whole(elsewhere, prefix):
    data = prefix / "share/jitbench"
    for folder in ("specs", "kernels-cu"):
        assert files_under(data / folder) == files_under(ROOT / folder)
    assert all((prefix / name).stat().st_size > 0 for name in GENERATED)
    assert_does_the_main_job(elsewhere, prefix / "bin/jitbench", data / "specs")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    if "libyaml" in call("objdump", "-p", BINARY):
        pytest.skip("this build was not made with -Dstatic=true")
    tarball, deb = call(ROOT / "tools/package", tmp_path_factory.mktemp("out"), BUILD).splitlines()
    return {"tarball": Path(tarball), "deb": Path(deb)}


def test_meson_installs_a_working_tree(elsewhere, tmp_path):
    call("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", tmp_path / "root")
    (binary,) = (tmp_path / "root").glob("**/bin/jitbench")
    prefix = binary.parent.parent
    assert_is_whole(elsewhere, prefix)
    assert (prefix / GENERATED[0]).read_text() == elsewhere(binary, "schema")
    assert (prefix / "share/zsh/site-functions/_jitbench").read_text().startswith("#compdef")
    every_spec = sorted((prefix / "share/jitbench/specs").rglob("*.yaml"))
    elsewhere(binary, "check", *(path.stem for path in every_spec))

    page = prefix / "share/man/man1/jitbench.1"
    assert call("groff", "-man", "-Tutf8", "-ww", "-z", page) == ""
    manual = call("groff", "-man", "-Tascii", "-P-cbou", page)
    for words in ("run SPEC...", "--against nvcc|build|FILE", "EXIT CODES", "JITBENCH_CACHE"):
        assert words in manual
    assert "`" not in manual and "|---" not in manual


def test_the_deb_works(elsewhere, packages, tmp_path):
    call("dpkg-deb", "--extract", packages["deb"], tmp_path / "root")
    assert_is_whole(elsewhere, tmp_path / "root/usr")
    fields = call("dpkg-deb", "--field", packages["deb"], "Package", "Version", "Depends")
    version = elsewhere(BINARY, "--version").split()[1]
    assert fields.startswith(f"Package: jitbench\nVersion: {version}\nDepends: libc6 (>= 2.")
    contents = call("dpkg-deb", "--contents", packages["deb"])
    assert all(" root/root " in line for line in contents.splitlines())
    assert "zsh/vendor-completions/_jitbench" in contents and "man1/jitbench.1.gz" in contents


def test_the_tarball_works_wherever_it_is_moved(elsewhere, packages, tmp_path):
    call("tar", "-xf", packages["tarball"], "-C", tmp_path)
    (unpacked,) = tmp_path.glob("jitbench-*")
    prefix = unpacked.rename(tmp_path / "moved [here]")
    assert_is_whole(elsewhere, prefix)
    link = tmp_path / "link"
    link.symlink_to(prefix / "bin/jitbench")
    assert_does_the_main_job(elsewhere, link, prefix / "share/jitbench/specs")


def test_the_static_binary_works_alone(elsewhere, packages, tmp_path):
    folder = tmp_path / "home/bin"
    folder.mkdir(parents=True)
    shutil.copytree(CASES / "ordinary", tmp_path / "home/specs")  # the user's own
    only_binary = ("--strip-components=2", "--wildcards", "*/bin/jitbench")
    call("tar", "-xf", packages["tarball"], "-C", folder, *only_binary)
    binary = folder / "jitbench"
    assert_measures(elsewhere, binary, "run", tmp_path / "home/specs/base.yaml")
    assert_measures(elsewhere, binary, "probe")
    assert "binary alone" in elsewhere(binary, "list", code=3)
    assert "no bundled spec" in elsewhere(binary, "run", "relu", code=2)


@pytest.fixture
def clone(tmp_path):
    """A clone has only what is committed."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    call("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), tmp_path / "clone")
    return tmp_path / "clone"


def test_a_clone_builds_installs_and_works(elsewhere, toolkit, clone, tmp_path):
    build, prefix = tmp_path / "far/build", tmp_path / "prefix"
    # Meson warns of any feature that is newer than the oldest version that the project names.
    options = ("--prefix", prefix, "--fatal-meson-warnings", *QUICK_BUILD)
    call(clone / "tools/build", build, *options, env={**os.environ, **toolkit})
    assert_does_the_main_job(elsewhere, build / "jitbench", clone / "specs")
    call("meson", "install", "-C", build, "--no-rebuild")
    shutil.rmtree(clone)
    shutil.rmtree(build)
    assert_does_the_main_job(elsewhere, prefix / "bin/jitbench", prefix / "share/jitbench/specs")


def test_pip_installs_a_clone_into_a_new_environment(elsewhere, toolkit, clone, tmp_path):
    # pip asks for a partial clone, and git 2.39 never finishes one of a shallow repository.
    shutil.rmtree(clone / ".git")
    git = ("git", "-C", clone, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for arguments in (("init",), ("add", "--force", "."), ("commit", "-m", "All")):
        call(*git, *arguments)
    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    settings = ("-Doptimization=0", "-Dnvcc_archs=")
    call(
        *(*pip, "wheel", "--no-build-isolation", "--no-deps", "--no-cache-dir", "-w", tmp_path),
        *(f"--config-settings=setup-args={setting}" for setting in settings),
        f"git+{clone.as_uri()}",
        env={**os.environ, **toolkit, "MESON": str(Path(sys.executable).with_name("meson"))},
    )
    shutil.rmtree(clone)
    (wheel,) = tmp_path.glob("jitbench-*-py3-none-linux_*.whl")
    prefix = tmp_path / "venv"
    call(sys.executable, "-m", "venv", "--without-pip", prefix)
    call(*pip, "--python", prefix / "bin/python", "install", "--no-index", wheel)
    assert_is_whole(elsewhere, prefix)
    script = "import jitbench; print(jitbench.run('vector_add', set={'n': 1000}).best[0].status)"
    printed = elsewhere("env", "-u", "JITBENCH", prefix / "bin/python", "-c", script)
    assert printed.splitlines()[-1] == "ok"


def test_the_demo_without_a_gpu_compiles_and_says_so(jitbench, toolkit, clone):
    environment = {**jitbench.environment, **toolkit}
    call(clone / "tools/build", "build", *QUICK_BUILD, env=environment)
    printed = call(clone / "tools/demo", env=environment)
    assert "$ jitbench compile specs/transpose.yaml" in printed
    assert "nothing was timed or verified" in printed and "Parity: 2 pass" in printed
