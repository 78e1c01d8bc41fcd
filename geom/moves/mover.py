"""One model about to move: its prices, and the course that the kernels run it on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.structs import Records, fill
from geom.measure.footing import Leeway, faults_of
from geom.measure.gaps import Indices, seats_near
from geom.measure.ground import PackedGround
from geom.meshes.frames import heading
from geom.moves.course import HOSTILE, Bar, Course, Fence, Meeting, Passage
from geom.moves.faces import THICKEST_WALL
from geom.moves.fences import GapRule, fences_for
from geom.moves.prices import Pay, Prices, Turns
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import joined, taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XY, XYZ


@dataclass
class Mover:
    packed: PackedScene
    table: XY
    model: Model
    prices: Prices
    role_of: Callable[[Model], int]
    """What each other model is to it, as the bits in `course`."""
    gap_rules: Sequence[GapRule] = ()
    ignores: frozenset[str] = frozenset()
    """The kinds and traits of ground that the game lets it ignore, besides the model's own."""
    barred: frozenset[str] = frozenset()
    """Those that are impassable to it, though not to all."""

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
        terrain, prices = self.packed.terrain, self.prices
        ignores, rough = self.model.ignores | self.ignores, frozenset[int]()
        if prices.by_touch and prices.step_pace == prices.rough_pace < prices.pace:
            rough = _solids_of_height(terrain, prices.free_step, prices.tallest_step)
        return PackedGround.of(terrain, self.table, ignores, self.barred, rough)

    @lazy
    def packed_prices(self) -> Records:
        return np.array([Prices.record(**vars(self.prices))], Prices.dtype)

    @lazy
    def sideways(self) -> "Mover | None":
        """The same, keeping the facing that it has. None if it may not, or its base is round."""
        prices = self.prices
        if self.model.base.shape == "round" or prices.turns != Turns.FREELY:
            return None
        return replace(self, prices=replace(prices, goes_lengthwise=False))

    @property
    def openings(self) -> list[Opening]:
        """The open ones, in the order of the course's passages."""
        return _passages(self.packed.terrain)[0]

    @property
    def furthest(self) -> float:
        """In plan, no move that it may make goes further."""
        prices, base = self.prices, self.model.base.length
        stride = max(prices.pace, prices.water_pace, prices.least_move, prices.forward_a_band)
        if prices.wall_takes_action or prices.hatches == Pay.OWN_ACTION:
            stride = max(stride, THICKEST_WALL + base + 2 * prices.shuffle)
        if prices.jumping_across == Pay.OWN_ACTION:
            stride = max(stride, prices.longest_jump)
        landing = base if prices.climbing == Pay.NEW_ACTION else 0.0
        return prices.actions * (stride + landing) + CONTACT

    def bodies_at(self, places: Floats) -> Records:
        """Copies of its body, at exactly (n, 3) places."""
        bodies = taken(self.body, np.zeros(len(places), np.intp))
        bodies["at"] = places
        return bodies

    def stood_at(self, points: Floats, near: ArrayLike) -> Records:
        """Copies of its body over (n, 2) points, each on the floor nearest a height."""
        places, wishes = np.zeros((len(points), 3)), np.empty((len(points), 2))
        places[:, :2], wishes[:, 0], wishes[:, 1] = points, near, self.model.posed_height
        return self.packed.terrain.stand(self.bodies_at(places), wishes)

    def floors_at(self, points: Floats, near: ArrayLike) -> Floats:
        return self.stood_at(points, near)["at"][:, 2]

    def faults(self, bodies: Records) -> Indices:
        """As `faults_of`, for a move that ends on the ground or in flight."""
        leeway = Leeway(self.prices.hovers, False, self.prices.on_climbable)
        return faults_of(self.packed, self.table, bodies, leeway)


class PackedCourse:
    """Owns the arrays behind a `Course` record, for moves that stay within (2, 2) bounds."""

    def __init__(self, mover: Mover, bounds: Floats) -> None:
        self.mover, packed = mover, mover.packed
        bodies = packed.bodies
        near = seats_near(bodies, bounds, mover.body["reach"][0] + 2 * CONTACT)
        self.seats = near[near != mover.seat]
        roles = [_role(mover, packed.models[seat]) for seat in self.seats.tolist()]
        self.roles = np.array(roles, np.int64)
        _, passages, doors = _passages(packed.terrain)
        fences = (
            [doors[passages["rating"][doors["thing"]] < mover.prices.size]] if len(doors) else []
        )
        for rule in mover.gap_rules:
            fences += fences_for(packed, mover.ground, rule, bounds)
        self._fences = joined(fences, Fence.dtype)
        self._meetings = np.empty(len(self.seats) + len(self._fences), Meeting.dtype)

        self.records = np.zeros(1, Course.dtype)
        self.records["body"]["seat"] = mover.seat
        fill(
            self.records[0],
            ground=mover.ground.records,
            prices=mover.packed_prices,
            slack=CONTACT,
            models=bodies,
            seats=self.seats,
            roles=self.roles,
            model_count=len(self.seats),
            passages=passages,
            passage_count=len(passages),
            fences=self._fences,
            fence_count=len(self._fences),
            meetings=self._meetings,
        )


def _role(mover: Mover, other: Model) -> int:
    role = mover.role_of(other)
    return role | HOSTILE if role and not mover.model.is_friend(other) else role


def _solids_of_height(terrain: PackedTerrain, over: float, up_to: float) -> frozenset[int]:
    """By index. Each is measured from its own foot, or from the table if it is sunk into that."""
    if _solids_of_height not in terrain.kept:
        spans = np.array([piece.solid_bounds[:, 2] for piece in terrain.solid_pieces])
        feet, tops = spans.reshape(-1, 2).T
        terrain.kept.setdefault(_solids_of_height, tops - np.maximum(feet, 0))
    heights = terrain.kept[_solids_of_height]
    return frozenset(np.flatnonzero((heights > over + LIMIT) & (heights <= up_to + LIMIT)).tolist())


def _passages(terrain: PackedTerrain) -> tuple[list[Opening], Records, Records]:
    """The open openings, their records, and a fence across each door for those too large for it."""
    if Passage not in terrain.kept:
        openings = [each for piece in terrain.pieces for each in piece.openings if each.open]
        rows = [
            Passage.record(
                centre=each.centre,
                heading=heading(each.facing),
                length=each.length,
                width=each.width,
                height=each.height,
                floor=each.floor,
                rating=each.size,
                is_hatch=each.kind == "hatch",
                is_door=each.kind == "door",
            )
            for each in openings
        ]
        doors = [_across(each, index) for index, each in enumerate(openings) if each.kind == "door"]
        packed = openings, np.array(rows, Passage.dtype), np.array(doors, Fence.dtype)
        terrain.kept.setdefault(Passage, packed)
    kept: tuple[list[Opening], Records, Records] = terrain.kept[Passage]
    return kept


def _across(door: Opening, index: int) -> tuple[object, ...]:
    middle, side = np.array(door.centre[:2]), np.array(heading(door.facing + 90)) * door.width / 2
    return Fence.record(
        start=middle - side,
        end=middle + side,
        low=door.floor,
        high=door.floor + door.height / 2,
        bar=Bar.SMALL_OPENING,
        thing=index,
        also=NOBODY,
    )
