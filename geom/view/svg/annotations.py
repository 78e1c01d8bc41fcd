"""Draws a ruling's marks and labels on a panel, in plan or from the side."""

import math
from collections.abc import Callable, Iterable, Iterator
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.rays.shapes import Floats
from geom.view.evidence import Evidence
from geom.view.lettering import Box
from geom.view.marks import STYLES, WEIGHTS, Label, Role
from geom.view.palette import BACKDROP, FAINT_INK
from geom.view.svg.elements import Panel, add, fitted, width_of, write

Flatten = Callable[[ArrayLike], Floats]
"""From (..., 3) points on the table to (..., 2) on a panel's plane."""

_LEADS = (20, 36, 56, 80, 110, 150, 200)
_BEARINGS = np.radians([90, 45, 135, 0, 180, 270, 315, 225, 68, 112, 22, 158, 292, 248]).tolist()


def pen(role: Role) -> dict[str, object]:
    style = STYLES[role]
    dashes = "6 4" if style.dashed else None
    return {
        "stroke": style.colour,
        "stroke_width": 1.8 * WEIGHTS.get(role, 1),
        "stroke_dasharray": dashes,
    }


def draw_marks(panel: Panel, evidence: Evidence, flatten: Flatten) -> None:
    for outline in evidence.outlines:
        ring = flatten([(x, y, outline.z) for x, y in (*outline.corners, outline.corners[0])])
        tint = STYLES[outline.role].colour
        panel.draw(shapely.LineString(ring), fill=tint, fill_opacity=0.16, **pen(outline.role))
    for stroke in evidence.strokes:
        if len(stroke.points) > 1:
            panel.draw(shapely.LineString(flatten(stroke.points)), **pen(stroke.role))
    for stop in evidence.stops:
        x, y = panel.pixels(flatten(stop.at)).tolist()
        _draw_stop(panel.element, x, y, stop.role)


def _draw_stop(parent: Element, x: float, y: float, role: Role) -> None:
    colour = STYLES[role].colour
    if STYLES[role].dashed:
        cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8"
        add(parent, "path", d=cross, stroke=colour, stroke_width=2)
    else:
        add(parent, "circle", cx=x, cy=y, r=3.5, stroke=colour, stroke_width=1.8)


class Labeller:
    """Puts labels where they cover no other label. One that finds no room is left out."""

    def __init__(self, panel: Panel, flatten: Flatten, keep_clear: Iterable[shapely.Geometry]):
        """Labels also avoid `keep_clear`, which is in inches, where they can."""
        self._panel, self._flatten = panel, flatten
        self._busy = shapely.STRtree([shapely.transform(x, panel.pixels) for x in keep_clear])
        self._taken: list[Box] = []

    def tag(self, label: Label, size: int = 13) -> None:
        """Words in a box, on a leader line that ends in a dot."""
        text, colour = fitted(label.text, size, 260), STYLES[label.role].colour
        x, y = self._panel.pixels(self._flatten(label.at)).tolist()
        height = round(1.5 * size)
        if not (box := self._claim(x, y, width_of(text, size) + size - 1, height, _LEADS)):
            return
        left, top, right, bottom = box
        lead = f"M{x:.1f} {y:.1f}L{np.clip(x, left, right):.1f} {np.clip(y, top, bottom):.1f}"
        leader = add(self._panel.element, "g")
        add(leader, "path", d=lead, stroke=BACKDROP, stroke_width=2.4, stroke_opacity=0.6)
        add(leader, "path", d=lead, stroke=colour, stroke_width=0.9)
        add(leader, "circle", cx=x, cy=y, r=2.2, fill=colour, stroke=BACKDROP, stroke_width=0.8)
        self._put_under_tags(leader)
        tag = self._note(left, top, right - left, height, rx=4, fill=BACKDROP, stroke=colour)
        write(tag, ((left + right) / 2, top + height / 2), text, size).set("text-anchor", "middle")

    def remark(self, at: ArrayLike, text: str) -> None:
        """Small words beside a point."""
        x, y = self._panel.pixels(self._flatten(at)).tolist()
        if box := self._claim(x, y, width_of(text, 11) + 6, 14, (0, 12, 20, 30, 42)):
            left, top, right, _ = box
            tag = self._note(left, top, right - left, 14, fill=BACKDROP, opacity=0.9)
            write(tag, (left + 3, top + 7), text, 11, FAINT_INK)

    def _note(self, x: float, y: float, width: float, height: int, **look: object) -> Element:
        """A group that holds a label's background, ready for its text."""
        group = add(self._panel.element, "g", role="note")
        add(group, "rect", x=x, y=y, width=width, height=height, **look)
        return group

    def _put_under_tags(self, leader: Element) -> None:
        self._panel.element.remove(leader)
        self._panel.element.insert(len(self._panel.element) - len(self._taken) + 1, leader)

    def _claim(
        self, x: float, y: float, width: float, height: float, leads: Iterable[int]
    ) -> Box | None:
        if not (-1 <= x <= self._panel.width + 1 and -1 <= y <= self._panel.height + 1):
            return None
        free = [(n, b) for n in leads for b in _around(x, y, width, height, n) if self._fits(b)]
        if not free:
            return None
        _, box = min(free, key=lambda each: each[0] + 50 * self._covers(each[1]))
        self._taken.append(box)
        return box

    def _covers(self, box: Box) -> int:
        return min(len(self._busy.query(shapely.box(*box), predicate="intersects")), 3)

    def _fits(self, box: Box) -> bool:
        left, top, right, bottom = box
        if min(left, top, self._panel.width - right, self._panel.height - bottom) < 1:
            return False
        return all(max(a - right, b - bottom, left - c, top - d) >= 3 for a, b, c, d in self._taken)


def _around(x: float, y: float, width: float, height: float, lead: float) -> Iterator[Box]:
    """Boxes about `lead` pixels from a point, in order of preference."""
    if not lead:
        yield x - width / 2, y - height / 2, x + width / 2, y + height / 2
        return
    for bearing in _BEARINGS:
        left = x + (lead + width / 2) * math.cos(bearing) - width / 2
        top = y - (lead + height / 2) * math.sin(bearing) - height / 2
        yield left, top, left + width, top + height


def lines_of(evidence: Evidence, flatten: Flatten) -> list[shapely.Geometry]:
    """The strokes and stop marks, for labels to keep clear of."""
    strokes = [shapely.LineString(flatten(x.points)) for x in evidence.strokes if len(x.points) > 1]
    return [*strokes, *(shapely.Point(flatten(stop.at)) for stop in evidence.stops)]
