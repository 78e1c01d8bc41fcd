"""The cheapest way to a goal."""

import dataclasses
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geom.core import limits
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.structs import Records, fill
from geom.moves.course import SOUGHT, Leg, Note, Waypoint
from geom.moves.goals import AgainstModel, AtSpot, Goal
from geom.moves.lattice import Lattice, Nodes, as_path
from geom.moves.mover import Mover
from geom.moves.paths import Jump, Via
from geom.moves.search import DEAD_END, GOAL, MAY_END, UNCOUNTED
from geom.moves.tighten import TautRoute, tighten
from geom.moves.trace import Trace
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.positions import Position

LONGEST_DETOUR = 3
"""A way that is over the allowance is looked for up to this many times the allowance, or the
straight way if that is longer."""

_MORE_BENDS = 12
_AIMS, _AIMS_TRIED = 32, 3
_TURNS_AT = 0.15, 0.5
"""Shares of the last leg."""


class Way(NamedTuple):
    path: list[Via]
    trace: Trace
    arrives: bool
    """Whether it gets to the goal with nothing to bar it, at whatever cost."""


class _Attempt(NamedTuple):
    """One search, for ways up to a length."""

    mover: Mover
    length: float
    is_widest: bool = True
    is_aimed: bool = True
    """If not, it spreads all round as `reach` does. On sculpted ground that tries other lines."""


def straight_way(mover: Mover, goal: Goal) -> Way:
    start = np.array(mover.start)
    end = Position(*goal.straight_from(start).tolist())

    def by(via: Via) -> Way:
        trace = Trace.fitted(mover, [via])
        return Way([via], trace, not trace.is_barred and len(goal.ends(start[None])) > 0)

    way = by(end)
    if way.trace.plan == 0 and way.trace.notes & Note.CLIMB and way.trace.deepest_drop:
        return min(way, by(Jump(end)), key=_rank)  # A search tries no jump straight down.
    return way


def best_way(mover: Mover, goal: Goal, *, goes_straight: bool = False) -> Way:
    """The cheapest that it can afford; or else the cheapest of all; or else the straight one."""
    straight, prices = straight_way(mover, goal), mover.prices
    plan, rate = straight.trace.plan, prices.allowance / max(prices.pace, prices.water_pace)
    is_cheapest = straight.arrives and straight.trace.cost <= plan * rate + LIMIT
    if is_cheapest and (straight.trace.is_legal or plan > mover.furthest):
        return straight
    for attempt in _attempts(mover, goal, plan):
        both = [attempt._replace(mover=m) for m in (attempt.mover, attempt.mover.sideways) if m]
        ways = [_search(each, mover, goal, goes_straight) for each in both]
        way = min(filter(None, ways), key=_rank, default=None)
        if way and (attempt.is_widest or way.trace.cost / rate <= attempt.length):
            return min(way, straight, key=_rank)
    return straight


def _attempts(mover: Mover, goal: Goal, plan: float) -> Iterator[_Attempt]:
    """Within its actions, and then with any number. `plan` is the length of the straight way."""
    prices = mover.prices
    unlimited = dataclasses.replace(mover, prices=dataclasses.replace(prices, actions=UNCOUNTED))
    longest = LONGEST_DETOUR * max(prices.allowance * prices.actions, plan)
    nearest = math.dist(mover.start[:2], goal.middle) - goal.radius
    # Most ways are not much longer than the straight one, and need only a small lattice.
    likely = 1.3 * plan + 2.5
    for searcher, length in (mover, mover.furthest), (unlimited, longest):
        if nearest <= (most := min(length, limits.SEARCH_INCHES)):
            if likely < most:
                yield _Attempt(searcher, likely, is_widest=False)
            yield _Attempt(searcher, most)
            if searcher is mover and isinstance(goal, AtSpot):
                yield _Attempt(searcher, most, is_aimed=False)


def _rank(way: Way) -> tuple[bool, bool, float]:
    return not way.arrives, not way.trace.is_legal, way.trace.cost


def _search(attempt: _Attempt, judge: Mover, goal: Goal, goes_straight: bool) -> Way | None:
    """`judge` is the mover as it really is, with only the actions that it has."""
    mover, start = attempt.mover, np.array(judge.start)
    if attempt.is_aimed:
        foci, length = np.array([start[:2], goal.middle]), attempt.length + goal.radius
    else:
        foci, length = np.array([start[:2], start[:2]]), 2 * attempt.length
    lattice = Lattice(mover, foci, length, lists_ends=not attempt.is_aimed)
    if not len(ends := goal.ends(start[None], lattice.standing)):
        return None
    more = [Nodes(ends, GOAL | MAY_END | DEAD_END)]
    if isinstance(goal, AgainstModel):
        lattice.course.roles[lattice.course.seats == goal.seat] |= SOUGHT
        # A place behind each end, from which a long base can come in squarely.
        behind = ends[:, :2] + (ends[:, :2] - goal.middle) / 2
        more.append(Nodes(np.column_stack([behind, ends[:, 2]])))
    if attempt.is_aimed:
        lattice.hug_models()
    aim = ends if attempt.is_aimed else None
    if (label := lattice.search(more, aim, goes_straight=goes_straight)) == NOBODY:
        return None
    route = found = lattice.waypoints(label)
    for _ in range(2 if goal.radius else 0):
        tight = _tightened(lattice, route, eases=False)
        if (route := _aimed_afresh(lattice, goal, tight)) is tight:
            break
    # Each bend was judged only as far as the next, so the whole is judged again.
    cost, actions = lattice.labels[["cost", "actions"]][label].tolist()
    for each in _tightened(lattice, route, eases=True), route, found:
        way = Way(path := as_path(mover, each), Trace.fitted(judge, path), True)
        if (
            not way.trace.is_barred
            and way.trace.actions <= actions
            and way.trace.cost <= cost + 0.1
        ):
            return way
    return None


def _tightened(lattice: Lattice, route: Records, *, eases: bool) -> Records:
    if len(route) < 2:
        return route
    room, taut = np.zeros(len(route) + _MORE_BENDS, Waypoint.dtype), np.zeros(1, TautRoute.dtype)
    room[: len(route)] = route
    fill(taut[0], waypoints=room, count=len(route), room=len(room))
    tighten(lattice.course.records, taut, eases)
    return room[: taut["count"][0]]


def _aimed_afresh(lattice: Lattice, goal: Goal, route: Records) -> Records:
    """End as near to straight on from the last bend as is allowed, if that is no dearer."""
    if route["leg"][-1] != Leg.PLAIN:
        return route
    mover, places = lattice.mover, np.column_stack([route["at"], route["height"]])
    bend, end = np.vstack([mover.start, places])[-2:]
    ends = goal.ends(end + np.geomspace(1, 0.002, _AIMS)[:, None] * (bend - end))
    apart = np.hypot(*(ends - bend)[:, :2].T)
    nearer = np.flatnonzero(apart < math.dist(bend[:2], end[:2]) - CONTACT / 4)
    if not len(nearer):
        return route
    old = Trace(mover, as_path(mover, route))
    for new_end in ends[nearer[np.argsort(apart[nearer])][:_AIMS_TRIED]]:
        # To turn at the bend itself may cut the corner that it goes round.
        for last in [new_end], *([bend + share * (end - bend), new_end] for share in _TURNS_AT):
            aimed = np.concatenate([route[:-1], _waypoints_like(route[-1:], np.array(last))])
            new = Trace(mover, as_path(mover, aimed))
            if not new.is_barred and new.actions <= old.actions and new.cost <= old.cost:
                return aimed
    return route


def _waypoints_like(waypoint: Records, places: Floats) -> Records:
    copies = np.repeat(waypoint, len(places))
    copies["at"] = places[:, :2]
    copies["height"] = copies["floor"] = copies["climbs_to"] = places[:, 2]
    return copies
