"""Facts about the areas that lie round the two ends of a view, and between them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely

from geom.measure import contact
from geom.measure.depths import measure_fans
from geom.measure.emplacements import walls_round
from geom.measure.gaps import Indices
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain
from geom.sight.ends import Fact

if TYPE_CHECKING:
    from geom.sight.facts import View


class Thicket(NamedTuple):
    """Some areas, as a fan of lines from the source's eye to all parts of the target meets them."""

    least: Fact
    """The inches of them on the clearest line. Overlaps count once."""
    obscures: Fact
    """Whether any line enters one."""
    pieces: list[Terrain]
    """Those that are entered, for any pair."""


def thicket(view: "View", *labels: str, own: bool = True) -> Thicket:
    """The areas of these kinds or traits. One that the target stands in counts as being at least
    as tall as either model. Without `own`, one that the source stands in is left out."""
    terrain, bodies = view.batch.packed.terrain, view.batch.bodies
    if terrain.labels.isdisjoint(labels):
        return Thicket(np.float64(0), np.False_, [])
    chosen, pairs = _areas(terrain, labels), _ordered(view)
    volumes, (sources, targets) = taken(terrain.volumes, chosen), pairs.T
    is_in = view.batch.within[:, chosen] >= contact.BY_CENTRE
    heights, usual = bodies["height"], volumes["high"][:, 2]
    heads = bodies["at"][targets, 2] + np.maximum(heights[sources], heights[targets])
    is_raised = is_in[targets] & (heights[targets] > 0)[:, None]
    tops = np.where(is_raised, np.maximum(usual, heads[:, None]), usual)
    if not own:
        tops[is_in[sources]] = np.nan
    least, crossed = np.empty(len(pairs)), np.zeros(tops.shape, bool)
    measure_fans(volumes, bodies, pairs, np.ascontiguousarray(tops), least, crossed)
    pieces = [terrain.area_pieces[i] for i in chosen[crossed.any(axis=0)]]
    return Thicket(_as_fact(view, least), _as_fact(view, crossed.any(axis=1)), pieces)


def is_behind_own_wall(view: "View", *labels: str) -> Fact:
    """Whether the target is wholly in an area of these kinds or traits, with one of its walls
    between their centres in plan. If it has no `walls_round` it, its own edge is its wall."""
    terrain = view.batch.packed.terrain
    if terrain.labels.isdisjoint(labels):
        return np.False_
    pairs, centres = _ordered(view), view.batch.bodies["at"][:, :2]
    found = np.zeros(len(pairs), bool)
    for index in _areas(terrain, labels).tolist():
        rows = np.flatnonzero(view.batch.within[pairs[:, 1], index] == contact.WHOLLY)
        if len(rows):
            walls = _walls(terrain, terrain.area_pieces[index])
            found[rows] |= shapely.intersects(shapely.linestrings(centres[pairs[rows]]), walls)
    return _as_fact(view, found) & view.target.is_model


def _areas(terrain: PackedTerrain, labels: tuple[str, ...]) -> Indices:
    return np.flatnonzero([any(map(piece.is_a, labels)) for piece in terrain.area_pieces])


def _walls(terrain: PackedTerrain, inside: Terrain) -> shapely.Geometry:
    if (key := (_walls, inside.id)) not in terrain.kept:
        assert inside.area
        shadows = [piece.shadow for piece in walls_round(terrain, inside)]
        terrain.kept[key] = shapely.union_all(shadows) if shadows else inside.area.outline.boundary
    walls: shapely.Geometry = terrain.kept[key]
    return walls


def _ordered(view: "View") -> Indices:
    """(n, 2): each pair, in each direction that the view is read in."""
    return np.ascontiguousarray(view.ordered.reshape(-1, 2))


def _as_fact(view: "View", values: Fact) -> Fact:
    """One value for each of the `_ordered` pairs, in the shape of the view's facts."""
    return view._pick(values.reshape(-1, view._ways.stop - view._ways.start))
