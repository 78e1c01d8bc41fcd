"""Whether a hostile, which no player moves, comes closer to its target."""

from collections.abc import Sequence

from geom.games import (
    BadValue,
    Caution,
    MissingValue,
    Model,
    Pair,
    PairRuling,
    Reason,
    Referee,
    Rules,
    Scene,
    Weapon,
    fact,
    inside,
    parsing,
    sight_between,
)
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.placement import ASHORE
from geom.games.warfighter.rules import Warfighter, location_of
from geom.games.warfighter.track import Track

_CLOSING, _HOLDING = "Hostiles Close Range", "Holding Action Mission"

SUPPRESSED = Reason("suppressed", "{source} is suppressed, and cannot move.", _CLOSING)
HOLDS = Reason("in-range", "{source} can attack from where it is.", _CLOSING)
CLOSES = Reason("closes", "{source} cannot attack, and moves one card closer.", _CLOSING)
ARRIVED = Reason("same-card", "{source} cannot attack, but can come no closer.", _CLOSING)
ADVANCES = Reason("advances", "{source} rolls the {needed} that it needs to advance.", _HOLDING)
HELD_UP = Reason("held-up", "{source} needs {needed} or more to advance.", _HOLDING)
ON_OBJECTIVE = Reason("on-objective", "{source} is on the Objective already.", _HOLDING)

OVER_ENTRANCE = 2


class Closing(PairRuling):
    """Of several targets, the pair is the nearest that it can attack, or else the nearest."""

    _rules: Warfighter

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
        return self._why in (CLOSES, ADVANCES)

    @fact
    def location(self) -> int:
        """Where the hostile ends up."""
        return self._next if self.moves else self._own

    @fact
    def reasons(self) -> list[Reason]:
        return [self._say(self._why, needed=self._needed)]

    @fact
    def warnings(self) -> list[Caution]:
        found = list(dict.fromkeys(c for sight in self._sights.values() for c in sight.warnings))
        if self._why in (ADVANCES, HELD_UP) and self._entrance is None:
            text = f"Space {self._next} has no entrance cost, and counts as 0."
            found.append(Caution("no-entrance", text))
        if self._rules.mission in ("holding-action", "shore"):
            found += self._path.assumptions()
        return found

    def __str__(self) -> str:
        return f"{self._heading()}: {'moves to' if self.moves else 'stays on'} card {self.location}"

    def _rolls(self, needed: int) -> bool:
        """Whether the die shows at least this."""
        if self._given_roll is None:
            raise MissingValue(f'"roll" is missing. Give the die, which needs {needed} or more.')
        return self._given_roll >= needed

    @property
    def _why(self) -> Reason:
        if self._is_suppressed:
            return SUPPRESSED
        if self._rules.mission == "holding-action":
            if self._next == self._own:
                return ON_OBJECTIVE
            return ADVANCES if self._rolls(self._needed) else HELD_UP
        if self._can_attack:
            return HOLDS
        if self._next == self._own:
            return ARRIVED
        is_seaward = self._next < min(self._own, self._path.objective)
        return ASHORE if self._rules.mission == "shore" and is_seaward else CLOSES

    @property
    def _path(self) -> MissionPath:
        return MissionPath(Track(self._referee), self._rules.mission)

    @property
    def _own(self) -> int:
        return int(location_of(self._pair.source))

    @property
    def _next(self) -> int:
        """One card nearer to its target; in a Holding Action, to the Objective."""
        is_holding = self._rules.mission == "holding-action"
        goal = self._path.objective if is_holding else int(location_of(self._pair.target))
        return self._own + (goal > self._own) - (goal < self._own)

    @property
    def _entrance(self) -> int | None:
        card = Track(self._referee).cards.get(self._next)
        return card.entrance if card else None

    @property
    def _needed(self) -> int:
        return (self._entrance or 0) + OVER_ENTRANCE


def _pair_with(referee: Referee, hostile: Model, name: object, key: str) -> Pair:
    """A soldier that is aboard a vehicle is on that vehicle's card."""
    soldier = referee.passenger(name) or referee.model(name, key)
    if hostile.is_friend(soldier) or "casualty" in soldier.tags:
        problem = f"{soldier.id} is not a living enemy of {hostile.id}"
        raise BadValue(f"{problem}. Name the soldier that it targets now.", key)
    pair = referee.pair(hostile.id, soldier.id)
    Track.check(source=pair.source, **{key: pair.target})
    return pair


def ask_closing(
    rules: Rules,
    scene: Scene,
    source: object,
    target: object,
    *,
    ranges: object,
    min_range: object,
    suppressed: object,
    other_targets: object,
    roll: object,
) -> Closing:
    referee = Referee(rules, scene)
    weapon, hostile = rules.weapon(ranges, min_range), referee.model(source, "source")
    with inside("other_targets"):
        others = [] if other_targets is None else parsing.one_or_more(other_targets, "[medic]")
    pairs = [_pair_with(referee, hostile, target, "target")]
    pairs += [_pair_with(referee, hostile, name, "other_targets") for name in others]
    return Closing(referee, pairs, weapon, suppressed, roll)
