"""Rulings on whether a hostile, which no player moves, comes closer to its target."""

from collections.abc import Sequence
from typing import Annotated

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue, inside
from geom.referee.answers import Caution, fact
from geom.referee.arguments import Flag, MaybeCount, MinRange, ModelId, Names, Ranges, about
from geom.referee.track import Track
from geom.rulings import Game, Model, Pair, PairRuling, Referee, Scene, Weapon, question
from geom.rulings.sight import sight_between


class Closing(PairRuling):
    """A game's subclass works out the fields.

    Of several targets, the pair is the nearest that it can attack, or else the nearest.
    """

    def __init__(
        self,
        referee: Referee,
        pairs: Sequence[Pair],
        weapon: Weapon,
        suppressed: object,
        roll: object,
    ) -> None:
        super().__init__(referee, pairs[0])
        with inside("suppressed"):
            self._is_suppressed = parsing.flag(suppressed)
        with inside("roll"):
            self._given_roll = None if roll is None else parsing.count(roll)
        self._sights = {pair: sight_between(referee, pair) for pair in pairs}
        nearest = sorted(pairs, key=self._rules.distance)
        in_range = [pair for pair in nearest if weapon.reaches(float(self._rules.distance(pair)))]
        attackable = [pair for pair in in_range if self._sights[pair].visible]
        self._pair, self._can_attack = (attackable or nearest)[0], bool(attackable)
        self.moves  # noqa: B018  So that a bad question is refused now, and not when it is read.

    @fact
    def moves(self) -> bool:
        raise NotImplementedError

    @fact
    def location(self) -> int:
        """Where the hostile ends up."""
        raise NotImplementedError

    @fact
    def warnings(self) -> list[Caution]:
        return list(dict.fromkeys(c for sight in self._sights.values() for c in sight.warnings))

    def __str__(self) -> str:
        return f"{self._heading()}: {'moves to' if self.moves else 'stays on'} card {self.location}"

    def _rolls(self, needed: int) -> bool:
        """Whether the die shows at least this."""
        if self._given_roll is None:
            raise MissingValue(f'"roll" is missing. Give the die, which needs {needed} or more.')
        return self._given_roll >= needed


def _pair_with(referee: Referee, hostile: Model, name: object, key: str) -> Pair:
    """A soldier that is aboard a vehicle is on that vehicle's card."""
    soldier = referee.passenger(name) or referee.model(name, key)
    if hostile.is_friend(soldier) or "casualty" in soldier.tags:
        problem = f"{soldier.id} is not a living enemy of {hostile.id}"
        raise BadValue(f"{problem}. Name the soldier that it targets now.", key)
    pair = referee.pair(hostile.id, soldier.id)
    Track.check(source=pair.source, **{key: pair.target})
    return pair


@question(example=None)
def ask_closing(
    rules: Game,
    scene: Scene,
    source: ModelId,
    target: ModelId,
    *,
    ranges: Ranges,
    min_range: MinRange = 0,
    suppressed: Annotated[Flag, about("The hostile has a Suppress counter.")] = False,
    other_targets: Annotated[Names, about("The other soldiers that it targets.")] = None,
    roll: Annotated[MaybeCount, about("In a Holding Action: the die.")] = None,
) -> Closing:
    """Whether a hostile moves closer to its target (Warfighter)."""
    ruling, referee = rules.required(Closing, "closing"), Referee(rules, scene)
    weapon, hostile = rules.weapon(ranges, min_range), referee.model(source, "source")
    with inside("other_targets"):
        others = [] if other_targets is None else parsing.one_or_more(other_targets, "[medic]")
    pairs = [_pair_with(referee, hostile, target, "target")]
    pairs += [_pair_with(referee, hostile, name, "other_targets") for name in others]
    return ruling(referee, pairs, weapon, suppressed, roll)
