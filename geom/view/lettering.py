"""Words and marks laid over a picture. Pillow draws them, so no text is ever read as markup."""

import functools
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from geom.errors import printable
from geom.view import materials
from geom.view.marks import STYLES

Point = tuple[float, float]


class Sheet:
    """An image to write on. Lengths are in points, of `scale` pixels each."""

    def __init__(self, image: Image.Image, scale: int) -> None:
        self._pen, self._scale = ImageDraw.Draw(image, "RGBA"), scale

    def panel(self, left: float, top: float, right: float, bottom: float) -> None:
        self._pen.rectangle(self._pixels(left, top, right, bottom), materials.BACKDROP)

    def write(
        self, at: Point, text: str, size: int, colour: str, *, room: float, bold: bool = False
    ) -> None:
        """One line from its left middle, cut short if it is wider than `room`."""
        font = _font(size * self._scale, bold)
        x, y = self._pixels(*at)
        self._pen.text((x, y), _fitted(text, font, room * self._scale), colour, font, "lm")

    def label(self, at: Point, text: str, colour: str, *, lead: Point) -> None:
        """A name on a tag, at the end of a leader line from `at`."""
        font = _font(19 * self._scale, True)
        text = _fitted(text, font, 300 * self._scale)
        x, y = at[0] + lead[0], at[1] + lead[1]
        half = font.getlength(text) / self._scale / 2 + 12
        self._stroke(at, (x, y), colour, 2)
        box = self._pixels(x - half, y - 17, x + half, y + 17)
        self._pen.rounded_rectangle(
            box, 7 * self._scale, materials.BACKDROP, colour, 2 * self._scale
        )
        self._pen.text((x * self._scale, y * self._scale), text, materials.INK, font, "mm")

    def mark(self, at: Point, *, blocked: bool) -> None:
        """A cross for a blocked line's end, and a ring for a clear one's."""
        x, y = at
        if blocked:
            for colour, width, arm in (materials.BACKDROP, 8, 10), (STYLES["blocked"].colour, 4, 8):
                for side in arm, -arm:
                    self._stroke((x - arm, y - side), (x + arm, y + side), colour, width)
            return
        for colour, width, r in (materials.BACKDROP, 8, 12), (STYLES["clear"].colour, 4, 10):
            box = self._pixels(x - r, y - r, x + r, y + r)
            self._pen.ellipse(box, outline=colour, width=width * self._scale)

    def key(self, at: Point, *, blocked: bool) -> None:
        x, y = at
        colour = STYLES["blocked"].colour if blocked else STYLES["clear"].colour
        for start in 0, 20, 40:
            self._stroke((x + start, y), (x + start + (12 if blocked else 20), y), colour, 4)
        self.mark((x + 70, y), blocked=blocked)
        text = "blocked line" if blocked else "clear line"
        self.write((x + 94, y), text, 19, materials.FAINT_INK, room=150)

    def _stroke(self, start: Point, end: Point, colour: str, width: int) -> None:
        self._pen.line(self._pixels(*start, *end), colour, width * self._scale)

    def _pixels(self, *points: float) -> list[float]:
        return [each * self._scale for each in points]


def _fitted(text: str, font: ImageFont.FreeTypeFont, room: float) -> str:
    text = printable(text)[:400]
    while len(text) > 1 and font.getlength(text) > room:
        text = text[:-2] + "…"
    return text


@functools.cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size)
