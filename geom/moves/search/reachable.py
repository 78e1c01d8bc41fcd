"""Every cell's centre at which a move can end, with the cheapest way to each."""

from collections.abc import Callable

import numpy as np

from geom.core import limits
from geom.measure.gaps import Indices
from geom.moves.grid import cells_within, standing_at
from geom.moves.mover import Mover
from geom.moves.paths import Via
from geom.moves.search.labels import DEAD_END, MAY_END
from geom.moves.search.lattice import Lattice, Nodes, as_path
from geom.moves.search.tiles import SPACING, upright_disc
from geom.moves.trace import Trace
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats

_WORTH_A_CHECK = 0.99
"""A way with the base kept sideways is looked at if it costs under this share of the other."""


class Reachable:
    """`places` is (n, 3), by row from the south, by column, and then upward. `costs` is (n,)."""

    def __init__(self, mover: Mover, cell: float, may_end: Callable[[Trace], bool] | None) -> None:
        """`may_end` has the game's own rules about where a move ends, if any apply."""
        self._mover, self._lattice = mover, _searched(mover, cell)
        self._other_paths: list[list[Via]] = []
        nodes, ends = self._lattice.nodes, _are_ends(self._lattice)
        if may_end:
            ends = ends[[may_end(Trace(mover, self._path_to(way))) for way in nodes["best"][ends]]]
        labels, spots = nodes["best"][ends], nodes["at"][ends]
        ways = self._lattice.labels
        rows = np.column_stack([spots, ways["progress"]["at"][labels, 2], ways["cost"][labels]])
        if mover.sideways:
            known = dict(zip(map(tuple, spots.tolist()), rows[:, 4].tolist(), strict=True))
            more = self._found_sideways(_searched(mover.sideways, cell), known, may_end)
            rows, labels = np.vstack([rows, more]), np.append(labels, ~np.arange(len(more)))
        kept = _cheapest_at_each(rows[:, :3], rows[:, 4])
        self.places: Floats = rows[kept][:, [0, 1, 3]]
        self.costs: Floats = rows[kept, 4]
        self._labels = labels[kept]
        """A label of the lattice; or if negative, the complement of an index in the other paths."""

    def path(self, index: int) -> list[Via]:
        label = int(self._labels[index])
        return self._path_to(label) if label >= 0 else self._other_paths[~label]

    def _path_to(self, label: int) -> list[Via]:
        return as_path(self._mover, self._lattice.waypoints(label))

    def _found_sideways(
        self,
        lattice: Lattice,
        known: dict[tuple[float, ...], float],
        may_end: Callable[[Trace], bool] | None,
    ) -> Floats:
        """Rows for the ways that beat those known. `move` goes lengthwise where it can, so each
        is priced as `move` would."""
        mover, rows = self._mover, [np.empty((0, 5))]
        for node in lattice.nodes[lattice.nodes["best"] != NOBODY]:
            spot, cost = tuple(node["at"].tolist()), lattice.labels["cost"][node["best"]]
            if cost < _WORTH_A_CHECK * known.get(spot, np.inf):
                trace = Trace.fitted(mover, path := as_path(mover, lattice.waypoints(node["best"])))
                if trace.is_legal and (not may_end or may_end(trace)):
                    rows.append(np.array([[*spot, trace.arrivals[-1][2], trace.cost]]))
                    self._other_paths.append(path)
        return np.vstack(rows)


def _searched(mover: Mover, cell: float) -> Lattice:
    """With ends at the centres of cells of any size. Those of the lattice's size cost least."""
    start, furthest, ends = np.array(mover.start[:2]), mover.furthest, []
    bounds, is_own = np.array([start - furthest, start + furthest]), cell == SPACING
    cells = None if is_own else cells_within(mover.table, cell, bounds, limits.SEARCH_CELLS)
    lattice = Lattice(mover, np.array([start, start]), 2 * furthest, lists_ends=is_own)
    if cells is not None:
        points = (cells[:, ::-1] + 0.5) * cell
        disc = upright_disc(mover.model.base.width / 2, mover.model.posed_height)
        floors = standing_at(
            mover.standing, disc, points[np.hypot(*(points - start).T) <= furthest]
        )
        ends = [Nodes(at, MAY_END | DEAD_END) for at in (floors[:, :3], *lattice.in_the_air(cell))]
    lattice.lay_out(ends)
    lattice.search()
    return lattice


def _are_ends(lattice: Lattice) -> Indices:
    """The nodes at which a move may end, now that the game has had its say on contact."""
    best, ways = lattice.nodes["best"], lattice.labels
    ends = np.flatnonzero(best != NOBODY)
    if not len(near := ends[ways["may_be_in_contact"][best[ends]]]):
        return ends
    bodies = lattice.mover.bodies_at(ways["progress"]["at"][best[near]])
    bodies["heading"] = ways["progress"]["facing"][best[near]]
    touched = lattice.course.touched(bodies, ways["tally"][best[near]])
    best[near[touched != NOBODY]] = NOBODY
    return np.flatnonzero(best != NOBODY)


def _cheapest_at_each(spots: Floats, costs: Floats) -> Indices:
    """The index of one row for each of (n, 3) spots, in the order of `Reachable.places`."""
    order = np.lexsort((costs, spots[:, 2], spots[:, 0], spots[:, 1]))
    (x, y, z), is_first = spots.T[:, order], np.ones(len(order), np.bool_)
    is_first[1:] = (x[1:] != x[:-1]) | (y[1:] != y[:-1]) | (z[1:] != z[:-1])
    return order[is_first]
