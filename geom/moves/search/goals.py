"""Where a route may end: at a spot, or in contact with a model or a piece."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from geom.core.tolerances import CONTACT, FARTHEST, LIFT, LIMIT
from geom.ground.plane import NO_WAY
from geom.ground.sliding import nearest_point
from geom.ground.surfaces import as_disc, new_body
from geom.jit.decorators import kernel
from geom.jit.structs import Records, records
from geom.measure.body_batch import Flags
from geom.measure.gaps import plan_gap, way_to
from geom.measure.landmarks import Landmark
from geom.moves.mover import Mover
from geom.moves.search.tiles import SPACING
from geom.rays.bodies import Body
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.region import Region
from geom.scene.terrain import Terrain

_BEARINGS = np.linspace(0, 2 * math.pi, 32, endpoint=False)
RING = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
"""The directions from which a model is come at, besides straight on."""
_HALVINGS = 7
_HALF_A_STOREY = 1.5
Touches = Callable[[Records], Flags]


class Goal:
    middle: Floats
    radius: float
    """Every place that will do is within this distance of the middle, in plan."""

    def straight_from(self, origin: Floats) -> Floats:
        """(3,): where a base gets to that goes straight for it, whether or not that will do."""
        raise NotImplementedError

    def is_reached_by(self, body: Records) -> bool:
        """Whether a way that was sent to one of its ends has done what was asked."""
        return True

    def ends(self, origins: Floats, lattice: Floats | None = None) -> Floats:
        """(n, 3) places that will do: those straight on from some origins; and, given the places
        of a lattice, others all round."""
        raise NotImplementedError


class AtSpot(Goal):
    def __init__(self, at: Floats) -> None:
        self._at, self.middle, self.radius = at, at[:2], 0.0

    def straight_from(self, origin: Floats) -> Floats:
        return self._at

    def ends(self, origins: Floats, lattice: Floats | None = None) -> Floats:
        return self._at[None]


class AgainstModel(Goal):
    """`touches` says which of some bodies are in contact with it, as the game judges that.
    `altitude` is the height at which a flyer meets it, if it does not land.
    `stand_ins` put it in another place for each origin that `in_contact_from` is given."""

    def __init__(
        self,
        mover: Mover,
        other: Model,
        touches: Touches,
        altitude: float | None = None,
        stand_ins: Records | None = None,
    ) -> None:
        self._mover, self.touches, self._altitude = mover, touches, altitude
        self.seat = mover.packed.seats[other.id]
        own = mover.packed.bodies[self.seat : self.seat + 1]
        self._other = own if stand_ins is None else stand_ins
        self.middle = self._other["at"][0, :2]
        self.gap = mover.contact_range(other)[0]
        self.radius = float(self._other["reach"][0] + mover.body["reach"][0]) + self.gap

    def straight_from(self, origin: Floats) -> Floats:
        return np.asarray(self._closed_in(origin[None], np.array([self.gap]))["at"][0])

    def ends(self, origins: Floats, lattice: Floats | None = None) -> Floats:
        if lattice is not None:
            origins = np.vstack([origins[:, :2], self.middle + RING * 2 * self.radius])
        bodies, touches = self.in_contact_from(origins)
        return np.asarray(bodies["at"][touches & (self._mover.faults(bodies)[:, 0] == 0)])

    def in_contact_from(self, origins: Floats) -> tuple[Records, Flags]:
        """The mover, come straight in from each origin; and whether that brings it into contact."""
        bodies = self._closed_in(origins, gaps := np.full(len(origins), self.gap))
        touches = self.touches(bodies)
        if self.gap and not touches.all():  # At another height, it must come nearer.
            gaps[~touches] = 0
            for halving in range(1, _HALVINGS + 1):
                wider = np.minimum(gaps + self.gap / 2**halving, self.gap)
                gaps = np.where(self.touches(self._closed_in(origins, wider)), wider, gaps)
            touches = self.touches(bodies := self._closed_in(origins, gaps))
        return bodies, touches

    def is_reached_by(self, body: Records) -> bool:
        return bool(self.touches(body)[0])

    def _closed_in(self, origins: Floats, gaps: Floats) -> Records:
        mover = self._mover
        bodies = mover.bodies_at(np.column_stack([origins[:, :2], np.zeros(len(origins))]))
        _close_in(bodies, self._other, gaps)
        if self._altitude is None:
            mover.packed.terrain.stand(bodies, self._other["at"][:, 2], mover.model.posed_height)
        else:
            bodies["at"][:, 2] = self._altitude
        return bodies


@kernel
def _close_in(bodies: Records, others: Records, gaps: Floats) -> None:
    """Turn each body to the other's nearest point, and put it on that line at a gap from it."""
    for i in range(len(bodies)):
        other: Body = records(others)[min(i, len(others) - 1)]
        body, gap = records(bodies)[i], gaps[i]
        (x, y, _), (east, north) = body.at, way_to(as_disc(new_body()[0], body.at, 0.0), other, 0.0)
        apart = math.hypot(east, north)
        if apart > 0:
            x, y, body.heading = x + east, y + north, (east / apart, north / apart)
        (east, north), near, far = body.heading, 0.0, body.reach + 2 * other.reach + gap + CONTACT
        for _ in range(40):
            out = (near + far) / 2
            body.at = x - east * out, y - north * out, 0.0
            near, far = (near, out) if plan_gap(body, other) > gap else (out, far)


class AgainstPiece(Goal):
    """Against its solid, or if that stops no base, against the edge of its footprint. A region
    has only a footprint. A counter is met on its own floor."""

    def __init__(self, mover: Mover, piece: Terrain | Region) -> None:
        self._mover, self._piece, self._reach = mover, piece, mover.model.base.length / 2
        if isinstance(piece, Region):
            low, high = np.reshape(piece.footprint.bounds, (2, 2))
        else:
            low, high = piece.bounds[:, :2]
        self.middle, self.radius = (low + high) / 2, math.dist(low, high) / 2 + self._reach
        is_counter = isinstance(piece, Region) and piece.is_counter
        self._floor = Landmark.of(piece, mover.packed.terrain).bottom if is_counter else None

    def straight_from(self, origin: Floats) -> Floats:
        found = self._against(origin[None], FARTHEST)
        return found[0] if len(found) else np.append(self.middle, origin[2])

    def ends(self, origins: Floats, lattice: Floats | None = None) -> Floats:
        found = self._against(origins, FARTHEST)
        if lattice is not None:
            is_near = np.hypot(*(lattice[:, :2] - self.middle).T) <= self.radius + 2 * SPACING
            found = np.vstack([found, self._against(lattice[is_near], self._reach + 1.5 * SPACING)])
        found = found[self._are_level(found)]
        return np.asarray(found[self._mover.faults(self._mover.bodies_at(found))[:, 0] == 0])

    def is_reached_by(self, body: Records) -> bool:
        is_beside = len(self._against(body["at"], float(body["reach"][0]) + CONTACT)) > 0
        return is_beside and bool(self._are_level(body["at"])[0])

    def _are_level(self, places: Floats) -> Flags:
        if self._floor is None:
            return np.ones(len(places), bool)
        return are_level_with(self._floor, places, 2 * self._reach)

    def _against(self, origins: Floats, within: float) -> Floats:
        """For each origin near enough, where a base touches the nearest point of the piece."""
        mover, piece, points = self._mover, self._piece, np.full((len(origins), 2), np.nan)
        terrain = mover.packed.terrain
        if isinstance(piece, Terrain) and piece.solid and piece.is_obstacle:
            index, height = terrain.solid_pieces.index(piece), mover.model.posed_height
            world, origins = terrain.obstacles.world, np.ascontiguousarray(origins)
            _nearest_points(world, index, origins, height, within, points)
        else:
            lines = shapely.shortest_line(piece.footprint, shapely.points(origins[:, :2]))
            points = shapely.get_coordinates(lines)[::2]
        away = origins[:, :2] - points
        apart = np.hypot(*away.T)
        is_near, out = apart <= within, np.minimum(self._reach / np.maximum(apart, LIMIT), 1)
        points = (points + away * out[:, None])[is_near]
        near = origins[is_near, 2] if self._floor is None else self._floor
        return np.column_stack([points, mover.floors_at(points, near)])


def are_level_with(floor: float, places: Floats, base_length: float) -> Flags:
    """On a slope, a base rests up to its own length above or below what it touches."""
    return np.asarray(abs(places[:, 2] - floor) <= min(base_length, _HALF_A_STOREY))


@kernel
def _nearest_points(
    worlds: Records, index: int, origins: Floats, height: float, within: float, points: Floats
) -> None:
    """Fill in the solid's nearest point to a body at each origin, where one is near enough."""
    solid = records(worlds)[0].solids.solid[index]
    for i in range(len(origins)):
        foot, ways = (origins[i, 0], origins[i, 1], origins[i, 2] - LIFT), (NO_WAY, NO_WAY, NO_WAY)
        apart, point = nearest_point(solid, foot, height - CONTACT, within, ways)
        if apart < math.inf:
            points[i, 0], points[i, 1] = point
