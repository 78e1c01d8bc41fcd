"""Pictures of standing, reach and paths."""

import numpy as np
import pytest

import geom
from tests.view.test_evidence import TRACK, drawn, lit, paths, texts

GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge"
ROOFS = {
    "game": "eternal-war",
    "terrain": [{"id": f"roof-{x}", "box": [4, 4, 3], "at": [x, 10]} for x in (8, 13.5)],
    "models": [{"id": "a", "at": [9.4, 10, 3]}, {"id": "b", "side": "foe", "at": [12, 20]}],
}
GROUND = [
    {"ask": "stand"},
    {"ask": "places", "cell": 3},
    {"ask": "reach", "allowance": 2},
    {"ask": "route", "target": [9, 3], "allowance": 7},
]


@pytest.mark.parametrize("game", [*GAMES, "warfighter"])
@pytest.mark.parametrize("question", GROUND, ids=lambda question: question["ask"])
def test_each_question_is_drawn_in_each_game(game, question, tmp_path):
    question = question | {"source": "soldier", "game": game}
    geom.draw(geom.load(TRACK), tmp_path / "picture.svg", question)
    _, evidence = drawn(scene=TRACK, **question)
    assert evidence.drape or evidence.strokes or evidence.outlines


def test_stand_names_what_is_under_the_model_and_what_is_in_its_way():
    assert "on balcony" in texts(drawn("stand", "embassy", source="ambassador")[1])
    _, evidence = drawn("stand", "embassy", source="sentry", place={"sentry": [16, 20, 0]})
    assert (lit(evidence, "barred"), lit(evidence, "blocker")) == (["sentry"], ["house"])


@pytest.mark.parametrize(("actions", "width"), [(1, 1), (3, 5)])
def test_reach_is_banded_by_inches_or_by_allowances(actions, width):
    answer, evidence = drawn("reach", "embassy", source="sentry", allowance=5, actions=actions)
    drape = evidence.drape
    assert np.array_equal(drape.places, answer.places)
    assert drape.legend[1].name == f"costs {width} to {2 * width} in"
    assert (abs(answer.cost - (drape.classes + 0.5) * width) <= width / 2 + 0.02).all()


def test_each_floor_and_each_altitude_has_a_plan(tmp_path):
    def diagram(table, source, actions):
        question = {"ask": "reach", "source": source, "allowance": 5, "actions": actions}
        geom.draw(geom.load(table), tmp_path / "reach.svg", question | {"game": "warzone"})
        return (tmp_path / "reach.svg").read_text(encoding="utf-8")

    assert "Upper level 1, 3 in up" in diagram("embassy", "sentry", 4)
    assert diagram("highlands", "glider-1", 2).count("In the air, ") == 3


@pytest.mark.parametrize("suffix", ["svg", "html"])
def test_a_reach_with_no_places_is_drawn(suffix, tmp_path):
    question = {"ask": "reach", "source": "a", "allowance": 5, "place": {"a": {"pose": "prone"}}}
    geom.draw(geom.load(ROOFS), file := tmp_path / f"reach.{suffix}", question)
    assert "must first get up" in file.read_text(encoding="utf-8")


def test_reach_on_a_track_outlines_each_card():
    answer, evidence = drawn("reach", TRACK, source="soldier", allowance=1)
    assert len(evidence.outlines) == len(answer.locations) == 2


def test_a_route_to_a_piece_picks_it_out():
    _, evidence = drawn("route", "embassy", source="sentry", target="desk", allowance=6)
    assert lit(evidence, "goal") == ["desk"]


@pytest.mark.parametrize(
    ("ask", "more"),
    [("move", {"source": "a", "allowance": 6}), ("watch", {"source": "b", "target": "a"})],
)
def test_a_jump_is_an_arc(ask, more):
    _, evidence = drawn(ask, ROOFS, path=[{"jump": [12.2, 10, 3]}], **more)
    points = [at for each in evidence.strokes if each.role != "measure" for at in each.points]
    assert "jump" in texts(evidence)
    assert points[-1] == pytest.approx((12.2, 10, 3))
    assert max(z for _, _, z in points) > 3.3


def test_a_path_goes_straight_up_a_hatch():
    _, evidence = drawn("move", "embassy", source="sentry", path=["stairs"], allowance=6, actions=3)
    (way,) = paths(evidence, "path")
    assert np.allclose(way[1:3], [(18, 22.5, 0), (18, 22.5, 3)])
    assert "stairs" in texts(evidence)


def test_a_rammed_model_is_ringed():
    tank = {"id": "tank", "side": "a", "at": [5, 10], "propulsion": "tracked"}
    scene = {"game": "warzone", "models": [tank, {"id": "b", "side": "b", "at": [10, 10]}]}
    _, evidence = drawn("move", scene, source="tank", path=[[15, 10]], allowance=12)
    assert "b: rammed" in texts(evidence)
