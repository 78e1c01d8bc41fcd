"""How terrain looks in a diagram: the same in plan and from the side."""

import numpy as np
import shapely
import shapely.affinity

from geom.meshes.footprints import sliced
from geom.rays.shapes import Floats
from geom.scene.openings import Opening
from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.evidence import Evidence
from geom.view.marks import STYLES
from geom.view.palette import BACKDROP, GROUND
from geom.view.svg.elements import Panel

_STRIPE_GAP = 8  # Pixels.
OPENINGS: dict[str, dict[str, object]] = {
    "open door": {"fill": GROUND, "stroke": "#8fe08a", "stroke_dasharray": "2 2"},
    "closed door": {"fill": "#b8642c", "stroke": BACKDROP},
    "window": {"fill": "#6fb4ff", "stroke": BACKDROP},
    "closed window": {"fill": "#34506e", "stroke": "#6fb4ff"},
    "open hatch": {"stroke": "#d6a8ff", "stroke_dasharray": "2 2"},
    "closed hatch": {"fill": "#7c5c9c", "stroke": "#d6a8ff"},
}
"""How each kind of opening is drawn, by its name in the legend."""


def ghost(colour: str) -> dict[str, object]:
    """What does not block is barely filled, and outlined in dots."""
    edge = {"stroke": colour, "stroke_width": 1.2, "stroke_dasharray": "2 2.5"}
    return {"fill": colour, "fill_opacity": 0.12, **edge}


def name_of(opening: Opening) -> str:
    name = f"{'open' if opening.open else 'closed'} {opening.kind}"
    return "window" if name == "open window" else name


def plan_of(opening: Opening) -> shapely.Geometry:
    """An opening from above, a little thicker than its wall, so that it shows at any scale."""
    return opening.footprint(0.06)


def highlights(evidence: Evidence) -> dict[str, str]:
    """The colours of the highlighted pieces and models, by id."""
    return {lit.id: STYLES[lit.role].colour for lit in evidence.lit}


def draw_area(panel: Panel, piece: Terrain, shape: shapely.Geometry, lit: str | None) -> None:
    colour = palette.of_piece(piece)
    fill = {"fill": colour, "fill_opacity": 0.22 if piece.solid else 0.55}
    edge = {"stroke": lit or colour, "stroke_width": 2 if lit else None, "stroke_dasharray": "4 3"}
    panel.draw(shape, piece.id, **fill, **edge)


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


def section(triangles: Floats) -> shapely.Geometry:
    """The lines along which (n, 3, 3) triangles cross the plane z = 0."""
    segments = sliced(triangles[..., :2], triangles[..., 2]).round(5)
    segments = segments[(segments[:, 0] != segments[:, 1]).any(axis=1)]
    return shapely.line_merge(shapely.union_all(shapely.linestrings(segments), grid_size=1e-5))
