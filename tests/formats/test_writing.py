import os
import subprocess
import sys

import pytest

from geom.formats.writing import write_whole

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
