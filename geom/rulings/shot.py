"""Rulings on a shot: sight, range, and whatever else the game asks of position and size."""

import functools
from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, inside
from geom.referee.answers import Caution, Reason, fact
from geom.referee.attempts import OUT_OF_ARC, Attempt, Term
from geom.referee.clauses import BY_SIGHT, Attack, Clause, Riders, Shooting
from geom.referee.nudges import Nudge, into_range
from geom.referee.referee import named
from geom.referee.unit_pairs import best_pair
from geom.rulings import Game, Model, Pair, Referee, Scene, lazy
from geom.rulings.range import Range
from geom.rulings.sight import Sight, sight_between
from geom.rulings.targets import Targets

_SHUT_IN = Reason("aboard", "{passenger} is aboard {source}, and may not fire out.", "")
_SHELTERED = Reason("aboard", "{passenger} is aboard {target}, and may not be attacked.", "")


class Shot(Attempt):
    """It says in words what the game's `Shooting` rules. A game's subclass adds fields, and any
    `_terms` that cannot be written over facts."""

    def __init__(self, referee: Referee, pair: Pair, attack: Attack) -> None:
        super().__init__(referee, pair)
        if pair.source.model is None:
            raise BadValue("a spot cannot shoot. Name a model.", "source")
        self._shooter: Model = pair.source.model
        self._victim: Model | None = pair.target.model
        self._attack, self._weapon, self._riders = attack, attack.weapon, attack.riders
        self._sight = sight_between(referee, pair)
        self._range = referee.rules.class_for(Range)(referee, pair, attack.weapon)

    @classmethod
    def _adds_terms(cls, shots: Shooting) -> bool:
        """Whether this class's `_terms` may add to the clauses of some shots."""
        return False

    @fact
    def level(self) -> str:
        return self._sight.level

    @fact
    def distance(self) -> float:
        return float(self._shooting.distance)

    @fact
    def range_band(self) -> str | None:
        return self._range.range_band

    @fact
    def may_hit(self) -> list[str]:
        """For a shot into a melee, those whom the game says it may hit by chance."""
        return [model.id for model in self._endangered()]

    @fact
    def pair(self) -> list[str | None]:
        return [
            rider.id if rider else id for rider, id in zip(self._riders, self._ids, strict=True)
        ]

    @fact
    def warnings(self) -> list[Caution]:
        return [*self._sight.warnings, *self._rules.needs(self._shooter), *self._near_misses]

    def __str__(self) -> str:
        outcome = f"may shoot, {self.modifier:+} to hit" if self.allowed else "may not shoot"
        return f"{self._heading()}: {outcome}"

    def _terms(self) -> Iterator[Term]:
        for clause in self._shooting.clauses():
            if clause.holds:
                yield from self._said(clause)

    def _said(self, clause: Clause) -> Iterator[Term]:
        _, reason, name, modifier, blanks = clause
        if reason is BY_SIGHT:
            first, *others = self._sight.reasons
            yield Term(first, name, int(modifier))
            yield from (Term(each, "cover") for each in others if modifier == self._sight.modifier)
            return
        values = {
            key: named(blank(self._referee, self._shooter, self._victim))
            if callable(blank)
            else blank
            for key, blank in blanks.items()
        }
        if reason.code == OUT_OF_ARC.code:
            self._missed_arc = float(clause.blanks["arc"])
        victim = self._riders.target.id if self._riders.target else self._pair.target.name
        said = self._bar(reason, modifier=int(modifier), victim=victim, shot=self, **values).reason
        yield Term(said, name, int(modifier))

    def _nudges(self) -> Iterator[Nudge]:
        """None for passengers, who cannot be moved."""
        if any(self._riders):
            return
        if self.allowed:
            yield from self._sight._nudges()
        yield from into_range(self._referee, self._pair, self._weapon, self._pair.target.name)
        yield from self._into_arc()

    def _changes(self, again: Self) -> Iterator[str]:
        """Nothing is said of a shot that would still be barred."""
        if not again.allowed:
            return
        if not self.allowed:
            yield "allow the shot"
            return
        if again.range_band not in (None, self.range_band):
            yield f"make it {again.range_band} range"
        if again.modifier != self.modifier:
            yield f"make it {again.modifier:+} to hit"
        heeds_cover = all(reason in again.reasons for reason in again._sight.reasons)
        if heeds_cover and again._sight._bonus not in ("", self._sight._bonus):
            yield f"give {again._sight._bonus}"

    def _may_fire_out(self, passenger: Model) -> bool:
        return False

    def _may_be_hit(self, passenger: Model) -> bool:
        return False

    @lazy
    def _shooting(self) -> Shooting:
        ends = self._referee, self._shooter, self._victim
        kind = self._rules.class_for(Shooting)
        return kind(
            self._referee, self._pair, self._attack, lambda those: np.int64(len(those(*ends)))
        )

    @lazy
    def _all_terms(self) -> list[Term]:
        return [*self._terms(), *self._unless_aboard()]

    def _unless_aboard(self) -> Iterator[Term]:
        shooter, victim = self._riders
        if shooter and not self._may_fire_out(shooter):
            yield self._bar(_SHUT_IN, passenger=shooter.id)
        if victim and not self._may_be_hit(victim):
            yield self._bar(_SHELTERED, passenger=victim.id)

    def _endangered(self) -> list[Model]:
        return []

    def _sight_from(self, name: str) -> Sight:
        """Another model's sight of the target, which must be a model."""
        assert self._victim
        return sight_between(self._referee, self._referee.pair(name, self._victim.id))

    def _unless_engaged(self, but_with: str | None = None) -> Iterable[Term]:
        """Enemies that have the tag `but_with` are no bar."""
        clause = self._shooting.unless_engaged(but_with)
        return [*self._said(clause)] if clause.holds else []

    def _within_arc(self, arc: float) -> Iterable[Term]:
        """`arc` is the shooter's, which a weapon's own replaces."""
        return super()._within_arc(self._weapon.arc or arc)

    @property
    def _section(self) -> str:
        return self._rules.shooting_section


def read_speed(given: object) -> float | None:
    with inside("target_speed"):
        return None if given is None else parsing.distance(given)


def ask_shot(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    ranges: object,
    min_range: object,
    weapon: object,
    arc: object,
    target_speed: object,
) -> Shot:
    referee, gun = Referee(rules, scene), rules.weapon(ranges, min_range, weapon).with_arc(arc)
    speed = read_speed(target_speed)

    def rule(*ends: object) -> Shot:
        pair, attack = referee.pair(*ends), Attack(gun, speed, Riders.named(referee, *ends))
        return rules.class_for(Shot)(referee, pair, attack)

    @functools.cache
    def picks(shooter: Model) -> list[str]:
        return rules.class_for(Targets)(referee, shooter, gun).priority

    def rank(shot: Shot) -> tuple[object, ...]:
        has_priority = shot.allowed and shot._ids[1] in picks(shot._shooter)
        bars = sum(term.name is None for term in shot._all_terms)
        return bars, not has_priority, -shot.modifier, shot.distance

    return best_pair(referee, source, target, rule, rank)
