from pathlib import Path

import pytest

GRID = "ncols 3\nnrows 2\ncellsize {}\n100 110 -9999\n100 100 105\n"


def test_a_grid_is_to_scale_unless_told(imported):
    Path("a.ASC").write_text(GRID.format(90))
    scene, report = imported("a.ASC")
    assert scene.terrain["ground"].bounds.tolist() == [[0, 0, 0], [36, 18, 2]]
    assert list(report["skipped"]) == ["1 of 6 cells"]
    scene, report = imported("a.ASC", "--cell", "5", "--height", "3")
    assert (scene.table, scene.position([5, 4.999])[2]) == ((10, 5), pytest.approx(3, abs=0.01))
    assert report["assumed"] == []


def test_a_grid_in_degrees_needs_a_height(run):
    Path("a.asc").write_text(GRID.format(0.00083))
    assert "--height" in run("a.asc", "out.yaml").err


@pytest.mark.parametrize(
    ("name", "size"), [("raylib_8bit.png", [36, 36, 4]), ("hugo_site.asc", [36, 25.92, 2.448])]
)
def test_sample_heightmaps_import(shared, imported, name, size):
    scene, _ = imported(shared / "samples/heightmaps" / name)
    assert [*scene.table, scene.terrain["ground"].bounds[1, 2]] == pytest.approx(size)
