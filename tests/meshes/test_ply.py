import struct

import pytest

import geom
from tests.meshes.support import area, scene_of, unread

DOORWAY = [(0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)]
ORDERS = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}
every_layout = pytest.mark.parametrize("layout", ORDERS)


def ply(folder, layout, faces, end=b"", more=""):
    """With other properties on both sides of those that matter."""
    header = (
        f"ply\nformat {layout} 1.0\ncomment end_header is below\nelement vertex 8\n"
        "property uchar red\nproperty float x\nproperty double y\nproperty float z\n"
        f"element face {len(faces)}\nproperty short flags\n"
        f"property list uchar int vertex_indices\nproperty list uchar float uv\n{more}end_header\n"
    )
    rows = [("Bfdf", (9, x, 0, z)) for x, z in DOORWAY]
    rows += [(f"hB{len(f)}iB2f", (1, len(f), *f, 2, 0.5, 0.5)) for f in faces]
    if order := ORDERS[layout]:
        body = b"".join(struct.pack(order + kinds, *values) for kinds, values in rows)
    else:
        body = "".join(" ".join(map(str, values)) + "\n" for _, values in rows).encode()
    (path := folder / "wall.ply").write_bytes(header.encode() + body + end)
    return path


@every_layout
@pytest.mark.parametrize("first", range(8))
def test_a_concave_face_keeps_its_doorway_open(tmp_path, layout, first):
    assert area(ply(tmp_path, layout, [[(first + i) % 8 for i in range(8)]])) == 7


@every_layout
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("end", [b"", b"\n", b"\0" * 99])
def test_faces_may_differ_in_sides_and_be_followed_by_anything(tmp_path, layout, step, end):
    assert area(ply(tmp_path, layout, [[0, 1, 2], [0, 5, 6, 7]][::step], end)) == 10


@every_layout
def test_mixed_faces_that_are_cut_off_are_refused(tmp_path, layout):
    path = ply(tmp_path, layout, [[0, 1, 2], [0, 5, 6, 7]])
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(geom.GeomError, match="is cut off"):
        scene_of(path)


@pytest.mark.parametrize("corner", [-1, 8])
def test_a_corner_that_is_not_listed_is_refused(tmp_path, corner):
    with pytest.raises(geom.GeomError, match="does not list"):
        scene_of(ply(tmp_path, "ascii", [[0, 1, corner]]))


def test_triangle_strips_are_named(tmp_path):
    strips = "element tristrips 1\nproperty list int int vertex_indices\n"
    assert "tristrips" in unread(ply(tmp_path, "ascii", [[0, 1, 2]], b"3 0 5 6", strips))
