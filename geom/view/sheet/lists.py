"""What the sheet says: how to read it, and its lists of pieces, regions and parts."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.measure.symmetries import Symmetry
from geom.scene.positions import XY
from geom.scene.region import Region
from geom.scene.scene import packed_scene
from geom.scene.titles import title_of
from geom.view.plan.floors import upper_floors
from geom.view.sheet.measures import from_the_edges, inches, round_the_outline
from geom.view.sheet.placings import Layout, Placing
from geom.view.sheet.twins import ALIKE

FIRST_CORNER, SECOND_CORNER = "●", "○"

_EDGES = {"W": "west", "E": "east", "S": "south", "N": "north"}
_SAME_PART = 0.05


class Listing(NamedTuple):
    title: str
    columns: list[tuple[str, int]]
    """Each one's heading, and its share of the width."""
    rows: list[list[str]]

    def doubled(self) -> "Listing":
        """With its second half beside its first."""
        half, blanks = math.ceil(len(self.rows) / 2), [""] * len(self.columns)
        pairs = itertools.zip_longest(self.rows[:half], self.rows[half:], fillvalue=blanks)
        right = [(heading * (len(self.rows) > 1), share) for heading, share in self.columns]
        return Listing(self.title, self.columns + right, [one + other for one, other in pairs])


def notes(layout: Layout) -> Iterator[str]:
    width, depth = map(inches, layout.scene.table)
    yield (
        f"In inches. The table is {width} from W to E, and {depth} from S to N."
        ' "6 W, 14 S" is the point 6 from the west edge and 14 from the south.'
    )
    terrain = layout.scene.terrain.values()
    key = {
        f"A line joins the corners {FIRST_CORNER} and {SECOND_CORNER} that place a piece.": terrain,
        f"A ruin is tallest towards {FIRST_CORNER}.": any(piece.form.ruin for piece in terrain),
        "Upper floors are dark.": any(map(upper_floors, terrain)),
        "Arrows point up.": any(piece.form.stairs or piece.form.ramp for piece in terrain),
        "Zones are dashed, and objectives hatched.": layout.scene.regions,
    }
    yield " ".join(filter(key.get, key))
    if way := layout.symmetry:
        is_turned = not way.swaps_axes and way.signs == (-1, -1)
        yield (
            f"The terrain is symmetric {'under a half turn' if is_turned else 'as in a mirror'}, so"
            f" one half is measured. A twin, marked ', has the same figures: swap {_swaps(way)}."
        )


def letters_of(layout: Layout) -> dict[str, Region]:
    """The regions, as A to Z and then AA."""
    alphabet = [chr(ord("A") + i) for i in range(26)]
    words = (w for n in itertools.count(1) for w in itertools.product(alphabet, repeat=n))
    return dict(zip(map("".join, words), layout.scene.regions.values(), strict=False))


def _edge_middles(table: XY) -> dict[str, XY]:
    x, y = table
    return {"W": (0, y / 2), "E": (x, y / 2), "S": (x / 2, 0), "N": (x / 2, y)}


def _swaps(way: Symmetry) -> str:
    edges = _edge_middles(way.table).items()
    return ", and ".join(
        f"{one} with {other}"
        for (one, middle), (other, its_middle) in itertools.combinations(edges, 2)
        if np.allclose(way.image_of(middle), its_middle)
    )


def pieces(layout: Layout) -> Listing:
    numbers = {each.piece.id: each.number for each in layout.placings}
    rows = []
    for number, piece, _, corners, (length, width, height) in layout.measured:
        first, *second = (from_the_edges(at, layout.scene.table) for at in corners)
        under = [f"on {numbers[piece.rests_on]}"] if piece.rests_on else []
        under += [f"{inches(piece.at[2])} up"] if inches(piece.at[2]) != "0" else []
        twin = layout.twins.get(number)
        row = [number, piece.id, f"{inches(length)} x {inches(width)}", inches(height), first]
        rows.append([*row, *(second or ["(its middle)"]), ", ".join(under)])
        rows[-1].append(twin.piece.id if twin else "")
    columns = [("No.", 4), ("Name", 21), ("Size", 12), ("Height", 7)]
    columns += [(f"Corner {FIRST_CORNER}", 16), (f"Corner {SECOND_CORNER}", 16)]
    columns += [("Stands", 11), ("Twin", 15)]
    used = [i for i in range(len(columns)) if any(row[i] for row in rows)]
    return Listing("Pieces", [columns[i] for i in used], [[row[i] for i in used] for row in rows])


def regions(layout: Layout) -> Listing:
    rows = [
        [letter, each.id, ", ".join(filter(None, (each.kind, each.side))), _where(each, layout)]
        for letter, each in letters_of(layout).items()
    ]
    columns = [("", 4), ("Name", 17), ("Kind", 19), ("Where", 62)]
    return Listing("Zones and objectives", columns, rows)


def _where(region: Region, layout: Layout) -> str:
    """In the plainest words that fix it."""
    table, outline = layout.scene.table, region.footprint
    z = packed_scene(layout.scene).terrain.surface(region.middle)[2] if region.is_counter else 0
    up = f"; {inches(z)} up" * (inches(z) != "0")
    middle = from_the_edges(region.middle[:2], table)
    if region.form.circle:
        diameter = inches(region.form.circle.diameter)
        return f"A circle {diameter} across, with its middle at {middle}{up}"
    around = outline.buffer(2 * ALIKE)
    under = [each for each in layout.placings if around.covers(each.outline)]
    under = [each for each in under if each.outline.dwithin(outline.boundary, ALIKE)]
    if under and _is_same(outline, shapely.union_all([each.outline for each in under])):
        return f"The footprint of {' and '.join(each.number for each in under)}{up}"
    west, south, east, north = outline.bounds
    (x, y), across, deep = table, east - west, north - south
    strips = {"W": (0, 0, across, y), "E": (x - across, 0, x, y)}
    strips |= {"S": (0, 0, x, deep), "N": (0, y - deep, x, y)}
    for edge, bounds in strips.items():
        if _is_same(outline, shapely.box(*bounds)):
            return f"Within {inches(across if edge in 'WE' else deep)} of the {_EDGES[edge]} edge"
    if region.is_counter and _is_same(outline, outline.envelope):
        return f"{inches(across)} W to E by {inches(deep)} S to N, with its middle at {middle}{up}"
    return f"Corners, in order: {'; '.join(round_the_outline(outline, table))}{up}"


def _is_same(one: shapely.Geometry, other: shapely.Geometry) -> bool:
    return bool(one.buffer(ALIKE).covers(other) and other.buffer(ALIKE).covers(one))


def parts(layout: Layout) -> Listing:
    """The largest first."""
    sets: list[list[Placing]] = []
    for placing in layout.placings:
        if alike := next((each for each in sets if _is_same_part(each[0], placing)), None):
            alike.append(placing)
        else:
            sets.append([placing])
    rows = [
        [
            str(len(alike)),
            _what(alike[0]),
            " x ".join(map(inches, alike[0].size)),
            ", ".join(each.number for each in alike),
        ]
        for alike in sorted(sets, key=lambda alike: -math.prod(alike[0].size[:2]))
    ]
    return Listing(
        "Parts", [("Qty", 5), ("Part", 13), ("Size and height", 20), ("Pieces", 13)], rows
    )


def _is_same_part(one: Placing, other: Placing) -> bool:
    areas = one.outline.area, other.outline.area
    return (
        _what(one) == _what(other)
        and np.allclose(one.size, other.size, rtol=0, atol=_SAME_PART)
        and math.isclose(*areas, abs_tol=_SAME_PART * one.outline.length / 2)
    )


def _what(placing: Placing) -> str:
    """Such as "ruin", "soft box", "water" or a mesh's file."""
    piece = placing.piece
    title = title_of(piece)
    if piece.form.mesh:
        return piece.form.mesh.file.name
    return f"soft {title}" if piece.kind == "soft" else title
