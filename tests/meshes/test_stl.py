import pytest

import geom
from tests.meshes.support import CUBE, area, scene_of, unread

FACETS = CUBE.export(file_type="stl_ascii").strip().partition("\n")[2].rpartition("\n")[0]


@pytest.mark.parametrize("name", ["vertex 1 2 3", "endsolid", "solid facet normal", "İ Größe", ""])
@pytest.mark.parametrize("copies", [1, 2])
def test_a_solids_name_may_hold_any_words(tmp_path, name, copies):
    text = f"solid {name}\n{FACETS}\nendsolid {name}\n" * copies
    (path := tmp_path / "a.stl").write_text(text, "utf-8")
    assert area(path) == 6 * copies


def test_a_name_does_not_pass_for_the_end(tmp_path):
    (path := tmp_path / "a.stl").write_text(f"solid endsolid\n{FACETS}")
    with pytest.raises(geom.GeomError, match="cut off"):
        scene_of(path)


def test_triangles_beyond_the_count_are_named_but_padding_is_not(tmp_path):
    data = CUBE.export(file_type="stl")
    (short := tmp_path / "a.stl").write_bytes(data[:80] + b"\6" + data[81:])
    (padded := tmp_path / "b.stl").write_bytes(data + bytes(100))
    assert "more triangles than its header counts" in unread(short)
    assert not unread(padded)
