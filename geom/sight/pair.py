"""A view of one source and one target, which can also give the evidence behind its facts."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core import parsing
from geom.core.errors import GeomError
from geom.core.lazy import lazy
from geom.core.tolerances import LIFT, LIMIT, NUDGE
from geom.measure import contact
from geom.measure.access import Openings
from geom.measure.body_batch import BodyBatch
from geom.measure.in_plan import Footprints
from geom.measure.shelter import buildings_round
from geom.rays.bodies import NOBODY
from geom.rays.world import RayCaster
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import joined
from geom.scene.packed.floor_finding import wanted_floor
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XYZ, Position, read_position
from geom.scene.terrain import Terrain
from geom.sight import any_part, five_point, lines
from geom.sight.curtains import Curtains
from geom.sight.ends import End, Fact
from geom.sight.facts import THERE, Optics, Outward, View
from geom.sight.viewpoints import spread_over

_NUDGES = (NUDGE, 0), (-NUDGE, 0), (0, NUDGE), (0, -NUDGE)


class EyeEvidence(NamedTuple):
    eye: XYZ
    seen: list[XYZ]
    """The rightmost, most central and leftmost points of the target that it sees, if any."""
    hidden_by: dict[str, float]
    """The share that each blocker would hide by itself, greatest first."""


class Who(End):
    """One model or spot."""

    def __init__(self, batch: BodyBatch, row: int, given: int | Position) -> None:
        super().__init__(batch, row)
        self.model: Model | None = batch.packed.models[given] if isinstance(given, int) else None
        self._given = given

    def value(self, of: Callable[[Model], Any]) -> Fact:
        return np.asarray(of(self.model) if self.model else False)[()]

    @property
    def name(self) -> str:
        """What to call it in a sentence."""
        return self.model.id if self.model else "the spot ({:g}, {:g})".format(*self.position)

    @property
    def position(self) -> XYZ:
        x, y, z = self._batch.bodies["at"][self._rows].tolist()
        return x, y, z

    @property
    def middle(self) -> XYZ:
        x, y, z = self.position
        return x, y, z + max(float(self.height) / 2, LIFT)

    @lazy
    def touched_by_base(self) -> list[Terrain]:
        """The pieces whose solids its base touches or stands on."""
        return self._meeting(contact.BASE_TOUCHES)

    @property
    def cut_into(self) -> list[Terrain]:
        """The pieces whose solids it overlaps by more than contact."""
        is_crowded = self._batch.is_crowded[self._rows]
        return self._meeting(contact.CUTS_INTO) if is_crowded else []

    @lazy
    def areas_wholly_within(self) -> list[Terrain]:
        return self._areas(contact.WHOLLY)

    @property
    def room_name(self) -> str | None:
        """None if it is in the open."""
        names = Openings.of(self._batch.packed).room_names
        return names[room] if names and (room := int(self.room)) >= 0 else None

    @property
    def building(self) -> str | None:
        """The id of the building whose outer walls are round its centre, in plan."""
        return buildings_round(self._batch.packed.terrain, np.array([self.position]))[0]

    def _areas(self, how_far: int) -> list[Terrain]:
        pieces = self._batch.packed.terrain.area_pieces
        return [pieces[i] for i in np.flatnonzero(self._batch.within[self._rows] >= how_far)]

    def _meeting(self, how: int) -> list[Terrain]:
        met = self._batch.meeting(how, slice(self._rows, self._rows + 1))[0]
        return [self._batch.packed.terrain.solid_pieces[i] for i in np.flatnonzero(met)]

    def _nudged(self) -> Any:
        """Four bodies, each a little way off in one of the table's directions."""
        packed, given = self._batch.packed, self._given
        if isinstance(given, int):
            at = packed.models[given].at
            places = np.array([(at.x + x, at.y + y, at.z or 0.0) for x, y in _NUDGES])
            return packed.at_each(given, places, wanted_floor(at))
        spots = [given._replace(x=given.x + x, y=given.y + y) for x, y in _NUDGES]
        return joined([packed.terrain.spot(spot) for spot in spots])


class Pair(View):
    """Facts are single values, from the source to the target."""

    _ways = THERE

    def __init__(self, packed: PackedScene, optics: Optics, source: object, target: object) -> None:
        self._given = given = _read(packed, source, "source"), _read(packed, target, "target")
        batch, rows = BodyBatch.of(packed), list(given)
        for i, end in enumerate(given):
            if not isinstance(end, int):
                batch, rows[i] = batch.joined_by(packed.terrain.spot(end)), len(batch.bodies)
        self._rows: Any = rows
        super().__init__(batch, optics, np.array([rows]), 1)

    @lazy
    def source(self) -> Who:
        return Who(self.batch, self._rows[0], self._given[0])

    @lazy
    def target(self) -> Who:
        return Who(self.batch, self._rows[1], self._given[1])

    def hits(self, start: XYZ, end: XYZ) -> list[lines.Hit]:
        """What blocks a line between these two."""
        one, other = (given if isinstance(given, int) else NOBODY for given in self._given)
        found = lines.hits(self.batch.packed, self.caster, start, end, (one, other))
        if label := self.optics.blockers.footprints:
            pieces = Footprints.of(self.batch.packed.terrain, label).pieces
            crossings = self._curtains.crossings(start, end) if pieces else []
            found += lines.hits_on(pieces, crossings, start, end)
            found.sort(key=lambda hit: hit.distance)
        return found

    @lazy
    def _curtains(self) -> RayCaster:
        label = self.optics.blockers.footprints
        assert label
        curtains = Curtains.of(self.batch.packed.terrain, label, self.batch.bodies)
        return curtains.caster(self._footprints_block[0, 0])

    @property
    def lines_between_parts(self) -> list[lines.SightLine]:
        """The evidence for `any_part_seen`, if a rule has asked for that and the eye sees nothing:
        a clear line, or else a blocked one for each thing that it takes to stop them."""
        if "_any_part_seen" not in vars(self) or self.seen:
            return []
        packed, looks = self.batch.packed, self._looks(slice(None), THERE, False)
        if self.any_part_seen:
            clear = any_part.clear_line(packed, looks, self._panes)
            return [lines.line_of(*clear, [])] if clear else []
        ends = (spread_over(packed, way) for way in (looks, looks.reversed()))
        found: list[lines.SightLine] = []
        for start, end in itertools.product(*ends):
            line = lines.line_of(start, end, self.hits(start, end) if start != end else [])
            if line.blocked and not any(old.blockers[0] in line.blockers for old in found):
                found.append(line)
        return found

    def rooms_behind(self, openings: Fact) -> list[str]:
        """The names of the rooms on either side of the chosen openings."""
        rooms = np.unique(self.openings.between[:, openings]).tolist()
        return [self.openings.room_names[room] for room in rooms if room >= 0]

    def five_point_lines(self, point: str | None = None) -> tuple[list[lines.SightLine], list[str]]:
        batch = self.batch
        return lines.five_point_lines(batch.packed, self.caster, batch.bodies, self.pairs, point)

    @lazy
    def from_the_eye(self) -> EyeEvidence:
        alone, points = self._looks(slice(None), THERE, self.optics.touched_first).evidence()
        names = [thing.id for thing in self.batch.packed.things]
        names += self._screens.ids if len(alone) > len(names) else []
        shares: dict[str, float] = {}
        for i in np.argsort(-alone, kind="stable")[: np.count_nonzero(alone)]:
            shares.setdefault(names[i], float(alone[i]))  # A solid and its footprint share an id.
        eye, *seen = ((x, y, z) for x, y, z in points.tolist())
        return EyeEvidence(eye, [point for point in seen if not np.isnan(point[0])], shares)

    @lazy
    def depths(self) -> dict[Terrain, float]:
        """The areas that the line between their middles enters, and how deep."""
        each = zip(self.batch.packed.terrain.area_pieces, self._depths[0].tolist(), strict=True)
        return {piece: depth for piece, depth in each if depth > LIMIT}

    @property
    def seen_either_way(self) -> Fact:
        return self.seen or self.reversed().seen

    def reversed(self) -> "Pair":
        source, target = (
            end.model.id if end.model else end._given for end in (self.source, self.target)
        )
        return Pair(self.batch.packed, self.optics, target, source)

    def nudged(self) -> View:
        """The eight pairs in which one end has moved a little."""
        first, (source, target) = len(self.batch.bodies), self._rows
        batch = self.batch.joined_by(self.source._nudged(), self.target._nudged())
        pairs = [(first + i, target) for i in range(4)] + [(source, first + i) for i in range(4, 8)]
        return Outward(batch, self.optics, np.array(pairs), 1)

    def _count_blocked(self) -> NDArray[np.int8]:
        found = np.empty((1, 2), np.int8)
        five_point.count_blocked(self.caster.world, self.batch.bodies, self.pairs, found)
        return found

    def _same_both_ways(self, values: NDArray[Any]) -> Fact:
        return values[0]

    def _pick(self, both_ways: NDArray[Any]) -> Fact:
        return both_ways[0, 0]


def _read(packed: PackedScene, end: Any, key: str) -> int | Position:
    """Read an id as the model's index, or a spot as a position."""
    try:
        if type(end) is str and end in packed.seats:
            return packed.seats[end]
        return packed.seat(end) if parsing.is_single(end) else read_position(end)
    except GeomError as error:
        error.steps = (key, *error.steps)
        raise
