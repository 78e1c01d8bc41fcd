import json
import struct

import DracoPy
import numpy as np
import pytest

import geom
from geom.meshes.assets import fenced
from tests.meshes.support import CUBE, area, bounds, scene_of, signed_volume, triangles, unread

COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
QUARTER_ABOUT_Z = [0, 0, 0.5**0.5, 0.5**0.5]
UNIT = [[0, 0, 0], [1, 1, 1]]


class Gltf:
    """A unit cube on one node, to be changed."""

    def __init__(self, folder):
        self.folder, self.data = folder, b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.attributes = {"POSITION": self.add(CUBE.vertices)}
        self.primitive = {"attributes": self.attributes}
        self.primitive["indices"] = self.add(CUBE.faces.reshape(-1, 1), "u2")
        self.mesh, self.node = {"primitives": [self.primitive]}, {"mesh": 0}
        self.json |= {"meshes": [self.mesh], "nodes": [self.node], "scenes": [{"nodes": [0]}]}

    def view(self, data):
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        self.json["bufferViews"].append(view)
        return len(self.json["bufferViews"]) - 1

    def add(self, rows, kind="f4", **more):
        rows = np.array(rows, kind)
        shape = {
            "componentType": COMPONENTS[kind],
            "type": TYPES[rows.shape[1]],
            "count": len(rows),
        }
        self.json["accessors"].append({"bufferView": self.view(rows.tobytes()), **shape, **more})
        return len(self.json["accessors"]) - 1

    def save(self, uri="cube%20data.bin"):
        (self.folder / "cube data.bin").write_bytes(self.data)
        whole = {"buffers": [{"byteLength": len(self.data), "uri": uri}]} | self.json
        (path := self.folder / "cube.gltf").write_text(json.dumps(whole))
        return path

    def save_glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.data)}]} | self.json).encode()
        chunks = (text + b" " * (-len(text) % 4), b"JSON"), (self.data, b"BIN\0")
        body = b"".join(struct.pack("<I4s", len(data), kind) + data for data, kind in chunks)
        (path := self.folder / "cube.glb").write_bytes(
            struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body
        )
        return path


@pytest.fixture
def file(tmp_path):
    return Gltf(tmp_path)


def test_instances_are_scaled_turned_and_moved_within_their_node(file):
    attributes = {
        "TRANSLATION": file.add([[0, 0, 0], [10, 0, 0]]),
        "ROTATION": file.add([[0, 0, 0, 32767], [0, 0, 23170, 23170]], "i2", normalized=True),
        "SCALE": file.add([[1, 1, 1], [3, 1, 1]]),
    }
    file.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file.node["scale"] = [2, 1, 1]
    assert bounds(file.save()) == [[0, 0, 0], [20, 3, 1]]
    assert len(triangles(file.save())) == 24


@pytest.mark.parametrize("has_view", [True, False])
def test_a_sparse_accessor_replaces_some_points(file, has_view):
    accessor = file.json["accessors"][0]
    accessor["sparse"] = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\7"), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([0, 5, 0]).tobytes())},
    }
    if not has_view:
        del accessor["bufferView"]
    assert bounds(file.save())[1] == [has_view, 5, has_view]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 4, 2, 3]), (6, [0, 1, 2, 3, 4])])
def test_strips_and_fans_cover_their_outline(file, mode, order):
    house = np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [1, 3, 0], [0, 2, 0]])
    file.mesh["primitives"] += [
        {"attributes": {"POSITION": file.add(house[order])}, "mode": mode},
        {"attributes": {"POSITION": file.add(house * 9)}, "mode": 3},
    ]
    assert area(file.save()) == 6 + 5


def test_a_nodes_morph_weights_come_before_its_meshs(file):
    file.primitive["targets"] = [{"POSITION": file.add(CUBE.vertices * [0, 4, 0])}]
    assert bounds(file.save()) == UNIT
    file.mesh["weights"] = [0.5]
    assert bounds(file.save())[1] == [1, 3, 1]
    file.node["weights"] = [1]
    assert bounds(file.save())[1] == [1, 5, 1]


def test_a_skin_is_placed_by_its_joints_and_not_by_its_node(file):
    unbind = np.eye(4)
    unbind[3, 1] = -2
    file.node |= {"skin": 0, "rotation": QUARTER_ABOUT_Z}
    file.json["nodes"] += [{"translation": [4, 0, 0], "children": [2]}, {"translation": [0, 8, 0]}]
    matrices = file.add([np.eye(4).ravel(), unbind.ravel()])
    file.json["skins"] = [{"joints": [1, 2], "inverseBindMatrices": matrices}]
    file.attributes["JOINTS_0"] = file.add([[0, 1, 0, 0]] * 8, "u1")
    file.attributes["WEIGHTS_0"] = file.add([[170, 85, 0, 0]] * 8, "u1", normalized=True)
    assert bounds(file.save()) == [[4, 2, 0], [5, 3, 1]]


@pytest.mark.parametrize(("normalized", "low", "high"), [(True, -1, 1), (False, -128, 127)])
def test_quantised_positions_are_read_through_their_stride(file, normalized, low, high):
    padded = np.pad(np.where(CUBE.vertices, 127, -128), [(0, 0), (0, 1)])
    file.attributes["POSITION"] = file.add(padded, "i1", normalized=normalized, type="VEC3")
    file.json["bufferViews"][-1]["byteStride"] = 4
    assert bounds(file.save_glb()) == [[low] * 3, [high] * 3]


def test_a_mesh_counts_under_any_node_that_is_shown(file):
    file.node |= {"name": "world", "camera": 0, "children": [1, 2]}
    file.json["nodes"] += [
        {"mesh": 0, "name": "world", "translation": [3, 0, 0], "rotation": QUARTER_ABOUT_Z},
        {"mesh": 0, "scale": [9, 9, 9], "extensions": {"KHR_node_visibility": {"visible": False}}},
        {"mesh": 0, "scale": [7, 7, 7]},
    ]
    assert bounds(file.save()) == [[0, 0, 0], [3, 1, 1]]
    file.json |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [3]}]}
    assert bounds(file.save())[1] == [7, 7, 7]


@pytest.mark.parametrize("outer", [[1, 1, 1], [1, -1, 1], [-1, -1, 1], [-1, -1, -1]])
@pytest.mark.parametrize(
    "inner",
    [{}, {"scale": [-1, 1, 1]}, {"matrix": np.eye(4)[[1, 0, 2, 3]].ravel().tolist()}],
    ids=["plain", "scale", "matrix"],
)
def test_a_node_faces_outward_however_it_is_mirrored(file, outer, inner):
    file.node |= {"scale": outer, "children": [1]}
    file.json["nodes"].append({"mesh": 0, **inner})
    assert signed_volume(file.save()) == 2


@pytest.mark.parametrize("scale", [[1, 1, 1], [1, 1, -1]])
def test_each_instance_faces_outward(file, scale):
    attributes = {"SCALE": file.add([[1, 1, 1], [-2, 1, 1], [-2, -2, 1]])}
    file.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file.node["scale"] = scale
    assert signed_volume(file.save()) == 1 + 2 + 4


@pytest.mark.parametrize(("node", "joint"), [(1, -1), (-1, 1), (-1, -1)])
def test_a_mirrored_skin_faces_outward(file, node, joint):
    file.node |= {"skin": 0, "scale": [node, 1, 1]}
    file.json["nodes"].append({"scale": [joint, 1, 1]})
    file.json["skins"] = [{"joints": [1]}]
    file.attributes["JOINTS_0"] = file.add([[0, 0, 0, 0]] * 8, "u1")
    file.attributes["WEIGHTS_0"] = file.add([[1, 0, 0, 0]] * 8)
    assert signed_volume(file.save()) == 1


@pytest.mark.parametrize("scale", [[3, 3, 3], [-3, 3, 3], [-3, -3, 3], [-3, -3, -3]])
def test_a_model_stands_on_a_rock_that_overlaps_its_mirror_image(file, scale):
    file.json["nodes"].append({"mesh": 0, "scale": [-1, 1, 1], "translation": [1.3, 0, 0]})
    file.json["scenes"] = [{"nodes": [0, 1]}]
    rocks = {"id": "it", "mesh": {"file": file.save(), "units": "in", "scale": scale}, "at": [9, 9]}
    scene = geom.load({"terrain": [rocks], "models": [{"id": "a", "at": [9, 9]}]})
    assert scene.position("a") == pytest.approx((9, 9, 3))
    assert np.linalg.det(scene.terrain["it"].placed.triangles()).sum() / 6 == pytest.approx(54)


def test_draco_is_unpacked(file):
    packed = DracoPy.encode(np.array(CUBE.vertices) * 2, np.array(CUBE.faces))
    draco = {"bufferView": file.view(packed), "attributes": {"POSITION": 0}}
    file.primitive["extensions"] = {"KHR_draco_mesh_compression": draco}
    for accessor in file.json["accessors"]:
        del accessor["bufferView"]
    assert area(file.save_glb()) == 24


def test_meshopt_is_named_unless_it_has_a_fallback(file):
    file.json["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": {"buffer": 0}}
    assert bounds(file.save()) == UNIT
    file.json["bufferViews"][0]["buffer"] = 1
    file.json["buffers"] = [{"byteLength": len(file.data)}, {"byteLength": 96}]
    with pytest.raises(geom.GeomError, match=r"EXT_meshopt_compression.*without compression"):
        scene_of(file.save_glb())


def test_an_unknown_required_extension_is_named_unless_it_is_only_for_looks(file):
    file.json["extensionsRequired"] = ["KHR_texture_basisu", "KHR_materials_unlit"]
    assert not unread(file.save_glb())
    file.json["extensionsRequired"] += ["ACME_voxels"]
    assert "ACME_voxels" in unread(file.save())
    del file.json["accessors"][0]["bufferView"]
    with pytest.raises(geom.GeomError, match=r"ACME_voxels.*without"):
        scene_of(file.save())


def test_a_node_within_itself_is_read_once(file):
    file.node["children"] = [0]
    assert "placed twice" in unread(file.save())


def test_a_cut_off_or_missing_buffer_is_named_itself(file, tmp_path):
    path = file.save()
    (tmp_path / "cube data.bin").write_bytes(file.data[:-9])
    with pytest.raises(geom.GeomError, match=r'"cube data\.bin", which is cut off'):
        scene_of(path)
    with pytest.raises(geom.GeomError, match=r'needs another file, "gone/a\.bin"'):
        scene_of(file.save("gone/a.bin"))


def test_a_buffer_may_not_lie_outside_the_assets_folder(file, tmp_path):
    (inner := tmp_path / "assets").mkdir()
    path = file.save("../cube%20data.bin").rename(inner / "cube.gltf")
    assert bounds(path) == UNIT
    with fenced(inner), pytest.raises(geom.GeomError) as caught:
        scene_of(path)
    assert caught.value.code == "forbidden"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"count": 10**9}, "over the limit"),
        ({"count": 39}, "beyond"),
        ({"bufferView": -1}, "lacks"),
    ],
)
def test_an_accessor_that_does_not_fit_is_refused(file, change, words):
    file.json["accessors"][1] |= change
    with pytest.raises(geom.GeomError, match=words):
        scene_of(file.save())
