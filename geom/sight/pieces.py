"""The facts about pairs of bodies, piece by piece."""

from typing import TYPE_CHECKING

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import LIFT
from geom.measure.contact import Bytes
from geom.measure.in_plan import EVERY_LINE, NO_LINE, Footprints, Nearness
from geom.measure.thresholds import is_any
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain
from geom.sight.ends import Fact
from geom.sight.hidden import BY_ALL
from geom.sight.looks import Flags

if TYPE_CHECKING:
    from geom.sight.facts import View


class Pieces:
    """The pieces of one kind or trait. Each fact has one more axis than a view's: the piece."""

    def __init__(self, view: "View", label: str) -> None:
        self._view = view
        self._footprints = Footprints.of(view.batch.packed.terrain, label)

    def __len__(self) -> int:
        return len(self._footprints)

    @property
    def source(self) -> Nearness:
        return Nearness(*map(self._view._pick, self._nearness))

    @property
    def target(self) -> Nearness:
        return Nearness(*(self._view._pick(field[:, ::-1]) for field in self._nearness))

    @property
    def cuts_any_line(self) -> Fact:
        """Whether its footprint meets some line between the two bases, in plan."""
        return self._view._same_both_ways(self._cuts != NO_LINE)

    @property
    def cuts_every_line(self) -> Fact:
        return self._view._same_both_ways(self._cuts == EVERY_LINE)

    @property
    def crossing_from_source(self) -> Fact:
        """Inches from its base, along the line of centres in plan, to where that line first meets
        the footprint. It is infinite if the line does not."""
        return self._view._pick(self._crossings)

    @property
    def crossing_from_target(self) -> Fact:
        return self._view._pick(self._crossings[:, ::-1])

    @lazy
    def hides(self) -> Fact:
        """Whether it would hide any of the target from the source's eye, with all else gone."""
        view = self._view
        looks, ways = view._looks(slice(None), view._ways, False), view._ways.stop
        may_hide = np.repeat((self._cuts != NO_LINE) | self._has_figure, ways, axis=0)
        parts_them, screens = np.repeat(self._parts_them, ways, axis=0), view._screens.ids
        found = np.zeros(may_hide.shape, bool)
        for i in np.flatnonzero(may_hide.any(axis=0)).tolist():
            piece, rows = self._footprints.pieces[i], np.flatnonzero(may_hide[:, i])
            caster = _alone(view.batch.packed.terrain, piece, view.optics.blockers.include(piece))
            is_own = np.array([name == piece.id for name in screens], bool)
            has_curtain = looks.drawn[rows][:, is_own].any(axis=1)
            found[rows, i] = is_sure = has_curtain & parts_them[rows, i]
            rows = rows[~is_sure & (has_curtain | caster.blocks.any())]
            alone = looks.only(rows)
            alone = alone._replace(caster=caster, overlooks=None, drawn=alone.drawn & is_own)
            found[rows, i] = is_any(alone.shares(view.threads)[:, BY_ALL])
        return view._pick(found.reshape(len(view.pairs), ways, len(self)))

    def any(self, condition: Fact) -> Fact:
        """Whether a condition holds for some piece."""
        return self.count(condition) > 0

    def count(self, condition: Fact) -> Fact:
        """For how many of the pieces a condition holds."""
        return (condition & np.ones(len(self), bool)).sum(axis=-1)

    def each(self, fact: Fact) -> Fact:
        """A fact of the view, the same for each piece, so that it combines with these."""
        return np.repeat(np.expand_dims(fact, -1), len(self), axis=-1)

    @lazy
    def _nearness(self) -> Nearness:
        """Fields of shape (pairs, 2, pieces): of the first body, and of the second."""
        pairs = self._view.pairs
        rows, places = np.unique(pairs, return_inverse=True)
        found = self._footprints.nearness(taken(self._view.batch.bodies, rows))
        return Nearness(*(field[places.reshape(pairs.shape)] for field in found))

    @lazy
    def _crossings(self) -> Floats:
        return self._footprints.crossings(self._view.batch.bodies, self._view.pairs)

    @lazy
    def _cuts(self) -> Bytes:
        view = self._view
        return self._footprints.cuts(view.batch.bodies, view.pairs, view.threads)

    @property
    def _has_figure(self) -> Flags:
        """(pairs, 1): whether either is a figure, which may reach beyond its base."""
        view = self._view
        return np.asarray(view.batch.bodies["has_figure"][view.pairs].any(axis=1, keepdims=True))

    @property
    def _parts_them(self) -> Flags:
        """(pairs, pieces): whether every line between the bodies is sure to cross its edge."""
        is_in = (self._nearness.partly_within | (self._nearness.distance <= LIFT)).any(axis=1)
        return np.asarray((self._cuts == EVERY_LINE) & ~is_in & ~self._has_figure)


def _alone(terrain: PackedTerrain, piece: Terrain, blocks: bool) -> RayCaster:
    """A caster in which nothing blocks but perhaps this piece's solid."""
    chosen = (blocks and other is piece for other in terrain.solid_pieces)
    return terrain.keep((_alone, piece.id, blocks), lambda: terrain.caster(list(chosen)))
