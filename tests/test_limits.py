"""Past a limit the refusal comes first: what is too large here is mostly nonsense besides."""

import json
import zipfile

import pytest
import trimesh

import geom
from geom.core import limits
from geom.core.errors import TooLarge
from tests.support import table


def too_large(words):
    return pytest.raises(TooLarge, match=words)


def piece(**solid):
    return geom.load({"terrain": [{"id": "it", **solid}]})


@pytest.fixture
def load(tmp_path):
    def load(text, name="big.yaml"):
        (tmp_path / name).write_text(text)
        return geom.load(tmp_path / name)

    return load


@pytest.mark.parametrize(
    ("name", "limit", "read"),
    [("a.yaml", "SCENE_BYTES", geom.load), ("a.stl", "MESH_BYTES", lambda path: piece(mesh=path))],
)
def test_a_file_is_weighed_before_it_is_parsed(tmp_path, monkeypatch, name, limit, read):
    monkeypatch.setattr(limits, limit, 1000)
    (tmp_path / name).write_bytes(bytes(1001))
    with too_large("1,001 bytes.* over the limit of 1,000"):
        read(tmp_path / name)


def test_a_3mf_is_weighed_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MESH_BYTES", 10_000)
    with zipfile.ZipFile(path := tmp_path / "a.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("3D/3dmodel.model", " " * 20_000)
    with too_large("20,000 bytes of mesh"):
        piece(mesh=path)


@pytest.mark.parametrize(
    ("first", "levels", "words"), [("1", 30, "values"), ("x" * 10_000, 5, "bytes")], ids=["1", "x"]
)
def test_aliases_are_counted_without_being_spelt_out(load, first, levels, words):
    rows = [f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(levels)]
    with too_large(rf"big\.yaml: .* {words}.*fewer aliases"):
        load("\n".join(["extra:", f"  a0: &a0 {first}", *rows]))


def test_yaml_of_millions_of_values_is_not_parsed(load):
    with too_large("Save it as JSON"):
        load("table: ]" + "1," * (limits.VALUES + 1))


def test_a_list_shared_within_extra_counts_each_time(monkeypatch):
    monkeypatch.setattr(limits, "VALUES", 1000)
    shared = [1]
    for _ in range(50):
        shared = [shared] * 9
    with too_large("values"):
        geom.load({"extra": {"a": shared}})
    with pytest.raises(geom.GeomError, match=r"\.\.\. is not a name"):
        geom.load({"name": shared})


@pytest.mark.parametrize(
    ("name", "depth"), [("a.yaml", 65), ("a.json", 65), ("a.json", 700), ("a.json", 100_000)]
)
def test_deep_nesting_is_refused(load, name, depth):
    def nested(depth):
        return "#\n" * (name == "a.yaml") + '{"extra": {"a": ' + "[" * depth + "]" * depth + "}}"

    assert load(nested(limits.NESTING), name).extra
    with too_large(f"{name}.*nest.*Flatten it"):
        load(nested(depth), name)


@pytest.mark.parametrize(
    ("key", "most"),
    [("terrain", limits.PIECES), ("models", limits.MODELS), ("regions", limits.REGIONS)],
)
def test_items_are_counted_before_they_are_read(load, key, most):
    with too_large(rf"a\.json:3: {key}: {most + 1:,} .* limit of {most:,}"):
        load(json.dumps({"format": 1, key: [0] * (most + 1)}, indent=1), "a.json")


def test_a_full_scene_takes_no_more():
    scene = geom.load({"models": [{"id": n, "at": [1, 1]} for n in range(limits.MODELS)]})
    with too_large("2,001"):
        scene.add(models=[{"id": "last", "at": [1, 1]}])


@pytest.mark.parametrize("kind", ["stl", "obj", "ply", "glb", "3mf"])
def test_the_triangles_of_a_mesh_are_limited(tmp_path, monkeypatch, kind):
    trimesh.creation.box().export(path := tmp_path / f"box.{kind}")
    monkeypatch.setattr(limits, "TRIANGLES", 11)
    with too_large("12 triangles"):
        piece(mesh={"file": path, "units": "in"})


def test_the_triangles_of_a_scene_count_copies_once(tmp_path, monkeypatch):
    trimesh.creation.icosphere(3, radius=25).export(path := tmp_path / "ball.stl")
    monkeypatch.setattr(limits, "TRIANGLES", 2000)
    scene = table([{"id": n, "mesh": path} for n in range(3)])
    with too_large("2,560 triangles"):
        scene.add(terrain=[{"id": "larger", "mesh": {"file": path, "scale": 2}}])


def zigzag(corners):
    return [[n / 10, n % 2 / 10] for n in range(corners - 1)] + [[0, 9]]


@pytest.mark.parametrize(
    ("solid", "words"),
    [
        ({"prism": {"outline": [0] * 100_001, "height": 1}}, "100,001 corners"),
        ({"wall": {"path": [0] * 10_001, "height": 1}}, "10,001 corners"),
        ({"hill": {"outline": zigzag(1001), "height": 1}}, "1,001 corners"),
        ({"ruin": {"outline": zigzag(101), "floors": 100}}, "10,100 corners"),
        ({"building": {"size": [9, 9], "floors": 100, "walls": [zigzag(101)]}}, "10,100 corners"),
        *(
            ({"building": {"size": [9, 9], key: [0] * 1001}}, f"{key}: 1,001")
            for key in ("doors", "windows", "hatches", "walls")
        ),
    ],
)
def test_an_intricate_piece_is_refused_before_it_is_built(solid, words):
    with too_large(words):
        piece(**solid)


def test_a_viewshed_of_tiny_cells_names_a_cell_that_will_do():
    with too_large(r"cells is over the limit of 1,000,000\. Give a cell of 0\.05 "):
        geom.ask(table(), {"ask": "viewshed", "source": "a", "cell": 0.001})


@pytest.mark.parametrize("path", [[[9000, 10]], [[10, 10, 9000]], [[10, 10], [40, 10]] * 20])
@pytest.mark.parametrize(
    "question",
    [
        {"ask": "move", "source": "a", "allowance": 5},
        {"ask": "watch", "source": "b", "target": "a"},
    ],
)
def test_a_very_long_path_is_refused(question, path):
    with too_large("inches is over the limit of 1,000"):
        geom.ask(table(), question | {"path": path})
