"""Each game's templates. Unless a test moves them, a is at (10, 10) and b at (20, 10)."""

import json

import pytest

import geom
from tests.games.test_warzone import FLYING, blue, red, table

ETERNAL, WARZONE, WAR = map(geom.rules, ("warzone-eternal", "warzone", "eternal-war"))
A, B = red("a", 10, 10), blue("b", 20, 10)
BLAST = {"blast": 3}
BEHIND = blue("c", 20, 12.3)


def wall(height=3, **more):
    return {"id": "wall", "box": [4, 0.3, height], "at": [20, 11.2], **more}


def codes(notes):
    return [note.code for note in notes]


def test_a_threat_zone_takes_the_engaged_but_not_those_engaged_with_them():
    scene = table(A, B, blue("in", 23, 10), red("engaged", 24, 10), blue("next", 25, 10))
    ruling = ETERNAL.template(scene, "a", "b", BLAST)
    assert ruling.hits == ["b", "in", "engaged"]
    assert ruling.coverage["engaged"] == 0


def test_only_cover_that_hides_all_five_points_spares_a_model_from_an_explosion():
    ruling = ETERNAL.template(table(A, B, BEHIND, wall()), "a", "b", BLAST)
    assert (ruling.hits, ruling.shielded, ruling.shielded_by) == (["b"], ["c"], {"c": ["wall"]})
    for piece in wall(0.5), wall(kind="soft"):
        assert ETERNAL.template(table(A, B, BEHIND, piece), "a", "b", BLAST).hits == ["b", "c"]


def test_a_cloud_goes_round_walls():
    scene = table(A, B, BEHIND, wall())
    assert ETERNAL.template(scene, "a", "b", BLAST, weapon=["cloud"]).hits == ["b", "c"]


def test_a_shielded_model_draws_in_nobody():
    scene = table(A, B, blue("c", 20, 13.2), red("d", 20, 14.2), wall())
    assert ETERNAL.template(scene, "a", "b", BLAST).shielded == ["c"]


def test_an_explosion_is_a_ball():
    for z, hits in (2.2, ["b", "c"]), (2.3, ["b"]):
        assert ETERNAL.template(table(A, B, blue("c", 22.5, 10, z)), "a", "b", BLAST).hits == hits


def test_a_projected_zone_is_as_tall_as_its_wielder_and_spares_it():
    scene = table(A, blue("b", 11, 10), blue("low", 14, 10, 2), blue("high", 16, 10, 2.1))
    ruling = ETERNAL.template(scene, "a", "b", {"beam": 8})
    assert (ruling.hits, ruling.heights) == (["b", "low"], (0, 2))
    assert "out-of-reach" in codes(ruling.reasons)


def test_a_projected_zone_must_hold_an_enemy_in_sight():
    scene = table(A, B, {"id": "wall", "box": [0.3, 6, 4], "at": [15, 10]})
    ruling = ETERNAL.template(scene, "a", "b", {"beam": 12})
    assert (ruling.shielded, codes(ruling.warnings)) == (["b"], ["no-primary-target"])


def test_warzone_flyers_are_hit_only_by_direct_fire_in_their_own_band():
    flyers = [blue(name, x, 10, z, **FLYING) for name, x, z in [("f", 21, 5), ("g", 22, 6)]]
    scene = table(A, B, *flyers, blue("h", 19, 10, 8, **FLYING))
    assert WARZONE.template(scene, "a", "f", BLAST).hits == ["f", "g"]
    assert WARZONE.template(scene, "a", "b", BLAST).hits == ["b"]
    assert WARZONE.template(scene, "a", "f", {"teardrop": [14, 4]}).hits == ["b"]
    assert "f" not in WARZONE.template(scene, "a", "f", BLAST, weapon=["indirect"]).hits


@pytest.mark.parametrize(
    ("holes", "hits", "saves"),
    [
        ({}, ["b"], {}),
        ({"doors": [{"at": [-5, 0]}]}, ["b"], {}),
        ({"doors": [{"at": [-5, 0], "open": True}]}, ["b", "c"], {}),
        ({"windows": [{"at": [-5, 0]}]}, ["b", "c"], {"c": 0.5}),
    ],
)
def test_warzone_templates_pass_only_through_open_access_points(holes, hits, saves):
    house = {"id": "house", "at": [26.5, 10], "building": {"size": [10, 10], **holes}}
    scene = table(A, B, blue("c", 22.6, 10), house)
    ruling = WARZONE.template(scene, "a", "b", BLAST)
    assert (ruling.hits, ruling.saves) == (hits, saves)
    chance = WARZONE.odds(scene, "a", "b", BLAST, hit_chance=1).chance
    assert chance == {name: 1 - saves.get(name, 0) for name in hits}
    assert geom.rules("warzone", buildings=False).template(scene, "a", "b", BLAST).saves == {}


@pytest.mark.parametrize(
    ("name", "length", "width"),
    [
        ("LFT", 6, 3),
        ("FT", 10, 4),
        ("HFT", 10, 5),
        ("LCH", 7, 3),
        ("CH", 7, 5),
        ("NS", 10, 2),
        ("ds", 5.75, 4.375),
        ("EX", 4, 4),
        ("LEX", 6, 6),
    ],
)
def test_eternal_war_names_its_templates(name, length, width):
    xs, ys = zip(*WAR.template(table(A, B), "a", "b", name).outline, strict=True)
    assert (max(xs) - min(xs), max(ys) - min(ys)) == pytest.approx((length, width), abs=0.01)


def test_eternal_war_reports_the_shielded_but_still_hits_them():
    ruling = WAR.template(table(A, B, BEHIND, wall()), "a", "b", "EX")
    assert (ruling.hits, ruling.shielded) == (["b", "c"], ["c"])


def test_an_eternal_war_blast_takes_the_ground_and_band_one_as_one_layer():
    scene = table(A, B, blue("low", 21.2, 10, 3), blue("high", 18.8, 10, 3.1))
    assert WAR.template(scene, "a", "b", "EX").hits == ["b", "low"]
    assert WAR.template(scene, "a", "high", "EX").heights == (3, 6)
    assert WAR.template(scene, "a", "high", "FT").hits == ["high", "b"]


def test_a_cluster_takes_those_nearest_the_shooter():
    scene = table(A, blue("far", 21.2, 10), B, blue("near", 18.5, 10))
    assert WAR.template(scene, "a", "b", "EX", cluster=2).hits == ["b", "near"]
    with pytest.raises(geom.GeomError, match="cluster: Warzone has no Cluster"):
        WARZONE.template(scene, "a", "b", BLAST, cluster=2)


def test_a_direct_template_behind_the_shooter_is_warned_of():
    assert codes(WAR.template(table(A), "a", [10, 20], "FT").warnings) == []
    assert codes(WAR.template(table(A), "a", [9.9, 20], "FT").warnings) == ["out-of-arc"]


QUESTIONS = [
    {"ask": "template", "target": "b", "shape": BLAST},
    {"ask": "template", "target": [60, -9], "shape": {"beam": 2}},
    {"ask": "template", "target": "a", "shape": {"beam": 2}},
    {"ask": "odds", "target": "b", "shape": BLAST, "hit_chance": 0},
    {"ask": "odds", "target": [60, -9], "shape": BLAST, "hit_chance": 0.5},
    {"ask": "aim", "shape": BLAST},
    {"ask": "aim", "shape": {"teardrop": [10, 4]}},
    {"ask": "aim", "shape": {"beam": 1}},
]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_every_answer_is_plain_data_with_a_reason(game, question):
    answer = geom.ask(table(A, B, BEHIND, wall()), {"game": game, "source": "a", **question})
    assert json.loads(json.dumps(answer, allow_nan=False)) == answer
    assert answer["reasons"]


@pytest.mark.parametrize("question", [*QUESTIONS, {"ask": "scatter", "target": "b", "seed": 1}])
def test_warfighter_has_no_such_rule(question):
    with pytest.raises(geom.GeomError, match=f'Warfighter has no rule for "{question["ask"]}"'):
        geom.ask(table(A, B), {"game": "warfighter", "source": "a", **question})
