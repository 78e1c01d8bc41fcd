"""Every cell's centre at which a move can end, with the cheapest way to each."""

from collections.abc import Callable
from functools import partial

import numpy as np

from geom.core import limits
from geom.jit.structs import Records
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
from geom.scene.packed.body_arrays import joined, taken

_WORTH_A_CHECK = 0.99
"""A way with the base kept sideways is looked at if it costs under this share of the other."""


END = np.dtype(
    [
        ("spot", float, 3),
        ("z", float),
        ("cost", float),
        ("actions", int),
        ("heading", float, 2),
        ("is_endangered", bool),
        ("deepest_jump", float),
        ("way", int),
    ]
)
"""Where a way makes for, the height at which it ends, and what `move` would say of it. `way` is a
label of the lattice; or if negative, the complement of an index in the other paths."""


class Reachable:
    """`places` is (n, 3), by row from the south, by column, and then upward. `ends` is (n,)."""

    def __init__(
        self,
        mover: Mover,
        cell: float,
        may_end: Callable[[Trace], bool] | None,
        *,
        hugs_edges: bool = False,
    ) -> None:
        """`may_end` has the game's own rules about where a move ends, if any apply. If it
        `hugs_edges`, it takes longer, and finds the ways through slim gaps that a route does."""
        self._mover, self._lattice = mover, _searched(mover, cell, hugs_edges)
        self._other_paths: list[list[Via]] = []
        ends = _ends_of(self._lattice)
        if may_end:
            ends = ends[[may_end(Trace(mover, self._path_to(way))) for way in ends["way"]]]
        if mover.sideways:
            known = dict(zip(map(tuple, ends["spot"].tolist()), ends["cost"].tolist(), strict=True))
            more = self._found_sideways(_searched(mover.sideways, cell), known, may_end)
            ends = joined([ends, more], END)
        self.ends = taken(ends, _cheapest_at_each(ends["spot"], ends["cost"]))
        self.places: Floats = np.column_stack([self.ends["spot"][:, :2], self.ends["z"]])

    def path(self, index: int) -> list[Via]:
        label = int(self.ends["way"][index])
        return self._path_to(label) if label >= 0 else self._other_paths[~label]

    def _path_to(self, label: int) -> list[Via]:
        return as_path(self._mover, self._lattice.waypoints(label))

    def _found_sideways(
        self,
        lattice: Lattice,
        known: dict[tuple[float, ...], float],
        may_end: Callable[[Trace], bool] | None,
    ) -> Records:
        """The ends of the ways that beat those known. `move` goes lengthwise where it can, so each
        is priced as `move` would."""
        mover, rows = self._mover, []
        for node in lattice.nodes[lattice.nodes["best"] != NOBODY]:
            spot, cost = tuple(node["at"].tolist()), lattice.labels["cost"][node["best"]]
            if cost < _WORTH_A_CHECK * known.get(spot, np.inf):
                trace = Trace.fitted(mover, path := as_path(mover, lattice.waypoints(node["best"])))
                if trace.is_legal and (not may_end or may_end(trace)):
                    found = trace.progress[["facing", "is_endangered", "deepest_jump"]].tolist()
                    way = ~len(self._other_paths)
                    rows.append(
                        (spot, trace.arrivals[-1][2], trace.cost, trace.actions, *found, way)
                    )
                    self._other_paths.append(path)
        return np.array(rows, END)


def _searched(mover: Mover, cell: float, hugs_edges: bool = False) -> Lattice:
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
    if hugs_edges:
        lattice.hug_edges()
    lattice.lay_out(ends)
    lattice.search()
    return lattice


def _ends_of(lattice: Lattice) -> Records:
    """The nodes at which a move may end, now that the game has had its say on contact."""
    nodes, ways, mover = lattice.nodes, lattice.labels, lattice.mover
    best = nodes["best"][is_end := nodes["best"] != NOBODY]
    ends, progress, tally = np.empty(len(best), END), ways["progress"], ways["tally"]
    ends["spot"], ends["z"], ends["way"] = nodes["at"][is_end], progress["at"][best, 2], best
    ends["actions"] = tally["done"][best] + tally["is_begun"][best]
    ends["heading"] = progress["facing"][best]
    for name in "cost", "is_endangered", "deepest_jump":
        ends[name] = ways[name][best]
    if len(near := np.flatnonzero(ways["may_be_in_contact"][best])):
        bodies = mover.bodies_at(progress["at"][best[near]])
        bodies["heading"] = ends["heading"][near]
        touched = partial(lattice.course.touched, bodies, tally[best[near]])
        if mover.actions > 1:
            ends["actions"][near] += (ends["actions"][near] == 1) & (
                touched(at_once=True) != NOBODY
            )
        ends = np.delete(ends, near[touched() != NOBODY])
    return ends


def _cheapest_at_each(spots: Floats, costs: Floats) -> Indices:
    """The index of one row for each of (n, 3) spots, in the order of `Reachable.places`."""
    order = np.lexsort((costs, spots[:, 2], spots[:, 0], spots[:, 1]))
    (x, y, z), is_first = spots.T[:, order], np.ones(len(order), np.bool_)
    is_first[1:] = (x[1:] != x[:-1]) | (y[1:] != y[:-1]) | (z[1:] != z[:-1])
    return order[is_first]
