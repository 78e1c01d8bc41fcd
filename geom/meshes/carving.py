"""Solids joined and cut with Manifold, so that each is one closed skin with no buried faces."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.meshes.primitives import at_height, circle, edges_of
from geom.rays.shapes import Floats

_CONE_SIDES = 32
_HALF_A_CONE = circle(1, _CONE_SIDES)[_CONE_SIDES // 4 - np.arange(_CONE_SIDES // 2 + 1)]
"""Its rim at the end of an edge along x: from the inner side, round the end, to the outer."""
_SKEW = 0.1
"""At least the sine of half the angle that one side of a cone spans."""
_OVERSHOOT = 1.01
"""A cut rises to so many times the mound's height, so that it leaves no skin."""


class Block(NamedTuple):
    """An outline, raised from one height to another."""

    outline: shapely.Geometry
    bottom: float
    top: float


def carved(blocks: Iterable[Block], cuts: Iterable[Block]) -> Floats:
    """The union of the blocks, minus the cuts."""
    return _triangles(_union(map(_raised, blocks)) - _union(map(_raised, cuts)))


def uncut(block: Block) -> Floats:
    """As `carved([block], [])`, with no joining or cutting to set up."""
    return _surface(_raised(block))


def mound(outline: shapely.Polygon, height: float, run: float) -> Floats:
    """Rises evenly from every edge, to a flat top that lies `run` inside the outline. It is what
    is left of a block once an upturned cone has slid along each edge."""
    edges, cuts = edges_of(outline), []
    spans = edges[:, 1] - edges[:, 0]
    befores, afters = np.roll(spans, 1, axis=0), np.roll(spans, -1, axis=0)
    # Only across a narrow gap or a sharp notch could the outer side of a cone cut anything.
    is_narrow = shapely.minimum_clearance(outline) <= run * _SKEW**2 / 2
    is_reflex = spans[:, 0] * afters[:, 1] < spans[:, 1] * afters[:, 0]
    cuts_across = is_narrow or (is_reflex & ((spans * afters).sum(axis=1) < 0)).any()
    for ends, span, before, after in zip(edges, spans, befores, afters, strict=True):
        along = span / math.hypot(*span)
        inward = -along[1], along[0]
        start = _needed(_HALF_A_CONE @ [-along, inward], -before, run, cuts_across)
        end = _needed(_HALF_A_CONE @ [along, inward], after, run, cuts_across)
        rim = [ends[0] + start * run * _OVERSHOOT, ends[1] + end * run * _OVERSHOOT]
        cuts.append(_hull(ends, np.concatenate(rim), height * _OVERSHOOT))
    while len(cuts) > 1:  # Neighbours first, which hide most of each other.
        cuts = [_evaluated(_union(cuts[i : i + 2])) for i in range(0, len(cuts), 2)]
    return _triangles(_raised(Block(outline, 0, height)) - cuts[0])


def _needed(rim: Floats, neighbour: Floats, run: float, cuts_across: bool) -> Floats:
    """Half a cone's rim at a corner, without the sides that the next edge cuts deeper than.

    A cone is flatter than a round one by at most the cosine of its skew. So a side is undercut if
    all of it is nearer by that much to a point on the next edge than to the corner.
    """
    along = min(length := math.hypot(*neighbour), _SKEW * run)
    is_nearer = rim @ neighbour / length > ((_SKEW * run) ** 2 + along**2) / (2 * run * along)
    if not len(undercut := np.flatnonzero(is_nearer[:-1] & is_nearer[1:])):
        return rim
    outer = rim[undercut[-1] + 1 :] if cuts_across else rim[-1:] * _SKEW**2
    return np.concatenate([rim[: undercut[0] + 1], outer])


def frustum(foot: shapely.Polygon, top: shapely.Polygon, height: float) -> Floats:
    """Slopes from one convex outline up to another."""
    return _triangles(_hull(shapely.get_coordinates(foot), shapely.get_coordinates(top), height))


def _raised(block: Block) -> Any:
    from manifold3d import CrossSection

    outline = shapely.orient_polygons(block.outline)
    is_one_ring = isinstance(outline, shapely.Polygon) and not shapely.get_num_interior_rings(
        outline
    )
    rings = [outline] if is_one_ring else shapely.get_rings(shapely.get_parts(outline))
    section = CrossSection([shapely.get_coordinates(ring)[:-1] for ring in rings])
    return section.extrude(block.top - block.bottom).translate((0, 0, block.bottom))


def _hull(low: Floats, high: Floats, height: float) -> Any:
    from manifold3d import Manifold

    return Manifold.hull_points(np.concatenate([at_height(low, 0), at_height(high, height)]))


def _union(solids: Iterable[Any]) -> Any:
    from manifold3d import Manifold, OpType

    return Manifold.batch_boolean(list(solids), OpType.Add)


def _triangles(solid: Any) -> Floats:
    return _surface(_evaluated(solid))


def _evaluated(solid: Any) -> Any:
    """The joining and cutting is done here. Only `status` lets other threads run meanwhile."""
    from manifold3d import ExecutionContext

    context = ExecutionContext()
    with stopping.on_stop(context.cancel):
        (solid := solid.with_context(context)).status()
    return solid


def _surface(solid: Any) -> Floats:
    mesh = solid.to_mesh64()
    corners: Floats = np.asarray(mesh.vert_properties, np.float64)[:, :3]
    return corners.take(np.asarray(mesh.tri_verts, np.intp), axis=0)
