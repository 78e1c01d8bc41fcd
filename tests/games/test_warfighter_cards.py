"""Who counts as being on a card."""

import pytest

import geom
from tests.support import table

RULES = geom.rules("warfighter")
SCENE = table(
    [],
    [
        {"id": "soldier", "side": "squad", "at": [9, 3]},
        {"id": "downed", "side": "squad", "at": [15, 6], "tags": ["casualty"]},
        {"id": "jeep", "side": "squad", "at": [21, 3]},
        {"id": "driver", "side": "squad", "aboard": "jeep"},
        {"id": "guard", "side": "hostiles", "at": [17.8, 3]},
        {"id": "rider", "side": "hostiles", "aboard": "guard"},
    ],
    regions=[
        {"id": f"c{n}", "location": n, "outline": [[x, 0], [x + 6, 0], [x + 6, 9], [x, 9]]}
        for n, x in enumerate(range(0, 30, 6), 1)
    ],
)


@pytest.mark.parametrize(
    ("card", "distance", "found"),
    [("c2", 0, ["soldier"]), ("c3", 0, ["guard"]), ("c4", 0, ["jeep"]), ("c1", 1, ["soldier"])],
)
def test_within_counts_whole_cards(card, distance, found):
    ruling = RULES.within(SCENE, card, distance)
    assert ruling.partly == ruling.wholly == found


def test_a_hostile_closes_on_its_targets_transport():
    assert RULES.closing(SCENE, "guard", "driver", ranges={"knife": 0}).location == 4


def test_an_option_for_a_passenger_is_not_its_transports():
    rules = geom.rules("warfighter", no_hand_to_hand=["rider"], search={"rider": [2, 6]})
    scene = SCENE.move("soldier", [15, 3])
    assert rules.shot(scene, "soldier", "guard", weapon=["hand-to-hand"]).allowed
    assert rules.targets(scene, "soldier").search == {}


CLOSING = {"ask": "closing", "source": "guard", "target": "soldier", "ranges": {"rifle": 1}}


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (CLOSING | {"target": "downed"}, "downed is not a living enemy"),
        (CLOSING | {"other_targets": ["downed"]}, "downed is not a living enemy"),
        (CLOSING | {"source": "rider"}, "is aboard"),
        ({"ask": "within", "source": {"edge": "west"}, "distance": 1}, "on no card"),
        (
            {"ask": "placement", "source": "guard", "keyword": "reaction-force", "offset": 0},
            "first turn is 1",
        ),
    ],
)
def test_questions_with_no_sound_answer_are_refused(question, words):
    with pytest.raises(geom.GeomError, match=words):
        geom.ask(SCENE, question | {"game": "warfighter"})
