import itertools
from pathlib import Path

import numpy as np
import pytest
import shapely
import trimesh


def assert_laid_out(scene):
    plans = [shapely.box(*piece.bounds[:, :2].ravel()) for piece in scene.terrain.values()]
    assert all(shapely.box(0, 0, *scene.table).contains(plan) for plan in plans)
    assert all(a.distance(b) > 0.999 for a, b in itertools.combinations(plans, 2))


def test_every_mesh_is_laid_out_with_its_size(imported):
    Path("kit/more").mkdir(parents=True)
    for i, size in enumerate(np.random.default_rng(0).uniform(20, 500, (30, 3))):
        trimesh.creation.box(size).export(f"kit/{i}.stl")
    trimesh.creation.box([50.8, 25.4, 76.2]).export("kit/Wall.STL", file_type="stl")
    trimesh.creation.box([4, 3, 1]).export("kit/more/wall.glb")
    trimesh.creation.box([900, 450, 90]).export("kit/more/huge.glb")
    Path("kit/cut.stl").write_bytes(Path("kit/0.stl").read_bytes()[:200])
    Path("kit/tree.fbx").touch()
    scene, report = imported("kit")
    assert len(scene.terrain) == 33
    assert_laid_out(scene)
    assert set(report["skipped"]) == {"cut.stl", "tree.fbx"}
    text = Path("out.yaml").read_text()
    assert "# 2 x 1 x 3 in\n  - {id: wall, mesh: {file: kit/Wall.STL}" in text
    assert "# 4 x 1 x 3 in, read in inches\n  - {id: wall-2," in text
    assert "# 4 x 0.4 x 2 in, fitted to 4 in\n  - {id: huge," in text


@pytest.mark.parametrize(("folder", "count"), [("meshes", 15), ("figures", 3)])
def test_every_sample_mesh_is_placed(shared, imported, folder, count):
    scene, report = imported(shared / "samples" / folder)
    assert (len(scene.terrain), report["skipped"]) == (count, {})
    assert_laid_out(scene)


def test_ids_do_not_depend_on_how_a_system_sorts_or_spells_names(imported, monkeypatch):
    for name in "a/wall.stl", "B/wall.stl", "cafe\u0301s.stl":
        (path := Path("kit", name)).parent.mkdir(parents=True, exist_ok=True)
        trimesh.creation.box([25.4] * 3).export(path)
    monkeypatch.setattr(Path, "__lt__", lambda a, b: str(a).lower() < str(b).lower())  # Windows.
    scene, _ = imported("kit")
    folders = {id: piece.form.mesh.file.parent.name for id, piece in scene.terrain.items()}
    assert folders == {"wall": "B", "wall-2": "a", "caf\xe9s": "kit"}


def test_a_part_that_is_not_read_is_warned_of(imported):
    Path("kit").mkdir()
    Path("kit/a.obj").write_text("v 0 0 0\nv 50 0 0\nv 0 50 0\nf 1 2 3\nsurf 0 1 0 1 1 2 3\n")
    (warning,) = imported("kit")[1]["warnings"]
    assert warning["code"] == "partly-read"
    assert '"a.obj" has free-form surfaces' in warning["text"]


@pytest.mark.parametrize(
    ("suffix", "sides", "inches"),
    [
        ("glb", [4, 8, 3, 0.5, 0.1], [4, 8, 3, 0.5, 0.1]),
        ("stl", [101.6, 50.8, 2.54], [4, 2, 0.1]),
        ("stl", [20.32, 22.86, 5.08], [0.8, 0.9, 0.2]),
        ("glb", [200, 400, 800], [2, 4, 8]),
    ],
    ids=["inches", "usual", "usual, though inches suit more", "neither"],
)
def test_a_kit_keeps_its_proportions_across_its_folders(imported, suffix, sides, inches):
    for i, side in enumerate(sides):
        Path(f"kit/{i}").mkdir(parents=True)
        trimesh.creation.box([side] * 3).export(f"kit/{i}/part.{suffix}")
    scene, _ = imported("kit")
    assert [piece.bounds[1, 2] for piece in scene.terrain.values()] == pytest.approx(inches)
    assert_laid_out(scene)
