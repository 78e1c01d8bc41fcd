"""What a game says of how one model moves. `move`, `route`, `reach` and `charge` all go by it."""

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import ClassVar, NamedTuple

from geom.core import limits, parsing
from geom.core.errors import BadValue, inside
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.structs import Records
from geom.measure import contact
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.footing import Leeway
from geom.measure.thresholds import within
from geom.measure.underfoot import Going
from geom.moves.fences import GapRule
from geom.moves.gait import Turning
from geom.moves.mover import Mover
from geom.moves.sweep.course import BLOCKS, HOSTILE, KEEP_OFF, KEEP_OFF_AT_FIRST, RAMMED, TAKES_ROOM
from geom.moves.sweep.features import Bar
from geom.moves.trace import Drops, Trace
from geom.referee.answers import Caution, Reason
from geom.referee.avoiding import Avoid
from geom.referee.price_list import Barred, Pace, PriceList, labels_of
from geom.referee.referee import Referee, living
from geom.scene.models.model import Model
from geom.scene.positions import Position
from geom.scene.terrain import Terrain
from geom.sight.ends import Fact
from geom.sight.facts import View

CHARGING = "charge"
"""The manner of the move that a charge makes."""

FORCED = ("pushed", "pulled")
"""The manners of a move that a model is made to make, towards a point or away from it."""

_MOST_ACTIONS = 1 << 60
_STRIDE = 0.25
A_CASUALTY = Reason("casualty", "{source} is a casualty, and does nothing.", "")


class Order(NamedTuple):
    """A move's allowance, number of actions and manner."""

    allowance: float
    """Inches an action."""
    actions: int = 1
    manner: str | None = None
    own_move: float | None = None
    """The model's usual allowance, if it is made to move another distance."""
    avoid: Avoid = Avoid()
    shuns: frozenset[str] = frozenset()
    """The ids of models that it is not to end in contact with, though its game may allow that."""
    is_a_march: bool = False
    """Whether it is only a way to follow over several turns. It then needs somewhere to stop at
    the end of each action, and may lead into contact with any model."""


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
    by_manner: ClassVar[Mapping[str | None, type["Movement"]]] = {}
    """For a manner that is so unlike the rest as to have a class of its own, which sets its
    own allowance."""
    bars: ClassVar[Mapping[Bar, Reason]] = {}
    """The game's own words for some of the things that stop a move."""
    keeps_away_throughout: ClassVar[bool] = False
    """Whether `keeps_from` binds all of the way, and not just its end."""
    forbids_by_melee_alone: ClassVar[bool] = False
    """As for `Charge`. A subclass must say so afresh."""
    read_allowance = staticmethod(parsing.size)

    def __init__(self, referee: Referee, model: Model, order: Order) -> None:
        self.referee, self.rules, self.model, self.order = referee, referee.rules, model, order
        self.allowance, self.manner = order.allowance, order.manner
        self.is_vehicle, self.is_charge = "vehicle" in model.tags, order.manner == CHARGING
        self.is_forced = order.manner in FORCED

    @classmethod
    def of(cls, referee: Referee, model: Model, order: Order) -> "Movement":
        """A scene keeps the last one, since a caller often tries many paths for one model."""
        kept = referee.packed.keep(Movement, dict[object, Movement])
        key = id(referee.rules), id(referee.scene), model.id, order
        if not (movement := kept.get(key)):
            kept.clear()
            movement = kept[key] = cls.by_manner.get(order.manner, cls)(referee, model, order)
        return movement

    @classmethod
    def read_order(
        cls, allowance: object, actions: object, manner: object, own_move: object = None
    ) -> Order:
        with inside("own_move"):
            usual = None if own_move is None else parsing.size(own_move)
        with inside("allowance"):
            is_its_own = isinstance(manner, str) and parsing.folded(manner) in cls.by_manner
            inches = (parsing.distance if is_its_own else cls.read_allowance)(allowance)
        with inside("actions"):
            if not (count := parsing.count(actions)):
                raise BadValue("0 actions move nothing. Give 1 or more.")
        with inside("manner"):
            # A game that has manners of its own need not list a charge among them.
            manners = tuple(dict.fromkeys((*cls.manners, CHARGING))) if cls.manners else ()
            read = parsing.one_of("manner of moving", manners)
            return Order(inches, count, None if manner is None else read(manner), usual)

    # What a game says.

    def prices(self) -> PriceList:
        """A game gives its own, or starts from these and changes what its book does."""
        return self._filled(PriceList())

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

    def may_touch_at_once(self, other: Model) -> bool:
        """Whether its first action may end so, if a later one may."""
        return True

    def excuses_contact(self, bodies: Records, other: Model) -> Fact:
        """Whether its first action may end as each of these bodies after all. It is asked only of
        those that touch a model that it may not touch at once."""
        return False

    def in_contact(self, view: View) -> Fact:
        """What it is to end touching another model."""
        return self.rules.in_contact(view)

    def rams(self, other: Model) -> bool:
        """Whether it goes on through the other, and the answer lists that."""
        return False

    def displaces(self, other: Model) -> bool:
        """Whether one that it rams is sure to leave its place free."""
        return True

    def gaps(self) -> Iterable[GapRule]:
        return ()

    def narrow_gap(self, one: Model, other: Model | Terrain) -> Reason:
        return Reason("gap-too-narrow", "The gap between {by} and {also} is too narrow.", "")

    def word_for(self, bar: Bar) -> Reason | None:
        return self.bars.get(bar)

    def forbids(self) -> Iterator[Ban]:
        """Rules that bar the move whatever its path."""
        yield from ()

    def keeps_from(self) -> Iterable[Ban]:
        """For each model that it may not end nearer to, the rule."""
        return ()

    @property
    def has_rules_for_endings(self) -> bool:
        """Whether `forbids_ending` applies to this move. `reach` then asks it of every place."""
        return bool(self._kept_from)

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        """Rules about where it ends, beyond those of standing and contact."""
        for ban, other, before in self._kept_from:
            bodies = trace.bodies(_STRIDE) if self.keeps_away_throughout else trace.end
            view = self.referee.view_from(bodies, other)
            if not within(before - CONTACT, view.straight).all():
                yield ban

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        """Reasons that are neither bars nor prices."""
        yield from ()

    def fall(self, drops: Drops) -> Fall:
        """What it suffers from the move's greatest drop."""
        return Fall(0)

    def cautions(self) -> Iterator[Caution]:
        yield from ()

    # What it may use.

    @lazy
    def bans(self) -> list[Ban]:
        """All that bar the move whatever its path."""
        is_down = "casualty" in self.model.tags and not self.is_forced
        return [Ban(A_CASUALTY)] * is_down + [*self.forbids()]

    @lazy
    def mover(self) -> Mover:
        mover, (ids, falls) = self.mover_by(self.price_list), self.order.avoid
        if falls:
            mover.deepest_fall = self._deepest_harmless_fall()
        return _keeping_off(mover, ids) if ids else mover

    @lazy
    def price_list(self) -> PriceList:
        return self._filled(self.prices())

    def mover_by(self, prices: PriceList) -> Mover:
        referee, ignores = self.referee, self.model.ignores | labels_of(self.ground_ignored())
        is_slowed_by_steps = prices.by_touch and isinstance(prices.step, Pace)
        return Mover(
            packed=referee.packed,
            table=referee.scene.table,
            model=self.model,
            allowance=self.allowance,
            actions=min(self.order.actions, _MOST_ACTIONS),
            gait=prices,
            tariff=prices.tariff(),
            flies=self.flies,
            leeway=self.leeway,
            going=prices.going(self.standing_by(prices), ignores),
            role_of=functools.cache(self._role_of),
            touches=self._touches,
            excuses_contact=self.excuses_contact,
            contact_range=functools.cache(functools.partial(referee.contact_range, self.model)),
            widest_contact=self.rules.widest_contact,
            gap_rules=tuple(self.gaps()),
            must_stop=self.order.actions > 1 or self.order.is_a_march,
            minds_steps=is_slowed_by_steps and "rough" not in ignores,
        )

    @property
    def leeway(self) -> Leeway:
        """What its game allows, as far as that goes for this model."""
        leeway, climbs = self.rules.leeway, not self.model.tags & {"airborne", "vehicle"}
        return leeway._replace(hovers=leeway.hovers and self.flies, hangs=leeway.hangs and climbs)

    def standing_by(self, prices: PriceList) -> Going:
        """As much as decides where it may stand."""
        barred = labels_of(self.ground_barred()).union(prices.barred)
        leeway, size = self.rules.leeway, prices.size * bool(self.referee.packed.terrain.openings)
        return Going(barred, leeway.on_climbable, leeway.wobbles, size)

    def altitude_to_meet(self, other: Model) -> float | None:
        """The height at which it comes into contact with a model, if it does not land."""
        meets_in_the_air = self.leeway.hovers and "airborne" in other.tags
        return self.referee.position_of(other)[2] if meets_in_the_air else None

    def is_enemy(self, other: Model) -> bool:
        return not self.model.is_friend(other)

    @lazy
    def enemies(self) -> list[Model]:
        return living(self.referee.enemies_of(self.model))

    @lazy
    def engaged_with(self) -> list[Model]:
        return [other for other in living(self._touching) if self.is_enemy(other)]

    def enemies_touched(self, trace: Trace) -> list[Model]:
        """Where the move ends."""
        return [
            m for m in living(self.referee.touching_from(trace.end)) if not self.model.is_friend(m)
        ]

    def ends_against_terrain(self, trace: Trace) -> bool:
        end = BodyBatch(self.referee.packed, trace.end)
        grown = trace.end  # To touch an area is enough.
        for size in "half_length", "half_width", "reach":
            grown[size] += CONTACT
        is_at_an_area = BodyBatch(self.referee.packed, grown).within.any()
        return bool(is_at_an_area or end.meeting(contact.BASE_TOUCHES, slice(None)).any())

    def has_strip(self, body: Records, length: float) -> bool:
        """Whether the ground is open and level so far ahead of a body, or behind if negative."""
        (x, y, z), (east, north) = body["at"][0].tolist(), body["heading"][0].tolist()
        place = {"at": [x, y, z], "facing": math.degrees(math.atan2(north, east)), "tags": []}
        packed = self.referee.packed.replacing(
            Model(self.model.form.changed(place), self.model.figure)
        )
        prices = PriceList(
            ground={"rough": Pace(0)},
            wall=Barred(),
            keeps_level=True,
            turning=Turning(reverses=length < 0),
        )
        taxiing = replace(
            self.mover_by(self._filled(prices)),
            packed=packed,
            model=packed.by_id[self.model.id],
            flies=False,
            leeway=Leeway(hovers=False),
            gap_rules=(),
        )
        return not Trace(taxiing, [Position(x + east * length, y + north * length)]).is_barred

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

    def _deepest_harmless_fall(self) -> float:
        """By bisection, since a game says only what a given fall does."""
        low, high = 0.0, float(limits.PATH_INCHES)
        while high - low > LIMIT / 8:
            depth = (low + high) / 2
            low, high = (low, depth) if self.fall(Drops(depth, depth)).damage else (depth, high)
        return low

    def _filled(self, prices: PriceList) -> PriceList:
        with inside(f"the price list of {self.rules.title}"):
            return prices.filled(self.allowance, self.model.posed_height)

    def _touches(self, bodies: Records, other: Model) -> Flags:
        view = self.referee.view_from(bodies, other)
        return view.outward(self.in_contact(view))

    def _role_of(self, other: Model) -> int:
        """It may stay in contact with those that it touches at the start."""
        if other.id in self.order.avoid.ids:
            return TAKES_ROOM | BLOCKS | KEEP_OFF * (other not in self._touching)
        if "casualty" in other.tags:
            return 0
        role = TAKES_ROOM | HOSTILE * self.is_enemy(other)
        if self.rams(other):
            return RAMMED if self.displaces(other) else role | RAMMED
        kept_off = KEEP_OFF * (other.id in self.order.shuns or not self.may_end_touching(other))
        kept_off = kept_off or KEEP_OFF_AT_FIRST * (not self.may_touch_at_once(other))
        if kept_off and (self.order.is_a_march or other in self._touching):
            kept_off = 0
        return role | BLOCKS * (not self.may_pass(other)) | kept_off

    @lazy
    def _kept_from(self) -> list[tuple[Ban, Model, float]]:
        """With how far off each model is at the start."""
        bans = {ban.by: ban for ban in self.keeps_from() if isinstance(ban.by, Model)}
        apart = self.referee.measure(lambda v: v.straight, self.model, [*bans]) if bans else {}
        return [(bans[other], other, inches) for other, inches in apart.items()]

    @lazy
    def _touching(self) -> list[Model]:
        return self.referee.touching(self.model)


def _keeping_off(mover: Mover, ids: frozenset[str]) -> Mover:
    """But for the pieces that it is on already, which it could not otherwise leave."""
    barred = replace(mover, going=mover.going._replace(avoided=ids))
    incidents = Trace(barred, [Position(*mover.start)]).incidents
    under_it = {each.by.id for each in incidents if each.what == Bar.IMPASSABLE and each.by}
    return replace(mover, going=mover.going._replace(avoided=ids - under_it))
