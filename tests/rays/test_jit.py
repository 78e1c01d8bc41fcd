import os
import subprocess
import sys
from pathlib import Path

import pytest

import geom
from geom.jit.decorators import fingerprint

NOTICE = "compiling kernels"
PROGRAM = """
from geom.jit.decorators import kernel

@kernel
def double(x):
    return 2 * x

@kernel
def square(x):
    return x * x

print(double(3), square(3))
"""


@pytest.fixture
def start(tmp_path):
    (program := tmp_path / "tiny.py").write_text(PROGRAM)

    def start(cache):
        names = {"GEOM_CACHE_DIR": str(cache), "PYTHONPATH": str(Path(geom.__file__).parents[1])}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([sys.executable, program], env=os.environ | names, **pipes)

    return start


def stderr_of(process):
    """What it said, having given the right answers."""
    out, err = (stream.decode() for stream in process.communicate())
    assert (process.returncode, out.split()) == (0, ["6", "9"]), err
    return err


def test_two_processes_starting_at_once_leave_a_cache_that_works(start, tmp_path):
    both = [start(tmp_path / "cache") for _ in range(2)]
    assert max(stderr_of(process).count(NOTICE) for process in both) == 1
    assert stderr_of(start(tmp_path / "cache")) == ""


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"], ids=["index", "code"])
def test_a_damaged_cache_costs_one_compile(start, tmp_path, damaged):
    assert stderr_of(start(tmp_path)).count(NOTICE) == 1
    for path in tmp_path.rglob(damaged):
        path.write_bytes(path.read_bytes()[:40])
    assert stderr_of(start(tmp_path)).count(NOTICE) == 1
    assert stderr_of(start(tmp_path)) == ""


def test_an_unwritable_cache_still_answers_and_gives_the_remedy(start, tmp_path):
    (tmp_path / "file").touch()
    assert stderr_of(start(tmp_path / "file" / "cache")).count("set GEOM_CACHE_DIR") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="every user of Windows has a home")
def test_a_user_with_no_home_still_gets_answers_and_the_remedy(start, tmp_path, monkeypatch):
    nobody = "import pwd; pwd.getpwuid = {}.__getitem__"
    (tmp_path / "tiny.py").write_text(nobody + PROGRAM)
    for name in "HOME", "XDG_CACHE_HOME":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    assert stderr_of(start("")).count("set GEOM_CACHE_DIR") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["tiny.py"]


@pytest.mark.parametrize(
    ("name", "source", "matters"),
    [
        ("rays/vectors.py", "", True),
        ("tolerances.py", "", True),
        ("sight/steps.py", "from geom.jit.decorators import step\n", True),
        ("cli/words.py", "", False),
    ],
)
def test_the_fingerprint_follows_the_sources_of_compiled_code(tmp_path, name, source, matters):
    for edition in "1", "2":
        (path := tmp_path / edition / name).parent.mkdir(parents=True)
        path.write_text(f"{source}SIZE = {edition}")
    assert (fingerprint(tmp_path / "1") != fingerprint(tmp_path / "2")) == matters
