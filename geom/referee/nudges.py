"""Near misses: the least move, of a quarter of an inch at most, that would meet some limit.

Each function here finds a `Nudge` by geometry alone. What it would change is found by asking the
question again on its scene (`Ruling._near_misses`), so no rule is written a second time.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.measure import contact
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.footing import Fault
from geom.measure.thresholds import within
from geom.rays.shapes import Floats
from geom.referee.referee import Measure, Referee
from geom.referee.standing import Standing
from geom.referee.weapons import Weapon
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import copy_of, joined, spots_at, taken
from geom.scene.scene import Scene
from geom.sight.facts import every_pair
from geom.sight.pair import Pair, Who

NEAR = 0.25
_STEPS = np.arange(1, 100 * NEAR + 1) / 100
_BEARINGS = np.linspace(0, math.tau, 48, endpoint=False)
_HALF_A_STEP = 0.005
_ROUNDING = 1
"""A game may round a distance by up to this much."""

Condition = Callable[[Records], Flags]
"""Whether it holds for each of some stand-ins."""


class Nudge(NamedTuple):
    model: Model
    inches: float
    goal: str
    """What the model is short of, such as "touching wall"."""
    scene: Scene
    """With the model moved by that much, to a place where it may stand."""


def against_cover(referee: Referee, model: Model, names: Sequence[str]) -> Iterator[Nudge]:
    """Up to each of the named pieces that its base nearly touches. The scene keeps them."""
    near = referee.packed.keep((against_cover, model.id), lambda: _nearly_touched(referee, model))
    for name in names:
        if name in near:
            key = against_cover, model.id, name, referee.rules, referee.scene.table
            yield from referee.packed.keep(key, partial(_against, referee, model, near[name]))


def into_range(referee: Referee, pair: Pair, weapon: Weapon, name: str) -> Iterator[Nudge]:
    """Into the next band, or out to the weapon's least range. `name` is the target's."""
    measure = referee.rules.distance
    distance, least = float(measure(pair)), weapon.min_range
    missed = [limit for limit in weapon.bands.values() if not within(distance, limit)]
    if missed and within(min(distance, pair.straight) - NEAR, limit := missed[-1]):
        goal = f"being within {limit:g} in of"
        yield from _of_pair(referee, pair, goal, name, lambda view: within(measure(view), limit))
    if not within(least, distance) and within(least, distance + _ROUNDING):
        goal = f"being {least:g} in from"
        yield from _of_pair(referee, pair, goal, name, lambda view: within(least, measure(view)))


def into_contact(referee: Referee, pair: Pair, name: str) -> Iterator[Nudge]:
    if CONTACT < pair.horizontal <= NEAR + _HALF_A_STEP:
        yield from _of_pair(
            referee, pair, "touching", name, lambda view: within(view.horizontal, _HALF_A_STEP)
        )


def into_arc(referee: Referee, pair: Pair, arc: float) -> Iterator[Nudge]:
    """Of the source, keeping its facing, until some of the target's base is in its arc."""
    outside = math.radians(min(pair.off_facing - arc / 2, 90))
    if pair.horizontal * math.sin(outside) <= NEAR:
        goal, name = "bringing its arc to bear on", pair.target.name
        yield from _of_pair(
            referee, pair, goal, name, lambda view: within(view.off_facing, arc / 2)
        )


def into_link(referee: Referee, model: Model, others: list[Model], link: Measure) -> list[Nudge]:
    """Until it has a link with any of some others."""
    bodies = referee.bodies_of(others)
    nearest = np.linalg.norm(bodies["at"] - referee.body_of(model)["at"], axis=1).argmin()
    is_linked = _with_any(referee, bodies, link)
    return _least(referee, model, "rejoining its unit", is_linked, bodies["at"][nearest])


def _of_pair(referee: Referee, pair: Pair, goal: str, name: str, holds: Measure) -> list[Nudge]:
    """The source is moved, or if that is a spot, the target."""
    ends = pair.source, pair.target
    mover, other = ends if pair.source.model else ends[::-1]
    if mover.model is None or mover.model is other.model:
        return []
    is_met = _with_any(referee, _body_of(referee, other), holds)
    goal = f"{goal} {name if other is pair.target else other.name}"
    return _least(referee, mover.model, goal, is_met, other.position)


def _body_of(referee: Referee, end: Who) -> Records:
    return referee.body_of(end.model) if end.model else spots_at([end.position])


def _with_any(referee: Referee, others: Records, holds: Measure) -> Condition:
    """That something holds in the view from a stand-in to any of some other bodies."""

    def is_met(bodies: Records) -> Flags:
        rows = np.arange(len(bodies) + len(others))
        batch = BodyBatch(referee.packed, joined([bodies, others]))
        view = referee.view(batch, every_pair(rows[: len(bodies)], rows[len(bodies) :]), 1)
        return np.asarray(view.outward(holds(view)).reshape(len(bodies), -1).any(axis=1))

    return is_met


def _nearly_touched(referee: Referee, model: Model) -> dict[str, int]:
    """The solid pieces that it may be near but does not touch, each with its index."""
    bodies = taken(referee.body_of(model), np.zeros(2, np.intp))
    for size in "half_length", "half_width", "reach":
        bodies[size][1] += 2 * NEAR if size == "reach" else NEAR
    touches, is_near = BodyBatch(referee.packed, bodies).meeting(contact.BASE_TOUCHES, slice(None))
    pieces = referee.packed.terrain.solid_pieces
    return {pieces[i].id: i for i in np.flatnonzero(is_near & ~touches).tolist()}


def _against(referee: Referee, model: Model, index: int) -> list[Nudge]:
    """It closes the whole gap that a ruler would show, though contact starts a little sooner."""

    def is_flush(bodies: Records) -> Flags:
        smaller = copy_of(bodies)
        for size in "half_length", "half_width":
            smaller[size] -= CONTACT - _HALF_A_STEP
        met = BodyBatch(referee.packed, smaller).meeting(contact.BASE_TOUCHES, slice(None))
        return met[:, index]

    goal = f"touching {referee.packed.terrain.solid_pieces[index].id}"
    return _least(referee, model, goal, is_flush, referee.body_of(model)["at"][0])


def _least(referee: Referee, model: Model, goal: str, is_met: Condition, aim: Any) -> list[Nudge]:
    """The shortest level move that meets a condition, if it leaves the model standing legally.
    It is sought all round, starting with the way to the point `aim`."""
    body = referee.body_of(model)
    east, north = np.subtract(aim[:2], body["at"][0, :2])
    bearings = math.atan2(north, east) + _BEARINGS
    ways = np.column_stack([np.cos(bearings), np.sin(bearings)])
    if not len(ways := ways[is_met(_shifted(body, NEAR * ways))]):
        return []
    met = is_met(_shifted(body, _STEPS[:, None, None] * ways)).reshape(len(_STEPS), -1)
    first = met.any(axis=1).argmax()
    ways = ways[met[first]]
    way = ways[(ways @ ways.sum(axis=0)).argmax()]
    for inches in _STEPS[first:].tolist():  # On a slope, the first may fall short.
        x, y = (model.at[:2] + inches * way).tolist()
        moved = Referee(referee.rules, referee.scene.move(model.id, model.at._replace(x=x, y=y)))
        if Standing(moved, model).faults(body := moved.body_of(model))[0, 0] != Fault.NONE:
            break
        if is_met(body)[0]:
            return [Nudge(model, inches, goal, moved.scene)]
    return []


def _shifted(body: Records, shifts: Floats) -> Records:
    shifts = shifts.reshape(-1, 2)
    bodies = taken(body, np.zeros(len(shifts), np.intp))
    bodies["at"][:, :2] += shifts
    return bodies
