"""Chooses the ways to try into contact with a model, for many places of that model at once.

The straight way to each comes first. For the rest, one search with the model away says from where
each is best come at. An approach is a row of four numbers: a guess at its cost, the label of the
search to go by, and a point in plan from which to come straight in.
"""

import math

import numpy as np

from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.plane import direction, moved, near_point
from geom.jit.decorators import kernel
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.moves.search.goals import RING
from geom.moves.search.labels import WayLabel
from geom.moves.search.lattice import SLACK, Lattice
from geom.moves.search.tiles import SPACING
from geom.moves.search.tries import NO_LEGS, Tried, Tries
from geom.moves.sweep.course import Leg
from geom.rays.bodies import Plan
from geom.rays.shapes import Floats
from geom.scene.packed.body_arrays import taken

_SECTORS = 16
_ROUNDS = slice(0, 1), slice(1, 3), slice(3, None)
"""The approaches to each place that are tried together, most promising first."""
_DEAREST = 1.5
"""Times the allowance. To pull a way tight may take it off dear ground."""
_NEAR_MISS = 0.25
"""Inches over the allowance, within which a way gets more care."""
_WORTH_A_TRY = 0.97

_Kept = dict[int, tuple[float, Records]]
"""For each place, the cost and path of the cheapest way yet that has a bend."""


def close_in(tries: Tries, *, goes_round: bool) -> Indices:
    """Fill in the tries' costs. Return the places that need a search of their own."""
    mover, centres = tries.mover, tries.stand_ins["at"][:, :2]
    places = np.flatnonzero(np.hypot(*(centres - tries.start).T) - tries.radius <= mover.furthest)
    lengths = tries.straight(places).lengths
    if not goes_round:
        _try_the_ring(tries, places[tries.costs[places] == np.inf])
    elif len(places := places[tries.costs[places] > lengths * mover.least_rate + LIMIT]):
        return _go_round(tries, places)
    return places[:0]


def _try_the_ring(tries: Tries, places: Indices) -> None:
    """For a mover that must go straight: to each point round the other that is not behind it."""
    start, radius = tries.start, tries.radius
    points = tries.stand_ins["at"][places, None, :2] + RING * radius
    lengths = np.linalg.norm(points - start, axis=-1)
    lengths[((start - points) * RING).sum(axis=-1) < -radius / 2] = np.inf
    lengths[lengths > tries.mover.furthest + radius / 4] = np.inf
    points = np.hstack([np.tile(start, (len(places), 1, 1)), points])
    lengths = np.column_stack([np.zeros(len(places)), lengths])
    order = lengths.argsort(axis=1)
    for some in _ROUNDS:
        is_open = tries.costs[places, None] == np.inf
        rows, ranks = np.nonzero(
            is_open & (np.take_along_axis(lengths, order[:, some], 1) < np.inf)
        )
        origins = points[rows, order[:, some][rows, ranks]]
        tries.by_way_of(places[rows], [NO_LEGS] * len(rows), origins)


def _go_round(tries: Tries, places: Indices) -> Indices:
    mover, (lattice, approaches) = tries.mover, _searched(tries, places)
    order = approaches[..., 0].argsort(axis=1)
    approaches = np.take_along_axis(approaches, order[..., None], axis=1)
    legs, best = {0: NO_LEGS}, _Kept()
    for some in _ROUNDS:
        # Of the ways that are far too dear, the first is enough to pull tight.
        to_beat = np.minimum(tries.costs[places], SLACK * mover.allowance if some.start else np.inf)
        rows, ranks = np.nonzero(approaches[:, some, 0] < _WORTH_A_TRY * to_beat[:, None])
        chosen = approaches[:, some][rows, ranks]
        labels = chosen[:, 1].astype(int).tolist()
        legs |= {label: lattice.waypoints(label) for label in set(labels) - legs.keys()}
        tried = tries.by_way_of(places[rows], [legs[label] for label in labels], chosen[:, 2:])
        _keep_cheapest(best, places[rows], tried, mover.furthest * SLACK)
    groups: dict[bytes, list[int]] = {}
    for place, (_, path) in best.items():
        groups.setdefault(path["at"][:-1].tobytes(), []).append(place)
    _pull_tight(tries, lattice, best, [*groups.values()])
    misses = (place for place in best if tries.costs[place] == np.inf)
    _pull_tight(
        tries, lattice, best, [[p] for p in misses if best[p][0] <= mover.allowance + _NEAR_MISS]
    )
    had_promise = approaches[:, 0, 0] <= mover.allowance + _NEAR_MISS
    return np.asarray(places[had_promise & (tries.costs[places] == np.inf)])


def _searched(tries: Tries, places: Indices) -> tuple[Lattice, Floats]:
    """With (places, sectors, 4) approaches."""
    mover, others = tries.mover, taken(tries.stand_ins, places)
    centres = others["at"][:, :2]
    middle = (centres.min(axis=0) + centres.max(axis=0)) / 2
    length = mover.furthest + np.hypot(*(centres - middle).T).max() + tries.radius + SPACING
    lattice = Lattice(mover, np.array([tries.start, middle]), length, lists_ends=False)
    lattice.hug_edges()
    lattice.lay_out([])
    lattice.search()
    labels = lattice.labels[: lattice.settings["label_count"]]
    near = tries.radius, max(mover.model.posed_height, tries.other.posed_height) + tries.gap
    found = np.full((len(places), _SECTORS, 4), np.inf)
    _list_approaches(labels, others, near, mover.furthest * SLACK, mover.least_rate, found)
    return lattice, found


def _keep_cheapest(kept: _Kept, places: Indices, tried: Tried, longest: float) -> None:
    for i in np.flatnonzero((tried.costs < np.inf) & (tried.lengths <= longest)).tolist():
        place, cost, path = int(places[i]), tried.costs[i], tried.paths[i]
        if len(path) > 1 and cost < kept.get(place, (np.inf,))[0]:
            kept[place] = cost, path


def _pull_tight(tries: Tries, lattice: Lattice, kept: _Kept, groups: list[list[int]]) -> None:
    """The way to one place of each group, which then serves all of it as far as its last bend."""
    places, legs, origins = list[int](), list[Records](), list[Floats]()
    for group in groups:
        costs = [kept[place][0] for place in group]
        if min(costs) > _DEAREST * tries.mover.allowance:
            continue
        middling = group[np.argsort(costs)[len(group) // 2]]
        way = lattice.tightened(kept[middling][1], eases=True)[:-1]
        bend = way["at"][-1] if len(way) else tries.start
        for place in group:
            places += place, place
            legs += way, way
            origins += bend, kept[place][1]["at"][-1]
    some = np.array(places, int)
    _keep_cheapest(kept, some, tries.by_way_of(some, legs, np.array(origins)), np.inf)


@kernel
def _list_approaches(
    labels: Records, others: Records, near: Plan, longest: float, rate: float, found: Floats
) -> None:
    """For each other and each sector round it, fill in the most promising approach. `near` is the
    radius and the height within which a leg must end.

    A leg that ends within the radius is cut short there. From one that ends just outside, there
    is a further step, which may prove to be through a wall."""
    radius, rise = near
    for label in range(1, len(labels)):
        way: WayLabel = records(labels)[label]
        at, before = way.progress.at, records(labels)[way.parent].progress.at
        ahead, length = direction(before, at)
        for i in range(len(others)):
            x, y, z = records(others)[i].at
            is_near = (at[0] - x) ** 2 + (at[1] - y) ** 2 <= (radius + 2 * SPACING) ** 2
            if not (is_near and abs(at[2] - z) <= rise):
                continue
            gap, source, point = direction(at, (x, y))[1] - radius, label, at[:2]
            further = gap * SLACK + CONTACT
            if gap < 0:
                enter = near_point((x - before[0], y - before[1]), ahead, radius)[0]
                if not (0 <= enter <= length and way.leg == Leg.PLAIN):
                    continue
                source, point = way.parent, moved(before, ahead, enter)
                further = enter - length
            turns = math.atan2(point[1] - y, point[0] - x) / (2 * math.pi)
            best = found[i, math.floor(turns * _SECTORS) % _SECTORS]
            guess = way.cost + further * rate
            if guess < best[0] and way.progress.along + further <= longest:
                best[0], best[1], best[2], best[3] = guess, source, point[0], point[1]
