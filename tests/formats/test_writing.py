import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from geom.core.errors import BadFile
from geom.formats.writing import keep_in, write_whole

KILLED = """
import os, pathlib, sys
from geom.formats.writing import write_whole
os.fsync = lambda _: os._exit(9)
write_whole(pathlib.Path(sys.argv[1]), b"lost")
"""


def test_the_next_save_clears_what_a_killed_one_left(tmp_path):
    (own := tmp_path / ".geom-notes.tmp").touch()
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a.yaml"]).returncode == 9
    assert len([*tmp_path.iterdir()]) == 2
    write_whole(path := tmp_path / "b.yaml", b"kept")
    assert {*tmp_path.iterdir()} == {own, path}


@pytest.mark.parametrize(("step", "writes"), [("fsync", 1), ("chmod", 2)])
def test_a_save_in_the_middle_of_another_loses_neither(tmp_path, monkeypatch, step, writes):
    """The draft is held during fsync. By chmod it is not, so the first save starts again."""
    (first := tmp_path / "a.yaml").touch()
    real, calls = getattr(os, step), []

    def interrupt(*arguments, **options):
        calls.append(arguments)
        if len(calls) == 1:
            with monkeypatch.context() as inner:
                inner.setattr(os, step, real)
                write_whole(tmp_path / "b.yaml", b"second")
        real(*arguments, **options)

    monkeypatch.setattr(os, step, interrupt)
    write_whole(first, b"first")
    found = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert (found, len(calls)) == ({"a.yaml": b"first", "b.yaml": b"second"}, writes)


def deny(*arguments):
    raise PermissionError(errno.EACCES, "Access is denied")


def test_a_file_that_is_held_open_is_blamed_and_its_folder_is_not(tmp_path, monkeypatch):
    (path := tmp_path / "a.yaml").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", deny)  # As on Windows.
    with pytest.raises(BadFile, match=r'a\.yaml": it is in use.* Close any program'):
        write_whole(path, b"new")
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {path: b"old"}


def test_an_error_shows_backslashes_as_they_were_typed(tmp_path):
    with pytest.raises(BadFile) as refused:
        write_whole(path := tmp_path / r"no\such" / "a.yaml", b"")
    assert f'"{path}"' in str(refused.value)


@pytest.mark.parametrize("link", [os.link, deny], ids=["links", "no links"])
def test_a_new_file_replaces_nothing(tmp_path, monkeypatch, link):
    monkeypatch.setattr(os, "link", link)
    names = [keep_in(tmp_path, "a.stl", each).name for each in (b"first", b"second", b"first")]
    assert names == ["a.stl", "a-2.stl", "a.stl"]
    assert sorted(each.read_bytes() for each in tmp_path.iterdir()) == [b"first", b"second"]
