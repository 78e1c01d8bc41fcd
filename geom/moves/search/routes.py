"""The cheapest way to a goal."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from geom.core import limits
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.structs import Records, fill
from geom.moves.mover import Mover
from geom.moves.paths import Jump, Via
from geom.moves.search.approaches import close_in
from geom.moves.search.goals import AgainstModel, AtSpot, Goal
from geom.moves.search.labels import DEAD_END, FINAL, GOAL, MAY_END, UNCOUNTED
from geom.moves.search.lattice import SLACK, Lattice, Nodes, as_path
from geom.moves.search.tiles import SPACING
from geom.moves.search.tries import Tries
from geom.moves.sweep.course import Leg
from geom.moves.trace import Trace
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.positions import Position

LONGEST_DETOUR = 3
"""A way that is over the allowance is looked for up to this many times the allowance, or the
straight way if that is longer."""

_NEAR_ENOUGH = 1.02
_AS_GOOD = 1.01
"""A straight way that is no dearer than this is better, if it takes fewer actions."""
_ENDS_TRIED = 8
_AIMS, _AIMS_TRIED = 32, 3
_TURNS_AT = 0.15, 0.5
"""Shares of the last leg."""


class Way(NamedTuple):
    path: list[Via]
    trace: Trace
    arrives: bool
    """Whether it gets to the goal with nothing to bar it, at whatever cost."""

    @property
    def is_legal(self) -> bool:
        return self.arrives and self.trace.is_legal

    @property
    def takes_one_action(self) -> bool:
        return self.arrives and self.trace.actions <= 1


def straight_way(mover: Mover, goal: Goal) -> Way:
    end = Position(*goal.straight_from(np.array(mover.start)).tolist())
    way = way_by(mover, goal, [end])
    if way.trace.plan == 0 and way.trace.drops.deepest:  # A search tries no jump straight down.
        return min(way, way_by(mover, goal, [Jump(end)]), key=_rank)
    return way


def best_way(mover: Mover, goal: Goal, *, goes_straight: bool = False) -> Way:
    return WayFinder(mover, goal, goes_straight=goes_straight).best


class WayFinder:
    """Searches ever larger lattices, as far as what is read calls for."""

    def __init__(self, mover: Mover, goal: Goal, *, goes_straight: bool = False) -> None:
        self._mover, self._goal, self._goes_straight = mover, goal, goes_straight
        self._start, self.straight = np.array(mover.start[:2]), straight_way(mover, goal)
        self._unlimited = dataclasses.replace(mover, most_actions=UNCOUNTED)
        self._ways: list[Way] = []
        self._tried = 0.0

    @lazy
    def within_reach(self) -> Way:
        """The cheapest that it can afford, if there is any; and otherwise some other way."""
        mover, trace = self._mover, self.straight.trace
        least = trace.plan * mover.least_rate
        if self._is_straight_cheapest and (trace.is_legal or trace.plan > mover.furthest):
            return self.straight
        self._widen(mover, mover.furthest)
        # Unless that is near the best possible, it spreads all round just as `reach` does. A way
        # that costs less than its length has crossings in it, and may do better still.
        cost = min((way.trace.cost for way in self._ways), default=math.inf)
        is_near_best = least - LIMIT <= cost <= least * _NEAR_ENOUGH
        if isinstance(self._goal, AtSpot) and not is_near_best and self._is_within(mover.furthest):
            most = min(mover.furthest, limits.SEARCH_INCHES)
            self._search(mover, self._start, 2 * most, cost / _NEAR_ENOUGH)
        self._tried = math.inf if self._ways else 0.0
        if self._is_within(mover.furthest):  # One that is too dear may not be, once it is tight.
            self._widen(self._unlimited, mover.furthest * SLACK)
            if not self._choice().is_legal:
                self._try_approaches()
        return self._choice()

    @lazy
    def best(self) -> Way:
        """The cheapest that it can afford, or else the cheapest of all, or the straight one."""
        near, mover = self.within_reach, self._mover
        is_too_far = self._is_straight_cheapest and near.trace.plan > mover.furthest
        if near.is_legal or is_too_far:
            return near
        plan, known = self.straight.trace.plan, len(self._ways)
        self._widen(self._unlimited, LONGEST_DETOUR * max(mover.allowance * mover.actions, plan))
        # So that the two never disagree on whether there is a legal way.
        self._ways[known:] = [way for way in self._ways[known:] if not way.is_legal]
        return self._choice()

    @property
    def _is_straight_cheapest(self) -> bool:
        trace = self.straight.trace
        return (
            self.straight.arrives and abs(trace.cost - trace.plan * self._mover.least_rate) <= LIMIT
        )

    def _is_within(self, length: float) -> bool:
        apart = math.dist(self._start, self._goal.middle) - self._goal.radius
        return apart <= min(length, limits.SEARCH_INCHES)

    def _widen(self, searcher: Mover, most: float) -> None:
        """Most ways are not much longer than the straight one, and need only a small lattice."""
        most, goal = min(most, limits.SEARCH_INCHES), self._goal
        for length in (min(1.3 * self.straight.trace.plan + 2.5, most), most):
            is_enough = any(w.trace.cost <= self._tried * searcher.least_rate for w in self._ways)
            if length > self._tried and self._is_within(most) and not is_enough:
                self._search(searcher, goal.middle, length + goal.radius, math.inf)
                self._tried = length

    def _search(self, searcher: Mover, focus: Floats, length: float, dearest: float) -> None:
        foci = np.array([self._start, focus])
        for each in filter(None, (searcher, searcher.sideways)):
            lattice = Lattice(each, foci, length, lists_ends=focus is self._start)
            if way := _search(lattice, self._mover, self._goal, self._goes_straight, dearest):
                self._ways.append(way)

    def _try_approaches(self) -> None:
        """The search ends only at some points round a model, and brings a long base in end first.
        These may find a slim gap between those, or meet the model in passing."""
        mover, goal = self._mover, self._goal
        if isinstance(goal, AgainstModel) and not mover.flies:
            other = mover.packed.models[goal.seat]
            body = mover.packed.bodies[goal.seat : goal.seat + 1]
            tries = Tries(mover, other, body, lambda bodies, _: goal.touches(bodies))
            close_in(tries, goes_round=not self._goes_straight)
            self._ways += [
                way_by(mover, goal, as_path(mover, path)) for path in tries.paths.values()
            ]

    def _choice(self) -> Way:
        straight, found = self.straight, min([*self._ways, self.straight], key=_rank)
        is_as_good = straight.arrives and straight.trace.cost <= found.trace.cost * _AS_GOOD
        return straight if is_as_good and straight.trace.actions < found.trace.actions else found


def way_by(mover: Mover, goal: Goal, path: list[Via]) -> Way:
    trace = Trace.fitted(mover, path)
    return Way(path, trace, not trace.is_barred and goal.is_reached_by(trace.end))


def _rank(way: Way) -> tuple[bool, bool, float]:
    return not way.arrives, not way.trace.is_legal, way.trace.cost


def _search(
    lattice: Lattice, mover: Mover, goal: Goal, goes_straight: bool, dearest: float
) -> Way | None:
    """`mover` is the model as it really is, with only the actions that it has."""
    origins = np.array([mover.start])
    if not lattice.lists_ends:
        in_gaps = lattice.hug_edges()  # One may hold the only place from which to touch a model.
        if isinstance(goal, AgainstModel):
            is_beside = np.abs(np.hypot(*(in_gaps[:, :2] - goal.middle).T) - goal.radius) < SPACING
            origins = np.vstack([origins, in_gaps[is_beside]])
    if not len(ends := goal.ends(origins, lattice.standing)):
        return None
    # One more node would change what `reach` tries, and this must find what that does.
    is_listed = lattice.lists_ends and np.allclose(ends[0, :2] % SPACING, SPACING / 2, 0, LIMIT)
    more = [] if is_listed else [Nodes(ends, GOAL | FINAL | MAY_END | DEAD_END)]
    if isinstance(goal, AgainstModel):
        # A place behind each end, from which a long base can come in squarely.
        more.append(Nodes(np.column_stack([1.5 * ends[:, :2] - goal.middle / 2, ends[:, 2]])))
    lattice.lay_out(more, goes_straight=goes_straight)
    lattice.settings["dearest"] = dearest
    if lattice.lists_ends:
        off, most = np.abs(lattice.nodes["at"] - ends[0]), mover.gait.tallest_step / 2
        lattice.nodes["role"][(off <= (LIMIT, LIMIT, most)).all(axis=1)] |= FINAL
    else:
        lattice.aim_at(ends)
    if isinstance(goal, AgainstModel):
        fill(lattice.settings, target=goal.seat, gap=goal.gap + CONTACT)
    for _ in range(_ENDS_TRIED):
        if (label := lattice.search()) == NOBODY:
            break
        route = found = lattice.waypoints(label)
        for _ in range(2 if goal.radius else 0):
            tight = lattice.tightened(route, eases=False)
            if (route := _aimed_afresh(lattice, goal, tight)) is tight:
                break
        # Each bend was judged only as far as the next, so the whole is judged again.
        cost = lattice.labels["cost"][label] + 4 * CONTACT
        for each in lattice.tightened(route, eases=True), route, found:
            way = way_by(mover, goal, as_path(mover, each))
            is_allowed = way.trace.is_legal or lattice.mover.most_actions
            if way.arrives and ((is_allowed and way.trace.cost <= cost) or each is found):
                return way
    return None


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
    copies["at"], copies["makes_for"] = places[:, :2], places
    copies["height"] = copies["floor"] = copies["climbs_to"] = places[:, 2]
    return copies
