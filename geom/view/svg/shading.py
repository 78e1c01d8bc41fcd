"""Paints a plan's looks in SVG, and shades the cuts of a side view."""

import numpy as np
import shapely

from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.evidence import Evidence
from geom.view.marks import STYLES
from geom.view.palette import BACKDROP
from geom.view.plan.plan_types import Paint, PlanShape
from geom.view.svg.elements import Panel

_STRIPE_GAP = 8  # Pixels.


def painted(paint: Paint | PlanShape) -> dict[str, object]:
    """As the attributes of a path."""
    return {
        "fill": paint.fill,
        "fill_opacity": paint.opacity if paint.fill and paint.opacity < 1 else None,
        "stroke": paint.stroke and paint.stroke[:7],  # Not every program reads #rrggbbaa.
        "stroke_opacity": int(alpha, 16) / 255 if (alpha := (paint.stroke or "")[7:]) else None,
        "stroke_width": None if paint.width == 1 else paint.width,
        "stroke_dasharray": " ".join(map(str, paint.dashes)) or None,
    }


def edged(lit: str | None, width: float = 2) -> dict[str, object]:
    """What a highlight makes of an outline, if there is one."""
    return {"stroke": lit, "stroke_width": width} if lit else {}


def draw_shape(panel: Panel, shape: PlanShape, title: str = "", /, **changes: object) -> None:
    rings = shapely.MultiLineString([[*ring, ring[0]] for ring in shape.rings])
    panel.draw(rings, title, **painted(shape) | changes)


def highlights(evidence: Evidence) -> dict[str, str]:
    """The colours of the highlighted pieces and models, by id."""
    return {lit.id: STYLES[lit.role].colour for lit in evidence.lit}


def draw_stripes(panel: Panel, shape: shapely.Geometry) -> None:
    """Hatches a stand-in."""
    if (shape := shapely.clip_by_rect(shape, *panel.window)).is_empty:
        return
    west, south, east, north = shape.bounds
    starts = np.arange(west - (north - south), east, _STRIPE_GAP / panel.scale)
    lines = shapely.MultiLineString([[(x, south), (x + north - south, north)] for x in starts])
    panel.draw(lines & shapely.make_valid(shape), stroke=BACKDROP, stroke_width=1.5)


def draw_cut(panel: Panel, piece: Terrain, edges: shapely.Geometry, lit: str | None) -> None:
    """A section's edges, filled where they close. An open mesh leaves only lines."""
    colour = lit or palette.of_piece(piece)
    panel.draw(shapely.build_area(edges), piece.id, fill=colour)
    panel.draw(edges, stroke=colour, stroke_width=1.2)
