"""Model trees in an outline."""

import pytest
import shapely

import geom
from tests.support import table

OUTLINE = [[11, 2], [19, 2], [19, 18], [15, 12], [11, 18]]


def wood(**keys):
    return table([{"id": "wood", "trees": {"outline": OUTLINE} | keys}])


def test_they_keep_within_their_outline_which_is_an_area_of_woods():
    piece = wood(height=5).terrain["wood"]
    assert piece.kind == "woods"
    assert piece.area.outline.equals(shapely.Polygon(OUTLINE))
    assert (piece.area.bottom, piece.area.top) == (0, 5)
    assert piece.area.outline.buffer(1e-6).covers(piece.shadow)


def test_the_seed_says_where_they_stand():
    one, same, other = (wood(seed=n).terrain["wood"].form.trees.planted() for n in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize("game", ["warzone", "warsurge", "warzone-eternal", "eternal-war"])
def test_they_block_only_where_there_is_no_rule_for_woods_and_hinder_nobody(game):
    trees, rules = wood(spacing=1), geom.rules(game)
    bare = table([{"id": "wood", "kind": "woods", "area": {"outline": OUTLINE, "height": 4}}])
    ruling = rules.sight(trees, "a", "b")
    if game in ("warzone", "warsurge"):
        assert ruling.hidden > 0.5
        assert ruling.warnings == []
    else:
        assert ruling.level == rules.sight(bare, "a", "b").level
    through, over = (rules.move(scene, "a", [[18, 10]], allowance=30) for scene in (trees, bare))
    assert (through.legal, through.cost) == (True, pytest.approx(over.cost))


@pytest.mark.parametrize(
    ("keys", "words"), [({"spacing": 0.01}, "trees is over the limit"), ({"height": 90}, "no tree")]
)
def test_too_many_or_none_are_refused(keys, words):
    with pytest.raises(geom.GeomError, match=words):
        wood(**keys)
