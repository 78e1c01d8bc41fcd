"""What the sheet says: how to read it, and its lists of pieces, regions and parts."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.core import units
from geom.measure.landmarks import Landmark
from geom.measure.symmetries import Symmetry
from geom.scene.positions import XY
from geom.scene.region import Region
from geom.scene.scene import packed_scene
from geom.view import axes
from geom.view.plan.floors import upper_floors
from geom.view.sheet.measures import from_the_edges, inches, round_the_outline
from geom.view.sheet.parts import name_of_part
from geom.view.sheet.placings import Layout, Placing
from geom.view.sheet.twins import ALIKE, is_same_area

FIRST_CORNER, SECOND_CORNER = "●", "○"

_EDGES = {"W": "west", "E": "east", "S": "south", "N": "north"}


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
        f"Grid squares are {grid_step(layout.scene.table)} across.": True,
        f"A piece is placed by its corners {FIRST_CORNER} and {SECOND_CORNER}.": terrain,
        "A figure below 0 is off the table.": any(
            _is_off(each.corners, layout.scene.table) for each in layout.measured
        ),
        f"A ruin is tallest towards {FIRST_CORNER}.": any(piece.form.ruin for piece in terrain),
        "Upper floors are dark.": any(map(upper_floors, terrain)),
        "Arrows point uphill.": any(piece.form.stairs or piece.form.ramp for piece in terrain),
        "Zones are dashed, and objectives hatched.": layout.scene.regions,
    }
    yield " ".join(filter(key.get, key))
    if way := layout.symmetry:
        is_turned = not way.swaps_axes and way.signs == (-1, -1)
        yield (
            f"The terrain is symmetric {'under a half turn' if is_turned else 'as in a mirror'}, so"
            f" one half is measured. A twin, marked ', has the same figures: swap {_swaps(way)}."
        )


def grid_step(table: XY) -> int:
    return axes.ticks(0, 0, max(table) / 12).step


def _is_off(corners: ArrayLike, table: XY) -> bool:
    return not shapely.box(0, 0, *table).buffer(ALIKE / 2).covers(shapely.multipoints(corners))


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


def pieces(layout: Layout, sets: list[list[Placing]]) -> Listing:
    """Those of one of the `sets`, as `by_part` gives them, have one size."""
    numbers = {each.piece.id: each.number for each in layout.placings}
    rows = []
    sizes = {each.number: alike[0].size for alike in sets for each in alike}
    for number, piece, _, corners, _ in layout.measured:
        length, width, height = sizes[number]
        up = inches(piece.solid_bounds[0, 2] if piece.placed else piece.at[2])
        first, *second = (from_the_edges(at, layout.scene.table) for at in corners)
        under = [f"on {numbers[piece.rests_on]}"] if piece.rests_on else []
        under += [f"{up[1:]} down" if up[0] == "-" else f"{up} up"] if up != "0" else []
        twin = layout.twins.get(number)
        row = [number, piece.id, f"{inches(length)} x {inches(width)}", inches(height), first]
        rows.append([*row, *(second or ["(its middle)"]), ", ".join(under)])
        rows[-1].append(twin.piece.id if twin else "")
    columns = [("No.", 4), ("Name", 20), ("Size", 12), ("Height", 8)]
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
    z = Landmark.of(region, packed_scene(layout.scene).terrain).bottom
    up = f"; {inches(z)} up" * (inches(z) != "0")
    middle = from_the_edges(region.middle[:2], table)
    if region.form.circle:
        diameter = region.form.circle.diameter
        mm = f" ({diameter / units.inches(1, 'mm'):.0f} mm)" * region.is_counter
        return f"A circle {inches(diameter)} across{mm}, with its middle at {middle}{up}"
    around = outline.buffer(2 * ALIKE)
    under = [each for each in layout.placings if around.covers(each.outline)]
    under = [each for each in under if each.outline.dwithin(outline.boundary, ALIKE)]
    if under and is_same_area(outline, shapely.union_all([each.outline for each in under])):
        return f"The footprint of {' and '.join(each.number for each in under)}{up}"
    west, south, east, north = outline.bounds
    (x, y), across, deep = table, east - west, north - south
    strips = {"W": (0, 0, across, y), "E": (x - across, 0, x, y)}
    strips |= {"S": (0, 0, x, deep), "N": (0, y - deep, x, y)}
    for edge, bounds in strips.items():
        if is_same_area(outline, shapely.box(*bounds)):
            return f"Within {inches(across if edge in 'WE' else deep)} of the {_EDGES[edge]} edge"
    if region.is_counter and is_same_area(outline, outline.envelope):
        size = f"{inches(across)} wide and {inches(deep)} deep"
        return f"A rectangle {size}, with its middle at {middle}{up}"
    return f"Corners, in order: {'; '.join(round_the_outline(outline, table))}{up}"


def parts(sets: list[list[Placing]]) -> Listing:
    rows = [
        [
            str(len(alike)),
            name_of_part(alike[0].piece),
            " x ".join(map(inches, alike[0].size)),
            ", ".join(each.number for each in alike),
        ]
        for alike in sets
    ]
    columns = [("Qty", 5), ("Part", 15), ("Size and height", 20), ("Pieces", 13)]
    return Listing("Parts", columns, rows)
