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
    """Rises evenly from every edge, to a flat top that lies `run` inside the outline."""
    cuts = []
    for ends in edges_of(outline):
        along = (ends[1] - ends[0]) / math.dist(*ends)
        rim = circle(2 * run, _CONE_SIDES) @ [along, (-along[1], along[0])]
        cuts.append(_hull(ends, (ends[:, None] + rim).reshape(-1, 2), 2 * height))
    return _triangles(_raised(Block(outline, 0, height)) - _union(cuts))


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
    from manifold3d import ExecutionContext

    # The joining and cutting is done here. Only `status` lets other threads run meanwhile.
    context = ExecutionContext()
    with stopping.on_stop(context.cancel):
        (solid := solid.with_context(context)).status()
    return _surface(solid)


def _surface(solid: Any) -> Floats:
    mesh = solid.to_mesh64()
    corners: Floats = np.asarray(mesh.vert_properties, np.float64)[:, :3]
    return corners.take(np.asarray(mesh.tri_verts, np.intp), axis=0)
