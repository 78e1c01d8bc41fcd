import pytest
import trimesh

import geom
from geom.games.check import cautions
from tests.support import table


@pytest.fixture
def signpost(tmp_path):
    """A post 2 high on a round plate 1 wide, with a board that reaches 2 along the file's +y."""
    parts = [
        trimesh.creation.cylinder(0.5, segment=[[0, 0, 0], [0, 0, 0.1]]),
        trimesh.creation.box(bounds=[[-0.05, -0.05, 0.1], [0.05, 0.05, 2]]),
        trimesh.creation.box(bounds=[[-0.05, 0, 1.5], [0.05, 2, 2]]),
    ]
    mesh = trimesh.util.concatenate(parts).apply_translation([7, 8, 9]).apply_scale(25.4)
    mesh.export(tmp_path / "post.stl")
    return str(tmp_path / "post.stl")


def model(**fields):
    return geom.load({"models": [{"id": "it", "at": [15, 10], **fields}]}).models["it"]


def test_a_figure_gives_its_plate_as_the_base_and_its_top_as_the_height(signpost):
    post = model(figure=signpost)
    assert post.base.shape == "round"
    assert (post.base.length, post.height) == pytest.approx((1, 2), abs=0.01)


def test_base_and_height_never_resize_a_figure(signpost):
    post = model(figure=signpost, base=3, height=5)
    assert (post.base.length, post.height) == (3, 5)
    assert post.mesh().bounds[1, 2] == pytest.approx(2, abs=1e-4)


def test_a_crouching_figure_is_half_as_tall(signpost):
    assert model(figure=signpost, pose="crouched").mesh().bounds[1, 2] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("front", "facing", "in_the_way"),
    [(None, 90, True), (None, 270, False), ("-y", 270, True), ("x", 0, True), ("x", 180, False)],
)
def test_a_figure_blocks_with_its_own_shape_turned_to_its_facing(
    signpost, front, facing, in_the_way
):
    figure = {"file": signpost, "front": front}
    scene = geom.load({"models": [{"id": "post", "at": [15, 8.5], "figure": figure}]})
    scene = scene.move("post", facing=facing)
    ruling = geom.rules("warzone-eternal").sight(scene, [10, 10, 1.75], [20, 10, 1.75])
    assert ruling.blockers == ["post"] * in_the_way


def test_a_figure_cannot_face_upward(signpost):
    with pytest.raises(geom.GeomError, match=r"figure\.front.*up axis"):
        model(figure={"file": signpost, "front": "z"})


@pytest.mark.parametrize("name", ["spearman.stl", "troll.stl", "spacetruck.gltf"])
def test_sample_figures_load_and_can_be_seen(shared, name):
    figure = {"file": str(shared / "samples/figures" / name), "fit": {"height": 1.5}}
    scene = table().add(models=[{"id": "it", "at": [10, 20], "figure": figure}])
    assert scene.models["it"].height == pytest.approx(1.5, abs=1e-5)
    assert geom.rules("warzone-eternal").sight(scene, "a", "it").level == "clear"


def block(low, high):
    return trimesh.creation.box(bounds=[low, high])


LEGS = [block([-5, -2, 0], [-2, 2, 15]), block([2, -2, 0], [5, 2, 15])]
SOLDIER = [*LEGS, block([-7, -3, 15], [7, 3, 32])]
SPEAR = block([-1, 0, 20], [1, 30, 21])
STRUTS = [block([x, y, -5], [x + 1, y + 1, 15]) for x in (-12, 0, 11) for y in (-9, -6, 8)]
RAFT = block([-20, -15, -6], [20, 15, -5])


def odd_bases(figure, **fields):
    scene = geom.load({"models": [{"id": "it", "at": [15, 10], "figure": figure, **fields}]})
    found = cautions(scene, geom.rules("warzone-eternal"))
    return [each.text for each in found if each.code == "odd-base"]


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([SPEAR], "60 x 14 mm, which seems to come from an outstretched weapon"),
        ([RAFT, *STRUTS], "30 x 40 mm, which seems to come from print supports"),
        (STRUTS, "print supports"),
    ],
)
def test_check_warns_of_a_base_that_comes_from_supports_or_a_weapon(tmp_path, parts, words):
    trimesh.util.concatenate([*SOLDIER, *parts]).export(path := tmp_path / "a.stl")
    (text,) = odd_bases(path)
    assert words in text
    assert "base: 30mm" in text
    assert not odd_bases(path, base="25mm")


def test_check_is_content_with_plain_feet_or_a_plate(tmp_path, signpost):
    trimesh.util.concatenate(SOLDIER).export(path := tmp_path / "a.stl")
    assert not odd_bases(path)
    assert not odd_bases(signpost)


@pytest.mark.parametrize("name", ["spearman.stl", "troll.stl", "spacetruck.gltf"])
def test_check_is_content_with_the_sample_figures(shared, name):
    assert not odd_bases({"file": shared / "samples/figures" / name, "fit": {"height": 1.5}})
