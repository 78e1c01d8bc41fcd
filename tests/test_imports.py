import subprocess
import sys
from pathlib import Path

import pytest

import geom

REPORT = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
COMMAND = "import geom.cli; geom.cli.main({})"


@pytest.mark.parametrize(
    "code", ["import geom", COMMAND.format(["--help"]), COMMAND.format(["sight", "--help"])]
)
def test_no_heavy_library_loads_before_it_is_needed(code):
    done = subprocess.run(
        [sys.executable, "-c", REPORT + code],
        cwd=Path(geom.__file__).parent.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(done.stderr.split())
    assert "geom" in loaded
    assert not loaded & {"numba", "trimesh", "pyvista"}


@pytest.mark.parametrize("name", geom.__all__)
def test_every_public_name_is_listed_and_documented(name):
    assert name in dir(geom)
    assert getattr(geom, name).__doc__


def test_a_name_that_is_not_public_is_an_attribute_error():
    assert not hasattr(geom, "lode")
