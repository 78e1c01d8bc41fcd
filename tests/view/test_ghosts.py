"""What does not block must not look as if it did."""

import pytest

import geom
from geom.view import palette
from geom.view.evidence import Evidence
from geom.view.vtk import tabletop
from geom.view.vtk.picture import add_scene, unseen_plotter
from tests.view.test_diagram import drawn, panels, titled, words

GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge"
SIGHT = {"ask": "sight", "source": "a", "target": "b"}
TREES, GLASS, CURTAIN = {"kind": "woods"}, {"traits": ["transparent"]}, {"traits": ["passable"]}
ENDS = [{"id": "a", "unit": "us", "at": [5, 10]}, {"id": "b", "at": [15, 10]}]


def screened(piece, game="warzone"):
    screen = {"id": "screen", "box": [0.3, 8, 5], "at": [10, 10], **piece}
    return geom.load({"game": game, "table": [20, 20], "terrain": [screen], "models": ENDS})


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("piece", [TREES, GLASS, CURTAIN], ids=["trees", "glass", "curtain"])
def test_a_screen_is_dotted_just_when_it_is_seen_through(game, piece):
    scene = screened(piece, game)
    is_seen = geom.rules(game).sight(scene, "a", "b").visible
    page, evidence = drawn(scene, SIGHT)
    for panel in panels(page):
        assert (titled(panel, "screen")[-1].get("stroke-dasharray") is not None) == is_seen
    assert evidence.ghosts == Evidence.of_scene(scene).ghosts
    assert sum(each.name in words(page) for each in evidence.ghosts.legend(scene)) == is_seen


@pytest.mark.parametrize(("game", "is_solid"), [("warzone", True), ("warzone-eternal", False)])
def test_trees_are_opaque_in_3d_only_where_they_block(game, is_solid):
    scene, plotter = screened(TREES, "warsurge"), unseen_plotter([16, 16])
    hidden_from_the_eye = add_scene(plotter, scene, drawn(scene, SIGHT | {"game": game})[1])
    trees = plotter.actors[tabletop.actor_name("screen")]
    assert trees.prop.opacity == 1 if is_solid else trees.prop.opacity < 0.2
    assert (trees in hidden_from_the_eye) != is_solid
    plotter.close()


@pytest.mark.parametrize("piece", [TREES, GLASS, CURTAIN], ids=["trees", "glass", "curtain"])
def test_in_a_move_the_ghosts_are_what_a_base_goes_through(piece):
    scene, move = screened(piece), {"source": "a", "path": [[12, 10]], "allowance": 16}
    _, evidence = drawn(scene, {"ask": "move", **move})
    assert ("screen" in evidence.ghosts.ids) == geom.rules("warzone").move(scene, **move).legal


@pytest.mark.parametrize("game", GAMES)
def test_a_squadmate_is_a_ghost_just_when_it_is_seen_through(game):
    mate = {"id": "mate", "unit": "us", "at": [10, 10], "base": 3, "height": 4}
    scene = geom.load({"game": game, "models": [*ENDS, mate]})
    is_seen = geom.rules(game).sight(scene, "a", "b").visible
    assert drawn(scene, SIGHT)[1].ghosts.ids == ({"mate"} if is_seen else set())


@pytest.mark.parametrize("flag", [True, False])
def test_a_stand_in_is_marked(flag):
    scene, plotter = screened({"extra": {"stand_in": flag}}), unseen_plotter([16, 16])
    page, evidence = drawn(scene, SIGHT | {"target": [5, 15]})
    assert (titled(panels(page)[0], "screen")[0].get("fill") == palette.STAND_IN) == flag
    assert (palette.STAND_IN_MEANING in words(page)) == flag
    add_scene(plotter, scene, evidence)
    colours = {actor.prop.color.hex_rgb for actor in plotter.actors.values()}
    plotter.close()
    assert ({palette.STAND_IN, palette.BACKDROP} <= colours) == flag
