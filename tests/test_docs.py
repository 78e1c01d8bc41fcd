"""Every sample in the README and the docs runs, and every link leads somewhere.

A page's samples run in order, in one folder and one Python session, as a reader would try them.
A `console` block also shows what each command prints, with `...` for what it leaves out.
"""

import doctest
import io
import json
import re
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import geom
from geom.cli import main
from geom.view.vtk.opengl import can_draw
from tests.formats.importing import saves
from tests.formats.importing.test_uvtt import vtt
from tests.server.conftest import serving

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
EXAMPLES = [
    path.relative_to(ROOT)
    for path in sorted(ROOT.glob("examples/**/*"))
    if path.is_file() and "__pycache__" not in path.parts
]

FENCED = re.compile(r"^ *(```+|~~~+)([^\n]*)\n(.*?)^ *\1$", re.DOTALL | re.MULTILINE)
# A command runs to the end of its line, or on past it within quotes or after a backslash.
COMMAND = r"""(?:#[^\n]*|'[^']*'|"[^"]*"|\\\n|[^\n])+"""
# These install, run the tests, rewrite their pins, or open a window or a page.
NOT_RUN = re.compile(
    r"(make|pip install|pytest|(py|python3?) -m venv)\b|(source )?\S+activate\b"
    r"|python -m tests\.|geom show (?!.*--out)|\S*geom table\b"
)
SERVICE = "localhost:8765"


class Reader:
    """Tries the samples of one page. Each public method is named for a kind of block."""

    def __init__(self, page, request):
        self._page, self._fixture, self._session = page, request.getfixturevalue, {}

    def python(self, sample):
        if not sample.startswith(">>>"):
            exec(sample, self._session)
            return
        test = doctest.DocTestParser().get_doctest(sample, self._session, self._page, None, 0)
        assert not doctest.DocTestRunner(verbose=False).run(test, clear_globs=False).failed
        self._session = test.globs

    def yaml(self, sample):
        """A scene. The first ones are saved under the names that the page gives, in turn."""
        names = re.findall(r"Save this as `(.+?)`", PAGES[self._page])
        file = Path(next((name for name in names if not Path(name).exists()), "sample.yaml"))
        file.write_text(sample, encoding="utf-8")
        scene = geom.load(file)
        assert scene.terrain or scene.models or scene.regions

    def json(self, sample):
        """A question."""
        assert geom.ask(geom.load("crossroads"), json.loads(sample))["reasons"]

    def sh(self, sample):
        for command in re.findall(COMMAND, sample):
            self._run(command)

    def bat(self, sample):
        self.sh(sample.replace("\\", "/").replace(".venv/Scripts/geom", "geom"))

    def console(self, sample):
        before, *steps = re.split(rf"^\$ ({COMMAND})\n", sample, flags=re.MULTILINE)
        assert not before, "start each command with $"
        for command, shown in zip(steps[::2], steps[1::2], strict=True):
            shown, printed = shown.rstrip(), self._run(command).rstrip()
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed

    def _run(self, command):
        if NOT_RUN.match(command):
            return ""
        match shlex.split(command.replace("\\\n", ""), comments=True):
            case ["geom", *words]:
                return self._geom(words)
            case ["echo", line, "|", "geom", *words]:
                return self._geom(words, line)
            case ["curl", *words]:
                return self._curl(words)
        pytest.fail(f"nothing runs this command: {command}")

    def _geom(self, words, stdin=""):
        if "--out" in words and words[-1].endswith(".png") and not can_draw():
            words[-1] += ".svg"
        self._fixture("monkeypatch").setattr(
            "sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))
        )
        (capture := self._fixture("capsys")).readouterr()
        with pytest.raises(SystemExit) as stop:
            main(words)
        out, err = capture.readouterr()
        assert stop.value.code == 0, err
        return out

    def _curl(self, words):
        if not shutil.which("curl"):
            pytest.skip("curl is not installed")
        (url,) = [word for word in words if word.startswith(f"{SERVICE}/")]
        words[words.index(url)] = str(self._fixture("service").join(url.removeprefix(SERVICE)))
        command = ["curl", "--disable", "--silent", "--fail", "--noproxy", "*", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def service():
    with serving() as client:
        yield client.base_url


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """Those that the samples suppose a reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    (folder / "my-terrain").mkdir()
    for name in "tower.stl", "rock.glb", "my-terrain/crate.stl":
        trimesh.creation.box([50, 50, 50]).export(folder / name)
    Image.fromarray(np.arange(16, dtype=np.uint8).reshape(4, 4)).save(folder / "moor.png")
    (folder / "crypt.dd2vtt").write_text(json.dumps(vtt([[(1, 1), (5, 1)]])))
    saves.cache(folder / "Mods" / "Models")
    save = {"ObjectStates": [saves.thing("wall", "c5c392")]}
    (folder / "TS_Save_1.json").write_text(json.dumps(save))
    return folder


def samples(text):
    return [(kind.strip(), sample) for _, kind, sample in FENCED.findall(text)]


def links(text):
    """Those to files of ours."""
    found = re.findall(r'(?:\]\(|src=")([^)"]+)', FENCED.sub("", text))
    return [link for link in found if "://" not in link]


@cache
def anchors(path):
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", path.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if samples(text)])
def test_samples_run_and_give_what_they_show(page, readers_files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(readers_files, tmp_path / "reader"))
    reader = Reader(page, request)
    for kind, sample in samples(PAGES[page]):
        getattr(reader, kind)(sample)


@pytest.mark.parametrize("page", PAGES)
def test_every_block_is_of_a_kind_that_is_run(page):
    assert [kind for kind, _ in samples(PAGES[page]) if not hasattr(Reader, kind)] == []
    assert not re.search("```|~~~", FENCED.sub("", PAGES[page]))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for link in links(PAGES[page]):
        name, _, anchor = link.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        assert path.is_file(), link
        assert not anchor or anchor in anchors(path), link


def test_the_readme_lists_every_page():
    listed = links(PAGES["README.md"].partition("## Docs")[2])
    assert set(PAGES) - set(listed) == {"README.md"}


@pytest.mark.parametrize("example", EXAMPLES, ids=str)
def test_each_example_has_a_test_that_opens_it(example):
    tests = (path.read_text("utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    assert any(all(f'"{part}"' in test for part in example.parts) for test in tests)
