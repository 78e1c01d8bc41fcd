"""Rulings on a shot: sight, range, and whatever else the game asks of position and size."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Self

from geom.core import parsing
from geom.core.errors import BadValue, inside
from geom.measure.fire_lanes import Gap, gaps_along
from geom.referee.answers import Caution, Reason, fact
from geom.referee.attempts import Attempt, Term
from geom.referee.nudges import Nudge, into_range
from geom.referee.referee import living, named
from geom.rulings import Game, Model, Pair, Referee, Scene, Weapon, lazy
from geom.rulings.range import Range
from geom.rulings.sight import Sight, sight_between
from geom.scene.models.model import read_arc

_NOT_AN_ENEMY = Reason("not-an-enemy", "A shot needs an enemy model, and {victim} is not one.", "")
_A_CASUALTY = Reason("not-an-enemy", "{victim} is a casualty, and no target.", "")
_SHUT_IN = Reason("aboard", "{passenger} is aboard {source}, and may not fire out.", "")
_SHELTERED = Reason("aboard", "{passenger} is aboard {target}, and may not be attacked.", "")
_OUT_OF_RANGE = Reason("out-of-range", "{target} is out of the weapon's range.", "")
_ENGAGED = Reason("shooter-engaged", "{source} is engaged with {others}.", "")


class FireLane(NamedTuple):
    """A gap that a shot must pass through."""

    width: float
    between: tuple[str, str]


class Riders(NamedTuple):
    """The passengers that a shot is by and at, if any. Its pair has their transports."""

    source: Model | None = None
    target: Model | None = None

    @staticmethod
    def named(referee: Referee, source: object, target: object) -> "Riders":
        return Riders(referee.passenger(source), referee.passenger(target))


class Shot(Attempt):
    """A game's subclass adds to the `_terms`."""

    def __init__(
        self, referee: Referee, pair: Pair, weapon: Weapon, target_speed: float | None = None
    ) -> None:
        super().__init__(referee, pair)
        self._target_speed, self._riders = target_speed, Riders()
        if pair.source.model is None:
            raise BadValue("a spot cannot shoot. Name a model.", "source")
        self._shooter: Model = pair.source.model
        self._victim: Model | None = pair.target.model
        self._weapon = weapon
        self._sight = sight_between(referee, pair)
        self._range = referee.rules.class_for(Range)(referee, pair, weapon)

    @fact
    def level(self) -> str:
        return self._sight.level

    @fact
    def distance(self) -> float:
        return self._range.distance

    @fact
    def range_band(self) -> str | None:
        return self._range.range_band

    @fact
    def may_hit(self) -> list[str]:
        """For a shot into a melee, those whom the game says it may hit by chance."""
        return [model.id for model in self._endangered()]

    @fact
    def warnings(self) -> list[Caution]:
        return [*self._sight.warnings, *self._rules.needs(self._shooter), *self._near_misses]

    def __str__(self) -> str:
        outcome = f"may shoot, {self.modifier:+} to hit" if self.allowed else "may not shoot"
        return f"{self._heading()}: {outcome}"

    def _terms(self) -> Iterator[Term]:
        """What every game asks: sight of an enemy that is in range."""
        first, *others = self._sight.reasons
        yield Term(first, "cover" if self._sight.visible else None, self._sight.modifier)
        yield from (Term(reason, "cover") for reason in others)
        name = self._riders.target.id if self._riders.target else self._pair.target.name
        if not self._is_at_enemy:
            yield self._bar(_NOT_AN_ENEMY, victim=name)
        elif self._is_at_casualty:
            yield self._bar(_A_CASUALTY, victim=name)
        if not self._weapon.reaches(self.distance):
            yield self._bar(_OUT_OF_RANGE)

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
        enemies = [m for m in self._referee.engaged_with(self._shooter) if but_with not in m.tags]
        return [self._bar(_ENGAGED, others=named(enemies))] if enemies else []

    def _within_arc(self, arc: float) -> Iterable[Term]:
        """`arc` is the shooter's, which a weapon's own replaces."""
        return super()._within_arc(self._weapon.arc or arc)

    @property
    def _section(self) -> str:
        return self._rules.shooting_section

    @property
    def _is_at_enemy(self) -> bool:
        """A passenger has its own side, which need not be its transport's."""
        victim = self._riders.target or self._victim
        return victim is not None and not (self._riders.source or self._shooter).is_friend(victim)

    @property
    def _is_at_casualty(self) -> bool:
        victim = self._riders.target or self._victim
        return victim is not None and "casualty" in victim.tags

    @property
    def _friends_in_melee(self) -> list[Model]:
        """The shooter's friends that touch the target."""
        beside = self._referee.touching(self._victim) if self._victim and self._is_at_enemy else []
        return [m for m in living(beside) if self._shooter.is_friend(m) and m is not self._shooter]

    def _narrow_lane(
        self, bars: Callable[[Gap], bool], widest: float, among: Iterable[Model], terrain: bool
    ) -> FireLane | None:
        """The widest gap that `bars` the shot, between two of some models, or if asked, one and
        `terrain`. None if any line to the target avoids such gaps."""
        packed, blockers = self._referee.packed, self._pair.optics.blockers
        others = [m for m in among if m not in (self._shooter, self._victim)]
        models = [m for m in others if blockers.models and not m.tags & blockers.ignored_tags]
        pieces = [*filter(blockers.include, packed.terrain.solid_pieces)] if terrain else []
        eye, seen, _ = self._pair.from_the_eye
        worst = []
        for point in seen:
            narrow = [*filter(bars, gaps_along(packed, eye, point, models, pieces, widest))]
            if not narrow:
                return None
            worst.append(FireLane(narrow[0].width, (narrow[0].model.id, narrow[0].other.id)))
        return max(worst, default=None)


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
    referee, gun = Referee(rules, scene), rules.weapon(ranges, min_range, weapon)
    with inside("arc"):
        gun = gun if arc is None else gun._replace(arc=read_arc(arc))
    shot = rules.class_for(Shot)(
        referee, referee.pair(source, target), gun, read_speed(target_speed)
    )
    shot._riders = Riders.named(referee, source, target)
    return shot
