"""The questions that a caller asks of a game."""

from collections.abc import Mapping
from typing import ClassVar

from geom.core.vocabulary import Words
from geom.games.words import OF_ONE_GAME, by_name, eternal_war, warfighter, warsurge
from geom.questions import of_attacks, of_moves, of_sight
from geom.questions.question import Question
from geom.referee.game import Game


class Rules(Game):
    """One game's rules, with a method for each question. Get them from `geom.rules`.

    A `source` or `target` is a model's id or a spot. `ranges` are a weapon's bands with their upper
    limits, and `weapon` lists its traits.
    """

    words: ClassVar[Words] = Words()
    _own_questions: ClassVar[Mapping[str, Question]] = {}
    _has_no_rule_for: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        each = (vars(kind).get("words", Rules.words).questions for kind in cls.__mro__)
        own = by_name(method for methods in each for method in methods)
        cls._has_no_rule_for = frozenset(OF_ONE_GAME.keys() - own).union(cls.no_rule_for)
        for method in vars(cls).get("words", Rules.words).questions:
            if method.question.name not in vars(cls):
                setattr(cls, method.question.name, method)
        cls._own_questions = own

    sight = of_sight.ask_sight
    range = of_sight.ask_range
    within = of_sight.ask_within
    shot = of_attacks.ask_shot
    indirect = of_attacks.ask_indirect
    targets = of_attacks.ask_targets
    template = of_attacks.ask_template
    scatter = of_attacks.ask_scatter
    odds = of_attacks.ask_odds
    aim = of_attacks.ask_aim
    coherency = of_moves.ask_coherency
    stand = of_moves.ask_stand
    places = of_moves.ask_places
    deploy = of_moves.ask_deploy
    move = of_moves.ask_move
    route = of_moves.ask_route
    move_unit = of_moves.ask_move_unit
    reach = of_moves.ask_reach
    charge = of_moves.ask_charge
    countercharge = of_moves.ask_countercharge
    melee = of_attacks.ask_melee
    watch = of_sight.ask_watch
    viewshed = of_sight.ask_viewshed
    line = of_sight.ask_line
    sight_matrix = of_sight.ask_sight_matrix
    sight_at = of_sight.ask_sight_at
    shot_at = of_attacks.ask_shot_at
    threat_at = of_moves.ask_threat_at

    # Under any game but their own, these raise the error `no-rule`.
    spotting = eternal_war.ask_spotting
    unit_sight = warsurge.ask_unit_sight
    closing = warfighter.ask_closing
    placement = warfighter.ask_placement
