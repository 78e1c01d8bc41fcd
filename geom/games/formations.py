"""Finds places for some models to stand together, as a player sets a squad down."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median_low

import numpy as np
import shapely

from geom.core import limits, stopping
from geom.core.errors import BadValue
from geom.core.tolerances import KERB
from geom.games.rules import Rules
from geom.jit.structs import Records
from geom.measure.access import Openings
from geom.measure.body_batch import Flags, first_zone
from geom.measure.footing import Fault
from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.referee.referee import Referee, living
from geom.referee.standing import Standing
from geom.rulings.coherency import Coherency
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.floor_finding import EXACT, LOWEST
from geom.scene.positions import XY, XYZ
from geom.scene.scene import Scene

_GAPS = 0.25, 0.02
"""Between bases: for choice, and if the unit would not otherwise be coherent."""
_BETWEEN_UNITS = 0.75
_APART = "casualty", "airborne"
_RANKS = 30  # Each way from the point asked for.
_MOST_PLACES, _MOST_TRIES = 1200, 12
_CLOSE = 5.5  # Radii of a base: enough to pass over one place, such as a hatch.

# A formation costs the mean distance of its models from its middle, in inches, and these.
_PER_INCH_AWAY = 0.3
_PER_INCH_UP = 3.0
_IN_ANOTHER_ROOM = 6.0
_OUT_OF_ITS_ZONE = 6.0
_PER_INCH_ASTRAY = 30.0
"""Beyond the width that the squad needs, and not joined to it. So a full floor spills to the next
one, and not to another house."""


def formations(
    scene: Scene, rules: Rules, ids: Sequence[str], at: XY | None, near: float | None
) -> dict[str, XYZ]:
    """A place for each model, unit by unit: round `at` and on the floor at the height `near`, or
    else about where the unit is. Its flyers, who stay aloft, and its casualties go apart."""
    limits.check(len(ids), limits.FORMATION, "models", "Set down fewer at once.")
    units, places, referee = defaultdict(list), dict[str, XYZ](), Referee(rules, scene)
    for model in (referee.model(name, "models") for name in dict.fromkeys(ids)):
        units[model.side, model.unit, *(tag in model.tags for tag in _APART)].append(model)
    for (*_, is_flying), models in units.items():
        models.sort(key=lambda model: "leader" not in model.tags)
        x, y, z = map(median_low, zip(*(scene.position(m.id) for m in models), strict=True))
        floor = z if is_flying else near if near is not None else LOWEST if at else z
        places |= _formation(Referee(rules, scene.place(places)), models, at or (x, y), floor)
    return places


def _formation(referee: Referee, models: list[Model], at: XY, floor: float) -> dict[str, XYZ]:
    """The first model takes the middle. Upstairs, they stay by that floor if they can."""
    largest = max(models, key=lambda model: (model.base.length * model.base.width, model.height))
    tries = [(floor, False)]
    if floor > 0 and "airborne" not in largest.tags:
        tries = [(floor, True), *tries, (0, False)]
    for (wanted, stays), gap in itertools.product(tries, _GAPS):
        bodies = _open_places(referee, largest, _ranks(models, at, gap), wanted)
        level = _level_at(bodies, at, wanted) if stays and len(bodies) else wanted
        bodies = taken(bodies, _is_clear(referee, models, bodies, gap))
        for chosen in _clusters(
            referee, largest, bodies, len(models), at, level, stays and level > 0
        ):
            stopping.check()
            places = {
                m.id: (x, y, z)
                for m, (x, y, z) in zip(models, chosen.round(6).tolist(), strict=True)
            }
            if _is_coherent(Referee(referee.rules, referee.scene.place(places)), models):
                return places
    what = f"{len(models)} models to stand together" if models[1:] else models[0].id
    raise BadValue(f"there is no room for {what}. Clear a space, or use fewer or smaller bases.")


def _ranks(models: list[Model], at: XY, gap: float) -> Floats:
    """(n, 3): ranks and files about a point, square to the way that the first model faces."""
    length = max(model.base.length for model in models)
    width = max(model.base.width for model in models)
    if len({model.facing for model in models}) > 1:
        length = width = max(2 * float(model.body["reach"][0]) for model in models)
    steps = np.mgrid[-_RANKS : _RANKS + 1, -_RANKS : _RANKS + 1, 0:1].reshape(3, -1).T
    turn = frames.rotation(0, 0, models[0].facing)
    return np.asarray((steps * (length + gap, width + gap, 0)) @ turn.T + (*at, 0)).round(3)


def _open_places(referee: Referee, model: Model, points: Floats, floor: float) -> Records:
    """Its body at each point where the terrain lets it stand."""
    points = points[((points[:, :2] > 0) & (points[:, :2] < referee.scene.table)).all(axis=1)]
    seat, allowed = referee.packed.seat(model.id), [Fault.NONE, Fault.ON_A_MODEL]
    if "airborne" in model.tags:
        points[:, 2], floor, allowed = floor, EXACT, [*allowed, Fault.IN_THE_AIR]
    bodies = referee.packed.at_each(seat, points, floor)
    return taken(bodies, np.isin(Standing(referee, model).faults(bodies)[:, 0], allowed))


def _level_at(bodies: Records, at: XY, floor: float) -> float:
    """The floor that was asked for, if that is by the point. Otherwise, the one that is there."""
    distances, heights = np.hypot(*(bodies["at"][:, :2] - at).T), bodies["at"][:, 2]
    is_by = (distances < _CLOSE * bodies["reach"]) & (abs(heights - floor) < KERB)
    return floor if is_by.any() else float(heights[distances.argmin()])


def _is_clear(referee: Referee, models: list[Model], bodies: Records, gap: float) -> Flags:
    """Which are clear of the other models. A squad leaves more room, so that it stands out."""
    moving = {model.id for model in models}
    others = referee.bodies_of([m for m in referee.packed.models if m.id not in moving])
    if models[1:] and gap == _GAPS[0]:
        gap = _BETWEEN_UNITS
    apart = _distances(bodies["at"][:, :2], others["at"][:, :2]) - others["reach"]
    is_near = apart < bodies["reach"][:, None] + 0.9 * gap
    rise = bodies["at"][:, 2:] - others["at"][:, 2]
    is_level = (rise < others["height"]) & (-rise < bodies["height"][:, None])
    return np.asarray(~(is_near & is_level).any(axis=1))


def _clusters(
    referee: Referee, model: Model, bodies: Records, count: int, at: XY, floor: float, stays: bool
) -> list[Floats]:
    """The cheapest sets of so many places, each from its middle outwards. If the squad `stays` by
    its floor, those whose middle is on it come first."""
    if len(bodies) < count:
        return []
    radius = float(model.body["reach"][0])
    width, distances = 2 * radius * (math.sqrt(count) + 1), np.hypot(*(bodies["at"][:, :2] - at).T)
    own = _PER_INCH_UP * abs(bodies["at"][:, 2] - floor) * (floor != LOWEST)
    own += _OUT_OF_ITS_ZONE * _is_out_of_zone(referee.scene, model, bodies, at)
    away = _PER_INCH_AWAY * distances + stays * _PER_INCH_ASTRAY * np.maximum(distances - width, 0)
    best = np.argsort(own + away, kind="stable")[:_MOST_PLACES]
    bodies, own, away = taken(bodies, best), own[best], away[best]
    places, rooms = bodies["at"], first_zone(Openings.of(referee.packed).rooms, bodies)
    apart = _distances(*[places * (1, 1, _PER_INCH_UP)] * 2)
    costs = apart + own
    costs += _IN_ANOTHER_ROOM * (rooms[:, None] != rooms)
    if stays:
        islands = _islands(apart < _CLOSE * radius)
        astray = np.maximum(_distances(*[places[:, :2]] * 2) - width, 0)
        costs += _PER_INCH_ASTRAY * astray * (islands[:, None] != islands)
    members = np.argsort(costs.round(2), axis=1, kind="stable")[:, :count]
    totals = np.take_along_axis(costs, members, axis=1).mean(axis=1) + away
    middles = np.argsort(totals, kind="stable")
    is_on_it = (abs(places[:, 2] - floor) < KERB) & (distances[best] < width)
    first = middles[is_on_it[middles]][: _MOST_TRIES if stays else 0]
    return [places[members[middle]] for middle in dict.fromkeys((*first, *middles[:_MOST_TRIES]))]


def _islands(is_next: Flags) -> Floats:
    """A number for each place, which it shares with those that its neighbours lead to."""
    islands = np.full(len(is_next), np.nan)
    while np.isnan(islands).any():
        front = np.arange(len(is_next)) == (first := np.isnan(islands).argmax())
        while front.any():
            islands[front] = first
            front = is_next[front].any(axis=0) & np.isnan(islands)
    return islands


def _is_out_of_zone(scene: Scene, model: Model, bodies: Records, at: XY) -> Floats:
    """1 for each body that is not wholly in its side's deployment zone, if `at` is in that."""
    for zone in scene.regions.values():
        is_its_own = zone.kind == "deployment" and zone.side == model.side
        if is_its_own and shapely.intersects_xy(zone.footprint, *at):
            inner = zone.footprint.buffer(-float(model.body["reach"][0]))
            return np.asarray(~shapely.intersects_xy(inner, bodies["at"][:, :2]), float)
    return np.zeros(len(bodies))


def _is_coherent(referee: Referee, models: list[Model]) -> bool:
    """Only a whole unit is held to the game's rule, if it has one."""
    kind = referee.rules.class_for(Coherency)
    unit = referee.squad_of(referee.packed.by_id[models[0].id])
    is_whole = {model.id for model in living(unit)} == {model.id for model in models}
    return kind is Coherency or not is_whole or kind(referee, unit).coherent


def _distances(some: Floats, others: Floats) -> Floats:
    return np.asarray(np.linalg.norm(some[:, None] - others, axis=2))
