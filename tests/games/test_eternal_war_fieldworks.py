"""Eternal War's trenches, sandbags, foxholes, wire, dragon's teeth, mines, wrecks and breaches."""

from pathlib import Path

import pytest

import geom
from tests.games.test_eternal_war import RULES, blue, codes, duel, level, red, shot, wall
from tests.support import table

INSIDE = {"outline": [[-1.5, -1.5], [1.5, -1.5], [1.5, 1.5], [-1.5, 1.5]], "height": 1}
RING = [[-1.75, -1.75], [1.75, -1.75], [1.75, 1.75], [-1.75, 1.75], [-1.75, -1.75]]
AWAY = {"at": [40, 40]}


def dugout(trait):
    return {"id": "work", "traits": [trait], "at": [20, 10], "area": INSIDE}


def walled(trait, path=(RING[0], RING[3])):
    """By default, with a low wall on its west side alone."""
    return dugout(trait) | {"wall": {"path": list(path), "height": 0.4, "thickness": 0.5}}


def belt(trait, depth):
    """Its west edge is at x = 14."""
    return {"id": "work", "traits": [trait], "box": [depth, 30, 0.6], "at": [14 + depth / 2, 15]}


def go(piece, start, end, allowance=4, manner=None, **model):
    scene = duel([piece], a={"at": [start, 10]} | model, b=AWAY)
    return RULES.move(scene, "a", [[end, 10]], allowance=allowance, actions=9, manner=manner)


@pytest.mark.parametrize("trait", ["trench", "sandbags"])
class TestEmplacements:
    def test_a_section_between_gives_hard_cover_however_little_it_hides(self, trait):
        assert level(duel([walled(trait)])) == "hard"
        assert level(duel([walled(trait) | {"traits": []}])) == "soft"

    def test_an_open_side_gives_none(self, trait):
        assert level(duel([walled(trait)], a={"at": [30, 10]})) == "clear"

    def test_the_model_must_be_wholly_inside(self, trait):
        assert level(duel([walled(trait)], b={"at": [21.3, 10]})) == "clear"
        assert level(duel([walled(trait)], b={"at": [20.9, 10]})) == "hard"

    def test_with_no_solid_its_edge_is_its_wall(self, trait):
        assert level(duel([dugout(trait)], a={"at": [30, 10]})) == "hard"
        assert level(duel([dugout(trait)], a={"at": [19, 11]})) == "clear"

    def test_the_matrix_agrees(self, trait):
        scene = duel([walled(trait)], others=[red("c", 20, 20), blue("d", 5, 5)])
        matrix, names = RULES.sight_matrix(scene), list(scene.models)
        for i, j in [(0, 1), (1, 0), (2, 1), (3, 1), (1, 3)]:
            assert RULES.levels[matrix.level[i, j]] == RULES.sight(scene, names[i], names[j]).level


@pytest.mark.parametrize(
    ("pose", "modifiers"),
    [("standing", {"cover": -2}), ("crouched", {"cover": -4, "minimal-presence": -2})],
)
def test_a_foxhole_covers_from_any_side(pose, modifiers):
    assert shot(duel([dugout("foxhole")], b={"pose": pose})).modifiers == modifiers
    scene = duel([dugout("foxhole"), wall(3, x=15)], b={"pose": pose})
    lob = RULES.indirect(scene, "a", "b", thrown=True)
    assert lob.modifiers == modifiers | {"speculative": -2}


def test_a_model_half_out_of_a_foxhole_has_no_cover():
    assert level(duel([dugout("foxhole")], b={"at": [21.3, 10]})) == "clear"


@pytest.mark.parametrize(
    ("piece", "says"),
    [
        ({"traits": ["foxhole"], "box": [3, 3, 1]}, "needs an area"),
        ({"traits": ["dragons-teeth"], "area": INSIDE}, "needs a solid"),
    ],
)
def test_a_fieldwork_without_its_shape_is_refused(piece, says):
    with pytest.raises(geom.GeomError, match=says):
        table([{"id": "work"} | piece])


class TestCrossing:
    @pytest.mark.parametrize(
        ("piece", "edge"), [(dugout("foxhole"), 2), (walled("foxhole", RING), 2.5)]
    )
    def test_a_foxhole_takes_an_action_in_and_one_out(self, piece, edge):
        assert go(piece, 20 - edge, 19).actions == 1
        assert go(piece, 21, 20 + edge).actions == 1
        assert go(piece, 20 - edge, 20 + edge, 20).actions == 3  # One walks across the inside.

    @pytest.mark.parametrize(("depth", "actions"), [(0.2, 1), (2, 1), (3, 2), (4, 2), (6, 3)])
    def test_wire_takes_an_action_for_each_two_inches(self, depth, actions):
        assert go(belt("wire", depth), 13.5, 14.5 + depth, 20).actions == actions
        assert go(belt("wire", depth), 12, 16 + depth, 20).actions == actions + 2

    def test_wire_that_is_only_an_area_costs_the_same_at_a_run(self):
        assert go(dugout("wire"), 18, 22, 20).actions == 2
        assert go(dugout("wire"), 18, 22, 20, "run").actions == 2

    @pytest.mark.parametrize("model", [{"size": 4}, {"propulsion": "tracked"}])
    def test_wire_does_not_stop_the_large(self, model):
        assert go(belt("wire", 2), 12, 18, 6, **model).cost == pytest.approx(6)

    def test_wire_is_soft_cover(self):
        assert level(duel([belt("wire", 2) | {"box": [2, 30, 1.7]}])) == "soft"

    @pytest.mark.parametrize("propulsion", [None, "tracked", "walker", "wheeled"])
    def test_dragons_teeth_stop_every_vehicle(self, propulsion):
        model = {"propulsion": propulsion} if propulsion else {"tags": ["vehicle"]}
        move = go(belt("dragons-teeth", 4), 12, 20, 9, **model)
        assert (move.legal, move.stopped_by) == (False, "work")
        assert go(belt("cover", 4), 12, 20, 9, **model).legal

    def test_dragons_teeth_only_slow_troops(self):
        move = go(belt("dragons-teeth", 2), 13.5, 16.5, 9)
        assert (move.legal, move.actions, move.cost) == (True, 1, 9)

    @pytest.mark.parametrize("piece", [walled("trench"), dugout("trench")])
    @pytest.mark.parametrize(
        ("propulsion", "legal"),
        [
            ("wheeled", False),
            ("bike", False),
            ("hover", False),
            ("tracked", True),
            ("walker", True),
        ],
    )
    def test_a_trench_stops_wheels(self, piece, propulsion, legal):
        move = go(piece, 16, 20, 9, propulsion=propulsion)
        assert move.legal == legal
        assert move.cost > 4 if legal else move.stopped_by == "work"

    def test_wheels_may_drive_in_by_an_open_side(self):
        assert go(walled("trench"), 24, 20, propulsion="wheeled", facing=180).legal

    def test_a_route_costs_what_its_move_does(self):
        scene = duel([belt("wire", 4)], b=AWAY)
        route = RULES.route(scene, "a", [21, 10], allowance=4, actions=4)
        move = RULES.move(scene, "a", route.waypoints, allowance=4, actions=4)
        assert route.legal
        assert (move.actions, move.cost) == (4, pytest.approx(route.cost))


MINE = {"id": "mine", "kind": "mine", "at": [20, 10], "cylinder": {"diameter": 6, "height": 0.1}}


@pytest.mark.parametrize(
    ("start", "end", "met"), [(10, 16.4, []), (10, 17, ["mine"]), (17, 10, ["mine"])]
)
def test_a_mine_threatens_a_move_that_starts_or_passes_within_three_inches(start, end, met):
    move = go(MINE, start, end, 9)
    assert (move.dangerous, move.cost) == (met, pytest.approx(abs(end - start)))


def test_a_marker_is_no_side_of_a_gap():
    def passes(kind):
        scene = duel([MINE | {"kind": kind}], a={"at": [15, 14.5]}, b={"at": [20, 16.5]})
        return RULES.move(scene, "a", [[25, 14.5]], allowance=12).legal

    assert passes("light")
    assert passes("smoke")
    assert not passes("woods")


def test_a_dead_vehicle_is_a_hard_impassable_piece():
    hulk = {"id": "hulk", "traits": ["impassable"], "box": [2, 4, 1.4], "at": [18, 10]}
    assert level(duel([hulk])) == "hard"
    assert not go(hulk, 15, 21).legal
    scene = duel(others=[blue("hulk", 18, 10, tags=["vehicle", "casualty"], base=2, height=1.4)])
    assert level(scene) == "hard"
    assert RULES.move(scene, "a", [[18, 10]], allowance=12).stopped_by == "hulk"
    assert level(scene.move("hulk", [18, 20])) == "clear"


@pytest.mark.parametrize("is_breached", [True, False])
def test_a_breach_is_an_opening_two_inches_square(is_breached):
    breach = {"at": [0, 0], "width": 2, "height": 2, "open": is_breached}
    rampart = {"path": [[0, -8], [0, 8]], "height": 5, "doors": [breach]}
    piece = {"id": "rampart", "at": [15, 10], "wall": rampart}
    assert shot(duel([piece])).allowed == go(piece, 13, 17).legal == is_breached


def test_a_dive_for_cover_is_one_move_and_safe_only_if_wholly_clear():
    def is_hit(x):
        assert RULES.move(duel(), "b", [[x, 10]], allowance=3, manner="dive-for-cover").legal
        return "b" in RULES.template(duel(b={"at": [x, 10]}), "a", [20, 10], "EX").hits

    assert is_hit(22.4)
    assert not is_hit(22.6)
    for scene, actions in (duel(b={"tags": ["mounted"]}), 1), (duel(), 2):
        dive = RULES.move(
            scene, "b", [[22, 10]], allowance=3, actions=actions, manner="dive-for-cover"
        )
        assert codes(dive.reasons)[0] == "cannot-dive"


def test_the_bundled_trenches_shelter_their_troops_and_take_an_action_to_leave():
    scene = geom.load("trenches")
    assert codes(RULES.sight(scene, "tank", "lieutenant").reasons) == ["emplacement"]
    assert RULES.sight(scene, "lieutenant", "trencher-1").level == "clear"
    assert RULES.move(scene, "lieutenant", [[36, 16]], allowance=9, actions=3).actions == 2
    assert RULES.move(scene, "lieutenant", [[36, 12]], allowance=9, actions=3).actions == 1


def test_the_frozen_file_keeps_its_meaning(tmp_path):
    scene = geom.load(Path(__file__).parents[1] / "compatibility/format1/fieldworks.yaml")
    geom.save(scene, tmp_path / "saved.json")
    for pieces in scene.terrain, geom.load(tmp_path / "saved.json").terrain:
        assert [name for name in pieces if pieces[name].solid] == ["bags", "coil", "teeth"]
        assert [name for name in pieces if not pieces[name].area] == ["teeth"]
        assert (pieces["coil"].kind, pieces["counter"].traits) == ("soft", {"dangerous"})
