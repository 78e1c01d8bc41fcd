import itertools
import json
import shlex

import numpy as np
import pytest

import geom
from geom.cli import main
from geom.games.check import cautions
from tests.support import table

RULES = geom.rules("warfighter")
SCREENING = geom.rules("warfighter", screened_by={"b": ["guard"]})
OFF = [40, 40]


def on(card, y=5):
    return [5 * card + 2.5, y]


def cards(obstructed=(), numbers=range(1, 7)):
    return [
        {"id": f"card{n}", "location": n, "obstructed": n in obstructed}
        | {"outline": [[5 * n, 0], [5 * n + 5, 0], [5 * n + 5, 10], [5 * n, 10]]}
        for n in numbers
    ]


def track(a, b, obstructed=(), others=(), terrain=(), **target):
    """Soldier `a` and hostile `b`, on those cards."""
    pair = [
        {"id": "a", "side": "us", "at": on(a, 2)},
        {"id": "b", "side": "them", "at": on(b)} | target,
    ]
    return table(terrain, [*pair, *others], regions=cards(obstructed), game="warfighter")


def guard(card, **more):
    return {"id": "guard", "side": "them", "at": on(card, 8)} | more


def codes(said):
    return [each.code for each in said]


@pytest.mark.parametrize(("a", "b", "apart"), [(2, 2, 0), (2, 3, 1), (3, 5, 2), (5, 1, 4)])
def test_range_is_the_difference_of_the_cards(a, b, apart):
    found = RULES.range(track(a, b), "a", "b")
    assert (found.distance, found.locations, found.contact) == (apart, [a, b], apart == 0)


def test_three_spaces_lie_between_the_mission_and_an_objective_at_five_laid_or_not():
    pair = [{"id": "a", "at": on(1)}, {"id": "b", "at": on(5)}]
    assert (
        RULES.range(table(models=pair, regions=cards(numbers=[1, 5])), "a", "b").distance == 3 + 1
    )


@pytest.mark.parametrize(("b", "band"), [(3, "hit-7"), (4, "hit-8"), (5, "hit-9"), (6, None)])
def test_each_range_has_its_own_band_and_a_shot_needs_one(b, band):
    shot = RULES.shot(track(3, b), "a", "b", ranges={"hit-7": 0, "hit-8": 1, "hit-9": 2})
    assert (shot.range_band, shot.allowed, shot.modifier) == (band, band is not None, 0)


def test_a_weapon_may_have_a_least_range():
    shots = [RULES.shot(track(1, b), "a", "b", ranges={"r": 1}, min_range=1) for b in (1, 2, 3)]
    assert [shot.allowed for shot in shots] == [False, True, False]


@pytest.mark.parametrize("trait", ["thrown", "hand-to-hand"])
@pytest.mark.parametrize("b", [2, 3])
def test_thrown_and_hand_to_hand_attacks_need_one_card(trait, b):
    assert RULES.shot(track(2, b), "a", "b", weapon=[trait]).allowed == (b == 2)
    assert RULES.targets(track(2, b), "a", weapon=[trait]).targets == ["b"] * (b == 2)


@pytest.mark.parametrize("tag", ["vehicle", "airborne"])
def test_vehicles_and_aircraft_cannot_be_fought_hand_to_hand(tag):
    scene = track(2, 2, tags=[tag])
    assert (
        codes(RULES.shot(scene, "a", "b", weapon=["hand-to-hand"]).reasons)[0] == "no-hand-to-hand"
    )
    assert RULES.targets(scene, "a", weapon=["hand-to-hand"]).targets == []
    assert RULES.shot(scene, "a", "b", weapon=["thrown"]).allowed


def test_terrain_and_bodies_do_not_block():
    wall = {"id": "wall", "box": [1, 20, 9], "at": [15, 10]}
    sight = RULES.sight(track(1, 4, others=[guard(2)], terrain=[wall]), "a", "b")
    assert (sight.level, sight.blockers, sight.warnings) == ("clear", [], [])


@pytest.mark.parametrize(
    ("options", "blocking"),
    [
        ({}, [3]),
        ({"obstructed_blocks": "into"}, [4]),
        ({"obstructed_blocks": ["out-of", "through"]}, [2, 3]),
        ({"obstructed_blocks": []}, []),
    ],
)
def test_obstructed_blocks_in_the_ways_chosen_and_says_that_is_assumed(options, blocking):
    rules = geom.rules("warfighter", **options)
    for card in range(1, 6):
        sight = rules.sight(track(2, 4, [card]), "a", "b")
        assert sight.visible == (card not in blocking)
        assert sight.blockers == [f"card{card}"] * (card in blocking)
        assert codes(sight.warnings) == ["assumed-obstructed"] * (2 <= card <= 4)


def test_obstructed_is_assumed_never_to_block_within_its_card():
    rules = geom.rules("warfighter", obstructed_blocks=["through", "into", "out-of"])
    sight = rules.sight(track(2, 2, [2]), "a", "b")
    assert (sight.visible, codes(sight.warnings)) == (True, ["assumed-obstructed"])


@pytest.mark.parametrize(("card", "visible"), [(2, True), (3, False), (4, False), (5, True)])
def test_a_screen_blocks_from_the_targets_card_or_one_between(card, visible):
    sight = SCREENING.sight(track(2, 4, others=[guard(card)]), "a", "b")
    assert (sight.visible, sight.blockers) == (visible, [] if visible else ["guard"])


def test_a_screen_does_not_block_when_dead_or_when_models_do_not():
    assert SCREENING.sight(track(2, 4, others=[guard(4, tags=["casualty"])]), "a", "b").visible
    rules = geom.rules("warfighter", screened_by={"b": "guard"}, models_block=False)
    assert rules.sight(track(2, 4, others=[guard(4)]), "a", "b").visible


@pytest.mark.parametrize("name", ["sight", "shot", "targets", "closing"])
def test_every_ruling_that_rests_on_an_undefined_keyword_says_so(name):
    question = {"ask": name, "source": "a", "options": {"screened_by": {"b": ["guard"]}}}
    question |= {} if name == "targets" else {"target": "b"}
    question |= {"ranges": {"r": 2}} if name == "closing" else {}
    answer = geom.ask(track(2, 4, [3], [guard(4)]), question)
    warnings = json.loads(json.dumps(answer, allow_nan=False))["warnings"]
    assert [each["code"] for each in warnings] == ["assumed-obstructed", "assumed-screened"]


def test_any_enemy_in_sight_and_range_may_be_picked():
    found = RULES.targets(track(1, 3, others=[guard(2)]), "a", ranges={"r": 2})
    assert found.targets == found.priority == ["guard", "b"]
    assert RULES.targets(track(1, 3, [2], [guard(2)]), "a").targets == ["guard"]


@pytest.mark.parametrize(
    ("scene", "reach", "more", "location", "why"),
    [
        (track(2, 4), 1, {}, 3, "closes"),
        (track(4, 2), 1, {}, 3, "closes"),
        (track(2, 4), 1, {"suppressed": True}, 4, "suppressed"),
        (track(2, 4), 2, {}, 4, "in-range"),
        (track(2, 5), 2, {}, 4, "closes"),
        (track(2, 4, [3]), 2, {}, 3, "closes"),
        (track(2, 2), 2, {"min_range": 1}, 2, "same-card"),
        (track(2, 3), 3, {"min_range": 2}, 2, "closes"),
    ],
)
def test_a_hostile_that_cannot_attack_closes_one_card(scene, reach, more, location, why):
    closing = RULES.closing(scene, "b", "a", ranges={"r": reach}, **more)
    assert (closing.location, closing.moves) == (location, why == "closes")
    assert codes(closing.reasons) == [why]


def test_a_screened_attack_on_one_card_is_not_called_possible():
    closing = SCREENING.closing(track(2, 2, others=[guard(2)]), "a", "b", ranges={"r": 1})
    assert (closing.moves, codes(closing.reasons)) == (False, ["same-card"])


def test_a_model_on_no_card_is_unseen_and_warned_of():
    scene = track(4, 4, [2], at=OFF)
    sight, targets = RULES.sight(scene, "a", "b"), RULES.targets(scene, "a")
    assert (sight.visible, sight.blockers, targets.targets) == (False, [], [])
    for warnings in sight.warnings, targets.warnings, cautions(scene, RULES):
        assert codes(warnings) == ["off-the-track"]


def test_an_obstructed_region_with_no_location_is_warned_of():
    region = {"id": "r", "obstructed": True, "outline": [[0, 0], [1, 0], [1, 1]]}
    assert codes(cautions(table(models=[], regions=[region]), RULES)) == ["no-location"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"ask": "range", "target": OFF}, "target.*on no card"),
        ({"ask": "shot", "target": "b", "place": {"a": OFF}}, "source.*on no card"),
        ({"ask": "targets", "place": {"a": OFF}}, "source.*on no card"),
        ({"ask": "closing", "target": "nobody", "ranges": {"r": 1}}, "nobody"),
        ({"ask": "closing", "target": "b", "ranges": {"r": 1}, "suppressed": "ish"}, "suppressed"),
        ({"ask": "shot", "target": "b", "weapon": ["throne"]}, "thrown"),
        ({"ask": "targets", "options": {"obstructed_blocks": "over"}}, "through"),
        ({"ask": "targets", "options": {"screened_by": {"b": "nobody"}}}, "screened_by.*nobody"),
        ({"ask": "targets", "options": {"screened_by": ["b"]}}, "screened_by"),
    ],
)
def test_bad_questions_are_refused(question, words):
    with pytest.raises(geom.GeomError, match=words):
        geom.ask(track(2, 4), {"source": "a"} | question)


def test_spots_lone_models_and_empty_scenes_get_answers():
    alone = track(2, 4).remove("b")
    assert RULES.range(alone, on(1), on(4)).distance == 3
    assert RULES.sight(alone, "a", on(4)).visible
    assert RULES.targets(alone, "a").targets == []
    assert not RULES.sight(geom.load({}), [1, 1], [2, 2]).visible
    assert RULES.sight_matrix(geom.load({})).level.shape == (0, 0)


@pytest.mark.parametrize("seed", range(6))
def test_the_arrays_agree_with_single_rulings(seed):
    rng = np.random.default_rng(seed)
    kinds = [
        {},
        {"pose": "prone"},
        {"tags": ["airborne"]},
        {"tags": ["hidden"]},
        {"tags": ["casualty"]},
        {},
    ]
    models = [{"id": f"m{i}", "at": rng.uniform(0, [36, 10, 6])} | k for i, k in enumerate(kinds)]
    woods = {"id": "woods", "kind": "woods", "box": [6, 9, 4], "at": on(3)}
    scene = table([woods], models, regions=cards(rng.choice(range(1, 7), 2)))
    ways = ["through", "into", "out-of"][: 1 + seed % 3]
    rules = geom.rules(
        "warfighter", obstructed_blocks=ways, screened_by={"m0": ["m1", "m4"], "m2": "m3"}
    )
    matrix = rules.sight_matrix(scene)
    assert len(np.unique(matrix.level)) == 2
    for (i, source), (j, target) in itertools.product(enumerate(matrix.ids), repeat=2):
        assert matrix.visible[i, j] == rules.sight(scene, source, target).visible
    name, places = f"m{seed}", rng.uniform(0, [36, 10], (8, 2))
    found = rules.sight_at(scene, name, places)
    for (i, place), (j, other) in itertools.product(enumerate(places), enumerate(found.ids)):
        moved = scene.move(name, at=place)
        assert found.visible[i, j] == rules.sight(moved, name, other).visible
        assert found.incoming.visible[i, j] == rules.sight(moved, other, name).visible


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("range t.yaml a b", "2 cards"),
        ("sight t.yaml a b --options obstructed_blocks=into", "a to b: blocked"),
        ("sight t.yaml a b --options obstructed_blocks=[into,through]", "a to b: blocked"),
        ("sight t.yaml a b --options 'screened_by={b: [guard]}'", "a to b: blocked"),
        ("shot t.yaml a b --weapon thrown", "may not shoot"),
        ("targets t.yaml a", "does not define Obstructed"),
        ("closing t.yaml b a --ranges r=1", "moves to card 3"),
        ("closing t.yaml b a --ranges r=1 --suppressed", "stays on card 4"),
    ],
)
def test_the_command_line_answers(command, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    geom.save(track(2, 4, [4], [guard(3)]), "t.yaml")
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(command))
    assert words in "".join(capsys.readouterr())


@pytest.mark.parametrize(("way", "length"), [([3, 3], 1), ([3, 2], 2), ([4, 3], 3)])
def test_every_card_on_the_way_counts_against_the_one_move(way, length):
    move = RULES.move(track(2, 6), "a", [on(card) for card in way], allowance=1)
    assert (move.length, move.legal) == (length, length == 1)


@pytest.mark.parametrize(
    ("ranges", "bands"),
    [({"hit-9": 0, "hit-8": 1}, ["hit-9", "hit-8", None]), ({"hit-6": 0}, ["hit-6", None, None])],
)
def test_a_sniper_rifle_is_better_at_one_card_and_some_attacks_have_only_range_zero(ranges, bands):
    shots = [RULES.shot(track(3, b), "a", "b", ranges=ranges) for b in (3, 4, 5)]
    assert [shot.range_band for shot in shots] == bands
