import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import geom
from geom.jit import cache
from geom.jit.structs import address

PACKAGE = Path(geom.__file__).parent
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

    def start(folder, *words, root=PACKAGE.parent):
        names = {"GEOM_CACHE_DIR": str(folder), "PYTHONPATH": str(root)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, *(words or [program])]
        return subprocess.Popen(command, env=os.environ | names, **pipes)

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


def zeros_in_the_middle(content):
    middle = len(content) // 2
    return content[: middle - 2048] + bytes(4096) + content[middle + 2048 :]


def zeros_in_the_machine_code(content):
    """It still unpickles, so only a checksum can tell."""
    start = max(content.find(b"\x7fELF"), 0) + 64
    return content[:start] + bytes(512) + content[start + 512 :]


def cut_short(content):
    return content[:40]


@pytest.mark.parametrize("damage", [zeros_in_the_middle, zeros_in_the_machine_code, cut_short])
def test_a_damaged_cache_costs_one_compile(start, tmp_path, damage):
    assert stderr_of(start(tmp_path)).count(NOTICE) == 1
    for path in tmp_path.glob("*.kernel"):
        path.write_bytes(damage(path.read_bytes()))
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


@pytest.fixture
def checkout(tmp_path):
    """Make a copy of the package, with a line added to one file."""

    def checkout(edited):
        root = tmp_path / "checkout"
        shutil.copytree(PACKAGE, root / "geom", ignore=shutil.ignore_patterns("__pycache__"))
        with (root / "geom" / edited).open("a") as file:
            file.write("EDITED = True\n")
        return root

    return checkout


@pytest.mark.parametrize(
    ("edited", "matters"),
    [
        ("sight/pattern.py", True),
        ("core/tolerances.py", True),
        ("rays/boxes.py", True),
        ("jit/lanes.py", True),
        ("sight/horizon.py", False),
        ("games/registry.py", False),
    ],
)
def test_a_fingerprint_follows_what_the_file_imports(start, checkout, tmp_path, edited, matters):
    root = checkout(edited)
    (tmp_path / "tiny.py").write_text(
        "from geom.jit.cache import fingerprint\n"
        f"print(fingerprint({str(root / 'geom' / 'sight' / 'hidden.py')!r}))"
    )
    after = start(tmp_path, root=root).communicate()[0].decode().strip()
    assert len(after) == 64
    assert (after != cache.fingerprint(str(PACKAGE / "sight" / "hidden.py"))) == matters


@pytest.mark.parametrize(
    "line",
    [
        "import geom.core.units",
        "from geom.core.units import anything",
        "from geom.core import errors, units as u",
        "from geom.core import (\n    errors,\n    units,\n)",
        "if True:\n    from geom.core import units",
    ],
)
def test_every_form_of_import_is_followed(tmp_path, line):
    (file := tmp_path / "module.py").write_text(line)
    assert str(PACKAGE / "core" / "units.py") in cache._scan(str(file))[1]


def test_no_import_is_relative_which_a_fingerprint_would_miss():
    relative = re.compile(rb"^ *from \.", re.MULTILINE)
    assert [path for path in PACKAGE.rglob("*.py") if relative.search(path.read_bytes())] == []


def test_two_checkouts_share_a_folder_and_keep_their_own_kernels(start, checkout, tmp_path):
    roots = PACKAGE.parent, checkout("jit/decorators.py")
    said = [stderr_of(start(tmp_path / "cache", root=root)) for root in roots * 2]
    assert [each.count(NOTICE) for each in said] == [1, 1, 0, 0]


def test_the_files_unused_for_longest_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "MOST_FILES", 2)
    (tmp_path / "notes.txt").touch()
    os.utime(tmp_path / "notes.txt", (0, 0))
    for time, name in enumerate(["used", "unused"]):
        cache.save(name, b"code")
        os.utime(tmp_path / f"{name}.kernel", (time, time))
    assert cache.load("used") == b"code"
    cache.save("new", b"code")
    assert {path.stem for path in tmp_path.iterdir()} == {"notes", "used", "new"}


LARGE_STEP = f"""
import sys, threading
from numba.core import types
from geom.jit.decorators import kernel, step

@step
def pick(x, index):
    return (x, 2 * x, 3 * x)[index]

@step
def large(x, index):
    {"x = min(x + index, max(x, 1)); " * 100}
    return pick(x, index)

@kernel
def double(x):
    return large(x, 1)

@kernel
def times(x, factor):
    return large(x, factor - 1)

def state():
    return sys.getswitchinterval(), threading.active_count(), types.Function.get_call_type

before = state()
print(6 if "alone" in sys.argv else double(3), times(3, 3))
assert state() == before
try:
    times(3, 4)
except IndexError:
    pass
else:
    sys.exit("an error in a step was lost")
"""


def test_kernels_share_a_large_step_and_each_is_kept_with_it(start, tmp_path):
    (program := tmp_path / "tiny.py").write_text(LARGE_STEP)
    assert stderr_of(start(tmp_path)).count(NOTICE) == 1
    units = [pickle.loads(path.read_bytes()[32:])[0] for path in tmp_path.glob("*.kernel")]
    assert [len(each) for each in units] == [1, 1]
    assert units[0] == units[1]
    assert stderr_of(start(tmp_path)) == stderr_of(start(tmp_path, program, "alone")) == ""


def test_kernels_compile_on_a_thread_that_outlives_the_main_one(start, tmp_path):
    late = "threading.Timer(0.2, lambda: print(double(3), times(3, 3))).start()"
    (tmp_path / "tiny.py").write_text(LARGE_STEP.partition("def state")[0] + late)
    stderr_of(start(tmp_path))


def test_the_command_refuses_a_disabled_jit_in_one_line(start, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    process = start(tmp_path, "-m", "geom", "sight", "crossroads", "marine", "legionnaire")
    (line,) = process.communicate()[1].decode().splitlines()
    assert process.returncode == 2
    assert "NUMBA_DISABLE_JIT is set" in line


def test_a_kernel_follows_a_struct_that_it_does_not_import(start, tmp_path):
    (tmp_path / "reader.py").write_text("""
from geom.jit.decorators import kernel
from geom.jit.structs import records

@kernel
def read(lists):
    item = records(lists)[0].items[0]
    return item.a, item.b
""")
    for first, second in "ab", "ba":
        (tmp_path / "tiny.py").write_text(f"""
import numpy as np
from geom.jit.structs import Pointer, Struct, address
from reader import read

class Item(Struct):
    {first}: int
    {second}: int

class List(Struct):
    items: Pointer[Item]

items = np.array([Item.record(a=6, b=9)], Item.dtype)
print(*read(np.array([List.record(items=address(items))], List.dtype)))
""")
        stderr_of(start(tmp_path))


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_progress_is_shown_on_a_terminal_and_then_wiped(start, tmp_path):
    assert "double" not in stderr_of(start(tmp_path / "piped"))
    screen, terminal = os.openpty()
    names = {"GEOM_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(PACKAGE.parent)}
    command = [sys.executable, tmp_path / "tiny.py"]
    subprocess.run(command, env=os.environ | names, stderr=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen), os.close(terminal)
    assert re.search(r"compiling double: 1 functions in .*compiling square: 2 ", shown, re.S)
    assert not shown.split("\r")[-2].strip()


def test_an_address_is_that_which_numpy_gives():
    whole = np.zeros((4, 4))
    assert [address(a) for a in (whole, whole[1:])] == [a.ctypes.data for a in (whole, whole[1:])]
