"""The facts about models under templates. Each has one value for a placement and a model."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, FARTHEST
from geom.jit.structs import Records
from geom.measure import gaps
from geom.measure.access import Openings
from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.measure.shelter import are_under_hard_cover
from geom.measure.thresholds import within
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.models.model import Model
from geom.scene.packed.blockers import Blockers
from geom.scene.packed.body_arrays import joined, spots_at
from geom.scene.packed.packed_scene import PackedScene
from geom.sight import five_point, lines
from geom.sight.ends import End, Fact
from geom.templates import apertures, overlap
from geom.templates.outlines import TemplateShape
from geom.templates.placements import Placements, turned


class Firing(NamedTuple):
    packed: PackedScene
    shooter: int
    shape: TemplateShape
    placed: Placements


class Covered:
    """Pairs of a placement, in `rows`, and a model under it, in `seats`."""

    def __init__(self, firing: Firing, rows: Indices, seats: Indices) -> None:
        self.firing = firing
        self.rows = rows
        self.seats = seats
        self._packed = firing.packed
        self._behind: dict[RayCaster, Fact] = {}

    @staticmethod
    def by(firing: Firing) -> "Covered":
        """Every base that a template touches in plan."""
        return Covered(firing, *overlap.touched(firing.packed, firing.shape, firing.placed))

    def where(self, holds: Fact) -> "Covered":
        if (keep := np.full(len(self.rows), holds)).all():
            return self
        return Covered(self.firing, self.rows[keep], self.seats[keep])

    def joined_by(self, others: "Covered", beside: Callable[[Model], Iterable[Model]]) -> "Covered":
        """These pairs, plus the models `beside` each model in `others`, under its placement."""
        packed, count = self._packed, len(self._packed.models)
        keys = [self.rows * count + self.seats]
        for seat in set(others.seats.tolist()):
            for model in beside(packed.models[seat]):
                keys.append(others.rows[others.seats == seat] * count + packed.seats[model.id])
        if len(keys) == 1:
            return self
        return Covered(self.firing, *np.divmod(np.unique(np.concatenate(keys)), count))

    @lazy
    def models(self) -> list[Model]:
        return [self._packed.models[seat] for seat in self.seats.tolist()]

    @lazy
    def model(self) -> End:
        return End(BodyBatch.of(self._packed), self.seats)

    @lazy
    def origin(self) -> End:
        """Where each template bursts; or for a direct one, its shooter."""
        packed, shooter, shape, placed = self.firing
        if shape.is_direct:
            return End(BodyBatch.of(packed), np.full(len(self.rows), shooter))
        return End(BodyBatch(packed, spots_at(placed.origins)), self.rows)

    @property
    def is_roofed(self) -> Fact:
        """Whether hard cover is over the centre of its base."""
        return are_under_hard_cover(self._packed.terrain, self._places, FARTHEST)

    @property
    def has_floor_between(self) -> Fact:
        """Whether the lower of it and the origin has hard cover over it, below the other."""
        own, origins = self._places, self.firing.placed.origins[self.rows]
        if (are_level := own[:, 2] == origins[:, 2]).all():
            return ~are_level
        lower = np.where(own[:, 2:] < origins[:, 2:], own, origins)
        higher = np.maximum(own[:, 2], origins[:, 2])
        return are_under_hard_cover(self._packed.terrain, lower, higher)

    @property
    def _places(self) -> Floats:
        return np.asarray(self._packed.bodies["at"][self.seats])

    @property
    def is_shooter(self) -> Fact:
        return self.seats == self.firing.shooter

    @property
    def origin_z(self) -> Fact:
        return self.firing.placed.origins[self.rows, 2]

    @property
    def aimed_z(self) -> Fact:
        return self.firing.placed.aimed_z[self.rows]

    @lazy
    def from_origin(self) -> Fact:
        """The straight line from the template's origin to the nearest part of the base."""
        across = overlap.gaps_to(self._packed, self.firing.placed.origins[self.rows], self.seats)
        return np.hypot(across, self.model.z - self.origin_z)

    @property
    def is_past_outlet(self) -> Fact:
        """Whether it stands on the outlet's level, and beyond it. True if there is no outlet."""
        if (outlet := self.firing.placed.outlet) is None:
            return True
        offsets = self._packed.bodies["at"][self.seats, :2] - outlet[:2]
        ahead = turned(offsets, -self.firing.placed.bearings[self.rows])[:, 0]
        return ~within(ahead, 0) & self.is_between(outlet[2], outlet[2] + CONTACT)

    def bursts_on(self, tag: str) -> Fact:
        """Whether the template's origin is on the base of a model with this tag."""
        is_at_origin = self.model.has_tag(tag) & within(self.from_origin, 0)
        return self.each_placement(is_at_origin)[self.rows] > 0

    def slant(self, rise: Fact) -> Fact:
        """From the origin to the nearest part of each base, were that so far up or down."""
        origins = self.firing.placed.origins[self.rows]
        return np.hypot(overlap.gaps_to(self._packed, origins, self.seats), rise)

    def is_between(self, bottom: Fact, top: Fact) -> Fact:
        """Whether any of the model's body is between two heights."""
        return within(self.model.z, top) & within(bottom, self.model.z + self.model.height)

    def is_in_slab(self, thickness: float) -> Fact:
        """Whether, seen from the side, any of the model's body is in a slab of the template's
        length, whose underside runs from the origin through what it is aimed at."""
        placed, bodies = self.firing.placed, self._packed.bodies
        tilts = 0.0 if placed.tilts is None else placed.tilts[self.rows]
        cos, sin = np.cos(tilts), np.sin(tilts)
        offsets = bodies["at"][self.seats] - placed.origins[self.rows]
        ahead = turned(offsets[:, :2], -placed.bearings[self.rows])[:, 0]
        radius, half_height = bodies["reach"][self.seats], self.model.height / 2
        up = offsets[:, 2] + half_height
        nearest = ahead * cos + up * sin - radius * cos - half_height * abs(sin)
        above, spread = up * cos - ahead * sin, radius * abs(sin) + half_height * cos
        is_across = within(above - spread, thickness) & within(0, above + spread)
        return is_across & within(nearest, self.firing.shape.length)

    @property
    def nearer_the_shooter(self) -> Fact:
        """How many models under the same placement are nearer the shooter. Ties go by seat."""
        pairs = np.column_stack([np.full_like(self.seats, self.firing.shooter), self.seats])
        apart = gaps.gaps_between(self._packed.bodies, pairs)
        order = np.lexsort((self.seats, apart[:, gaps.BASE_GAP], self.rows))
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order)) - np.searchsorted(self.rows[order], self.rows[order])
        return ranks

    def holding_any(self, models: Iterable[Model]) -> Fact:
        """For each placement, whether it covers one of these models."""
        chosen = np.zeros(len(self._packed.models), bool)
        chosen[[self._packed.seats[model.id] for model in models]] = True
        return self.each_placement(chosen[self.seats]) > 0

    def each_placement(self, values: Fact) -> Floats:
        """The values, added up for each placement."""
        return np.bincount(self.rows, values, len(self.firing.placed.origins)).astype(float)

    def each_model(self, values: Fact) -> Floats:
        return np.bincount(self.seats, values, len(self._packed.models)).astype(float)

    def is_behind(self, walls: RayCaster) -> Fact:
        """Whether all five of the model's points are hidden from the template's origin. A direct
        template looks from its outlet if it has one, or else from the shooter's five points."""
        if walls not in self._behind:
            counts = np.empty((len(self.rows), 2), np.int8)
            five_point.count_blocked(walls.world, *self._ends, counts)
            self._behind[walls] = counts[:, 0] == len(five_point.POINTS)
        return self._behind[walls]

    def is_walled_off(self, walls: RayCaster) -> Fact:
        """Whether it `is_behind` the walls, and no door or window in them lets a flat template
        through to its base, however high the sill."""
        is_off, (bodies, pairs) = self.is_behind(walls).copy(), self._ends
        if is_off.any():
            starts, seats = bodies["at"][pairs[is_off, 0]], self.seats[is_off]
            is_off[is_off] = ~apertures.spreads_to(self._packed, walls, starts, seats)
        return is_off

    def behind_what(self, walls: RayCaster) -> list[list[str]]:
        """For each model, the ids of the pieces that block the line to its middle."""
        bodies, pairs = self._ends
        middle = five_point.POINTS.index("middle")
        fan_of = partial(lines.five_point_lines, self._packed, walls, bodies)
        return [fan_of(pair, "middle")[0][middle].blockers for pair in pairs[:, None]]

    @lazy
    def _ends(self) -> tuple[Records, Indices]:
        """Bodies, and the pairs of them that lines are drawn between. Their seats are cleared,
        because in a caster from `walls_of` a seat would mean an opening, not a model."""
        packed, shooter, shape, placed = self.firing
        outlets = [placed.outlet] if placed.outlet else []
        bodies = joined([packed.bodies, spots_at(outlets if shape.is_direct else placed.origins)])
        bodies["seat"] = NOBODY
        starts = self.rows + len(packed.models)
        if shape.is_direct and not outlets:
            starts[:] = shooter
        return bodies, np.column_stack([starts, self.seats])


def walls_of(
    packed: PackedScene,
    blockers: Blockers,
    *,
    kind: str | None = None,
    windows_shut: bool = False,
    hatches_shut: bool = False,
) -> RayCaster:
    """A caster in which only cover blocks: its solids, and its areas if the game says so.

    If a `kind` is given, a solid must be of it, or have doors or windows.
    """

    def build() -> RayCaster:
        terrain, openings = packed.terrain, Openings.of(packed)
        pieces, trait = terrain.solid_pieces, blockers.opaque_trait
        solids = [p.is_hard and (kind in (None, p.kind) or bool(p.openings)) for p in pieces]
        areas = [trait in p.traits and p.is_a("cover") for p in terrain.area_pieces]
        shut = (openings.is_window & windows_shut) | (openings.is_hatch & hatches_shut)
        things = terrain.solids, terrain.volumes, openings.screens
        return RayCaster(*things, [*solids, *areas, *shut], opaque_depth=blockers.opaque_depth)

    return packed.keep((walls_of, blockers, kind, windows_shut, hatches_shut), build)
