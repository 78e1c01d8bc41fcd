"""A ruling's marks as plain JSON, to draw over a plan; and its side view, as a picture."""

from xml.etree.ElementTree import Element, tostring

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import printable
from geom.measure.contours import outline_of_cells
from geom.rays.shapes import Floats
from geom.scene.scene import Scene
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, WEIGHTS, Drape, Label, Role, StopMark
from geom.view.page.data import Json, rounded
from geom.view.palette import BACKDROP
from geom.view.plan.floors import Floors
from geom.view.plan.plan_types import Rings, rings_of
from geom.view.plan.slices import CUT_HEIGHT
from geom.view.svg.elements import add
from geom.view.svg.section import Cut, side_view

_SIDE_WIDTH = 360  # Pixels: a phone's width.


def plan_marks(scene: Scene, evidence: Evidence, floor: float | None, *, smooth: bool) -> Json:
    """With a `floor`, the drape has only the places that a plan of that floor shows. If `smooth`,
    it is given as `areas`."""
    drape = evidence.drape
    if drape and floor is not None:
        drape = drape.only(rows_shown(scene, drape.places, floor))
    return {
        "strokes": [
            {"points": rounded(each.points), **_pen(each.role), "weight": WEIGHTS.get(each.role, 1)}
            for each in evidence.strokes
        ],
        "stops": [*map(_stop, evidence.stops)],
        "outlines": [
            {"corners": rounded(each.corners), "z": round(each.z, 3), **_pen(each.role)}
            for each in evidence.outlines
        ],
        "lit": [{"id": each.id, "colour": STYLES[each.role].colour} for each in evidence.lit],
        "labels": [*map(_label, evidence.labels)],
        "drape": _drape(drape) if drape and not smooth else None,
        "areas": _areas(drape) if drape and smooth else [],
        "legend": [{"name": evidence.meaning(role), **_pen(role)} for role in evidence.key],
    }


def side_svg(scene: Scene, evidence: Evidence, size: tuple[float, ...] | None = None) -> str | None:
    """The section from the source to the target, if the question has both. Given a `size` in
    pixels, its heights are stretched to fill that."""
    if not (evidence.source and evidence.target):
        return None
    panel, _ = side_view(scene, evidence, Cut.of(scene, evidence), *(size or [_SIDE_WIDTH]))
    root = Element("svg", panel.element.attrib, xmlns="http://www.w3.org/2000/svg")
    root.set("viewBox", "0 0 {width} {height}".format_map(root.attrib))
    add(root, "rect", width="100%", height="100%", fill=BACKDROP)
    look = {"fill": "none", "fill_rule": "evenodd", "stroke_linejoin": "round"}
    add(root, "g", font_family="DejaVu Sans, Arial, sans-serif", **look).extend(panel.element)
    return tostring(root, encoding="unicode")


def _pen(role: Role) -> Json:
    return {"colour": STYLES[role].colour, "dashed": STYLES[role].dashed}


def _stop(stop: StopMark) -> Json:
    style = STYLES[stop.role]
    return {"at": rounded(stop.at), "colour": style.colour, "cross": style.dashed}


def _label(label: Label) -> Json:
    text, colour = printable(label.text), STYLES[label.role].colour
    return {"at": rounded(label.at), "text": text, "colour": colour, "of": label.of}


def rows_shown(scene: Scene, places: Floats, floor: float) -> NDArray[np.intp]:
    """Of the (n, 3) places that a plan of a floor shows, one in each cell: the highest that is not
    above the floor, or else the lowest."""
    rows = np.flatnonzero(Floors.of(scene).shows(places, floor))
    x, y, z = places[rows].T
    is_above = z > floor + CUT_HEIGHT
    order = np.lexsort((np.where(is_above, z, -z), is_above, y, x))
    is_first = np.ones(len(order), bool)
    is_first[1:] = (np.diff(x[order]) != 0) | (np.diff(y[order]) != 0)
    return rows[order[is_first]]


def smooth_area(places: Floats, cell: float) -> Rings:
    return rings_of(outline_of_cells(places[:, :2], cell))


def _areas(drape: Drape) -> list[Json]:
    """Each holds those after it, so that no seam shows where they meet."""
    return [
        {**swatch._asdict(), "rings": smooth_area(drape.places[drape.classes >= i], drape.cell)}
        for i, swatch in enumerate(drape.legend)
    ]


def _drape(drape: Drape) -> Json:
    return {
        "cell": drape.cell,
        "places": rounded(drape.places.ravel()),
        "classes": drape.classes.tolist(),
        "legend": [each._asdict() for each in drape.legend],
    }
