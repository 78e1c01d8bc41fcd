"""Sets the sheet's words and its plan out on paper."""

import functools
import io
import itertools
import threading
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages

from geom.scene.scene import Scene
from geom.view.sheet import lists, printed_plan
from geom.view.sheet.paper import HEIGHT, WIDTH, Paper, lines_of
from geom.view.sheet.parts import by_part
from geom.view.sheet.placings import Layout, layout_of

_MARGIN = 32
_ROOM, _RIGHT, _FOOT = WIDTH - 2 * _MARGIN, WIDTH - _MARGIN, HEIGHT - _MARGIN
_SIZES = 9, 8.5, 8, 7.5, 7, 6.5, 6
"""Of the type."""
_LEADING = 1.38
_GOOD_PLAN, _PLAN_SHARES = 380, (1, 0.85, 0.7)
"""The height of a good plan, and the shares of that to settle for in turn."""
_BESIDE = 27
"""The width of the list of parts, when it is beside the plan, over the size of its type."""
_STYLE = {"pdf.fonttype": 42, "hatch.linewidth": 0.3}
_ONE_AT_A_TIME = threading.Lock()
"""A style is for the whole process."""


class Row(NamedTuple):
    """One line of type."""

    cells: list[tuple[float, str]]
    """Each with where it starts across the page."""
    size: float
    is_bold: bool = False
    is_ruled: bool = False
    space_above: float = 0

    @property
    def height(self) -> float:
        return self.space_above + _LEADING * self.size


class Setting(NamedTuple):
    """How the page under its heading is shared out."""

    plan_width: float
    plan_height: float
    beside: list[Row]
    below: list[Row]


def pdf(scene: Scene) -> bytes:
    """The same scene always gives the same file, whatever the caller's own matplotlib style."""
    file = io.BytesIO()
    with (
        _ONE_AT_A_TIME,
        matplotlib.style.context(["default", _STYLE]),
        warnings.catch_warnings(),
        PdfPages(file, metadata={"Creator": "geom", "CreationDate": None}) as pages,
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for paper in _pages(layout_of(scene)):
            pages.savefig(paper.figure)
    return file.getvalue()


def _pages(layout: Layout) -> Iterator[Paper]:
    """One, unless the lists would be too small to read. Then they run on to more."""
    paper, y = Paper(), float(_MARGIN)
    heading = _paragraph((layout.scene.name or "Table")[:200], 16, is_bold=True)
    heading += [row for note in lists.notes(layout) for row in _paragraph(note, 7.5)]
    for row in heading:
        y = _write(paper, row, y)
    setting = _fitted(layout, _FOOT - y)
    box = _MARGIN, y, _MARGIN + setting.plan_width, y + setting.plan_height
    printed_plan.PrintedPlan(paper, layout, box).draw()
    for row in setting.beside:
        y = _write(paper, row, y)
    y = max(y, box[3])
    for row in setting.below:
        if y + row.height > _FOOT + 1:
            yield paper
            paper, y = Paper(), _MARGIN
        y = _write(paper, row, y)
    yield paper


def _fitted(layout: Layout, room: float) -> Setting:
    """The largest type that leaves a good plan; or failing that, a plan that will do."""
    (width, depth), margins = layout.scene.table, 2 * printed_plan.MARGIN
    sets = by_part(layout.placings)
    measures, parts = (lists.pieces(layout, sets), lists.regions(layout)), lists.parts(sets)

    @functools.cache
    def setting(size: float, is_beside: bool) -> Setting:
        across = _ROOM - _BESIDE * size * is_beside
        beside = [*_rows(parts, size, _MARGIN + across)] if is_beside else []
        listings = measures if is_beside else (*measures, parts.doubled())
        below = [row for listing in listings for row in _rows(listing, size)]
        left = room - sum(row.height for row in below)
        down = min((across - margins) * depth / width + margins, left)
        return Setting(across, down * (sum(row.height for row in beside) <= left), beside, below)

    largest = min((_ROOM - margins) * depth / width + margins, _GOOD_PLAN)
    for share, size, is_beside in itertools.product(_PLAN_SHARES, _SIZES, (False, True)):
        if (found := setting(size, is_beside)).plan_height >= share * largest - 1:
            return found
    return setting(8, False)._replace(plan_height=largest)


def _paragraph(text: str, size: float, is_bold: bool = False) -> list[Row]:
    return [Row([(_MARGIN, line)], size, is_bold) for line in lines_of(text, size, _ROOM, is_bold)]


def _rows(listing: lists.Listing, size: float, left: float = _MARGIN) -> Iterator[Row]:
    if not listing.rows:
        return
    headings, shares = zip(*listing.columns, strict=True)
    widths = [(_RIGHT - left) * share / sum(shares) for share in shares]
    starts = [left + sum(widths[:i]) for i in range(len(widths))]
    yield Row([(left, listing.title)], size + 1.5, is_bold=True, space_above=size / 2)
    for i, texts in enumerate([headings, *listing.rows]):
        cells = (lines_of(t, size, w - 2, not i) for t, w in zip(texts, widths, strict=True))
        lines = [*itertools.zip_longest(*cells, fillvalue="")]
        for count, line in enumerate(lines, 1):
            row = [*zip(starts, line, strict=True)]
            yield Row(row, size, is_bold=not i, is_ruled=count == len(lines))


def _write(paper: Paper, row: Row, top: float) -> float:
    """Returns the top of the next."""
    y = top + row.space_above + _LEADING * row.size / 2
    for x, text in row.cells:
        paper.write((x, y), text, row.size, weight="bold" if row.is_bold else "normal")
    foot = top + row.height
    if row.is_ruled:
        paper.trace([[(row.cells[0][0], foot), (_RIGHT, foot)]], 0.3, 0 if row.is_bold else 0.75)
    return foot
