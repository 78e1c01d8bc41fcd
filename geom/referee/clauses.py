"""A game's rules for a shot, written once over facts. They serve one shot and arrays alike."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.measure.gaps import Indices
from geom.measure.thresholds import either, within
from geom.referee.answers import Reason
from geom.referee.attempts import OUT_OF_ARC
from geom.referee.elsewhere import InMelee
from geom.referee.movement import A_CASUALTY
from geom.referee.referee import Referee, living
from geom.referee.weapons import Weapon
from geom.scene.models.model import Model
from geom.sight.ends import Fact
from geom.sight.facts import View
from geom.sight.fire_lanes import Lanes
from geom.sight.pair import Pair

BY_SIGHT = Reason("sight", "", "")
"""It stands for the reasons that the ruling on sight gives."""
_ENGAGED = Reason("shooter-engaged", "{source} is engaged with {others}.", "")
_NOT_AN_ENEMY = Reason("not-an-enemy", "A shot needs an enemy model, and {victim} is not one.", "")
_AT_A_CASUALTY = Reason("not-an-enemy", "{victim} is a casualty, and no target.", "")
_OUT_OF_RANGE = Reason("out-of-range", "{target} is out of the weapon's range.", "")


class Clause(NamedTuple):
    """One rule of a shot, and where it applies. It bars the shot unless it has a name."""

    holds: Fact
    reason: Reason
    name: str | None
    modifier: Fact
    blanks: Mapping[str, Any]
    """For the reason's text: facts, or `InMelee` functions, whose models are named. It may also
    have `{source}`, `{target}`, `{modifier}`, and fields of the ruling, as in `{shot.distance}`."""

    def unless(self, condition: Fact) -> "Clause":
        return self._replace(holds=self.holds & ~condition)


class Riders(NamedTuple):
    """The passengers that a shot is by and at, if any. Its pair has their transports."""

    source: Model | None = None
    target: Model | None = None

    @staticmethod
    def named(referee: Referee, source: object, target: object) -> "Riders":
        return Riders(referee.passenger(source), referee.passenger(target))


class Attack(NamedTuple):
    """What a question says of a shot, besides who makes it at whom."""

    weapon: Weapon
    target_speed: float | None = None
    riders: Riders = Riders()
    """Only a single shot has any."""
    return_fire: Weapon | None = None
    """The weapon for the way back, if its ranges differ."""


class Shooting:
    """The shots between the pairs of a view. A game's subclass adds to the `clauses`."""

    casualties_shoot: ClassVar[bool] = False
    casualty_reason: ClassVar[Reason] = A_CASUALTY

    def __init__(
        self, referee: Referee, view: View, attack: Attack, count: Callable[[InMelee], Fact]
    ) -> None:
        """`count` makes a fact of how many models a function lists."""
        self.referee, self.rules, self.view, self.count = referee, referee.rules, view, count
        self.source, self.target = view.source, view.target
        self.weapon, self.target_speed, self.riders, self._return_fire = attack
        self.in_view = view
        """The pairs whose sight is worked out."""
        self._rows: Indices | None = None

    # What a game says.

    def clauses(self) -> Iterator[Clause]:
        """What every game asks: sight of an enemy that is in range."""
        yield self.by_the_living()
        yield from self.sight()
        yield from self.at_an_enemy()
        yield self.within_range()

    @property
    def may_target(self) -> Fact:
        """Whether a living enemy is among the `targets`, whichever way the shooter faces."""
        return self.is_seen & self.is_in_range

    @property
    def lanes(self) -> Lanes | None:
        """In a game that has firing lanes, those of the pairs `in_view`."""
        return None

    @lazy
    def distance(self) -> Fact:
        return self.rules.distance(self.view)

    # What it may use.

    @staticmethod
    def bar(holds: Fact, reason: Reason, **blanks: object) -> Clause:
        return Clause(holds, reason, None, 0, blanks)

    @staticmethod
    def add(name: str, modifier: Fact, reason: Reason, **blanks: object) -> Clause:
        """It applies wherever the modifier is not 0."""
        return Clause(np.not_equal(modifier, 0), reason, name, modifier, blanks)

    @staticmethod
    def note(holds: Fact, reason: Reason, **blanks: object) -> Clause:
        """A reason that neither bars the shot nor changes the roll."""
        return Clause(holds, reason, reason.code, 0, blanks)

    def sight(self, *, minds_cover: bool = True) -> Iterator[Clause]:
        yield self.bar(~self.is_seen, BY_SIGHT)
        yield Clause(self.is_seen, BY_SIGHT, "cover", self._judged[1] * minds_cover, {})

    def by_the_living(self) -> Clause:
        return self.bar(self.is_down, self.casualty_reason)

    def at_an_enemy(self) -> Iterator[Clause]:
        yield self.bar(~self.is_at_enemy, _NOT_AN_ENEMY)
        yield self.bar(self.is_at_enemy & self.is_at_casualty, _AT_A_CASUALTY)

    def within_range(self) -> Clause:
        return self.bar(~self.is_in_range, _OUT_OF_RANGE)

    def within_arc(self, arc: Fact) -> Clause:
        """`arc` is the shooter's, which a weapon's own replaces."""
        arc = self.weapon.arc or arc
        return self.bar(~self.is_in_arc(arc), OUT_OF_ARC, arc=arc)

    def unless_engaged(self, but_with: str | None = None) -> Clause:
        """Enemies that have the tag `but_with` are no bar."""

        def enemies(referee: Referee, shooter: Model, _: Model | None) -> list[Model]:
            return [m for m in referee.engaged_with(shooter) if but_with not in m.tags]

        return self.bar(self.count(enemies) > 0, _ENGAGED, others=enemies)

    def is_in_arc(self, arc: Fact) -> Fact:
        return within(self.view.off_facing, arc / 2)

    def has_level(self, level: str) -> Fact:
        return self.level == self.rules.levels.index(level)

    @property
    def level(self) -> Fact:
        """An index into the game's levels."""
        return self._judged[0]

    @lazy
    def is_seen(self) -> Fact:
        return self.level != len(self.rules.levels) - 1

    @lazy
    def is_in_range(self) -> Fact:
        there = self.weapon.reaches(self.distance)
        if self._return_fire is None:
            return there
        return either([True, False], there, self._return_fire.reaches(self.distance))

    @lazy
    def is_at_enemy(self) -> Fact:
        """A passenger has its own side, which need not be its transport's."""
        if isinstance(pair := self.view, Pair):
            shooter = self.riders.source or pair.source.model
            victim = self.riders.target or pair.target.model
            return np.bool_(shooter and victim and not shooter.is_friend(victim))
        return ~self.view.are_friends

    @property
    def is_down(self) -> Fact:
        """Whether the shooter is a casualty, in a game where those do not shoot."""
        return self.is_by_casualty & (not self.casualties_shoot)

    @property
    def is_by_casualty(self) -> Fact:
        if rider := self.riders.source:
            return np.bool_("casualty" in rider.tags)
        return self.source.is_model & self.source.has_tag("casualty")

    @property
    def is_at_casualty(self) -> Fact:
        if rider := self.riders.target:
            return np.bool_("casualty" in rider.tags)
        return self.target.has_tag("casualty")

    @lazy
    def has_no_lane(self) -> Fact:
        """In an array, it is asked only where it can matter: of a target in sight and range."""
        if (lanes := self.lanes) is None:
            return np.False_
        if isinstance(self.view, Pair):
            return np.bool_(lanes.widest_gap is not None)
        wanted = np.broadcast_to(self.is_seen & self.is_in_range, self.view.pairs.shape)
        return self._for_all(lanes.are_closed(wanted if self._rows is None else wanted[self._rows]))

    # The rest.

    def look_only_at(self, wanted: Fact) -> None:
        """Before any fact of sight is read, let the pairs that are not (n,) `wanted` be unseen."""
        if not wanted.all():
            view, self._rows = self.view, np.flatnonzero(wanted)
            pairs = view.pairs[self._rows]
            self.in_view = type(view)(view.batch, view.optics, pairs, view.threads)

    def outcome(self) -> tuple[Fact, Fact]:
        """(pairs, 2): whether each shot is allowed, and its modifier."""
        allowed, modifier = np.ones(self.view.pairs.shape, bool), np.zeros_like(self.view.pairs)
        for clause in self.clauses():
            if np.any(clause.holds):
                if clause.name is None:
                    allowed &= np.logical_not(clause.holds)
                else:
                    modifier += np.multiply(clause.holds, clause.modifier).astype(np.int64)
        return allowed, modifier

    @lazy
    def _judged(self) -> tuple[Fact, Fact]:
        rules = self.rules
        if isinstance(self.view, Pair):
            verdict = rules._verdict(self.view)
            return np.int64(rules.levels.index(verdict.level)), rules._modifier(verdict)
        levels, modifiers = rules._judged(self.in_view)
        return self._for_all(levels, len(rules.levels) - 1), self._for_all(modifiers)

    def _for_all(self, fact: Fact, otherwise: int = 0) -> Fact:
        """A fact of the pairs `in_view`, as one of the whole view."""
        if self._rows is None:
            return fact
        found = np.full(self.view.pairs.shape, otherwise, fact.dtype)
        found[self._rows] = fact
        return found


def friends_in_melee(referee: Referee, shooter: Model, victim: Model | None) -> list[Model]:
    """The shooter's friends that touch its target, if that is an enemy."""
    beside = referee.touching(victim) if victim and not shooter.is_friend(victim) else []
    return [m for m in living(beside) if shooter.is_friend(m) and m is not shooter]
