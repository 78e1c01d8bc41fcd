"""What the kit makes of an outside game's rulings."""

import pytest

import geom
from geom.games import Charge, Coherency, Effect, Movement, Reason, Rules, Verdict

RULE = Reason("rule", "It is so.", "")
MODELS = [{"id": "a", "at": [10, 10], "side": "red"}, {"id": "b", "at": [15, 10], "side": "blue"}]


@pytest.fixture
def game():
    class Plain(Rules):
        title = "Plain"
        levels = ("clear", "blocked")

        def judge(self, view):
            yield True, Verdict("clear", "seen", "It is seen.", "")

    return Plain


def give(game, general, **members):
    game.ruling_for(general)(type("Own", (general,), members))


@pytest.mark.parametrize(
    ("general", "members", "lacks"),
    [
        (Effect, {}, "`rule`"),
        (Effect, {"rule": RULE, "reaches": lambda self, under: True}, "`out_of_reach`"),
        (Effect, {"rule": RULE, "shielded": lambda self, caught: True}, "`shelter`"),
        (Charge, {}, "`section`"),
        (Coherency, {}, "`rule`.* and `_together"),
    ],
)
def test_a_ruling_that_lacks_a_member_is_refused_at_once(game, general, members, lacks):
    with pytest.raises(geom.GeomError, match=f"Own cannot be the {general.__name__}.*{lacks}"):
        give(game, general, **members)
    assert game.class_for(general) is general


def test_manners_need_not_list_a_charge(game):
    give(game, Movement, manners=("sneak",))
    give(game, Charge, section="Charging")
    scene = geom.load({"models": MODELS})
    charge = game().charge(scene, "a", "b", allowance=6)
    assert charge.legal
    assert game().move(scene, "a", charge.waypoints, allowance=6, manner="charge").legal


@pytest.mark.parametrize("asked", ["small", "SMALL"])
def test_a_template_may_be_named_in_any_case(game, asked):
    give(game, Effect, rule=RULE, named={"small": {"blast": 1.5}})
    assert game().template(geom.load({"models": MODELS}), "a", "b", asked).hits == ["b"]
