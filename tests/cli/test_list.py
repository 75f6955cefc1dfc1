"""Bundled specs by name, and `list`, from the build tree."""

import re

from harness import CASES, ROOT

SPECS = ROOT / "specs"


def test_list_shows_every_spec_with_what_it_is(jitbench):
    listing = jitbench("list").stdout
    rows = dict(re.findall(r"(?m)^  (\S+) *(.*)", listing))
    assert set(rows) == {str(p.relative_to(SPECS).with_suffix("")) for p in SPECS.rglob("*.yaml")}
    assert [name for name, description in rows.items() if not description] == []
    assert listing.startswith(f"In {SPECS}:")
    assert max(map(len, listing.splitlines()[1:])) <= 100


def test_a_name_is_the_same_as_the_path(jitbench):
    paths = sorted(SPECS.rglob("*.yaml"))
    assert len({path.stem for path in paths}) == len(paths), "a short name is used twice"
    for path in (paths[0], paths[-1], *sorted(SPECS.glob("*/*.yaml"))[:1]):
        expected = jitbench("check", path).stdout
        assert jitbench("check", path.stem).stdout == expected
        assert jitbench("check", path.relative_to(SPECS).with_suffix("")).stdout == expected


def test_a_file_of_that_name_comes_first(jitbench):
    jitbench.write("relu", (CASES / "ordinary" / "base.yaml").read_text())
    assert jitbench("check", "relu").stdout.startswith("scale: ")


def test_a_folder_of_that_name_does_not(jitbench):
    (jitbench.folder / "relu").mkdir()
    assert jitbench("check", "relu").stdout.startswith("relu: ")


def test_it_warns_when_the_users_own_spec_may_have_been_meant(jitbench):
    jitbench.write("relu.yaml", (CASES / "ordinary" / "base.yaml").read_text())
    outcome = jitbench("check", "relu")
    assert outcome.stdout.startswith("relu: ") and "write relu.yaml" in outcome.stderr


def test_a_missing_file_never_falls_back_to_a_bundled_spec(jitbench):
    for path in ("relu.yaml", "./relu", "specs/relu"):
        assert path in jitbench("check", path, code=2).stderr


def test_an_unknown_name_gets_a_hint(jitbench):
    assert "did you mean 'transpose'?" in jitbench("check", "transpoze", code=2).stderr
    assert "jitbench list" in jitbench("check", "nothing_like_it", code=2).stderr
    jitbench.write("mine.yaml", "")
    assert "did you mean 'mine.yaml'?" in jitbench("check", "mine", code=2).stderr
