import numpy as np
import pytest
import trimesh

from tests import reference
from tests.rays.tables import mesh_piece, on_rims, soup, through
from tests.support import table


def count_leaks(piece, rng, turns, lines_a_turn):
    """Of lines through edges and vertices, how many were cast and how many got through."""
    own, scene, cast, leaks = reference.triangles([piece]), table([piece]), 0, 0
    normals, has_area = trimesh.triangles.normals(own)
    own = own[has_area]
    for _ in range(turns):
        pose = {"at": rng.uniform(20, 70, 3).tolist(), "rotation": rng.uniform(0, 360, 3).tolist()}
        chosen = rng.integers(len(own), size=lines_a_turn)
        points = on_rims(rng, own[chosen])
        lines = np.array(through(rng, points))
        # A triangle need not block a line that ends on its plane.
        off_plane = abs(np.vecdot(lines - points, normals[chosen])).min(axis=0)
        lines = reference.placed(pose, lines[:, off_plane > 1.01 * reference.ON_PLANE])
        blocked = scene.move(piece["id"], **pose).blocked(*lines)
        cast, leaks = cast + len(blocked), leaks + np.count_nonzero(~blocked)
    return cast, leaks


def test_a_million_lines_through_the_seams_of_closed_samples_leak_none(shared):
    paths = sorted(p for p in (shared / "samples").glob("*/*") if p.suffix in (".stl", ".obj"))
    meshes = {path: trimesh.load_mesh(path) for path in paths}
    closed = [mesh_piece(p, 6 / m.extents.max()) for p, m in meshes.items() if m.is_watertight]
    rng, each = np.random.default_rng(1), 110_000 // len(closed)
    cast, leaks = np.sum([count_leaks(piece, rng, 10, each) for piece in closed], axis=0)
    assert cast >= 1_000_000
    assert leaks == 0


@pytest.mark.parametrize(
    "mesh",
    [
        trimesh.creation.icosphere(3, radius=2),
        trimesh.creation.torus(3, 0.5),
        trimesh.creation.cone(0.05, 12, sections=200),
        trimesh.creation.box([15, 0.01, 3]),
    ],
    ids=["ball", "ring", "needle", "sheet"],
)
def test_lines_through_the_seams_of_generated_meshes_leak_none(mesh, tmp_path):
    cast, leaks = count_leaks(soup(tmp_path, mesh.triangles), np.random.default_rng(2), 8, 5000)
    assert cast > 30_000
    assert leaks == 0


@pytest.mark.parametrize("far", [0, 70, 5000, 900_000])
@pytest.mark.parametrize("angle", [0, 17.3, 45, 90, 211])
def test_the_joint_of_two_walls_does_not_leak(angle, far):
    frame = {"rotation": angle, "at": [far, far]}
    places = reference.placed(frame, [[-2, 0, 0], [2, 0, 0]]).tolist()
    walls = [{"id": str(at), "box": [4, 0.1, 3], "at": at, "rotation": angle} for at in places]
    lines = np.random.default_rng(3).uniform(0.1, 2.9, (2, 500, 3)) * [0, 0, 1]
    lines[0, :, 1], lines[1, :, 1] = -5, 7
    assert table(walls).blocked(*reference.placed(frame, lines)).all()
