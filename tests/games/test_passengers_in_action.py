"""Where passengers meet the other rules: sides, casualties, cover, lobs and cards."""

import pytest

import geom
from tests.games.test_moves import codes
from tests.support import table

WARSURGE = geom.rules("warsurge")


def on(name, x, y, side="red", **more):
    return {"id": name, "at": [x, y], "side": side, "unit": name} | more


def aboard(name, side="red", **more):
    return {"id": name, "aboard": "apc", "side": side, "unit": name} | more


APC = on("apc", 10, 10, base={"rect": [6, 3]}, tags=["vehicle", "fire-points"])
BUNKER = APC | {"side": "neutral"}
P, B, CLOSE = aboard("p"), on("b", 24, 10, "blue"), on("b", 13.5, 10, "blue")


@pytest.mark.parametrize("game", ["warzone", "warzone-eternal", "eternal-war"])
def test_nothing_is_lobbed_by_a_passenger_or_at_one(game):
    scene, rules = table([], [APC, P, B | {"facing": 180}]), geom.rules(game)
    assert rules.indirect(scene, "apc", "b").allowed
    for ruling in rules.indirect(scene, "p", "b"), rules.indirect(scene, "b", "p"):
        assert (ruling.allowed, codes(ruling)[0]) == (False, "aboard")


@pytest.mark.parametrize(
    ("tags", "distance", "shooters"), [([], 10.5, ["p"]), (["airborne"], 13.2, [])]
)
def test_range_from_fire_points_is_at_ground_level(tags, distance, shooters):
    cliff = {"id": "cliff", "box": [1, 1, 8], "at": [24, 10]}
    scene = table([cliff], [APC, P, B | {"at": [24, 10, 8], "tags": tags}])
    shot = WARSURGE.shot(scene, "p", "b", ranges={"rifle": 11})
    assert shot.distance == pytest.approx(distance, abs=0.01)
    assert (shot.allowed, shot.range_band) == ((True, "rifle") if shooters else (False, None))
    assert WARSURGE.unit_sight(scene, "p", "b", ranges={"rifle": 11}).shooters == shooters
    assert not WARSURGE.shot(scene, "apc", "b", ranges={"rifle": 11}).allowed


@pytest.mark.parametrize("tags", [["fire-points"], []])
def test_fire_points_see_from_any_part_of_the_hull_and_are_seen_back(tags):
    blinds = [
        {"id": "near", "box": [0.2, 3, 9], "at": [12, 10]},
        {"id": "far", "box": [0.1, 1.4, 9], "at": [22.9, 10]},
    ]
    long = APC | {"base": {"rect": [3, 12]}, "tags": ["vehicle", *tags]}
    scene, sees = table(blinds, [long, P, B | {"base": 2}]), bool(tags)
    for pair in ("apc", "b"), ("b", "apc"):
        sight = WARSURGE.sight(scene, *pair)
        assert codes(sight) == ["fire-point" if sees else "not-seen"]
        assert any(not line.blocked for line in sight.lines) == sees
    matrix = WARSURGE.sight_matrix(scene).visible
    assert matrix[0, 1] == matrix[1, 0] == sees
    assert WARSURGE.shot(scene, "p", "b").allowed == sees
    assert bool(WARSURGE.unit_sight(scene, "p", "b").shooters) == sees


def test_a_passenger_has_its_own_side():
    scene = table([], [APC | {"side": "blue"}, P, B, on("friend", 13.5, 10, "red")])
    assert not WARSURGE.shot(scene, "p", "friend").allowed
    assert not WARSURGE.shot(scene, "friend", "p").allowed
    assert WARSURGE.unit_sight(scene, "p", "friend").shooters == []
    assert WARSURGE.shot(scene.remove("friend"), "p", "b").allowed


def test_a_passenger_that_is_a_casualty_is_no_target():
    scene = table([], [APC, P | {"tags": ["casualty"]}, CLOSE])
    assert not WARSURGE.shot(scene, "b", "p").allowed


@pytest.mark.parametrize("tags", [["fire-points"], []])
def test_enemies_in_one_bunker_are_in_a_melee(tags):
    scene = table([], [BUNKER | {"tags": tags}, P, aboard("q", "blue")])
    shot = WARSURGE.shot(scene, "p", "q", weapon=["heavy"])
    assert (shot.allowed, shot.modifier) == (True, -2)
    units = WARSURGE.unit_sight(scene, "p", "q")
    assert (units.shooters, units.exposed, units.cover_bonus) == (["p"], ["q"], 0)


@pytest.mark.parametrize(("x", "legal"), [(12.5, True), (14, False)])
def test_the_survivors_of_two_units_pack_round_each_other(x, legal):
    first = [on(f"m{at}", at, 10, unit="first") for at in (9.5, 10.5, 11.5)]
    scene = table([], [APC | {"base": {"rect": [2, 1]}}, *first, on("late", x, 10)])
    assert WARSURGE.deploy(scene, "late", transport="apc", manner="wrecked").legal == legal


def test_ten_survivors_stand_where_their_transport_did():
    ten = [on(f"m{i}", 8 + i % 5, 9.5 + i // 5, unit="hounds") for i in range(10)]
    scene = table([], [APC, *ten])
    assert WARSURGE.deploy(scene, "hounds", transport="apc", manner="wrecked").legal


class TestCover:
    WALL = {"id": "wall", "box": [0.5, 2, 1.5], "at": [23, 10]}  # noqa: RUF012
    AREA = {"outline": [[22, 5], [28, 5], [28, 15], [22, 15]], "height": 4}  # noqa: RUF012

    @pytest.mark.parametrize(
        ("ys", "agreed", "bonus"), [((10, 13), {"wall": 2}, 2), ((10,), {"wood": 3}, 3)]
    )
    def test_the_better_of_the_two_ways_applies(self, ys, agreed, bonus):
        wood = {"id": "wood", "kind": "woods", "area": self.AREA}
        unit = [on(f"m{y}", 24, y, "blue", unit="s") for y in ys]
        scene = table([self.WALL, wood], [on("a", 5, 10), *unit])
        rules = geom.rules("warsurge", cover_areas=True, cover_bonuses=agreed)
        assert rules.unit_sight(scene, "a", "s").cover_bonus == bonus

    def test_those_of_a_unit_that_are_aboard_do_not_count_against_it(self):
        riders = [aboard(name, "blue", unit="b") for name in "xy"]
        scene = table([self.WALL], [on("a", 5, 10), B, BUNKER | {"at": [27, 14]}, *riders])
        assert WARSURGE.unit_sight(scene, "a", "b").cover_bonus == 1


@pytest.mark.parametrize("game", ["warzone", "warzone-eternal", "eternal-war", "warsurge"])
def test_a_route_to_a_passenger_says_that_it_is_aboard(game):
    with pytest.raises(geom.GeomError, match=r'^target: "p" is aboard "apc"'):
        geom.rules(game).route(table([], [APC, P, B]), "b", "p", allowance=6)


@pytest.mark.parametrize(
    ("screened", "screen", "target", "blockers"),
    [
        ("c", "apc", "c", ["apc"]),
        ("c", "p", "c", []),
        ("apc", "p", "apc", []),
        ("p", "c", "apc", []),
    ],
)
def test_a_passenger_neither_screens_nor_is_screened(screened, screen, target, blockers):
    card = {"id": "card", "outline": [[0, 0], [30, 0], [30, 20], [0, 20]], "location": 1}
    scene = geom.load({"regions": [card], "models": [APC, P, B, on("c", 5, 5)]})
    rules = geom.rules("warfighter", screened_by={screened: [screen]})
    assert rules.sight(scene, "b", target).blockers == blockers
