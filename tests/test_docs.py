"""The samples in the README and the docs run, and their links lead somewhere."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import geom
from geom.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {
    str(page.relative_to(ROOT)): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}


def found(pattern):
    flags = re.DOTALL | re.MULTILINE
    return [(page, hit) for page, text in PAGES.items() for hit in re.findall(pattern, text, flags)]


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if ">>>" in text])
def test_python_samples_give_what_they_show(page):
    assert doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize(("page", "sample"), found(r"```yaml\n(.*?)```"))
def test_scene_samples_load(page, sample, tmp_path):
    (tmp_path / "sample.yaml").write_text(sample, encoding="utf-8")
    scene = geom.load(tmp_path / "sample.yaml")
    assert scene.terrain or scene.regions


@pytest.mark.parametrize(
    ("page", "command"), found(r"^(?:\.venv/bin/)?geom (\w+ crossroads[^\n]*)")
)
def test_commands_succeed(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(command, comments=True))


@pytest.mark.parametrize(("page", "link"), found(r"\]\(([\w./-]+)[#)]"))
def test_links_lead_to_files(page, link):
    assert ((ROOT / page).parent / link).is_file()
