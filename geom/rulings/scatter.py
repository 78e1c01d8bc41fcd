"""Rulings on where a shot that misses comes down."""

import math
from collections import Counter
from typing import ClassVar, NamedTuple

from geom.core import parsing, units
from geom.core.errors import BadValue, MissingValue, inside
from geom.measure.thresholds import within
from geom.rays.shapes import Floats
from geom.referee import dice
from geom.referee.answers import Reason, fact
from geom.referee.dice import Rolls
from geom.rulings import Game, Pair, PairRuling, Referee, Scene, lazy
from geom.rulings.template import Effect
from geom.scene.positions import XYZ
from geom.templates import landing
from geom.templates.landing import Flight, Throw
from geom.templates.placements import bearing_to

_STOPPED = Reason("stopped", "It is stopped by {piece}.", "")
_OFF_TABLE = Reason("off-table", "It comes down off the table.", "")


class Given(NamedTuple):
    """The rolls, bearing, distance and seed that the caller gave, not yet checked."""

    rolls: object = None
    bearing: object = None
    distance: object = None
    seed: object = None


class Deviation:
    """How a game's misses stray. By default: in any direction, as far as the caller says."""

    rule = Reason("scatter", "A miss goes any way, as far as it is given to go.", "")
    takes: ClassVar[tuple[str, ...]] = ("bearing", "distance")
    """Which of `rolls`, `bearing` and `distance` decide it."""

    def __init__(self, referee: Referee, pair: Pair, traits: frozenset[str], given: Given) -> None:
        self.referee, self.rules = referee, referee.rules
        self.pair = pair
        self.traits = traits
        self.start = pair.target.position
        for name in "rolls", "bearing", "distance":
            if name not in self.takes and getattr(given, name) is not None:
                raise BadValue(f"{self.needs}. Leave this out.", name)
        with inside("distance"):
            self.distance = None if given.distance is None else parsing.distance(given.distance)

    @property
    def dice(self) -> tuple[str, ...]:
        """What each d20 decides."""
        return ()

    def throw(self, rolls: Rolls) -> Throw | None:
        """None if the miss has no effect."""
        return None if self.distance is None else Throw(self.start, self.distance)

    @property
    def flight(self) -> Flight:
        return Flight(keeps_height=bool(self.pair.target.has_tag("airborne")))

    @lazy
    def away(self) -> float:
        """The bearing from the shooter to the target, in degrees."""
        shooter = self.pair.source
        return bearing_to(
            shooter.position, self.start, shooter.model.facing if shooter.model else 0
        )

    @property
    def needs(self) -> str:
        return f"{self.rules.title} scatters by {' and '.join(self.takes)}"

    def outcomes(self, bearings: int) -> tuple[Floats, Floats] | None:
        """Every place where a miss can come down, and the chance of each."""
        counts = Counter(map(self.throw, dice.every_roll(len(self.dice))))
        total = counts.total()
        if not (throws := {throw: n / total for throw, n in counts.items() if throw}):
            return None
        ends, chances = landing.fanned(throws, bearings)
        start = next(iter(throws)).start  # In plan, they all start from one point.
        return landing.land(self.referee.packed, self.flight, start, ends)[0], chances


class Scatter(PairRuling):
    def __init__(self, deviation: Deviation, given: Given) -> None:
        super().__init__(deviation.referee, deviation.pair)
        self._deviation = deviation
        for name in deviation.takes:
            can_draw = name != "distance"
            if getattr(given, name) is None and not (can_draw and given.seed is not None):
                remedy = "Give it, or a seed." if can_draw else "Give it."
                raise MissingValue(f'"{name}" is missing: {deviation.needs}. {remedy}')
        with inside("seed"):
            self._seed = None if given.seed is None else parsing.count(given.seed)
        rolls, bearing = dice.drawn(self._seed or 0, len(deviation.dice))
        with inside("rolls"):
            rolls = rolls if given.rolls is None else dice.read_rolls(given.rolls, deviation.dice)
        with inside("bearing"):
            bearing = bearing if given.bearing is None else units.degrees(given.bearing)
        throw = deviation.throw(rolls)
        self._rolls = rolls
        self._throw = throw._replace(bearing=bearing) if throw and throw.bearing is None else throw

    @fact
    def point(self) -> XYZ | None:
        """Where it comes down. None if the miss has no effect."""
        return self._landing[0]

    @fact
    def distance(self) -> float:
        """From `start` to `point`, in plan."""
        return round(math.dist(self.start[:2], self.point[:2]), 9) if self.point else 0.0

    @fact
    def stopped_by(self) -> str | None:
        return self._landing[1]

    @fact
    def on_table(self) -> bool:
        sides = zip(self.point or (), self._referee.scene.table, strict=False)
        return bool(self.point) and all(within(0, at) and within(at, side) for at, side in sides)

    @fact
    def start(self) -> XYZ:
        return self._throw.start if self._throw else self._deviation.start

    @fact
    def bearing(self) -> float | None:
        """The way that the dice sent it."""
        return None if self._throw is None else (self._throw.bearing or 0.0) % 360

    @fact
    def rolls(self) -> list[int]:
        return list(self._rolls)

    @fact
    def seed(self) -> int | None:
        return self._seed

    @fact
    def reasons(self) -> list[Reason]:
        rule = self._deviation.rule
        more = [_STOPPED.saying(piece=self.stopped_by)] if self.stopped_by else []
        if self.point and not self.on_table:
            more.append(_OFF_TABLE)
        return [rule, *(reason._replace(section=rule.section) for reason in more)]

    def __str__(self) -> str:
        if self.point is None:
            return f"{self._heading()}: the miss has no effect"
        x, y, _ = self.point
        return f"{self._heading()}: strays {self.distance:.3g} in, to ({x:.2f}, {y:.2f})"

    @lazy
    def _landing(self) -> tuple[XYZ | None, str | None]:
        if self._throw is None:
            return None, None
        ends, _ = landing.fanned({self._throw: 1}, 1)
        points, stops = landing.land(self._referee.packed, self._deviation.flight, self.start, ends)
        x, y, z = points[0].tolist()
        return (x, y, z), stops.get(0)


def ask_scatter(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    rolls: object,
    bearing: object,
    distance: object,
    seed: object,
    weapon: object,
) -> Scatter:
    deviation, referee = rules.class_for(Deviation), Referee(rules, scene)
    given = Given(rolls, bearing, distance, seed)
    traits = rules.required(Effect, "scatter").read_traits(rules, weapon)
    return Scatter(deviation(referee, referee.pair(source, target), traits, given), given)
