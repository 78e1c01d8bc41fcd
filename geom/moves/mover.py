"""One model about to move, and the course that the kernels run it on."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.steps import THICKEST_WALL
from geom.jit.structs import Records, fill
from geom.measure.body_batch import Flags
from geom.measure.footing import Leeway, faults_of
from geom.measure.gaps import Indices, seats_near
from geom.measure.passages import Passages
from geom.measure.shelter import are_under_hard_cover
from geom.measure.underfoot import FIRST_PRICED, Going, PackedGround
from geom.moves.fences import GapRule, fences_for
from geom.moves.gait import Gait, Turns, packed_gait
from geom.moves.pricing.tally import ACTION
from geom.moves.sweep.course import (
    HOSTILE,
    KEEP_OFF,
    KEEP_OFF_AT_FIRST,
    Course,
    Meeting,
    TrackPoint,
)
from geom.moves.sweep.features import Event, Feature, Incident
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import copy_of, taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY, XYZ


@dataclass(kw_only=True)
class Mover:
    packed: PackedScene
    table: XY
    model: Model
    allowance: float
    actions: int
    gait: Gait
    tariff: Records
    flies: bool
    leeway: Leeway
    going: Going
    role_of: Callable[[Model], int]
    """What each other model is to it, as the bits in `course`."""
    touches: Callable[[Records, Model], Flags]
    contact_range: Callable[[Model], XY]
    """The game's word on which bodies are in contact with a model, and from how far one can be."""
    excuses_contact: Callable[[Records, Model], Flags]
    """Which of some bodies may be in contact with a model that is only KEEP_OFF_AT_FIRST."""
    widest_contact: float
    """From further off than this, none can be."""
    gap_rules: Sequence[GapRule] = ()
    must_stop: bool = False
    """Whether it must be able to stand where each action ends."""
    minds_steps: bool = False
    deepest_fall: float = math.inf
    goes_lengthwise: bool = True
    most_actions: int = 0
    """If it is not 0, a search may use so many, to show what a way would cost."""

    @lazy
    def seat(self) -> int:
        return self.packed.seats[self.model.id]

    @lazy
    def body(self) -> Records:
        return self.packed.bodies[self.seat : self.seat + 1]

    @lazy
    def models(self) -> Records:
        """Every model's body, as this one meets it. Where a flyer is stopped by what is in its
        band, each that is not under a roof fills its own."""
        bodies, flying = self.packed.bodies, self.gait.flying
        if not (self.flies and flying.stopped_in_band):
            return bodies
        bodies, z = copy_of(bodies), bodies["at"][:, 2]
        tops = np.maximum(np.ceil(z / flying.band - LIMIT), 1) * flying.band + 2 * CONTACT
        fills = ~are_under_hard_cover(self.packed.terrain, bodies["at"].copy(), tops)
        fills[self.seat] = False
        bodies["height"] = np.maximum(bodies["height"], (tops - z) * fills)
        over_it = np.maximum(z - z[self.seat], 0) * (fills & (tops == tops[self.seat]))
        bodies["at"][:, 2] -= over_it
        bodies["height"] += over_it
        return bodies

    @lazy
    def start(self) -> XYZ:
        x, y, z = self.body["at"][0].tolist()
        return x, y, z

    @lazy
    def altitude(self) -> float:
        """The height at which it flies if it keeps to the band that it is in."""
        return float(self.packed.altitudes(self.model, np.array([self.start]))[0])

    @lazy
    def ground(self) -> PackedGround:
        return PackedGround.of(self.packed.terrain, self.table, self.going)

    @property
    def standing(self) -> PackedGround:
        """The ground for where it may stand, which more models have in common."""
        return PackedGround.of(self.packed.terrain, self.table, self.going.standing)

    @lazy
    def sideways(self) -> "Mover | None":
        """The same, keeping the facing that it has. None if it may not, or its base is round."""
        is_free = self.model.base.shape != "round" and self.gait.turning.when == Turns.FREELY
        return replace(self, goes_lengthwise=False) if is_free else None

    @property
    def openings(self) -> list[Opening]:
        """The open ones, in the order of the course's passages."""
        return Passages.of(self.packed.terrain).openings

    @property
    def least_rate(self) -> float:
        """The least allowance that an inch of walking costs."""
        return self.allowance / self.gait.pace / float(self.tariff["top_share"][0])

    @lazy
    def furthest(self) -> float:
        """In plan, no move that it may make goes further."""
        gait, base, rates = self.gait, self.model.base.length, self.tariff["rates"][0]
        stride = max(self.allowance / self.least_rate, gait.least_move, gait.flying.forward_a_band)
        kinds, starts = rates["kind"].tolist(), rates["starts_action"] > rates["ends_action"]
        if ACTION in kinds[: Feature.TURN] or self.going.belts:
            belts = rates["each"][FIRST_PRICED:][rates["kind"][FIRST_PRICED:] == ACTION].tolist()
            widest = max([THICKEST_WALL, *(each for each in belts if each < min(self.table))])
            stride = max(stride, widest + base) + 2 * gait.free_approach
        if kinds[Feature.JUMP] == ACTION:
            stride = max(stride, min(gait.jumping.longest, math.hypot(*self.table)))
        onto_a_top = base * bool(starts[Feature.CLIMB : Feature.DROP].any())
        return self.actions * (stride + onto_a_top) + CONTACT

    def allows(self, feature: Feature) -> bool:
        """Whether the price list does not bar it."""
        return not self.tariff["closed"][0] >> feature & 1

    def bodies_at(self, places: Floats) -> Records:
        """Copies of its body, at exactly (n, 3) places."""
        bodies = taken(self.body, np.zeros(len(places), np.intp))
        bodies["at"] = places
        return bodies

    def floors_at(self, points: Floats, near: ArrayLike) -> Floats:
        """Over (n, 2) points, where its base rests on the floor nearest a height, at the lowest
        that it can be whichever way it faces."""
        bodies = self.bodies_at(np.column_stack([points, np.zeros(len(points))]))
        if self.model.base.shape != "round":
            bodies["half_length"] = bodies["half_width"] = min(self.model.base[1:]) / 2
            bodies["is_square"] = False
        self.packed.terrain.stand(bodies, near, self.model.posed_height)
        return bodies["at"][:, 2]

    def faults(self, bodies: Records) -> Indices:
        """As `faults_of`, for a move that ends on the ground or in flight."""
        return faults_of(self.packed, self.standing, bodies, self.leeway._replace(hangs=False))


class PackedCourse:
    """Owns the arrays behind a `Course` record, for moves that stay within (2, 2) bounds."""

    def __init__(self, mover: Mover, bounds: Floats, room: int, meets: int = NOBODY) -> None:
        """The model in the seat `meets` is met wherever `self.models` is made to put it."""
        self.mover, packed, gait = mover, mover.packed, mover.gait
        near = seats_near(packed.bodies, bounds, mover.body["reach"][0] + 2 * mover.widest_contact)
        self.seats, self.models = near[near != mover.seat], mover.models
        if meets != NOBODY:
            self.seats, self.models = np.union1d(self.seats, meets), copy_of(self.models)
        others = [packed.models[seat] for seat in self.seats.tolist()]
        roles = [*map(mover.role_of, others)]
        kept_off = KEEP_OFF | KEEP_OFF_AT_FIRST
        ranges = [mover.contact_range(m) for i, m in enumerate(others) if roles[i] & kept_off]
        self._contact, rise = map(max, zip((CONTACT, 0.0), *ranges, strict=True))
        self.roles = np.array(roles, np.int64)
        self.events, self.track = np.empty(room, Event.dtype), np.empty(room, TrackPoint.dtype)
        self.incidents, self.records = np.empty(room, Incident.dtype), np.zeros(1, Course.dtype)
        self._gait = gait_record = packed_gait(gait)
        put = functools.partial(fill, self.records[0])
        put(ground=mover.ground.records, gait=gait_record, tariff=mover.tariff)
        put(deepest_fall=mover.deepest_fall)
        put(allowance=mover.allowance, rate=mover.allowance / gait.pace)
        actions = mover.most_actions or mover.actions
        put(most_actions=actions, stops=actions - 1 if mover.must_stop else 0)
        put(flies=mover.flies, hovers=mover.leeway.hovers, hangs=mover.leeway.hangs)
        put(goes_lengthwise=mover.goes_lengthwise, minds_steps=mover.minds_steps)
        put(models=self.models, seat=mover.seat, contact=(self._contact, rise))
        put(seats=self.seats, roles=self.roles, model_count=len(others))
        put(events=self.events, track=self.track, incidents=self.incidents, room=room)
        self._bounds = bounds
        self.set_fences(self.fences_by(mover.gap_rules))

    def fences_by(self, rules: Sequence[GapRule]) -> Records:
        """Between its `models`, as they stand now."""
        mover = self.mover
        return fences_for(
            mover.packed, self.models, mover.ground, rules, mover.gait.size, self._bounds
        )

    def set_fences(self, fences: Records) -> None:
        self._owned = fences, meetings = (
            fences,
            np.empty(len(self.seats) + len(fences), Meeting.dtype),
        )
        fill(self.records[0], fences=fences, fence_count=len(fences), meetings=meetings)

    def touched(self, bodies: Records, tallies: Records, *, at_once: bool = False) -> Indices:
        """For each body that ends a move with a tally, the seat of a model that it must keep off,
        but is in contact with; or NOBODY. One that has landed prone must keep off every enemy.
        Unless it must end so `at_once`, it may save the contact for a further action."""
        found, packed = np.full(len(bodies), NOBODY), self.mover.packed
        is_first = (tallies["done"] == 0) & (at_once or self.mover.actions == 1)
        kept_off = KEEP_OFF | HOSTILE * tallies["is_prone"] | KEEP_OFF_AT_FIRST * is_first
        offsets = packed.bodies["at"][self.seats, None] - bodies["at"]
        reach = packed.bodies["reach"][self.seats, None] + bodies["reach"] + self._contact
        is_near = np.hypot(offsets[..., 0], offsets[..., 1]) <= reach + CONTACT
        is_near &= self.roles[:, None] & kept_off != 0
        for i in np.flatnonzero(is_near.any(axis=1)).tolist():
            rows, seat = np.flatnonzero(is_near[i]), int(self.seats[i])
            rows = rows[self.mover.touches(taken(bodies, rows), packed.models[seat])]
            is_excused = self.roles[i] & kept_off[rows] == KEEP_OFF_AT_FIRST
            if is_excused.any():
                is_excused &= self.mover.excuses_contact(taken(bodies, rows), packed.models[seat])
            found[rows[~is_excused]] = seat
        return found
