"""What a game says of how one model moves. `move`, `route`, `reach` and `charge` all go by it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar, NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, inside
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.measure import contact
from geom.measure.body_batch import BodyBatch
from geom.moves.course import BLOCKS, KEEP_OFF, RAMMED, TAKES_ROOM, Bar, Note
from geom.moves.fences import GapRule
from geom.moves.mover import Mover
from geom.moves.prices import Prices
from geom.moves.trace import Trace
from geom.referee.answers import Caution, Reason
from geom.referee.referee import Referee, living
from geom.scene.models.model import Model
from geom.scene.positions import Position
from geom.scene.terrain import Terrain

CHARGING = "charge"
"""The manner of the move that a charge makes."""

FORCED = ("pushed", "pulled")
"""The manners of a move that a model is made to make, towards a point or away from it."""

_MOST_ACTIONS = 1 << 60


class Order(NamedTuple):
    """A move's allowance, number of actions and manner."""

    allowance: float
    """Inches an action."""
    actions: int = 1
    manner: str | None = None


class Ban(NamedTuple):
    """A rule that bars a move, and the model or piece that it concerns."""

    reason: Reason
    by: Model | Terrain | None = None


class Fall(NamedTuple):
    damage: int
    multiplier: int = 1


class Movement:
    """As it stands, a model walks its allowance, climbs nothing, and passes through nobody."""

    section: ClassVar[str] = ""
    manners: ClassVar[tuple[str, ...]] = (CHARGING,)
    bars: ClassVar[Mapping[Bar, Reason]] = {}
    """The game's own words for some of the things that stop a move."""
    notes: ClassVar[Mapping[Note, Reason]] = {}
    """Its words for why a move costs more than its length."""
    read_allowance = staticmethod(parsing.size)

    def __init__(self, referee: Referee, model: Model, order: Order) -> None:
        self.referee, self.rules, self.model, self.order = referee, referee.rules, model, order
        self.allowance, self.manner = order.allowance, order.manner
        self.is_vehicle, self.is_charge = "vehicle" in model.tags, order.manner == CHARGING
        self.is_forced = order.manner in FORCED

    @classmethod
    def read_order(cls, allowance: object, actions: object, manner: object) -> Order:
        with inside("allowance"):
            inches = cls.read_allowance(allowance)
        with inside("actions"):
            if not (count := parsing.count(actions)):
                raise BadValue("0 actions move nothing. Give 1 or more.")
        with inside("manner"):
            # A game that has manners of its own need not list a charge among them.
            manners = tuple(dict.fromkeys((*cls.manners, CHARGING))) if cls.manners else ()
            read = parsing.one_of("manner of moving", manners)
            return Order(inches, count, None if manner is None else read(manner))

    # What a game says.

    def prices(self) -> Prices:
        """A game starts from these, and changes what its book does."""
        inches, height, leeway = self.allowance, self.model.posed_height, self.rules.leeway
        return Prices(
            allowance=inches,
            actions=min(self.order.actions, _MOST_ACTIONS),
            pace=inches,
            rough_pace=inches,
            tallest_step=height,
            safe_drop=height,
            headroom=height,
            climb_pace=0.0,
            ladder_pace=0.0,
            flies=self.flies,
            hovers=self.flies and leeway.hovers,
            hangs=leeway.hangs,
            on_climbable=leeway.on_climbable,
        )

    @lazy
    def flies(self) -> bool:
        return "airborne" in self.model.tags

    def ground_ignored(self) -> Iterable[str]:
        """The kinds and traits that do not slow it, beyond those that the model `ignores`."""
        return ()

    def ground_barred(self) -> Iterable[str]:
        """The kinds and traits that are impassable to it, and not to all."""
        return ()

    def may_pass(self, other: Model) -> bool:
        return False

    def may_end_touching(self, other: Model) -> bool:
        return True

    def rams(self, other: Model) -> bool:
        """Whether it goes on through the other, and the answer lists that."""
        return False

    def gaps(self) -> Iterable[GapRule]:
        return ()

    def narrow_gap(self, one: Model, other: Model | Terrain) -> Reason:
        return Reason("gap-too-narrow", "The gap between {by} and {also} is too narrow.", "")

    def word_for(self, bar: Bar) -> Reason | None:
        return self.bars.get(bar)

    def word_for_note(self, note: Note) -> Reason | None:
        return self.notes.get(note)

    def forbids(self) -> Iterator[Ban]:
        """Rules that bar the move whatever its path."""
        yield from ()

    @property
    def has_rules_for_endings(self) -> bool:
        """Whether `forbids_ending` applies to this move. `reach` then asks it of every place."""
        return False

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        """Rules about where it ends, beyond those of standing and contact."""
        yield from ()

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        """Reasons that are neither bars nor `notes`."""
        yield from ()

    def fall(self, trace: Trace) -> Fall:
        """What it suffers from the move's greatest drop."""
        return Fall(0)

    def cautions(self) -> Iterator[Caution]:
        yield from ()

    # What it may use.

    @lazy
    def mover(self) -> Mover:
        referee = self.referee
        return Mover(
            referee.packed,
            referee.scene.table,
            self.model,
            self.prices(),
            self._role_of,
            tuple(self.gaps()),
            ignores=frozenset(self.ground_ignored()),
            barred=frozenset(self.ground_barred()),
        )

    def is_enemy(self, other: Model) -> bool:
        return not self.model.is_friend(other)

    @lazy
    def enemies(self) -> list[Model]:
        return living(self.referee.enemies_of(self.model))

    @lazy
    def engaged_with(self) -> list[Model]:
        return self.referee.engaged_with(self.model)

    def enemies_touched(self, trace: Trace) -> list[Model]:
        """Where the move ends."""
        return [
            m for m in living(self.referee.touching_from(trace.end)) if not self.model.is_friend(m)
        ]

    def ends_against_terrain(self, trace: Trace) -> bool:
        end = BodyBatch(self.referee.packed, trace.end)
        return bool(end.meeting(contact.BASE_TOUCHES, slice(None)).any() or end.within.any())

    def has_strip(self, body: Records, length: float) -> bool:
        """Whether the ground is open and level so far ahead of a body, or behind if negative."""
        prices, at, ahead = Movement.prices(self), body["at"][0], body["heading"][0]
        prices.flies, prices.pace, prices.rough_pace = False, abs(length), 0
        prices.keeps_level, prices.reverses = True, length < 0
        facing = math.degrees(math.atan2(ahead[1], ahead[0]))
        form = self.model.form.changed({"at": at.tolist(), "facing": facing, "tags": []})
        packed = self.referee.packed.replacing(Model(form, self.model.figure))
        taxiing = Mover(
            packed, self.mover.table, packed.models[self.mover.seat], prices, self._role_of
        )
        return not Trace(taxiing, [Position(*(at[:2] + ahead * length).tolist())]).is_barred

    @property
    def starts_on_the_table(self) -> bool:
        return self.mover.start[2] <= 2 * CONTACT

    def still_on_the_table(self) -> Iterator[Caution]:
        """For the games in which a flyer that has landed moves as others do."""
        if self.flies and self.starts_on_the_table:
            yield Caution(
                "not-in-the-air",
                f"{self.model.id} is on the table but tagged airborne, so no ground slows it. "
                "To move it along the ground, take the tag off.",
            )

    def without_propulsion(self) -> Iterator[Caution]:
        """For the games in which that decides how a vehicle moves."""
        if self.is_vehicle and not self.model.propulsion and not self.flies:
            remedy = (
                "so its turns are not checked, and it is barred only from what no vehicle may do"
            )
            yield Caution(
                "no-propulsion", f"{self.model.id} is a vehicle with no propulsion, {remedy}."
            )

    def _role_of(self, other: Model) -> int:
        if "casualty" in other.tags:
            return 0
        if self.rams(other):
            return TAKES_ROOM | RAMMED
        role = TAKES_ROOM if self.may_pass(other) else TAKES_ROOM | BLOCKS
        return role if self.may_end_touching(other) else role | KEEP_OFF
