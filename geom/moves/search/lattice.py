"""Lays out the nodes for one search, runs it, and reads the ways that it found."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.core.tolerances import CONTACT, KERB
from geom.jit.structs import Records, fill
from geom.measure.gaps import Indices
from geom.moves.gait import Turns
from geom.moves.mover import Mover, PackedCourse
from geom.moves.paths import Jump, Via
from geom.moves.search.heap import Offer
from geom.moves.search.labels import (
    DEAD_END,
    HOLD,
    MAY_END,
    NO_FLOOR,
    STANDS,
    STRAIGHT_UP,
    LatticeNode,
    Search,
    WayLabel,
)
from geom.moves.search.slim_gaps import slim_gaps
from geom.moves.search.theta_star import run_search
from geom.moves.search.tighten import TautRoute, tighten
from geom.moves.search.tiles import SPACING, TO_HOLD, TO_STAND, by_way_of, places_near, places_over
from geom.moves.sweep.course import BLOCKS, Leg, Waypoint
from geom.moves.sweep.features import Feature
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.packed.body_arrays import taken
from geom.scene.positions import Position

SLACK = 1.15
"""A way along the lattice may be so many times as long as it is once it is pulled tight."""

_MORE_BENDS = 12
_LABELS_A_NODE, _OFFERS_A_NODE = 8, 64
_LONGEST_TRACK = 8192
_MOST_BANDS = 3
"""A search takes a flyer no more actions than this up or down."""
_ROUND_A_MODEL = np.linspace(0, 2 * math.pi, 8, endpoint=False)
_TO_A_CORNER = math.cos(math.pi / len(_ROUND_A_MODEL))


class Nodes(NamedTuple):
    """(n, 3) places, with one role or one for each."""

    at: Floats
    role: int | Indices = 0


class Lattice:
    """It covers the ways of up to `length` from one focus to the other. The first is the start."""

    def __init__(self, mover: Mover, foci: Floats, length: float, *, lists_ends: bool) -> None:
        """With `lists_ends`, a move may end at each place of the lattice where a base may stand."""
        self.mover, self._foci, self._length, self.lists_ends = mover, foci, length, lists_ends
        middle, half = (foci[0] + foci[1]) / 2, length / 2 + SPACING
        low, high = np.maximum(middle - half, 0), np.minimum(middle + half, mover.table)
        self.bounds = np.array([np.minimum(low, foci[0]), np.maximum(high, foci[0])])
        self.course, model = PackedCourse(mover, self.bounds, _LONGEST_TRACK), mover.model
        size = model.base.width / 2, model.posed_height
        rows = places_near(mover.standing, *size, np.array([low, high]), foci, length)
        holds, rows = rows[rows[:, 3] == TO_HOLD, :3], rows[rows[:, 3] != TO_HOLD]
        stands = rows[:, 3] == TO_STAND
        self.standing: Floats = rows[stands, :3]
        ends = (MAY_END | STANDS * (model.base.shape == "round")) * lists_ends
        self._parts = [Nodes(rows[:, :3], stands * ends | DEAD_END * mover.leeway.hovers)]
        self._parts += [Nodes(layer, MAY_END * lists_ends) for layer in self.in_the_air(SPACING)]
        self._parts += [*self._between_models(), *self._over_the_terrain(), *self._on_soft_tops()]
        if len(holds) and not mover.flies and mover.allows(Feature.CLIMB):
            self._parts.append(Nodes(holds, STRAIGHT_UP | HOLD))
        if mover.gait.turning.when != Turns.FREELY:
            self._parts.append(self._straight_ahead())

    def in_the_air(self, cell: float) -> Iterator[Floats]:
        """For a flyer, the centres of cells at each altitude that it could get to."""
        flying, z = self.mover.gait.flying, self.mover.altitude
        if not self.mover.leeway.hovers:
            return
        points = self._centres(cell)
        actions = min(self.mover.most_actions or self.mover.actions, _MOST_BANDS)
        for bands in range(-actions * flying.bands_a_descent - flying.free_descents, actions + 1):
            height = z + bands * flying.band if bands else z
            if not bands or KERB < height < math.inf:
                places = np.column_stack([points, np.full(len(points), height)])
                if bands:
                    places[:, 2] = self.mover.packed.altitudes(self.mover.model, places)
                yield places

    def _centres(self, cell: float) -> Floats:
        low, high = np.ceil(self.bounds[0] / cell - 0.5), np.floor(self.bounds[1] / cell - 0.5) + 1
        cells = np.indices(np.maximum(high - low, 0).astype(int).tolist()).reshape(2, -1).T
        points = (cells + low + 0.5) * cell
        return np.asarray(points[by_way_of(points, self._foci) <= self._length])

    def hug_edges(self) -> Floats:
        """Add a ring of nodes round each model in the way, and nodes along the slim gaps beside
        plain pieces. Return the latter."""
        mover, others = self.mover, self._blockers()
        rims = slim_gaps(mover.packed.terrain, others, mover.model.base.width / 2, self.bounds)
        self._parts.append(in_gaps := self._on_the_ground(rims[:, :2], rims[:, 2]))
        radius = (others["reach"] + self.mover.model.base.width / 2) / _TO_A_CORNER + CONTACT
        ring = np.column_stack([np.cos(_ROUND_A_MODEL), np.sin(_ROUND_A_MODEL)])
        points = (others["at"][:, None, :2] + radius[:, None, None] * ring).reshape(-1, 2)
        self._parts.append(self._on_the_ground(points, np.repeat(others["at"][:, 2], len(ring))))
        return in_gaps.at

    def lay_out(self, more: list[Nodes], *, goes_straight: bool = False) -> None:
        """With some more nodes, ready to search."""
        mover, (openings, links) = self.mover, self._at_openings()
        parts = [*openings, *self._parts, *more]
        at = np.concatenate([part.at for part in parts])
        roles = np.concatenate([np.full(len(part.at), part.role) for part in parts])
        corner = np.floor(self.bounds[0] / SPACING) * SPACING
        shape = ((self.bounds[1] - corner) // SPACING).astype(np.int64) + 1
        column, row = (((at[:, i] - corner[i]) / SPACING).astype(np.int64) for i in (0, 1))
        cells = np.ravel_multi_index((row, column), shape[::-1].tolist(), "clip")
        order = np.lexsort((at[:, 2], cells))
        self.nodes = nodes = np.zeros(len(at), LatticeNode.dtype)
        floors = mover.floors_at(at[:, :2], at[:, 2]) if mover.leeway.hovers else at[:, 2]
        nodes["at"], nodes["role"] = at[order], roles[order]
        nodes["floor"] = np.where(roles & STRAIGHT_UP, NO_FLOOR, floors)[order]
        nodes["link"] = nodes["opening"] = nodes["first_label"] = nodes["best"] = NOBODY
        if links:  # The two sides of each are the first nodes, in pairs.
            sides = np.argsort(order)[: 2 * len(links)].reshape(-1, 2)
            nodes["link"][sides], nodes["opening"][sides] = sides[:, ::-1], np.array(links)[:, None]
        self._starts = np.bincount(cells + 1, minlength=shape[0] * shape[1] + 1).cumsum()
        many = len(nodes) * (1 if mover.gait.turning.when == Turns.FREELY else 3)
        self.labels = np.empty(_LABELS_A_NODE * many + 2, WayLabel.dtype)
        self.labels[:1].view(np.uint8).fill(0)
        self._offers = np.empty(_OFFERS_A_NODE * many + 1, Offer.dtype)
        self._searches = np.zeros(1, Search.dtype)
        self.settings = search = self._searches[0]
        fill(search, nodes=nodes, node_count=len(nodes), cell_starts=self._starts, corner=corner)
        fill(search, columns=shape[0], rows=shape[1], dearest=math.inf, target=NOBODY)
        fill(search, labels=self.labels, label_room=len(self.labels))
        fill(search["heap"], offers=self._offers, room=len(self._offers))
        is_one_flight = mover.flies and mover.gait.flying.through and mover.actions == 1
        search["goes_straight"] = goes_straight or is_one_flight

    def aim_at(self, places: Floats) -> None:
        """Try first the ways that lead towards them."""
        centre = places[:, :2].mean(axis=0)
        radius = np.hypot(*(places[:, :2] - centre).T).max()
        fill(self.settings, aim=centre, aim_radius=radius, aim_rate=self.mover.least_rate)

    def search(self) -> int:
        """Return the next label to end at a final node, or NOBODY once there are no more."""
        with stopping.on_stop(lambda: self._searches["label_room"].fill(0)):
            return run_search(self.course.records, self._searches)

    def waypoints(self, label: int) -> Records:
        """Those of the way that a label stands for."""
        rows = []
        while label:
            way = self.labels[label]
            node, leg, label = self.nodes[way["node"]], way["leg"], way["parent"]
            at, floor, role, _, opening, *_ = node.tolist()
            hangs = role & STRAIGHT_UP
            rows.append((at[:2], at[2], floor, at[2], at, hangs, leg, opening, hangs, False))
        return np.array(rows[::-1], Waypoint.dtype)

    def tightened(self, route: Records, *, eases: bool) -> Records:
        if len(route) < 2:
            return route
        room, taut = (
            np.zeros(len(route) + _MORE_BENDS, Waypoint.dtype),
            np.zeros(1, TautRoute.dtype),
        )
        room[: len(route)] = route
        fill(taut[0], waypoints=room, count=len(route), room=len(room))
        tighten(self.course.records, taut, eases)
        return room[: taut["count"][0]]

    def _blockers(self) -> Records:
        return taken(self.mover.packed.bodies, self.course.seats[self.course.roles & BLOCKS != 0])

    def _on_the_ground(self, points: Floats, near: Floats | float) -> Nodes:
        """Those of the points that are in the lattice, on the floors nearest some heights."""
        is_in = by_way_of(points, self._foci) <= self._length
        mover, at = self.mover, np.column_stack([points, np.full(len(points), near)])[is_in]
        at[:, 2] = mover.altitude if mover.leeway.hovers else mover.floors_at(at[:, :2], at[:, 2])
        return Nodes(at)

    def _between_models(self) -> Iterator[Nodes]:
        """On the middle line of each tight gap between two models that it cannot pass through."""
        others = self._blockers()
        at, radius = others["at"], others["half_width"]
        span = at[None, :, :2] - at[:, None, :2]
        apart = np.hypot(span[..., 0], span[..., 1])
        spare = apart - radius - radius[:, None] - self.mover.model.base.width
        one, other = np.nonzero((spare >= -2 * CONTACT) & (spare < SPACING))
        if len(one):
            tight = one, other = one[one < other], other[one < other]
            way = span[tight] / apart[tight][:, None]
            out = apart[tight] - radius[other] + radius[one]
            middle = at[one, :2] + way * out[:, None] / 2
            through = way[:, ::-1] * (-SPACING, SPACING)
            points = np.concatenate([middle, middle + through, middle - through])
            yield self._on_the_ground(points, np.tile(at[one, 2], 3))

    def _over_the_terrain(self) -> Iterator[Nodes]:
        """For a flyer that has no bands of altitude, and must clear what is in its way."""
        mover, flying = self.mover, self.mover.gait.flying
        if mover.leeway.hovers and flying.band == math.inf and not flying.through:
            yield Nodes(places_over(mover.ground, mover.body, self._centres(SPACING)))

    def _on_soft_tops(self) -> Iterator[Nodes]:
        """To climb over what cannot be stood on, such as a hedge that is too tall a step."""
        mover = self.mover
        if mover.flies or "soft" not in mover.packed.terrain.labels:
            return
        for piece in mover.packed.terrain.index.near(tuple(self.bounds.flat), 0):
            if piece.solid and piece.is_obstacle and not piece.is_floor:
                top = piece.solid_bounds[1, 2]
                how = Feature.LADDER if piece.is_a("climbable") else Feature.CLIMB
                if top > mover.gait.tallest_step and mover.allows(how):
                    points = self._centres(SPACING)
                    points = points[
                        shapely.dwithin(piece.shadow, shapely.points(points), SPACING / 2)
                    ]
                    yield Nodes(np.column_stack([points, np.full(len(points), top)]))

    def _straight_ahead(self) -> Nodes:
        """Where a vehicle gets to without using up its turn."""
        way = self.mover.body["heading"][0] * (-1 if self.mover.gait.turning.reverses else 1)
        outs = np.arange(1, self._length / SPACING)[:, None] * SPACING
        return self._on_the_ground(self._foci[0] + way * outs, self.mover.start[2])

    def _at_openings(self) -> tuple[list[Nodes], list[int]]:
        """Nodes on both sides of each door and window, and then on both floors at each hatch; and
        the indices of the doors and windows."""
        mover, sides, floors, links, hatches = self.mover, [], [], [], []
        if not mover.openings or mover.flies:
            return [], []
        centres = np.array([opening.centre for opening in mover.openings])
        for index in np.flatnonzero(by_way_of(centres, self._foci) <= self._length).tolist():
            opening = mover.openings[index]
            x, y, z = opening.centre
            if opening.kind == "hatch":
                hatches += [(x, y, opening.floor), (x, y, z + opening.height / 2)]
            elif opening.kind == "door" or mover.allows(Feature.WINDOW):
                sides += opening.either_side(mover.model.base.length / 2)
                floors += [opening.floor] * 2
                links.append(index)
        points = np.reshape(sides, (-1, 2))
        at = np.column_stack([points, mover.floors_at(points, floors)])
        return [Nodes(at), Nodes(np.reshape(hatches, (-1, 3)), STRAIGHT_UP)], links


def as_path(mover: Mover, waypoints: Records) -> list[Via]:
    """The same way, as a caller would give it."""
    path: list[Via] = []
    for (x, y), z, leg, opening in waypoints[["at", "height", "leg", "opening"]].tolist():
        to = Position(float(x), float(y), z)
        step = Jump(to) if leg == Leg.JUMP else to
        path.append(mover.openings[opening] if leg == Leg.WINDOW else step)
    return path
