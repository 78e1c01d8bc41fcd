"""Placing hostiles, the Objective, missions and Shadow War. Most numbers are the book's own."""

import json
import pickle
import shlex
from pathlib import Path

import jsonschema
import pytest

import geom
from geom.cli import main
from geom.formats import schemas
from geom.games.check import cautions
from tests.games.test_warfighter import OFF, cards, codes, on
from tests.support import table

OBJECTIVE, EXTRACTION, EMPTY = ({"card": name} for name in ("objective", "extraction", "empty"))
INACTIVE = OBJECTIVE | {"inactive": True}
SHADOW_WAR = {5: OBJECTIVE, 6: EXTRACTION}
FROZEN = Path(__file__).parents[1] / "compatibility" / "format1" / "track.yaml"


def track(soldiers, hostiles=(), keys=None, numbers=range(1, 7), tags=None):
    """Soldiers s0, s1... and hostiles h0, h1... on those cards. `keys` are by location."""
    keys = {max(numbers): OBJECTIVE} if keys is None else keys
    regions = [c | {"entrance": 0} | keys.get(c["location"], {}) for c in cards(numbers=numbers)]
    models = [
        {"id": f"{side}{i}", "side": side, "at": on(card, y + i) if card else OFF}
        | {"tags": (tags or {}).get(f"{side}{i}", [])}
        for side, y, places in (("s", 0.5, soldiers), ("h", 5, hostiles))
        for i, card in enumerate(places)
    ]
    return table(models=models, regions=regions, game="warfighter")


def rules(**options):
    return geom.rules("warfighter", **options)


def enter(scene, card, movement=0, source="s0", **options):
    return rules(**options).move(scene, source, [on(card)], allowance=movement)


class TestPlacement:
    @pytest.mark.parametrize(
        ("keyword", "offset", "forwards", "escaping"),
        [
            ("front-most", 1, 4, 3),
            ("rear-most", 1, 3, 4),
            ("beyond", 1, 5, 2),
            ("beyond", 2, 6, None),
            ("beyond", 9, 6, None),
            ("behind", 1, 2, 5),
            ("behind", 9, 1, 6),
        ],
    )
    def test_keywords_count_from_soldiers_and_swap_in_an_escape(
        self, keyword, offset, forwards, escaping
    ):
        for mission, location in ("standard", forwards), ("escape", escaping):
            found = rules(mission=mission).placement(
                track([3, 4], [6]), "h0", keyword, offset=offset
            )
            assert (found.location, found.warnings) == (location, [])
            assert codes(found.reasons)[0] == keyword

    def test_flankers_go_to_the_rear_and_ambushers_follow_their_target(self):
        scene = track([4, 3, 2], [5])
        assert rules().placement(scene, "h0", "rear-most").location == 2
        for target, location in ("s0", 4), ("s1", 3):
            assert rules().placement(scene, "h0", "in-targeted", target=target).location == location

    def test_casualties_and_overwatch_soldiers_do_not_count(self):
        scene = track([3, 5, None], [None], tags={"s1": ["casualty"]})
        for keyword in "front-most", "rear-most":
            found = rules().placement(scene, "h0", keyword)
            assert (found.location, codes(found.warnings)) == (3, ["off-the-track"])

    def test_a_space_with_no_card_takes_a_hostile(self):
        scene = track([2], [2], numbers=[1, 2, 6])
        assert rules().placement(scene, "h0", "beyond", offset=2).location == 4

    def test_the_front_most_location_is_the_last_card_in_play(self):
        scene = track([1], [1], {4: EMPTY, 5: EMPTY, 6: INACTIVE})
        assert rules().placement(scene, "h0", "front-most-location").location == 3
        assert rules().placement(scene, "h0", "beyond-location", offset=2).location == 5

    @pytest.mark.parametrize(
        ("keys", "location", "warned"),
        [({5: OBJECTIVE}, 5, []), (SHADOW_WAR, 6, []), ({}, 6, ["assumed-objective"])],
    )
    def test_the_track_ends_at_the_objective_or_the_extraction(self, keys, location, warned):
        found = rules().placement(track([4], [4], keys), "h0", "beyond", offset=3)
        assert (found.location, codes(found.warnings)) == (location, warned)
        assert codes(found.reasons) == ["beyond", "end-of-track"]

    @pytest.mark.parametrize(
        ("card", "roll", "location"),
        [
            (3, 2, 2),
            (3, 4, 3),
            (3, 6, 3),
            (3, 7, 3),
            (3, 9, 4),
            (5, 9, 6),
            (6, 9, None),
            (1, 2, None),
        ],
    )
    def test_an_unaware_hostile_wanders_and_may_leave(self, card, roll, location):
        scene = track([], [card], SHADOW_WAR)
        found = rules().placement(scene, "h0", "random", roll=roll, stays_on=[4, 7])
        assert found.location == location

    def test_mobilization_spreads_from_card_two_and_never_to_the_extraction(self):
        scene = track([4], [None], SHADOW_WAR)
        each = [rules().placement(scene, "h0", "reaction-force", offset=n) for n in range(1, 6)]
        assert [found.location for found in each] == [2, 3, 4, 5, None]

    @pytest.mark.parametrize("mission", ["holding-action", "hold-the-line"])
    def test_a_defence_ignores_place_text(self, mission):
        found = rules(mission=mission).placement(track([6], [2]), "h0", "front-most")
        assert (found.location, codes(found.reasons)) == (2, ["place-ignored"])

    @pytest.mark.parametrize(
        ("question", "words"),
        [
            ({"keyword": "frontmost"}, "keyword.*front-most"),
            ({"keyword": "beyond", "offset": -1}, "offset"),
            ({"keyword": "in-targeted"}, "target.*missing"),
            ({"keyword": "in-targeted", "target": "h0"}, "not a living enemy"),
            ({"keyword": "in-targeted", "target": "s0", "place": {"s0": OFF}}, "target.*no card"),
            ({"keyword": "beyond", "place": {"s0": OFF}}, "no living enemy"),
            ({"keyword": "random", "roll": 3}, "stays_on.*missing"),
            ({"keyword": "random", "stays_on": [4, 7]}, "roll.*missing"),
            ({"keyword": "random", "roll": 3, "stays_on": [7, 4]}, "stays_on.*backwards"),
            ({"keyword": "beyond", "options": {"mission": "excape"}}, "mission.*escape"),
            ({"keyword": "beyond", "game": "warzone"}, "no rule"),
        ],
    )
    def test_bad_questions_are_refused(self, question, words):
        with pytest.raises(geom.GeomError, match=words):
            geom.ask(track([2], [4]), {"ask": "placement", "source": "h0"} | question)

    def test_a_scene_with_no_cards_is_refused(self):
        with pytest.raises(geom.GeomError, match="no cards"):
            rules().placement(table(), "a", "beyond")

    def test_it_is_drawn_and_pickled(self):
        found = rules().placement(track([2], [6]), "h0", "beyond")
        assert "card3: card 3" in found._repr_svg_()
        assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()
        gone = rules(mission="escape").placement(track([2], [6]), "h0", "beyond")
        assert "h0: on no card" in gone._repr_svg_()


class TestClosing:
    @pytest.mark.parametrize(("roll", "location"), [(4, 2), (5, 3)])
    def test_in_a_holding_action_an_entrance_of_three_needs_a_five(self, roll, location):
        scene = track([1], [2], {3: {"entrance": 3}, 6: OBJECTIVE})
        found = rules(mission="holding-action").closing(
            scene, "h0", "s0", ranges={"r": 2}, roll=roll
        )
        assert (found.location, found.warnings) == (location, [])

    def test_the_roll_is_needed_only_by_a_hostile_that_could_advance(self):
        closing, reach = rules(mission="holding-action").closing, {"r": 0}
        assert not closing(track([6], [2]), "h0", "s0", ranges=reach, suppressed=True).moves
        assert not closing(track([1], [6]), "h0", "s0", ranges=reach).moves
        with pytest.raises(geom.GeomError, match=r"roll.*needs 2"):
            closing(track([6], [2]), "h0", "s0", ranges=reach)

    def test_hostiles_keep_to_a_shore_objective(self):
        scene, shore = track([1], [4], numbers=range(1, 5)), rules(mission="shore")
        assert shore.closing(scene, "h0", "s0", ranges={"r": 1}).location == 4
        assert rules().closing(scene, "h0", "s0", ranges={"r": 1}).location == 3
        assert shore.placement(scene, "h0", "front-most").location == 4

    @pytest.mark.parametrize(("reach", "location"), [(1, 5), (2, 4)])
    def test_with_several_targets_it_heeds_the_nearest(self, reach, location):
        scene = track([1, 6], [4])
        found = rules().closing(scene, "h0", "s0", ranges={"r": reach}, other_targets=["s1"])
        assert found.location == location

    def test_it_stays_for_a_farther_target_that_it_can_attack(self):
        scene = track([6, 1], [4], {5: {"obstructed": True}})
        assert rules().closing(scene, "h0", "s0", ranges={"r": 3}).moves
        assert not rules().closing(scene, "h0", "s0", ranges={"r": 3}, other_targets="s1").moves


class TestLayingCards:
    def test_an_objective_at_five_leaves_three_cards_to_lay_and_then_is_activated(self):
        found = []
        for front in range(1, 5):
            scene = track([1, front], numbers=[*range(1, front + 1), 5], keys={5: INACTIVE})
            reach = rules().reach(scene, "s0", allowance=0)
            found += [(reach.next_location, *codes(reach.reasons))]
        assert found == [(2, "may-lay"), (3, "may-lay"), (4, "may-lay"), (5, "may-activate")]

    @pytest.mark.parametrize(("card", "location"), [(4, None), (5, 6)])
    def test_the_sixth_space_is_activated_from_the_fifth(self, card, location):
        reach = rules().reach(track([card], [5], {6: INACTIVE}), "s0", allowance=0)
        assert reach.next_location == location

    def test_an_escape_lays_cards_backwards(self):
        scene = track([5], numbers=[1, 5, 6])
        assert rules(mission="escape").reach(scene, "s0", allowance=0).next_location == 4

    def test_a_track_with_no_objective_is_not_confidently_called_complete(self):
        reach = rules().reach(track([6], keys={}), "s0", allowance=0)
        assert (reach.next_location, codes(reach.warnings)) == (None, ["assumed-objective"])

    @pytest.mark.parametrize(("keys", "why"), [(EMPTY, "not-laid"), (INACTIVE, "inactive")])
    def test_a_soldier_enters_only_a_card_in_play(self, keys, why):
        scene = track([5], keys={6: keys})
        for move in enter(scene, 6), rules().route(scene, "s0", "card6", allowance=0):
            assert (move.legal, codes(move.reasons)) == (False, [why])
        assert rules().reach(scene, "s0", allowance=0).locations == [4, 5]

    @pytest.mark.parametrize("is_active", [True, False])
    def test_no_attack_goes_into_an_inactive_objective(self, is_active):
        scene = track([5], [6], {6: OBJECTIVE if is_active else INACTIVE})
        assert rules().shot(scene, "s0", "h0").allowed == is_active
        assert rules().sight(scene, "s0", "h0").blockers == ["card6"] * (not is_active)
        assert rules().targets(scene, "s0").targets == ["h0"] * is_active
        assert rules().sight_matrix(scene).visible[0, 1] == is_active
        assert rules().shot(scene, "h0", "s0").allowed


class TestEntering:
    @pytest.mark.parametrize(("movement", "discards"), [(4, 2), (1, 4)])
    def test_spare_movement_does_not_pay_for_the_night(self, movement, discards):
        move = enter(track([1], keys={2: {"entrance": 3, "night_entrance": 2}}), 2, movement)
        assert (move.cost, move.discards, move.night_discards) == (3, discards, 2)

    def test_staying_costs_nothing(self):
        move = enter(track([2], [2], {2: {"night_entrance": 2, "obstacle": True}}), 2)
        assert (move.discards, move.obstacle, move.heard_by) == (0, False, [])

    def test_a_handler_pays_for_the_dog(self):
        scene, dog = track([2, 2], keys={3: {"entrance": 5}}), {"k9_movement": {"s0": 4}}
        assert enter(scene, 3, 3, **dog).discards == 2 + 1
        assert enter(scene, 3, 3, "s1", **dog).discards == 2

    @pytest.mark.parametrize(("friend", "is_first"), [(2, True), (3, False)])
    def test_the_first_soldier_in_meets_the_obstacle(self, friend, is_first):
        move = enter(track([2, friend], [3], {3: {"obstacle": True}}), 3)
        assert (move.obstacle, "obstacle" in codes(move.reasons)) == (is_first, is_first)

    @pytest.mark.parametrize("card", [3, 4, 5])
    def test_the_extraction_is_one_move_from_every_card_once_it_is_called(self, card):
        scene, extracting = track([card, 6], keys=SHADOW_WAR), rules(extracting=True)
        assert enter(scene, 6).legal == (card == 5)
        assert enter(scene, 6, extracting=True).legal
        assert enter(scene, card, source="s1", extracting=True).legal
        assert len(extracting.route(scene, "s0", "card6", allowance=0).waypoints) == 1
        assert extracting.reach(scene, "s0", allowance=0).locations[-1] == 6
        assert extracting.range(scene, "s0", "s1").distance == 6 - card
        assert not enter(scene, 1, extracting=True).legal


class TestAttacks:
    @pytest.mark.parametrize(
        ("card", "weapon", "breached", "cover"),
        [
            (2, [], [], 12),
            (3, [], [], 12),
            (3, ["breaching"], [], 9),
            (3, [], "h0", 2),
            (2, [], "h0", 12),
        ],
    )
    def test_a_post_has_cover_outside_at_its_door_and_within(self, card, weapon, breached, cover):
        shot = rules(breached=breached).shot(track([card], [3]), "s0", "h0", weapon=weapon)
        assert shot.allowed
        assert {"normal": 12, "door": 9, "interior": 2}[shot.against] == cover

    @pytest.mark.parametrize(
        ("card", "tags", "breached", "why"),
        [
            (2, [], [], "range-zero-only"),
            (3, ["vehicle"], [], "no-breaching"),
            (3, [], "h0", "no-breaching"),
        ],
    )
    def test_a_shut_door_is_attacked_on_foot_from_its_card(self, card, tags, breached, why):
        scene, game = track([card], [3], tags={"s0": tags}), rules(breached=breached)
        shot = game.shot(scene, "s0", "h0", weapon=["breaching"])
        assert (shot.allowed, codes(shot.reasons)[0]) == (False, why)
        assert game.targets(scene, "s0", weapon=["breaching"]).targets == []

    @pytest.mark.parametrize("tag", ["vehicle", "airborne"])
    def test_vehicles_and_aircraft_face_normal_cover(self, tag):
        scene = track([3], [3], tags={"s0": [tag]})
        assert rules(breached="h0").shot(scene, "s0", "h0").against == "normal"

    @pytest.mark.parametrize(("breached", "engage"), [([], None), ("h0", 1)])
    def test_a_structure_is_engaged_only_once_breached(self, breached, engage):
        game = rules(no_hand_to_hand="h0", breached=breached)
        shot = game.shot(track([3], [3], {3: {"engage": 1}}), "s0", "h0", weapon=["hand-to-hand"])
        assert (shot.allowed, shot.engage) == (bool(breached), engage)

    def test_a_shot_from_three_at_five_is_not_heard_on_four(self):
        scene = track([3], [5, 4, 3, 3], tags={"h3": ["casualty"]})
        assert rules().shot(scene, "s0", "h0").heard_by == ["h0", "h2"]
        assert enter(scene, 4).heard_by == ["h1"]

    @pytest.mark.parametrize("card", [2, 3])
    def test_a_knife_is_recovered_on_its_victims_card(self, card):
        scene = track([card], [3], tags={"h0": ["casualty"]})
        assert rules().range(scene, "s0", "h0").contact == (card == 3)

    @pytest.mark.parametrize(("card", "band"), [(4, None), (5, "designator")])
    def test_a_designator_works_within_one_of_the_objective(self, card, band):
        found = rules().range(track([card]), "s0", on(6), ranges={"designator": 1})
        assert found.range_band == band


class TestTheWholeTrack:
    @pytest.mark.parametrize(
        ("soldiers", "ratings", "value"),
        [
            ([4, 3], [2, 6, 4], 6),
            ([4, 6], [2, 6, 4], 4),
            ([1], [2, 6, 4], 0),
            ([4, 3], [-1, -3], -3),
        ],
    )
    def test_search_is_by_the_ranges_that_have_soldiers(self, soldiers, ratings, value):
        found = rules(search={"h0": ratings}).targets(track(soldiers, [4]), "s0")
        assert (found.search, codes(found.warnings)) == ({"h0": value}, ["no-activity"])

    @pytest.mark.parametrize(("laid", "noise"), [(2, 8 - 3), (3, 8 - 2), (4, 8 - 2)])
    def test_noise_is_all_search_less_the_right_most_cards_activity(self, laid, noise):
        activity = {1: 3, 2: 3, 3: 2, 4: 2}
        keys = {n: {"activity": activity[n]} if n <= laid else EMPTY for n in activity}
        scene = track([2], [2, 2, 3, 3, 1], keys | {5: INACTIVE, 6: EXTRACTION})
        search = {"h0": [2], "h1": 3, "h2": [9, 0], "h3": [9, 2], "h4": [9, 1]}
        found = rules(search=search).targets(scene, "s0")
        assert (sum(found.search.values()), found.noise, found.warnings) == (8, noise, [])

    @pytest.mark.parametrize(
        ("mission", "reinforced"),
        [("standard", [1, 3, 5]), ("escape", [3, 5]), ("hold-the-line", [1, 3, 4, 5, 6])],
    )
    def test_cards_with_soldiers_draw_reinforcements(self, mission, reinforced):
        scene = track([1, 2, 3, 3], [4], {2: {"reinforce": "never"}, 5: {"reinforce": "always"}})
        assert rules(mission=mission).targets(scene, "s0").reinforced == reinforced

    @pytest.mark.parametrize(
        ("mission", "overrun"),
        [("standard", []), ("holding-action", [6]), ("hold-the-line", [2, 6])],
    )
    def test_a_defence_is_lost_by_where_hostiles_are(self, mission, overrun):
        scene = track([6], [6, 2, 3], tags={"h2": ["casualty"]})
        assert rules(mission=mission).targets(scene, "s0").overrun == overrun


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"ask": "shot", "target": "h0", "options": {"breached": "h9"}}, "breached.*h9"),
        ({"ask": "targets", "options": {"no_hand_to_hand": ["h9"]}}, "no_hand_to_hand.*h9"),
        ({"ask": "targets", "options": {"search": {"h9": [1]}}}, "search.*h9"),
        ({"ask": "targets", "options": {"search": {"h0": [1.5]}}}, "search.*whole number"),
        ({"ask": "reach", "allowance": 1, "options": {"k9_movement": {"s9": 1}}}, "k9_movement"),
        (
            {"ask": "closing", "target": "h0", "ranges": {}, "other_targets": ["h9"]},
            "other_targets",
        ),
    ],
)
def test_bad_options_and_arguments_are_named(question, words):
    with pytest.raises(geom.GeomError, match=words):
        geom.ask(track([2], [4]), {"source": "s0"} | question)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"card": "objectiv"}, "card.*objective"),
        ({"inactive": True}, "inactive.*card the objective"),
        ({"location": None, "engage": 0}, "engage.*location"),
        ({"night_entrance": -1}, "night_entrance"),
        ({"activity": 0.5}, "activity"),
    ],
)
def test_bad_cards_are_refused(keys, words):
    with pytest.raises(geom.GeomError, match=words):
        track([1], keys={2: keys})


@pytest.mark.parametrize("keys", [{5: OBJECTIVE, 6: OBJECTIVE}, {4: OBJECTIVE, 6: EXTRACTION}])
def test_a_misplaced_card_is_warned_of(keys):
    assert codes(cautions(track([], keys=keys), rules())) == ["misplaced-card"]


def test_a_regions_kind_is_still_free_text():
    scene = track([4], [4], {5: {"kind": "objective"}})
    assert rules().placement(scene, "h0", "beyond", offset=2).location == 6


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({"ask": "move", "path": [[6, 3]], "allowance": 4}, {"discards": 2, "obstacle": True}),
        ({"ask": "reach", "allowance": 4, "place": {"soldier": [6, 3]}}, {"next_location": 3}),
        ({"ask": "shot", "target": "sentry", "weapon": ["hand-to-hand"]}, {"engage": 2}),
        ({"ask": "targets"}, {"targets": ["sentry"], "reinforced": [2], "noise": 1}),
        (
            {"ask": "placement", "source": "guard", "keyword": "beyond", "offset": 9},
            {"location": 5},
        ),
    ],
)
def test_the_frozen_file_means_what_it_did_and_survives_saving(question, expected, tmp_path):
    geom.save(geom.load(FROZEN), copy := tmp_path / "copy.yaml")
    jsonschema.validate(question := {"source": "soldier"} | question, schemas.question())
    for file in FROZEN, copy:
        answer = json.loads(json.dumps(geom.ask(geom.load(file), question)))
        assert {key: answer[key] for key in expected} == expected
        schema = schemas.answer_to(question["ask"])
        jsonschema.validate(answer, schema | {"additionalProperties": False})


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("placement patrol sniper behind", "sniper goes on card 1"),
        ("placement patrol sniper in-targeted --target scout --json", '"location": 3'),
        ("placement patrol sniper random --roll 2 --stays-on 4,7", "goes on card 4"),
        ("placement patrol sniper rear-most --options mission=escape", "goes on card 3"),
        ("closing patrol guard medic --ranges r=3 --other-targets scout", "stays on card 6"),
        ("targets patrol scout --options 'search={rifleman: [2, 6]}'", "no activity"),
        ("route patrol scout village 2", "obstacle"),
    ],
)
def test_the_command_line_answers(command, words, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(command))
    assert words in "".join(capsys.readouterr())
