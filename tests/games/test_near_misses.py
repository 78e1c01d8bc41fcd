"""A near miss states a distance. Each test moves the model by that much, and asks again."""

import math
import re

import numpy as np
import pytest

import geom
from tests.support import table

GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge"
RANGES = {"short": 8, "long": 12}


def near_misses(answer):
    return [warning.text for warning in answer.warnings if warning.code == "near-miss"]


def stated(answer):
    (text,) = near_misses(answer)
    return float(re.search(r"is ([\d.]+) in short", text)[1])


def along(degrees, inches, start=(24, 24)):
    way = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return (start + inches * np.array(way)).tolist()


def duel(degrees, gap, terrain=(), **own):
    """a is in the middle, facing b."""
    a = {"id": "a", "side": "red", "at": [24, 24], "facing": degrees} | own
    return table(terrain, [a, {"id": "b", "side": "blue", "at": along(degrees, gap + 1)}])


def behind_a_wall(degrees, gap, **more):
    at = along(degrees, 11 - 0.5 - gap - 0.25)
    return duel(
        degrees, 10, [{"id": "wall", "box": [0.5, 6, 1.5], "at": at, "rotation": degrees} | more]
    )


def cases(count=6):
    rng = np.random.default_rng(16)
    return zip(
        rng.uniform(0, 360, count).tolist(), rng.uniform(0.03, 0.24, count).tolist(), strict=True
    )


def test_a_model_just_short_of_a_wall_is_told_what_touching_it_would_give():
    scene, rules = behind_a_wall(0, 0.06), geom.rules("warzone-eternal")
    text = "b is 0.06 in short of touching wall, which would give +2 armour."
    assert near_misses(rules.sight(scene, "a", "b")) == [text]
    assert near_misses(rules.shot(scene, "a", "b")) == [text]
    assert near_misses(rules.shot(scene=scene, source="a", target="b")) == [text]
    assert near_misses(rules.shot(scene, "a", "b", weapon="projected")) == []


@pytest.mark.parametrize(
    ("game", "field", "values"),
    [("warzone-eternal", "armour_bonus", (0, 2)), ("warzone", "level", ("obscured", "cover"))],
)
def test_closing_the_stated_gap_to_a_wall_gives_cover(game, field, values):
    rules = geom.rules(game)
    for degrees, gap in cases():
        before = rules.sight(scene := behind_a_wall(degrees, gap), "a", "b")
        assert stated(before) == pytest.approx(gap, abs=0.006)
        after = rules.sight(scene.move("b", along(degrees, 11 - stated(before))), "a", "b")
        assert (getattr(before, field), getattr(after, field)) == values
        assert after.warnings == []


@pytest.mark.parametrize(
    ("game", "gap", "more"),
    [
        ("warzone-eternal", 0.27, {}),
        ("warzone-eternal", 0.1, {"kind": "soft"}),
        ("eternal-war", 0.1, {}),
        ("warsurge", 0.1, {}),
    ],
)
def test_nothing_is_said_of_a_wall_that_is_too_far_or_would_give_nothing(game, gap, more):
    assert near_misses(geom.rules(game).sight(behind_a_wall(0, gap, **more), "a", "b")) == []


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("limit", "band"), [(8, "short"), (12, "long")])
def test_the_stated_move_is_the_least_that_reaches_a_band(game, limit, band):
    rules = geom.rules(game)
    for degrees, over in cases():
        scene = duel(degrees, limit + over)
        inches = stated(before := rules.range(scene, "a", "b", ranges=RANGES))
        assert near_misses(before)[0].endswith(
            f"{limit} in of b, which would make it {band} range."
        )
        assert stated(rules.shot(scene, "a", "b", ranges=RANGES)) == inches
        for moved, reaches in (inches, True), (inches - 0.01, False):
            shot = rules.shot(scene.move("a", along(degrees, moved)), "a", "b", ranges=RANGES)
            assert (shot.range_band == band and shot.allowed) == reaches
    assert near_misses(rules.range(duel(0, limit + 0.26), "a", "b", ranges=RANGES)) == []


@pytest.mark.parametrize("game", GAMES)
def test_backing_off_by_the_stated_move_clears_a_least_range(game):
    rules, edge = geom.rules(game), 5 if game == "warzone-eternal" else 6  # It rounds up.
    for degrees, short in cases():
        inches = stated(rules.shot(scene := duel(degrees, edge - short), "a", "b", min_range=6))
        for moved, allowed in (inches, True), (inches - 0.01, False):
            again = rules.shot(scene.move("a", along(degrees, -moved)), "a", "b", min_range=6)
            assert again.allowed == allowed


def test_a_shot_from_above_must_close_by_more_than_it_is_out_of_range():
    tower, rules = {"id": "tower", "box": [3, 3, 6], "at": [24, 24]}, geom.rules("warsurge")
    scene = duel(0, math.sqrt(8.1**2 - 36), [tower])
    inches = stated(rules.range(scene, "a", "b", ranges=RANGES))
    assert inches == 0.16
    assert rules.range(scene.move("a", along(0, inches)), "a", "b").distance <= 8


def test_nothing_is_said_of_a_move_that_there_is_no_room_for_or_a_shot_still_barred():
    rules, post = geom.rules("warsurge"), {"id": "post", "box": [1, 9, 4], "at": [25.02, 24]}
    assert near_misses(rules.range(duel(0, 12.2, [post]), "a", "b", ranges=RANGES)) == []
    scene = duel(0, 12.2, [post | {"at": [30, 24]}])
    assert near_misses(rules.range(scene, "a", "b", ranges=RANGES))
    assert near_misses(rules.shot(scene, "a", "b", ranges=RANGES)) == []


def test_spots_pieces_and_contact_have_near_misses_too():
    rules, crate = geom.rules("warzone"), {"id": "crate", "box": [1, 1, 1], "at": [24, 31.1]}
    scene = duel(0, 0.1, [crate])
    assert [near_misses(rules.range(scene, *ends)) for ends in ("ab", ("a", "crate"))] == [
        ["a is 0.1 in short of touching b, which would put them in contact."],
        ["a is 0.1 in short of being within 6 in of crate, which would make it point-blank range."],
    ]
    assert stated(rules.range(scene, [24, 17.3], "a")) == 0.2
    assert near_misses(rules.range(scene, [0, 0], [6.1, 0])) == []


@pytest.mark.parametrize(
    ("game", "question", "arc", "own"),
    [
        ("warzone", "shot", 180, {}),
        ("warzone", "shot", 90, {"pose": "prone"}),
        ("warzone", "countercharge", 180, {}),
        ("eternal-war", "shot", 60, {"arc": 60}),
        ("eternal-war", "spotting", 180, {}),
        ("eternal-war", "countercharge", 180, {}),
    ],
)
def test_the_stated_sidestep_brings_a_target_into_an_arc(game, question, arc, own):
    ask, is_charge = getattr(geom.rules(game), question), question == "countercharge"
    more = {"allowance": 6, "target_allowance": 6} if is_charge else {}
    for degrees, out in cases(3):
        edge = degrees + arc / 2
        at = along(edge + 90, 0.5 + out, along(edge, 4))
        scene = duel(degrees, 4, **own).move("b", at, facing=edge + 180)
        inches = stated(ask(scene, "a", "b", **more))
        assert inches == pytest.approx(out + 0.005, abs=0.006)
        again = ask(scene.move("a", along(edge + 90, inches)), "a", "b", **more)
        assert again.legal if is_charge else again.allowed


@pytest.mark.parametrize(("game", "link"), [("warzone", 6), ("eternal-war", 2), ("warsurge", 2)])
def test_the_stated_move_is_the_least_that_rejoins_a_unit(game, link):
    rules = geom.rules(game)
    for degrees, over in cases():
        spots = {"a": 0, "b": -1.5, "c": link + 1 + over}
        models = [{"id": n, "unit": "u", "at": along(degrees, out)} for n, out in spots.items()]
        inches = stated(rules.coherency(scene := table([], models), "u"))
        for moved, coherent in (inches, True), (inches - 0.01, False):
            again = rules.coherency(scene.move("c", along(degrees, spots["c"] - moved)), "u")
            assert again.coherent == coherent
    straggler = scene.add(models=[{"id": "d", "unit": "u", "at": [1, 1]}])
    assert near_misses(rules.coherency(straggler, "u"))[0].endswith("leave only d stranded.")


def test_a_move_that_would_leave_another_behind_says_so():
    spots = {"a": 10, "b": 13.2, "c": 16.2}
    models = [{"id": name, "unit": "u", "at": [x, 10]} for name, x in spots.items()]
    assert near_misses(geom.rules("eternal-war").coherency(table([], models), "u")) == [
        "b is 0.2 in short of rejoining its unit, which would leave only c stranded."
    ]
    assert near_misses(geom.rules("warsurge").coherency(table([], models), "u")) == [
        "a is 0.2 in short of rejoining its unit, which would make u coherent."
    ]


def test_no_near_miss_is_sought_unless_the_warnings_are_read(monkeypatch):
    monkeypatch.delattr("geom.rulings.sight.against_cover")
    answer = geom.rules("warzone-eternal").sight(behind_a_wall(0, 0.06), "a", "b")
    assert (answer.level, answer.armour_bonus, len(answer.reasons)) == ("heavy", 0, 1)
    with pytest.raises(NameError):
        near_misses(answer)
