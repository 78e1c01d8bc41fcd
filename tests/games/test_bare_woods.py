"""A wood with no trees hides nothing in a game with no rule for woods, so the ruling warns."""

from dataclasses import dataclass

import pytest

import geom
from geom.games import Blockers, Rules, Verdict
from tests.games.test_warzone import A, B, blue, table, wall

AREA = {"outline": [[12, 5], [18, 5], [18, 15], [12, 15]], "height": 4}
WOOD = {"id": "copse", "kind": "woods", "area": AREA}


@dataclass(frozen=True, kw_only=True)
class Strangers(Rules):
    title = "A stranger's game"
    levels = ("seen", "unseen")

    def judge(self, view):
        yield ~view.seen, Verdict("unseen", "unseen", "Unseen.", "")
        yield True, Verdict("seen", "seen", "Seen.", "")


class DeepWoods(Strangers):
    def blockers(self):
        return Blockers(opaque_trait="dense", opaque_depth=9)


def is_warned(ruling):
    return "no-trees" in [warning.code for warning in ruling.warnings]


@pytest.mark.parametrize("rules", [geom.rules("warzone"), geom.rules("warsurge"), Strangers()])
def test_sight_and_shot_warn(rules):
    scene = table(A, B, WOOD)
    assert is_warned(rules.shot(scene, "a", "b"))
    assert "6 in through copse" in rules.sight(scene, "a", "b").warnings[0].text


@pytest.mark.parametrize(
    "rules", [geom.rules("warzone-eternal"), geom.rules("eternal-war"), DeepWoods()]
)
def test_a_game_with_a_rule_for_woods_does_not(rules):
    thin = WOOD | {"area": AREA | {"outline": [[12, 5], [13, 5], [13, 15], [12, 15]]}}
    ruling = rules.sight(table(A, B, thin), "a", "b")
    assert (ruling.visible, is_warned(ruling)) == (True, False)


@pytest.mark.parametrize(
    "things",
    [(B, WOOD | {"box": [1, 1, 4]}), (B, WOOD, wall(5)), (blue("b", 10, 20), WOOD)],
    ids=["trees", "blocked anyway", "beside the line"],
)
def test_nor_does_a_line_that_trees_could_not_change(things):
    assert not is_warned(geom.rules("warzone").sight(table(A, *things), "a", "b"))


@pytest.mark.parametrize(
    ("game", "codes"),
    [("warzone", ["unruled-smoke"]), ("warzone-eternal", ["unruled-smoke"]), ("eternal-war", [])],
)
def test_smoke_warns_where_its_rule_is_not_applied(game, codes):
    scene = table(A, B, WOOD | {"kind": "smoke", "level": 1})
    assert [warning.code for warning in geom.rules(game).sight(scene, "a", "b").warnings] == codes
