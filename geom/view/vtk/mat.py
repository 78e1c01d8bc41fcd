"""The tabletop as an image: areas, regions, an inch grid and soft shadows."""

import io
import math

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PIL import Image, ImageColor, ImageDraw, ImageFilter

from geom.meshes.primitives import fill
from geom.rays.shapes import Floats
from geom.scene.positions import XY
from geom.scene.scene import Scene
from geom.view import palette
from geom.view.lettering import font
from geom.view.mat_picture import mat_jpeg
from geom.view.meshes import SUN
from geom.view.palette import INK

_PIXELS = 2400
_BOLD_EVERY = 6
_FONT_SIZE = 0.9  # Inches, of the numbers on Location cards.
_SHADE, _VERGE = "#101a24", "#b3a67f"


def mat(scene: Scene, standing: list[Floats]) -> Image.Image:
    """North is up. `standing` holds the (n, 3, 3) triangles of each thing that casts a shadow."""
    cloth = _Cloth(*scene.table)
    if scene.mat:
        cloth.print(mat_jpeg(scene.mat, _PIXELS))
    pieces = [piece for piece in scene.terrain.values() if not piece.is_marker]
    areas = [(p.area.outline, p) for p in pieces if p.area and not p.area.outline.is_empty]
    verges = [tile for outline, _ in areas for tile in fill(outline.buffer(0.2))]
    cloth.tint(verges, _VERGE, 0 if scene.mat else 0.5, blur=0.1)
    for outline, piece in areas:
        cloth.tint(fill(outline), palette.of_piece(piece), 0.35 if scene.mat else 1)
    rims = [tile for outline, _ in areas for tile in fill(outline.boundary.buffer(0.05))]
    cloth.tint(rims, _SHADE, 0.55)
    for region in scene.regions.values():
        colour, outline = palette.of_region(scene, region), region.footprint
        cloth.tint(fill(outline), colour, 0.06 if scene.mat else 0.14)
        cloth.tint(fill(shapely.buffer(outline.boundary, 0.08)), colour, 0.9)
        if region.location is not None:
            cloth.write((outline.centroid.x, outline.bounds[1] + _FONT_SIZE), str(region.location))
    cloth.grid()
    if standing:
        triangles = np.concatenate(standing)
        plan, heights = triangles[..., :2], triangles[..., 2:]
        cloth.tint(plan - heights * SUN[:2] / SUN[2], _SHADE, 0.42, blur=0.07)
        cloth.tint(plan[heights.min(axis=(1, 2)) < 0.2], _SHADE, 0.6, blur=0.25)
    return cloth.image


class _Cloth:
    def __init__(self, width: float, depth: float) -> None:
        self._width, self._depth, self._scale = width, depth, _PIXELS / max(width, depth)
        size = max(1, round(width * self._scale)), max(1, round(depth * self._scale))
        self.image = Image.new("RGB", size, palette.MAT)

    def print(self, jpeg: bytes) -> None:
        """Stretch a picture over all of it."""
        self.image = Image.open(io.BytesIO(jpeg)).resize(self.image.size)

    def tint(self, tiles: ArrayLike, colour: str, strength: float, blur: float = 0) -> None:
        """Tint the union of (n, 3, 2) triangles, its edge softened over `blur` inches."""
        corners = np.reshape(tiles, (-1, 3, 2))
        if not corners.size:
            return
        mask = Image.new("L", self.image.size)
        pen, ink = ImageDraw.Draw(mask), round(255 * strength)
        for tile in self._pixels(corners):
            pen.polygon(tile, fill=ink)
        if not (inked := mask.getbbox()):
            return
        # Blurring and pasting are most of the work, so they keep to what is inked.
        reach = math.ceil(3 * blur * self._scale)
        left, top = (max(edge - reach, 0) for edge in inked[:2])
        right, bottom = np.minimum(np.add(inked[2:], reach), mask.size).tolist()
        mask = mask.crop((left, top, right, bottom))
        if blur:
            mask = mask.filter(ImageFilter.GaussianBlur(blur * self._scale))
        self.image.paste(ImageColor.getrgb(colour), (left, top), mask)

    def write(self, at: XY, text: str) -> None:
        """Text centred on a point."""
        ((x, y),), size = self._pixels(np.array([[at]])), max(round(_FONT_SIZE * self._scale), 1)
        ImageDraw.Draw(self.image).text((x, y), text, INK, font(size, True), "mm")

    def grid(self) -> None:
        pen = ImageDraw.Draw(self.image, "RGBA")
        for inch in range(1, min(int(max(self._width, self._depth)) + 1, _PIXELS // 4)):
            ends = [[(inch, 0), (inch, self._depth)], [(0, inch), (self._width, inch)]]
            for line in self._pixels(np.array(ends)):
                pen.line(line, (255, 255, 255, 26 if inch % _BOLD_EVERY else 60), width=2)

    def _pixels(self, shapes: Floats) -> list[list[float]]:
        """(n, corners, 2) inches as n flat lists."""
        pixels = (shapes * [1, -1] + [0, self._depth]) * self._scale
        flat: list[list[float]] = pixels.reshape(len(pixels), -1).tolist()
        return flat
