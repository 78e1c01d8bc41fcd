"""Words and marks laid over a picture. Pillow draws them, so no text is ever read as markup."""

import functools
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from geom.core.errors import printable
from geom.view.marks import STYLES, WEIGHTS, Role
from geom.view.palette import BACKDROP, DARK, Theme

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_TAG_ROOM = 420


def tag_font_size(count: int) -> int:
    """The more labels a picture has, the smaller they are."""
    return 19 if count <= 8 else 16 if count <= 24 else 12


class Lettering:
    """An image to write on. Lengths are in points, of `scale` pixels each."""

    def __init__(self, image: Image.Image, scale: int, theme: Theme = DARK) -> None:
        self._pen, self._scale, self._theme = ImageDraw.Draw(image, "RGBA"), scale, theme

    def panel(self, left: float, top: float, right: float, bottom: float) -> None:
        self._pen.rectangle(self._pixels(left, top, right, bottom), self._theme.backdrop)

    def swatch(self, at: Point, colour: str) -> None:
        """A patch of colour for a key, from its left middle."""
        x, y = at
        self._pen.rectangle(self._pixels(x, y - 10, x + 42, y + 10), colour, self._theme.faint_ink)

    def stripes(self, at: Point) -> None:
        """Hatches the swatch that is there."""
        x, y = at
        for left in range(2, 32, 9):
            self._stroke((x + left, y + 10), (x + left + 11, y - 10), BACKDROP, 2)

    def write(
        self, at: Point, text: str, size: int, colour: str, *, room: float, bold: bool = False
    ) -> None:
        """One line, anchored at its left middle and cut short if it is wider than `room`."""
        face = font(size * self._scale, bold)
        x, y = self._pixels(*at)
        self._pen.text((x, y), _fitted(text, face, room * self._scale), colour, face, "lm")

    def number(self, at: Point, value: int, size: int) -> None:
        """A number on an axis, centred on a point."""
        x, y = self._pixels(*at)
        self._pen.text(
            (x, y), str(value), self._theme.faint_ink, font(size * self._scale, False), "mm"
        )

    def tag_size(self, text: str, size: int) -> Point:
        face = font(size, True)
        return face.getlength(_fitted(text, face, _TAG_ROOM)) + 1.1 * size, 1.7 * size

    def leader(self, at: Point, box: Box, colour: str) -> None:
        """It ends in a dot, on the thing that is named."""
        (x, y), middle = at, ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
        self._stroke(at, middle, BACKDROP + "a0", 4)
        self._stroke(at, middle, colour, 2)
        self._pen.ellipse(self._pixels(x - 4, y - 4, x + 4, y + 4), colour, BACKDROP, self._scale)

    def tag(self, box: Box, text: str, colour: str, size: int) -> None:
        text = _fitted(text, font(size, True), _TAG_ROOM)
        scale, pixels = self._scale, self._pixels(*box)
        self._pen.rounded_rectangle(
            pixels, size // 3 * scale, self._theme.backdrop, colour, 2 * scale
        )
        left, top, right, bottom = pixels
        middle = (left + right) / 2, (top + bottom) / 2
        self._pen.text(middle, text, self._theme.ink, font(size * scale, True), "mm")

    def trace(self, start: Point, end: Point, colour: str) -> None:
        """A faint line, which shows where a mark runs behind terrain."""
        self._stroke(start, end, colour + "90", 2)

    def mark(self, at: Point, *, blocked: bool) -> None:
        """A cross for a blocked line's end, and a ring for a clear one's."""
        (x, y), style = at, STYLES["blocked" if blocked else "clear"]
        for colour, width, r in (BACKDROP, 8, 10), (style.colour, 4, 8):
            if blocked:
                for side in r, -r:
                    self._stroke((x - r, y - side), (x + r, y + side), colour, width)
            else:
                box = self._pixels(x - r - 2, y - r - 2, x + r + 2, y + r + 2)
                self._pen.ellipse(box, outline=colour, width=width * self._scale)

    def sample(self, at: Point, role: Role) -> None:
        """A short length of line for a key, from its left end. Marks need a dark ground."""
        (x, y), style = at, STYLES[role]
        self._pen.rectangle(self._pixels(x - 4, y - 9, x + 46, y + 9), BACKDROP)
        for start in 0, 14, 28:
            end = x + start + (8 if style.dashed else 14)
            self._stroke((x + start, y), (end, y), style.colour, round(4 * WEIGHTS.get(role, 1)))

    def _stroke(self, start: Point, end: Point, colour: str, width: int) -> None:
        self._pen.line(self._pixels(*start, *end), colour, width * self._scale)

    def _pixels(self, *points: float) -> list[float]:
        return [each * self._scale for each in points]


def _fitted(text: str, face: ImageFont.FreeTypeFont, room: float) -> str:
    text = printable(text)[:400]
    while len(text) > 1 and face.getlength(text) > room:
        text = text[:-2] + "…"
    return text


@functools.cache
def font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), size)
