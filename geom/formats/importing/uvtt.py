"""Universal VTT maps: lines in cells, with y running down, and no heights."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core import limits, parsing, units
from geom.core.errors import BadFile, BadValue, MissingValue, inside
from geom.formats.importing.draft import Draft, ScaleCaution, default_model, listing, rounded
from geom.formats.importing.map_picture import MatFile
from geom.referee.answers import Caution
from geom.scene.positions import XY

_CELL = 1.0
_CELL_STEP = 0.05  # A cell that is suggested is a multiple of this.
_HEIGHT = 3.0
_THICKNESS = 0.1  # Of a cell.
_SMOOTHING = 0.01  # Of a cell: well within the wall, so the line as drawn still blocks.
_DOORWAY = 0.9  # Of the wall's height. The rest is a lintel.
_GRID = 0.002  # Inches. Corners are snapped to it, so that no stretch is too short for a wall.
_PARALLEL = 0.1  # The sine of the angle within which a wall runs along a door.
_MOST_CORNERS = limits.CARVED_CORNERS // 10  # Of one piece.
_OUTSIDE = "outside the map."


class _Door(NamedTuple):
    line: shapely.LineString
    is_open: bool


def draft(
    data: Mapping[str, Any], source: Path, *, cell: float | None = None, height: float | None = None
) -> Draft:
    scene = Draft(source.stem)
    if cell is None:
        scene.assumed.append(f"a cell is {_CELL:g} in. Set it with --cell.")
    if height is None:
        scene.assumed.append(f"walls and objects are {_HEIGHT:g} in high. Set it with --height.")
    _Map(data, scene, cell or _CELL, height or _HEIGHT).build()
    return scene


class _Map:
    def __init__(self, data: Mapping[str, Any], scene: Draft, cell: float, height: float) -> None:
        self.data, self.scene, self.cell, self.height = data, scene, cell, height
        self.thickness = max(round(_THICKNESS * cell, 4), 2 * _GRID)
        self.counts: Counter[str] = Counter()
        self.walls: list[shapely.LineString] = []
        with inside("resolution"):
            resolution = parsing.mapping(data["resolution"])
            with inside("map_origin"):
                self.origin = _xy(resolution.get("map_origin") or {"x": 0, "y": 0})
            with inside("map_size"):
                self.cells = _xy(resolution.get("map_size"))
                if min(self.cells) <= 0:
                    raise BadValue("the map has no area. Export it again.")
        scene.table = rounded(parsing.size(side * cell) for side in self.cells)
        self.edge = shapely.box(0, 0, *scene.table)

    def build(self) -> None:
        self.scene.assumed.append(
            f"walls are {self.thickness:g} in thick, and doorways {_DOORWAY:.0%} of their height."
        )
        self._add_mat()
        doors = self._doors()
        self._add_walls("wall", self._lines("line_of_sight", "wall"), doors)
        for line in self._lines("objects_line_of_sight", "object"):
            self._add_object(line, doors)
        self._warn_of_narrow(doors)
        for number, door in enumerate(doors, 1):
            self._add_door(f"door-{number}", door)
        if is_open := [f"door-{n}" for n, door in enumerate(doors, 1) if door.is_open]:
            self.scene.assumed.append(
                f"a portal that is not closed is an open door, not a window: {', '.join(is_open)}."
            )
        if not self.scene.terrain:
            text = "the map has no walls, objects or doors, so nothing on it blocks sight."
            self.scene.warnings.append(Caution("no-terrain", text))

    def _add_mat(self) -> None:
        if image := self.data.get("image"):
            try:
                self.scene.mat = MatFile.decode(image, self.cells)
            except BadFile as error:
                self.scene.skip("the picture", error.problem)

    def _warn_of_narrow(self, doors: list[_Door]) -> None:
        base = default_model().base.width
        widths = {f"door-{n}": width for n, width in enumerate(self._clear_widths(doors), 1)}
        if narrow := [name for name, width in widths.items() if width < base]:
            least = min(widths.values())
            cell = math.ceil(self.cell * base / least / _CELL_STEP) * _CELL_STEP
            text = (
                f"the default base, {base:.3g} in wide, cannot pass {len(narrow)} of "
                f"{len(doors)} doors: {listing(narrow)}. The narrowest is {least:.3g} in clear. "
                f"Scale the map to cells of {cell:g} in, or give the models smaller bases."
            )
            factor = round(cell / self.cell, 6)
            self.scene.warnings.append(ScaleCaution(*Caution("narrow-doors", text), factor))

    def _clear_widths(self, doors: list[_Door]) -> Iterator[float]:
        """A wall that runs up to an end of a door takes half its thickness from the doorway."""
        tree = shapely.STRtree(self.walls)
        for door in doors:
            ends = shapely.points(door.line.coords)
            jambs = shapely.multipoints(ends).buffer(self.thickness / 2)
            walls = tree.geometries[tree.query(jambs, "intersects")]
            thick = shapely.buffer(walls, self.thickness / 2, cap_style="flat", join_style="mitre")
            taken = shapely.union_all(thick).buffer(_GRID / 2) & jambs & door.line
            yield max(door.line.length - taken.length, _GRID)

    def _point(self, value: object, origin: parsing.Origin) -> XY:
        x, y = _xy(value)
        east, north = x - self.origin[0], self.cells[1] - (y - self.origin[1])
        return units.inches(east * self.cell), units.inches(north * self.cell)

    def _line(self, name: str, value: object) -> shapely.LineString | None:
        """A line in inches. One with no length on the map is noted as skipped, and gives None."""
        listed = parsing.listed(value, 'a list of {"x": 1, "y": 2}')
        limits.check(len(listed), limits.CORNERS, "corners", "Simplify the line.")
        points = parsing.each(listed, self._point, parsing.IN_PYTHON)
        line = shapely.LineString(points if len(points) > 1 else None)
        if line.length < 2 * _GRID:
            self.scene.skip(name, "no length.")
        elif not (line & self.edge).length:
            self.scene.skip(name, _OUTSIDE)
        else:
            return line
        return None

    def _entries(self, key: str) -> Iterator[tuple[int, Any]]:
        with inside(key):
            return enumerate(parsing.listed(self.data.get(key) or [], "a list"))

    def _lines(self, key: str, what: str) -> list[shapely.LineString]:
        lines = []
        for number, value in self._entries(key):
            with inside(key, number):
                line = self._line(name := f"the map's {what} {number + 1}", value)
            if line:
                lines.append(line)
                if not self.edge.covers(line):
                    self.scene.skip(f"part of {name}", _OUTSIDE)
        return lines

    def _doors(self) -> list[_Door]:
        doors: dict[str, _Door] = {}
        for number, value in self._entries("portals"):
            with inside("portals", number):
                portal, name = parsing.mapping(value), f"the map's door {number + 1}"
                with inside("bounds"):
                    line = self._line(name, parsing.listed(portal.get("bounds"), "its two ends", 2))
                with inside("closed"):
                    is_open = not parsing.flag(portal.get("closed", True))
            if line:
                doors[name] = _Door(line, is_open)
        return self._without_doubles(doors)

    def _without_doubles(self, doors: dict[str, _Door]) -> list[_Door]:
        """Keep one door a doorway, or both would need opening. It is closed if either was."""
        names, near = list(doors), self.thickness / 2
        lines = np.array([door.line for door in doors.values()], object)
        pairs = shapely.STRtree(lines).query(lines, "dwithin", near)
        for i, j in sorted(pairs.T.tolist()):
            kept, double = doors.get(names[i]), doors.get(names[j])
            if i < j and kept and double and kept.line.hausdorff_distance(double.line) <= near:
                doors[names[i]] = kept._replace(is_open=kept.is_open and double.is_open)
                del doors[names[j]]
                self.scene.skip(names[j], "doubles another door.")
        return list(doors.values())

    def _add_walls(self, stem: str, lines: list[shapely.LineString], doors: list[_Door]) -> None:
        """Stretches drawn twice count once, and those that meet end to end become one wall."""
        ends = [pair for line in lines for pair in _stretches(line)]
        stretches = np.array([shapely.LineString(pair) for pair in ends], object)
        tree = shapely.STRtree(stretches.copy())
        for door in doors:  # Some programs draw the wall straight through the doorway.
            doorway = self._doorway(door)
            for i in tree.query(doorway):
                if _sine(tree.geometries[i], door.line) < _PARALLEL:
                    stretches[i] -= doorway
        on_map = _parts(shapely.intersection(stretches, self.edge), 1)
        joined = shapely.union_all(on_map, grid_size=_GRID)
        for line in _parts(shapely.line_merge(joined), 1):
            self.walls.append(line)
            path = _corners(line.simplify(_SMOOTHING * self.cell))
            for start in range(0, max(len(path) - 2, 1), _MOST_CORNERS - 2):  # Parts overlap.
                self._add(stem, wall={"path": path[start : start + _MOST_CORNERS], **self._wall()})

    def _add_object(self, line: shapely.LineString, doors: list[_Door]) -> None:
        """An outline that closes, and has no door in it, is solid. Any other is a wall."""
        is_closed = math.dist(line.coords[0], line.coords[-1]) <= self.thickness / 2
        parts = []
        if is_closed and len(line.coords) > 3 and not self._runs_through(line, doors):
            whole = shapely.make_valid(shapely.Polygon(line.coords), method="structure")
            parts = _parts(shapely.intersection(whole, self.edge, grid_size=_GRID), 2)
        for part in parts:
            outline = _corners(part.exterior)[:-1]
            self._add("object", prism={"outline": outline, "height": self.height})
        if not parts:
            self._add_walls("object", [line], doors)

    def _runs_through(self, line: shapely.LineString, doors: list[_Door]) -> bool:
        """Whether it is drawn along most of any door."""
        near = (door for door in doors if line.dwithin(door.line, self.thickness))
        return any((line & self._doorway(door)).length > door.line.length / 2 for door in near)

    def _doorway(self, door: _Door) -> shapely.Polygon:
        return door.line.buffer(0.4 * self.thickness, cap_style="flat")

    def _add_door(self, id: str, door: _Door) -> None:
        """A short wall that is all doorway. It overlaps its neighbours, whose ends were snapped."""
        (x0, y0), (x1, y1) = door.line.coords
        half = round(door.line.length / 2 + _GRID, 4)
        opening = {"id": id, "at": [0, 0], "width": 2 * half, "open": door.is_open}
        opening["height"] = round(_DOORWAY * self.height, 4)
        wall = {"path": [[-half, 0], [half, 0]], "doors": [opening], **self._wall()}
        rotation = round(math.degrees(math.atan2(y1 - y0, x1 - x0)) % 180, 4)
        self._add("doorway", wall=wall, at=rounded(door.line.centroid.coords[0]), rotation=rotation)

    def _wall(self) -> dict[str, float]:
        return {"height": self.height, "thickness": self.thickness}

    def _add(self, stem: str, **fields: object) -> None:
        self.counts[stem] += 1
        self.scene.terrain.append({"id": f"{stem}-{self.counts[stem]}", **fields})


def _xy(value: object) -> XY:
    if not isinstance(value, Mapping) or not {"x", "y"} <= value.keys():
        raise MissingValue('it has no x and y. Write it as {"x": 1, "y": 2}.')
    return units.number(value["x"]), units.number(value["y"])


def _stretches(line: shapely.LineString) -> Iterator[tuple[XY, XY]]:
    return (ends for ends in itertools.pairwise(line.coords) if ends[0] != ends[1])


def _sine(a: shapely.LineString, b: shapely.LineString) -> float:
    (ax, ay), (bx, by) = (np.subtract(*line.coords) for line in (a, b))
    return float(abs(ax * by - ay * bx) / (a.length * b.length))


def _parts(shapes: Any, dimensions: int) -> list[Any]:
    """Only the lines, or only the polygons."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    return list(parts[(shapely.get_dimensions(parts) == dimensions) & ~shapely.is_empty(parts)])


def _corners(line: shapely.LineString) -> list[list[float]]:
    return [rounded(point) for point in line.coords]
