"""Models and their units from above. Each is drawn again only when it has changed."""

import functools
import weakref
from collections.abc import Iterable, Iterator

import numpy as np
import shapely

from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.view.plan import symbols
from geom.view.plan.plan_types import PlanModel, PlanUnit, line_ring, rings_of
from geom.view.plan.slices import DETAIL

_HALO = 0.22  # Inches from a base to its unit's outline.
_TOGETHER = 3.5  # Models whose centres are this near, or linked by such steps, share an outline.
_DRAWN: weakref.WeakKeyDictionary[Model, PlanModel] = weakref.WeakKeyDictionary()


def model_plan(model: Model, foot: list[float], colour: str, on_floor: bool) -> PlanModel:
    last = _DRAWN.get(model)
    if last and (last.at, last.colour, last.on_floor) == (foot, colour, on_floor):
        return last
    base = symbols.Spread(model.at[:2], model.facing, model.base.length, model.base.width)
    _DRAWN[model] = drawn = PlanModel(
        **vars(symbols.of_base(colour, model.tags).on(rings_of(model.footprint, DETAIL / 2))),
        id=model.id,
        side=model.side,
        unit=model.unit,
        at=foot,
        facing=model.facing,
        height=round(model.posed_height, 3),
        colour=colour,
        leader="leader" in model.tags,
        casualty="casualty" in model.tags,
        nose=symbols.nose(base),
        marks=symbols.model_marks(base, model.tags),
        on_floor=on_floor,
    )
    return drawn


def unit_plans(models: Iterable[PlanModel]) -> list[PlanUnit]:
    """Of each unit that has two or more models, not counting casualties."""
    units: dict[tuple[str | None, str], list[PlanModel]] = {}
    for model in models:
        if model.unit and not model.casualty:
            units.setdefault((model.side, model.unit), []).append(model)
    return [_unit(name, tuple(members)) for (_, name), members in units.items() if members[1:]]


@functools.lru_cache(maxsize=256)
def _unit(name: str, members: tuple[PlanModel, ...]) -> PlanUnit:
    """An outline round each huddle of its models, and a line from one huddle to the next."""
    centres = np.array([model.at[:2] for model in members])
    huddle_of, huddles, links = {0: 0}, {0: [*members[0].rings[0]]}, []
    for old, new, gap in _shortest_links(centres):
        huddle_of[new] = huddle_of[old] if gap <= _TOGETHER else new
        huddles.setdefault(huddle_of[new], []).extend(members[new].rings[0])
        links += [line_ring(centres[[old, new]])] if gap > _TOGETHER else []
    hulls = [shapely.linestrings(rims).convex_hull for rims in huddles.values() if rims[1:]]
    outline = shapely.GeometryCollection(hulls).buffer(_HALO, quad_segs=2)
    paint = symbols.of_unit(members[0].colour)
    shapes = [paint.on(rings_of(outline)), paint._replace(fill=None, dashes=(2, 3)).on(links)]
    shapes = [shape for shape in shapes if shape.rings]
    return PlanUnit(name, members[0].side, members[0].colour, [m.id for m in members], shapes)


def _shortest_links(points: Floats) -> Iterator[tuple[int, int, float]]:
    """Prim's spanning tree from the first point: one that is in it, one that joins, and the gap."""
    spots = points @ (1, 1j)
    gaps, nearest = np.full(len(spots), np.inf), np.zeros(len(spots), int)
    is_out, new = np.ones(len(spots), bool), 0
    for _ in spots[1:]:
        is_out[new], gaps[new] = False, np.inf
        is_nearer = is_out & ((to_new := abs(spots - spots[new])) < gaps)
        gaps[is_nearer], nearest[is_nearer] = to_new[is_nearer], new
        new = int(gaps.argmin())
        yield int(nearest[new]), new, float(gaps[new])
