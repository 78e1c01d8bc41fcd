"""Rulings on indirect fire: a shot that is lobbed over terrain."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from geom.core import parsing
from geom.core.errors import inside
from geom.measure import lobs
from geom.measure.shelter import pieces_round, roofs_over
from geom.measure.thresholds import within
from geom.referee.answers import Reason, fact
from geom.referee.attempts import Term
from geom.referee.clauses import Attack, Riders
from geom.rulings import Game, Model, Pair, Referee, Scene, lazy
from geom.rulings.shot import Shot, read_speed
from geom.scene.packed.body_arrays import spots_at
from geom.scene.terrain import Terrain

INDIRECT = "indirect"
"""The trait of a weapon that is lobbed."""
SOURCE, TARGET = "source", "target"
_OTHER = {SOURCE: TARGET, TARGET: SOURCE}

_TOO_CLOSE = Reason(
    "terrain-shadow",
    "{who} is {gap.had:.3g} in from {gap.piece}, whose shadow reaches {gap.needed:.3g} in.",
    "",
)
_OFF_TABLE = Reason("off-table", "A shot must be aimed at the table, and {target} is off it.", "")


class Lob(NamedTuple):
    """Whether the attack is thrown, who observes for it, and how many shots came before it."""

    thrown: bool = False
    observers: list[Model] | None = None
    earlier_shots: int = 0

    @staticmethod
    def read(referee: Referee, thrown: object, observers: object, earlier_shots: object) -> "Lob":
        with inside("thrown"):
            is_thrown = parsing.flag(thrown)
        with inside("earlier_shots"):
            shots = parsing.count(earlier_shots)
        if observers is None:
            return Lob(is_thrown, None, shots)
        with inside("observers"):
            names = parsing.one_or_more(observers, "[a, b]")
        models = dict.fromkeys(referee.model(name, "observers") for name in names)
        return Lob(is_thrown, list(models), shots)


class Clearance(NamedTuple):
    """How far the source or the target is from an obstacle, and how far it must be."""

    piece: str
    end: str
    height: float
    """The piece's height where the shot passes over it: above that end, or its own foot."""
    needed: float
    had: float
    clear: bool


class Indirect(Shot):
    """A game's subclass says what is an obstacle, how far to keep from one, and the `_terms`."""

    section: ClassVar[str]
    aims_at_a_point: ClassVar[bool] = True
    """Whether a target model's clearance runs from its centre, and not from its base's edge."""
    minds_whole_height: ClassVar[bool] = False
    """Whether an obstacle's height runs from its own foot, and not from the end that is near it."""

    def __init__(self, referee: Referee, pair: Pair, attack: Attack, lob: Lob) -> None:
        super().__init__(referee, pair, attack)
        self._lob = lob
        self._ground = referee.packed.terrain
        self._feet = {
            SOURCE: lobs.Foot(pair.source.position, self._shooter),
            TARGET: lobs.Foot(pair.target.position, None if self.aims_at_a_point else self._victim),
        }

    @fact
    def overflown(self) -> list[Clearance]:
        """For each obstacle in order, the tightest clearance of each end that needs any."""
        pieces = lobs.pieces_near(self._ground, *self._feet.values())
        each = (self._tightest(piece, end) for piece in pieces for end in self._feet)
        return [clearance for clearance in each if clearance]

    @fact
    def roofs(self) -> dict[str, list[str]]:
        """The pieces over each end, lowest first, whether or not the game minds them."""
        return {end: [piece.id for piece in pieces] for end, pieces in self._roofs.items()}

    @fact
    def observers(self) -> list[str]:
        """Those who see the target for the shooter, if the shot calls for any."""
        return []

    def __str__(self) -> str:
        outcome = f"may lob, {self.modifier:+} to hit" if self.allowed else "may not lob"
        return f"{self._heading()}: {outcome}"

    def _solid_counts(self, piece: Terrain) -> bool:
        """Whether the piece's solid is an obstacle."""
        return True

    def _area_counts(self, piece: Terrain) -> bool:
        return False

    def _needed(self, height: float, end: str) -> float:
        """How far an end must keep from an obstacle that stands so high above it."""
        raise NotImplementedError

    def _is_clear(self, had: float, needed: float, end: str) -> bool:
        return bool(within(needed, had))

    def _out_of_shadow(self) -> Iterator[Term]:
        names = {SOURCE: self._pair.source.name, TARGET: self._pair.target.name}
        too_close = _TOO_CLOSE._replace(section=self.section)
        for gap in self.overflown:
            if not gap.clear:
                yield self._bar(too_close, who=names[gap.end], gap=gap)

    def _as_for_any_shot(self, *codes: str) -> Iterable[Term]:
        """The terms of the game's ordinary shot that have these codes."""
        return [term for term in self._ordinary_terms if term.reason.code in codes]

    def _note(self, reason: Reason, **values: object) -> Term:
        """A reason that neither bars nor modifies."""
        return Term(self._say(reason, **values), reason.code)

    @lazy
    def _all_terms(self) -> list[Term]:
        sides = zip(self._pair.target.position, self._referee.scene.table, strict=False)
        terms = [*self._terms(), *self._unless_aboard()]
        if all(within(0, at) and within(at, side) for at, side in sides):
            return terms
        return [self._bar(_OFF_TABLE._replace(section=self.section)), *terms]

    @lazy
    def _ordinary_terms(self) -> list[Term]:
        return self._ordinary_shot._all_terms

    @lazy
    def _ordinary_shot(self) -> Shot:
        ruling = self._rules.class_for(Shot)
        return ruling(self._referee, self._pair, self._attack._replace(riders=Riders()))

    @lazy
    def _roofs(self) -> dict[str, list[Terrain]]:
        return {end: roofs_over(self._ground, foot.at) for end, foot in self._feet.items()}

    @lazy
    def _inside(self) -> dict[str, list[Terrain]]:
        packed, feet = self._referee.packed, self._feet
        return {end: pieces_round(packed, spots_at([foot.at])) for end, foot in feet.items()}

    def _is_a_roof(self, piece: Terrain) -> bool:
        return piece in self._roofs[SOURCE] + self._roofs[TARGET]

    def _tightest(self, piece: Terrain, end: str) -> Clearance | None:
        feet = self._feet[end], self._feet[_OTHER[end]]
        crests = [*lobs.crests_of_solid(piece, *feet)] if self._solid_counts(piece) else []
        if self._area_counts(piece):
            crests += lobs.crests_of_area(piece, *feet)
        if self.minds_whole_height:
            below = feet[0].at[2] - float(piece.bounds[0, 2])
            crests = [crest._replace(height=crest.height + below) for crest in crests]
        found = [
            Clearance(piece.id, end, height, needed, had, self._is_clear(had, needed, end))
            for height, had in crests
            if (needed := self._needed(height, end))
        ]
        return min(found, key=lambda gap: gap.had - gap.needed, default=None)


def ask_indirect(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    thrown: object,
    ranges: object,
    min_range: object,
    observers: object,
    earlier_shots: object,
    weapon: object,
    target_speed: object,
) -> Indirect:
    ruling, referee = rules.required(Indirect, "indirect"), Referee(rules, scene)
    lob = Lob.read(referee, thrown, observers, earlier_shots)
    gun = rules.weapon(ranges, min_range, weapon, [INDIRECT])
    pair = referee.pair(source, target)
    attack = Attack(gun, read_speed(target_speed), Riders.named(referee, source, target))
    return ruling(referee, pair, attack, lob)
