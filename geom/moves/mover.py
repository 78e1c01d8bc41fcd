"""One model about to move, and the course that the kernels run it on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.ground.steps import THICKEST_WALL
from geom.jit.structs import Records, address
from geom.measure.body_batch import Flags
from geom.measure.footing import Leeway, faults_of
from geom.measure.gaps import Indices, seats_near
from geom.measure.passages import Passages
from geom.measure.underfoot import Footing, Going, PackedGround
from geom.moves.fences import GapRule, across_openings, fences_for
from geom.moves.gait import Gait, PackedGait, Turns, gait_record
from geom.moves.pricing.tally import ACTION
from geom.moves.sweep.course import (
    HOSTILE,
    KEEP_OFF,
    Course,
    Event,
    Feature,
    Fence,
    Incident,
    Meeting,
    TrackPoint,
)
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import joined, taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY, XYZ


@dataclass(frozen=True, eq=False)
class PackedTariff:
    """A `Tariff` record, and what Python needs to know of it."""

    records: Records
    closed: int
    minds_hatches: bool
    fastest: float
    """The greatest share of its pace that any ground gives."""


@dataclass(kw_only=True)
class Mover:
    packed: PackedScene
    table: XY
    model: Model
    allowance: float
    actions: int
    gait: Gait
    tariff: PackedTariff
    flies: bool
    leeway: Leeway
    footing: Footing
    going: Going
    role_of: Callable[[Model], int]
    """What each other model is to it, as the bits in `course`."""
    touches: Callable[[Records, Model], Flags]
    contact_gap: Callable[[Model], float]
    """The game's word on which bodies are in contact with a model, and from how far one can be."""
    widest_contact: float
    """From further off than this, none can be."""
    gap_rules: Sequence[GapRule] = ()
    minds_steps: bool = False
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
    def start(self) -> XYZ:
        x, y, z = self.body["at"][0].tolist()
        return x, y, z

    @lazy
    def ground(self) -> PackedGround:
        return PackedGround.of(self.packed.terrain, self.table, self.footing, self.going)

    @property
    def standing(self) -> PackedGround:
        """The ground for where it may stand, which more models have in common."""
        return PackedGround.of(self.packed.terrain, self.table, self.footing)

    @lazy
    def packed_gait(self) -> Records:
        return np.array([gait_record(self.gait)], PackedGait.dtype)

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
        return self.allowance / self.gait.pace / self.tariff.fastest

    @lazy
    def furthest(self) -> float:
        """In plan, no move that it may make goes further."""
        gait, base, rates = self.gait, self.model.base.length, self.tariff.records["rates"][0]
        stride = max(gait.pace * self.tariff.fastest, gait.least_move, gait.flying.forward_a_band)
        kinds, starts = rates["kind"].tolist(), rates["starts_action"] > rates["ends_action"]
        if ACTION in kinds[: Feature.TURN] or self.going.belts:
            stride = max(stride, THICKEST_WALL + base) + 2 * gait.free_approach
        if kinds[Feature.JUMP] == ACTION:
            stride = max(stride, min(gait.jumping.longest, math.hypot(*self.table)))
        return (
            self.actions * (stride + base * bool(starts[Feature.CLIMB : Feature.DROP].any()))
            + CONTACT
        )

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

    def __init__(self, mover: Mover, bounds: Floats, room: int) -> None:
        self.mover, packed, gait = mover, mover.packed, mover.gait
        near = seats_near(packed.bodies, bounds, mover.body["reach"][0] + 2 * mover.widest_contact)
        self.seats = near[near != mover.seat]
        others = [packed.models[seat] for seat in self.seats.tolist()]
        self.roles = np.array([*map(mover.role_of, others)], np.int64)
        kept_off = [
            other
            for other, role in zip(others, self.roles.tolist(), strict=True)
            if role & KEEP_OFF
        ]
        self.contact = max(map(mover.contact_gap, kept_off), default=0.0)
        passages = Passages.of(packed.terrain).records
        fences = [across_openings(packed.terrain, gait.size)] if gait.size else []
        for rule in mover.gap_rules:
            fences += fences_for(packed, mover.ground, rule, bounds)
        self._fences = joined(fences, Fence.dtype)
        self._meetings = np.empty(len(self.seats) + len(self._fences), Meeting.dtype)
        self.events, self.track, self.incidents = (
            np.empty(room, each.dtype) for each in (Event, TrackPoint, Incident)
        )
        self.records = np.zeros(1, Course.dtype)
        given = {
            "ground": address(mover.ground.records),
            "gait": address(mover.packed_gait),
            "tariff": address(mover.tariff.records),
            "allowance": mover.allowance,
            "rate": mover.allowance / gait.pace,
            "actions": mover.actions,
            "most_actions": mover.most_actions or mover.actions,
            "flies": mover.flies,
            "hovers": mover.leeway.hovers,
            "hangs": mover.leeway.hangs,
            "goes_lengthwise": mover.goes_lengthwise,
            "minds_hatches": mover.tariff.minds_hatches,
            "minds_steps": mover.minds_steps,
            "closed": mover.tariff.closed,
            "contact": max(self.contact, CONTACT),
            "models": address(packed.bodies),
            "seats": address(self.seats),
            "roles": address(self.roles),
            "model_count": len(others),
            "passages": address(passages),
            "passage_count": len(passages),
            "fences": address(self._fences),
            "fence_count": len(self._fences),
            "meetings": address(self._meetings),
            "events": address(self.events),
            "track": address(self.track),
            "incidents": address(self.incidents),
            "room": room,
            "seat": mover.seat,
        }
        self.records[list(given)] = tuple(given.values())

    def touched(self, bodies: Records, are_prone: ArrayLike) -> Indices:
        """For each body that ends a move, the seat of a model that it must keep off, but is in
        contact with; or NOBODY. One that has landed prone must keep off every enemy."""
        found, mover = np.full(len(bodies), NOBODY), self.mover
        kept_off = KEEP_OFF | HOSTILE * np.asarray(are_prone, np.int64)
        for seat, role in zip(self.seats.tolist(), self.roles.tolist(), strict=True):
            other = mover.packed.bodies[seat]
            apart = (
                np.hypot(*(bodies["at"] - other["at"])[:, :2].T) - bodies["reach"] - other["reach"]
            )
            rows = np.flatnonzero((apart <= self.contact + 2 * CONTACT) & (kept_off & role != 0))
            if len(rows):
                found[rows[mover.touches(taken(bodies, rows), mover.packed.models[seat])]] = seat
        return found
