"""Slides doors, windows and hatches to the nearest places that have room for them."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.core.errors import BadValue
from geom.core.tolerances import LIMIT
from geom.meshes.carving import Block
from geom.scene.openings import Hatch, OpeningForm
from geom.scene.positions import XY
from geom.scene.solids.structure import Structure

_STEP, _MOST_STEPS = 0.05, 400
"""In which a door or a window slides along its wall."""
_HATCH_PLACES = 41
"""That are tried along each side of a plan."""


class Wish(NamedTuple):
    """An opening of the new structure, and where it should go if it can."""

    key: str
    number: int
    form: OpeningForm
    may_change_wall: bool = False


class Fitter:
    """Finds places for openings, one after another, in a structure."""

    def __init__(self, structure: Structure) -> None:
        self._structure, self.storeys = structure, structure.storeys()
        self._taken: list[Block] = []

    def fit(self, key: str, form: OpeningForm, places: Iterable[XY]) -> OpeningForm | None:
        """The opening at the first of the places that has room for it."""
        for at in places:
            stopping.check()
            moved = form.model_copy(update={"at": at})
            with suppress(BadValue):
                block = self._structure.hole_for(key, 0, moved, self.storeys).block(-LIMIT)
                level = [b for b in self._taken if b.bottom < block.top and block.bottom < b.top]
                if not shapely.intersects(block.outline, [b.outline for b in level]).any():
                    self._taken.append(block)
                    return moved
        return None

    def granted(self, wishes: list[Wish]) -> Iterator[tuple[tuple[str, int], OpeningForm]]:
        by_wall = defaultdict[object, list[Wish]](list)
        for wish in wishes:
            is_hatch = isinstance(wish.form, Hatch)
            by_wall[wish.form.floor, is_hatch or self._walls_by(wish.form)[0]].append(wish)
        for group in by_wall.values():
            for wish, form in self._fit_together(group):
                if not form:
                    kind = wish.form.kind
                    remedy = f"Make it larger, or remove the {kind} first."
                    raise BadValue(f"that leaves no room for the {kind}. {remedy}", *wish[:2])
                yield (wish.key, wish.number), form

    def _fit_together(self, group: list[Wish]) -> list[tuple[Wish, OpeningForm | None]]:
        """Those of one wall, each as near as may be to its wish. Failing that, shoulder to
        shoulder from the wall's start."""
        count = len(self._taken)
        fitted = [(wish, self.fit(wish.key, wish.form, self._near(wish))) for wish in group]
        if all(form for _, form in fitted) or isinstance(group[0].form, Hatch):
            return fitted
        del self._taken[count:]
        wall = self._walls_by(group[0].form)[0]
        group = sorted(group, key=lambda wish: wall.project(shapely.Point(wish.form.at)))
        return [(w, self.fit(w.key, w.form, self._on(wall, w.form, 0))) for w in group]

    def _walls_by(self, form: OpeningForm) -> list[shapely.LineString]:
        return sorted(self.storeys[form.floor - 1].walls, key=shapely.Point(form.at).distance)

    def _near(self, wish: Wish) -> Iterator[XY]:
        if isinstance(form := wish.form, Hatch):
            yield from self.in_plan(form.at)
            return
        yield form.at
        for wall in self._walls_by(form)[: None if wish.may_change_wall else 1]:
            yield from self._on(wall, form, wall.project(shapely.Point(form.at)))

    def _on(self, wall: shapely.LineString, form: OpeningForm, along: float) -> list[XY]:
        """Places on a wall, from the nearest to a point so far along it."""
        ends = np.array([form.span, form.span + self._structure.thickness]) / 2
        steps = np.arange(0, wall.length, max(_STEP, wall.length / _MOST_STEPS))
        spots = np.concatenate([[along], ends, wall.length - ends, steps])
        spots = spots[np.abs(spots - wall.length / 2) <= wall.length / 2 - ends[0] + LIMIT]
        points = shapely.line_interpolate_point(wall, spots[np.abs(spots - along).argsort()])
        return [(x, y) for x, y in shapely.get_coordinates(points).round(6).tolist()]

    def in_plan(self, at: XY) -> Iterator[XY]:
        """A point, and then others all over the plan, from the nearest."""
        yield at
        west, south, east, north = shapely.total_bounds(self.storeys[0].walls)
        xs, ys = np.linspace([west, south], [east, north], _HATCH_PLACES).round(4).T.tolist()
        yield from sorted(itertools.product(xs, ys), key=lambda xy: math.dist(xy, at))
