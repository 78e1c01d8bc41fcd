"""Odds against sampled scatters and closed forms, and aim against trying every placement."""

import math
import random
from collections import Counter

import pytest

import geom
from geom.referee.dice import drawn
from tests.games.test_warzone import blue, red, table

ETERNAL, WARZONE, WAR = map(geom.rules, ("warzone-eternal", "warzone", "eternal-war"))
A, B = red("a", 10, 20), blue("b", 27, 20)
BLAST = {"blast": 2}
CROWD = table(
    *(A, B, blue("c", 30, 22), red("d", 31, 22), blue("e", 24, 17, base={"oval": [3, 1]})),
    *(blue("f", 27, 24.5), blue("g", 32, 17)),
    {"id": "wall", "box": [5, 0.3, 3], "at": [27, 23.4]},
    {"id": "hill", "kind": "hill", "box": [3, 3, 4], "at": [32, 17]},
)
SEEDS = 100_000


@pytest.fixture(scope="module")
def dice():
    return [drawn(seed, 2) for seed in range(SEEDS)]


@pytest.mark.parametrize(
    ("rules", "more", "given"),
    [
        (WARZONE, {}, lambda rolls, _: (("rolls", rolls),)),
        (
            WAR,
            {},
            lambda rolls, way: (("rolls", rolls[0] % 10 or 10), ("bearing", way // 3 * 3 + 1.5)),
        ),
        (ETERNAL, {"distance": 3}, lambda _, way: (("bearing", way // 1 + 0.5),)),
    ],
)
def test_odds_agree_with_a_hundred_thousand_seeded_scatters(dice, rules, more, given):
    """Seeds that give the same dice, with bearings to a degree or so, share one ruling."""
    hits = Counter()
    for thrown, count in Counter(given(*each) for each in dice).items():
        point = rules.scatter(CROWD, "a", "b", **dict(thrown), **more).point
        hits.update(dict.fromkeys(rules.template(CROWD, "a", point, BLAST).hits, count / SEEDS))
    chance = rules.odds(CROWD, "a", "b", BLAST, hit_chance=0, **more).chance
    assert len(chance) >= 3
    for name in CROWD.models:
        assert chance.get(name, 0) == pytest.approx(hits[name], abs=0.005)


@pytest.mark.parametrize("apart", [1.3, 2.9, 4.4, 6.1])
def test_odds_over_a_free_bearing_are_right_to_a_thousandth(apart):
    def arc(inches):
        cosine = (inches**2 + apart**2 - 2.5**2) / (2 * inches * apart or 1e-9)
        return math.acos(min(max(cosine, -1), 1)) / math.pi

    scene = table(A, blue("c", 27 + 0.6 * apart, 20 + 0.8 * apart))
    by_die = WAR.odds(scene, "a", [27, 20], "EX", hit_chance=0).chance
    assert by_die["c"] == pytest.approx(sum(map(arc, range(10))) / 10, abs=0.001)
    fixed = ETERNAL.odds(scene, "a", [27, 20], BLAST, hit_chance=0, distance=4).chance
    assert fixed.get("c", 0) == pytest.approx(arc(4), abs=0.001)


def test_which_templates_need_a_roll_to_hit():
    scene, beam = table(A, B), {"beam": 20}
    assert WARZONE.odds(scene, "a", "b", BLAST, hit_chance=0.4).chance == {"b": 0.46}
    assert WARZONE.odds(scene, "a", "b", beam, hit_chance=0.4).chance == {"b": 1}
    assert WAR.odds(scene, "a", "b", "EX", weapon=["indirect"]).chance == {"b": 1}
    for shape in BLAST, beam:
        assert ETERNAL.odds(scene, "a", "b", shape, hit_chance=0.4).chance == {"b": 0.4}
    with pytest.raises(geom.GeomError, match='"hit_chance" is missing'):
        WAR.odds(scene, "a", "b", "EX")
    with pytest.raises(geom.GeomError, match="hit_chance: 40 is not a share"):
        WAR.odds(scene, "a", "b", "EX", hit_chance=40)


def test_aim_picks_the_crowd_unless_friends_are_in_it_or_it_is_out_of_range():
    models = A, blue("lone", 15, 12), B, blue("c", 27, 21.5)
    ruling = ETERNAL.aim(table(*models), "a", BLAST, hit_chance=0.5)
    assert (ruling.target, ruling.hits, ruling.expected) == ("b", ["b", "c"], 1)
    friends = red("d", 28.5, 20), red("e", 28.5, 21.5)
    assert ETERNAL.aim(table(*models, *friends), "a", BLAST).target == "lone"
    assert ETERNAL.aim(table(*models), "a", BLAST, ranges={"short": 12}).target == "lone"


def test_aim_keeps_to_target_priority():
    scene = table(A, blue("lone", 15, 12), B, blue("c", 27, 21.5))
    assert WARZONE.aim(scene, "a", BLAST).target == "lone"


def test_aim_points_a_beam_between_two_enemies():
    scene = table(A, blue("b", 16, 20.9), blue("c", 16, 19.1))
    ruling = ETERNAL.aim(scene, "a", {"beam": 8})
    assert (sorted(ruling.hits), ruling.expected) == (["b", "c"], 2)
    assert ruling.target[1] == pytest.approx(20, abs=0.05)


def test_aim_finds_nothing_behind_the_shooter():
    ruling = WAR.aim(table(A, blue("b", 4, 20)), "a", "FT")
    assert (ruling.target, ruling.hits, ruling.expected) == (None, [], 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("rules", "shape"), [(ETERNAL, {"beam": 8}), (WAR, "FT")])
def test_no_legal_direction_beats_the_one_aimed(rules, shape, seed):
    rng = random.Random(seed)
    places = rng.sample([(x, y) for x in range(3, 19, 2) for y in range(13, 29, 2)], 14)
    scene = table(A, *((blue if i % 3 else red)(f"m{i}", *at) for i, at in enumerate(places)))
    aimed = rules.aim(scene, "a", shape)

    def net(target):
        ruling = rules.template(scene, "a", target, shape)
        worth = sum(1 if scene.models[name].side == "blue" else -1 for name in ruling.hits)
        return -math.inf if ruling.warnings else worth

    turns = map(math.radians, range(0, 360, 3))
    assert max(net([10 + math.cos(t), 20 + math.sin(t)]) for t in turns) <= aimed.expected
    assert net(aimed.target) == aimed.expected
