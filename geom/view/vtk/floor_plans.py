"""Small plans beside a 3D view, one for each level of a drape, since floors hide each other."""

import math

import numpy as np
import shapely
from PIL import Image, ImageDraw

from geom.meshes.primitives import fill
from geom.scene.scene import Scene, on_table
from geom.view import axes, drapes, palette
from geom.view.evidence import Evidence
from geom.view.lettering import Box, Lettering
from geom.view.marks import Drape
from geom.view.palette import GROUND, INK, Theme

_MOST_PLANS = 6
_ONE_COLUMN, _TWO_COLUMNS = 430, 570
_LEFT, _RIGHT, _ABOVE, _BELOW = 34, 16, 36, 24  # Round each plan, for its caption and numbers.
_PIECE = "#4a5158"


class FloorPlans:
    """Lengths are in points, as on a `Lettering`. There are no plans if there is only one level."""

    def __init__(self, scene: Scene, evidence: Evidence) -> None:
        self._scene, self._evidence = scene, evidence
        floors = drapes.floors(scene, evidence.drape) if evidence.drape else []
        self._floors = floors[:_MOST_PLANS] if len(floors) > 1 else []
        self._columns = 1 if len(self._floors) <= 3 else 2
        self.width = (_ONE_COLUMN, _TWO_COLUMNS)[self._columns - 1] if self._floors else 0

    def image(self, height: int, scale: int, theme: Theme) -> Image.Image:
        """`height` is in pixels."""
        image = Image.new("RGB", (self.width * scale, height), theme.backdrop)
        whole = west, south, east, north = self._window()
        rows = math.ceil(len(self._floors) / self._columns)
        across, down = self.width / self._columns, height / scale / rows
        room = across - _LEFT - _RIGHT, down - _ABOVE - _BELOW
        per_inch = min(room[0] / (east - west), room[1] / (north - south))
        wide, down = per_inch * (east - west), per_inch * (north - south) + _ABOVE + _BELOW
        margin = (height / scale - rows * down) / 2
        lettering = Lettering(image, scale, theme)
        for n, floor in enumerate(self._floors):
            left, top = (
                n % self._columns * across + _LEFT,
                margin + n // self._columns * down + _ABOVE,
            )
            window = west, south, east, north = drapes.closer(whole, floor) if n else whole
            per_inch = wide / (east - west)
            plan = self._plan(floor, window, per_inch * scale)
            image.paste(plan, (round(left * scale), round(top * scale)))
            caption = drapes.caption(n, floor)
            lettering.write((left, top - 14), caption, 15, theme.ink, room=across - _LEFT)
            for x in axes.ticks(west, east, 36 / per_inch):
                lettering.number(
                    (left + (x - west) * per_inch, top + plan.height / scale + 11), x, 12
                )
            for y in axes.ticks(south, north, 36 / per_inch):
                lettering.number((left - 14, top + (north - y) * per_inch), y, 12)
        return image

    def _window(self) -> Box:
        if self._evidence.is_whole_table:
            return 0, 0, *self._scene.table
        plan = np.vstack([floor.places[:, :2] for floor in self._floors])
        margin = 1 + self._floors[0].cell
        (west, south), (east, north) = plan.min(axis=0) - margin, plan.max(axis=0) + margin
        return west, south, east, north

    def _plan(self, floor: Drape, window: Box, per_inch: float) -> Image.Image:
        west, south, east, north = window

        def pixels(points: object) -> list[float]:
            flat = (np.subtract(np.asarray(points), (west, north)) * (per_inch, -per_inch)).ravel()
            return list(flat.tolist())

        size = max(round((east - west) * per_inch), 1), max(round((north - south) * per_inch), 1)
        plan = Image.new("RGB", size, GROUND)
        pen = ImageDraw.Draw(plan)
        solids = [p for p in self._scene.terrain.values() if p.solid and not p.shadow.is_empty]
        low, high = floor.places[:, 2].min(), floor.places[:, 2].max()
        solids = [p for p in solids if p.bounds[0, 2] < high + 1 and p.bounds[1, 2] > low - 0.1]
        shadows = [piece.shadow for piece in solids if piece.id not in self._evidence.ghosts.ids]
        for tile in (tile for shadow in shadows for tile in fill(shadow)):
            pen.polygon(pixels(tile), _PIECE)
        cells, edges = drapes.from_above(floor)
        left, bottom, right, top = map(round, pixels(np.reshape(edges, (2, 2))))
        spread = max(right - left, 1), max(bottom - top, 1)
        cells = cells.resize(spread, Image.Resampling.NEAREST)
        plan.paste(cells, (left, top), cells)
        for ring in shapely.get_rings(shapely.get_parts(shadows)) if shadows else ():
            pen.line(pixels(ring.coords), "#8b949e")
        for model in on_table(self._scene).values():
            if drapes.is_on(floor, self._scene.position(model.id)):
                colour = palette.of_side(self._scene, model.side)
                pen.polygon(pixels(model.footprint.exterior.coords), colour, INK, 2)
        pen.rectangle((0, 0, size[0] - 1, size[1] - 1), outline=palette.FAINT_INK)
        return plan
