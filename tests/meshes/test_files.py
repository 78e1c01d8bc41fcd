import zipfile

import numpy as np
import pytest
import trimesh

import geom

INCH_IN = {"stl": 25.4, "ply": 25.4, "3mf": 25.4, "obj": 25.4, "glb": 0.0254, "gltf": 0.0254}
Y_UP = ("obj", "glb", "gltf")
every_format = pytest.mark.parametrize("kind", INCH_IN)


def block(folder, kind):
    """A file of a block 1 by 2 inches and 3 high, by its format's conventions, off its origin."""
    mesh = trimesh.creation.box([1, 3, 2] if kind in Y_UP else [1, 2, 3])
    mesh.apply_translation([5, 5, 5]).apply_scale(INCH_IN[kind])
    mesh.export(path := folder / f"block.{kind}")
    return path


def scene_of(path, **options):
    return geom.load({"terrain": [{"id": "it", "mesh": {"file": str(path), **options}}]})


def bounds(path, **options):
    return scene_of(path, **options).terrain["it"].bounds


def size(path, **options):
    return pytest.approx(np.ptp(bounds(path, **options), axis=0).tolist(), abs=1e-4)


@every_format
def test_each_format_has_its_own_units_and_up_axis_and_is_centred(tmp_path, kind):
    assert np.allclose(bounds(block(tmp_path, kind)), [[-0.5, -1, 0], [0.5, 1, 3]], atol=1e-4)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"units": "cm"}, [10, 20, 30]),
        ({"up": "y"}, [1, 3, 2]),
        ({"up": "-X"}, [3, 2, 1]),
        ({"scale": 2}, [2, 4, 6]),
        ({"scale": [2, -1, 0.5]}, [2, 2, 1.5]),
        ({"fit": {"height": 6}}, [2, 4, 6]),
        ({"fit": {"length": "3in"}}, [3, 6, 9]),
        ({"fit": {"width": 1}, "units": "m"}, [0.5, 1, 1.5]),
    ],
)
def test_options_override_the_formats_conventions(tmp_path, options, expected):
    assert size(block(tmp_path, "stl"), **options) == expected


def test_a_mesh_may_keep_its_own_origin_and_be_mirrored_about_it(tmp_path):
    found = bounds(block(tmp_path, "stl"), origin="file", scale=[-1, 1, 1])
    assert np.allclose(found, [[-5.5, 4, 3.5], [-4.5, 6, 6.5]], atol=1e-4)


def test_a_path_object_names_a_mesh(tmp_path):
    path = block(tmp_path, "stl")
    scene = geom.load({"terrain": [{"id": "a", "mesh": path}, {"id": "b", "mesh": {"file": path}}]})
    assert [piece.bounds[1, 2] for piece in scene.terrain.values()] == pytest.approx([3, 3])


@pytest.mark.parametrize("kind", ["glb", "gltf", "3mf"])
def test_nested_node_transforms_place_each_copy(tmp_path, kind):
    inch, nodes = INCH_IN[kind], trimesh.Scene()
    shift = trimesh.transformations.translation_matrix([3 * inch, 0, 0])
    nodes.add_geometry(trimesh.creation.box([inch] * 3), node_name="first", geom_name="cube")
    nodes.graph.update(frame_to="arm", matrix=shift)
    nodes.graph.update(frame_to="second", frame_from="arm", matrix=shift, geometry="cube")
    nodes.export(path := tmp_path / f"pair.{kind}")
    starts = np.array([[x, -5, 0.5] for x in (-3, 0, 3)])
    assert size(path) == [7, 1, 1]
    assert scene_of(path).blocked(starts, starts * [1, -1, 1]).tolist() == [True, False, True]


@pytest.mark.parametrize(("unit", "inches"), [("centimeter", 10), ("inch", 25.4), ("micron", 1e-3)])
def test_a_3mf_is_in_the_units_it_declares(tmp_path, unit, inches):
    with (
        zipfile.ZipFile(block(tmp_path, "3mf")) as old,
        zipfile.ZipFile(path := tmp_path / "other.3mf", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"millimeter", unit.encode()))
    assert size(path, scale=1 / inches) == [1, 2, 3]


@pytest.mark.parametrize("scale", [0.01, 100])
def test_an_unlikely_size_is_refused_with_the_remedy(tmp_path, scale):
    trimesh.creation.box([25.4 * scale] * 3).export(path := tmp_path / "asset.stl")
    with pytest.raises(geom.GeomError, match=rf"asset\.stl.* {scale} inches.*fit"):
        scene_of(path)
    assert size(path, fit={"height": 2}) == [2, 2, 2]


@pytest.mark.parametrize("first", range(8))
def test_a_concave_obj_face_keeps_its_doorway_open(tmp_path, first):
    corners = [(0, 0), (1, 0), (1, 2), (2, 2), (2, 0), (3, 0), (3, 3), (0, 3)]
    face = " ".join(f"{(first + i) % 8 - 8}//1" for i in range(8))
    path = tmp_path / "wall.obj"
    path.write_text("".join(f"v {x} {y} 0\n" for x, y in corners) + f"f {face}\n")
    starts = np.array([[-1, -1, 1], [0, -1, 0.3], [0, -1, 1.9], [0, -1, 2.5], [1, -1, 1]])
    blocked = scene_of(path, units="in").blocked(starts, starts * [1, -1, 1])
    assert blocked.tolist() == [True, False, False, True, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("kind", ["stl_ascii", "obj"])
def test_text_meshes_load_as_windows_saves_them(tmp_path, kind, encoding):
    text = trimesh.creation.box([25.4] * 3).export(file_type=kind)
    (path := tmp_path / f"CUBE.{kind[:3].upper()}").write_text(text, encoding, newline="\r\n")
    assert size(path) == [1, 1, 1]


def test_a_binary_stl_may_start_with_the_word_solid(tmp_path):
    path = block(tmp_path, "stl")
    path.write_bytes(b"solid" + path.read_bytes()[5:])
    assert size(path) == [1, 2, 3]


@every_format
@pytest.mark.parametrize("share", [0, 0.05, 0.5, 0.9])
def test_an_empty_or_cut_off_file_is_refused_by_name(tmp_path, kind, share):
    path = block(tmp_path, kind)
    data = path.read_bytes()
    kept = data[: int(len(data) * share)]
    # An OBJ that ends between two faces is a whole file of fewer faces.
    path.write_bytes(kept.rpartition(b"\nf")[0] + b"\nf 1" if kind == "obj" and kept else kept)
    with pytest.raises(geom.GeomError, match=rf"block\.{kind}.*again") as caught:
        scene_of(path)
    assert caught.value.code == "bad-mesh"


@pytest.mark.parametrize("kind", ["ply", "stl"])
def test_a_cut_off_text_file_does_not_load_in_part(tmp_path, kind):
    box = trimesh.creation.box([25.4] * 3)
    data = box.export(file_type="ply", encoding="ascii") if kind == "ply" else None
    lines = (data or box.export(file_type="stl_ascii").encode()).splitlines(keepends=True)
    (path := tmp_path / f"cube.{kind}").write_bytes(b"".join(lines))
    assert size(path) == [1, 1, 1]
    path.write_bytes(b"".join(lines[:-4]))
    with pytest.raises(geom.GeomError, match="cut off"):
        scene_of(path)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.obj", "v 0 0 0\nv 9 0 0\nv 0 nan 9\nf 1 2 3", "not numbers"),
        ("a.obj", "v 0 0 0\nv 9 0 0\nf 1 2 3", "does not list"),
        ("a.obj", "v 0 0 0\nv 9 0 0\nv 18 0 0\nf 1 2 3", "no triangle with any area"),
        ("a.obj", "v 0 0 0", "no triangles"),
        ("a.fbx", "anything", r"not a kind of mesh.*\.stl"),
    ],
)
def test_a_file_with_no_usable_surface_says_why(tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    with pytest.raises(geom.GeomError, match=words):
        scene_of(tmp_path / name)


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    with pytest.raises(geom.GeomError, match=r'Did you mean "block\.stl"'):
        scene_of(block(tmp_path, "stl").with_name("blok.stl"))


def test_a_gltf_without_its_buffer_names_it(tmp_path):
    path = block(tmp_path, "gltf")
    for buffer in tmp_path.glob("*.bin"):
        buffer.unlink()
    with pytest.raises(geom.GeomError, match=r'needs another file.*".*\.bin"'):
        scene_of(path)


def test_a_path_typed_on_windows_is_found_beside_the_scene(tmp_path):
    (tmp_path / "meshes").mkdir()
    block(tmp_path / "meshes", "stl")
    (tmp_path / "a.yaml").write_text("terrain:\n- id: it\n  mesh: Meshes\\Block.STL")
    assert geom.load(tmp_path / "a.yaml").terrain["it"].bounds[1, 2] == pytest.approx(3)


def test_a_file_that_has_changed_is_read_again(tmp_path):
    path = block(tmp_path, "stl")
    assert size(path) == [1, 2, 3]
    trimesh.creation.icosphere(1, radius=25.4).export(path)
    assert size(path) == [2, 2, 2]


def test_every_sample_mesh_loads_at_the_size_asked(shared):
    paths = [p for p in (shared / "samples/meshes").iterdir() if p.suffix[1:] in INCH_IN]
    assert paths
    for path in paths:
        assert bounds(path, fit={"height": 3})[:, 2] == pytest.approx([0, 3], abs=1e-5), path
