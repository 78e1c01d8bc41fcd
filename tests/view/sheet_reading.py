"""Reads a sheet's PDF as a person would: its words, and the marks on its plan."""

import itertools
import re

import numpy as np
import pdfplumber
import shapely

NUMBER = r"-?[\d.]+"
POINT = rf"{NUMBER} [WE], {NUMBER} [SN]"
_PIECE = re.compile(
    rf"^(?P<number>\d+) (?P<name>\S+) (?P<length>{NUMBER}) x (?P<width>{NUMBER})"
    rf" (?P<height>{NUMBER}) (?P<first>{POINT}) (?:(?P<second>{POINT})|\(its middle\))"
    rf"(?: on \d+'?,?)?(?: (?P<up>{NUMBER}) up)?(?: (?P<twin>\S+))?$",
    re.MULTILINE,
)


class Reading:
    def __init__(self, path):
        with pdfplumber.open(path) as file:
            self.pages = len(file.pages)
            self.text = "\n".join(page.extract_text() for page in file.pages)
            self.letters = [page.chars for page in file.pages]
            self.marks = [*file.pages[0].curves, *file.pages[0].rects]
            self.paper = shapely.box(*file.pages[0].bbox)
        size = re.search(rf"table is ({NUMBER}) from W to E, and ({NUMBER})", self.text)
        self.table = np.array(size.groups(), float)
        swaps = re.findall(r"([WESN]) with ([WESN])\b", self.text)
        self._swaps = dict(swaps) | {other: one for one, other in swaps}

    def point(self, figures, is_twin=False):
        at = np.full(2, np.nan)
        for inches, edge in re.findall(rf"({NUMBER}) ([WESN])", figures):
            edge = self._swaps.get(edge, edge) if is_twin else edge
            axis = int(edge in "SN")
            at[axis] = float(inches) if edge in "WS" else self.table[axis] - float(inches)
        return at

    def pieces(self):
        """Each one's number, name and row, and where its corners go."""
        for row in _PIECE.finditer(self.text):
            for mark, name in ("", row["name"]), ("'", row["twin"]):
                if name:
                    figures = filter(None, (row["first"], row["second"]))
                    corners = np.array([self.point(each, bool(mark)) for each in figures])
                    yield row["number"] + mark, name, row, corners

    def dots(self, is_black):
        """Where the plan marks corners, in inches."""
        (frame,) = (mark for mark in self.marks if mark["linewidth"] == 1.4 and mark["stroke"])
        found = [
            (
                (mark["x0"] + mark["x1"]) / 2 - frame["x0"],
                (mark["y0"] + mark["y1"]) / 2 - frame["y0"],
            )
            for mark in self.marks
            if mark["fill"] and 3 < mark["width"] < 6 and abs(mark["width"] - mark["height"]) < 0.01
            if (np.max(mark["non_stroking_color"]) == 0) == is_black
        ]
        return np.array(found) * self.table[0] / frame["width"]

    def region(self, name, outlines):
        """`outlines` are those of the pieces, by number."""
        listing = self.text.split("Zones and objectives\n")[1].split("\nParts")[0]
        rows = re.split(r"\n(?=[A-Z]+ [a-z])", listing)
        (words,) = (row.replace("\n", " ") for row in rows if row.split()[1] == name)
        points, (x, y) = np.array([*map(self.point, re.findall(POINT, words))]), self.table
        if found := re.search(r"The footprint of (.*)", words):
            return shapely.union_all([outlines[number] for number in found[1].split(" and ")])
        if found := re.search(rf"Within ({NUMBER}) of the (\w+) edge", words):
            deep = float(found[1])
            strips = {"west": (0, 0, deep, y), "east": (x - deep, 0, x, y)}
            strips |= {"south": (0, 0, x, deep), "north": (0, y - deep, x, y)}
            return shapely.box(*strips[found[2]])
        if found := re.search(rf"circle ({NUMBER}) across", words):
            return shapely.Point(points[0]).buffer(float(found[1]) / 2)
        if found := re.search(rf"({NUMBER}) wide and ({NUMBER}) deep", words):
            half = np.array(found.groups(), float) / 2
            return shapely.box(*points[0] - half, *points[0] + half)
        ring = []
        for i, step in enumerate(words.split(";")):
            if found := re.search(rf"arc of radius ({NUMBER})", step):
                start, end = (points[[i - 1, (i + 1) % len(points)]] - points[i]) @ (1, 1j)
                sweep = np.angle(end / start) % (2 * np.pi) - 2 * np.pi * ("anti" not in step)
                turns = np.angle(start) + np.linspace(0, sweep, 100)
                ring += [
                    *points[i] + float(found[1]) * np.column_stack([np.cos(turns), np.sin(turns)])
                ]
            else:
                ring.append(points[i])
        return shapely.Polygon(ring)

    def overlaps(self):
        """Pairs of letters that cover each other, and letters that are off the paper."""
        for letters in self.letters:
            boxes = [shapely.box(c["x0"], c["top"], c["x1"], c["bottom"]) for c in letters]
            cores = shapely.buffer(boxes, [-0.11 * c["size"] for c in letters])
            pairs = shapely.STRtree(cores).query(cores, "intersects").T
            yield from ((letters[i]["text"], letters[j]["text"]) for i, j in pairs if i < j)
            yield from itertools.compress(letters, ~shapely.covers(self.paper.buffer(-20), boxes))
