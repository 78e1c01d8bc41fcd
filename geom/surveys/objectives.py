"""Objectives: what it costs each zone to get to one, and how exposed a trooper is there."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.measure.symmetries import Symmetry, symmetries_of
from geom.rays.shapes import Floats
from geom.scene.region import Region
from geom.scene.scene import Scene
from geom.surveys.sampling import Troopers, grown
from geom.surveys.zones import Camp, firing_positions

_RUNNER = "\0runner"
_ENOUGH_ACTIONS = 1000
_STARTS, _STARTS_APART = 3, 4
_WORTH_A_SEARCH = 2
"""Another start is tried only if it might save this many inches for each that has been tried."""
_HOLDERS = 16


class Approach(NamedTuple):
    zone: str
    cost: float | None
    """The inches of movement to touch the objective. None if no route was found."""
    exposure: float | None
    """Of a trooper who touches it, to this zone's enemies. None if none can stand there."""


class Objective(NamedTuple):
    id: str
    approaches: list[Approach]


class Race:
    """The cheapest route that has been found from each zone to each objective."""

    def __init__(self, troopers: Troopers, camps: list[Camp], goals: list[Region]) -> None:
        self._troopers, self._camps, self._goals = troopers, camps, goals
        self._rules, self._scene = troopers.rules, troopers.scene
        self._allowance = self._rules.first_turn.allowance
        self._costs: dict[tuple[str, str], float] = {}

    def search(self, camp: Camp, goal: Region) -> None:
        """From a few of the zone's nearest places."""
        for tried, (start, least) in enumerate(itertools.islice(self._starts(camp, goal), _STARTS)):
            if least + tried * _WORTH_A_SEARCH >= self._cost(camp, goal):
                return
            if least <= CONTACT:
                self._try_everywhere(start, [])
                return
            scene = self._with_runner(start)
            route = self._rules.route(scene, _RUNNER, goal.id, allowance=self._allowance)
            self._try_everywhere(start, route.waypoints)

    def result(self, goal: Region) -> Objective:
        troopers = self._troopers
        holders = troopers.spread_over(grown(goal.footprint, troopers.radius), _HOLDERS)
        holders = holders.where(holders.is_lowest)
        approaches = []
        for camp in self._camps:
            cost = self._costs.get((camp.id, goal.id))
            shots = troopers.shots(firing_positions(camp.enemies_in(self._camps)), holders)
            exposure = shots.exposure if len(holders.at) else None
            approaches.append(Approach(camp.id, cost, exposure))
        return Objective(goal.id, approaches)

    def _starts(self, camp: Camp, goal: Region) -> Iterator[tuple[list[float], float]]:
        """Places well apart, the nearest first, each with its gap from the objective."""
        area, is_in_the_way = camp.area, goal.is_counter and self._rules.stance.counters_block
        if is_in_the_way:
            area = area - grown(goal.footprint, self._troopers.radius)
        nearest = shapely.get_coordinates(shapely.shortest_line(area, goal.footprint))[:1]
        places = np.vstack([self._troopers.at(nearest).at, camp.places.at])
        places = places[self._gaps(places, goal) >= -CONTACT] if is_in_the_way else places
        gaps = self._gaps(places, goal)
        tried: list[Floats] = []
        for i in np.argsort(gaps + places[:, 2], kind="stable"):
            if all(math.dist(places[i], other) >= _STARTS_APART for other in tried):
                tried.append(places[i])
                yield places[i].tolist(), gaps[i]

    def _try_everywhere(self, start: list[float], waypoints: list[Any]) -> None:
        """Try a route, and its mirror images. The search is not exact, and its lattice starts at a
        corner, so it may miss for one side a route that it finds for the other."""
        for way in symmetries_of(self._scene.table):
            path = [self._image_of(waypoint, way) for waypoint in waypoints]
            if None not in path:
                self._try(way.image_of(start).tolist(), path)

    def _try(self, start: list[float], path: list[Any]) -> None:
        """Keep it for each zone and objective that it joins, if `move` allows it."""
        at, end = shapely.Point(start[:2]), np.array([self._end_of(path[-1]) if path else start])
        camps = [camp for camp in self._camps if camp.area.dwithin(at, CONTACT)]
        goals = [goal for goal in self._goals if self._gaps(end, goal)[0] <= CONTACT]
        if not (camps and goals):
            return
        scene, cost = self._with_runner(start), 0.0
        if not self._rules.stand(scene, _RUNNER).legal:
            return
        if path:
            order: Any = {"allowance": self._allowance, "actions": _ENOUGH_ACTIONS}
            if not (move := self._rules.move(scene, _RUNNER, path, **order)).legal:
                return
            cost = move.cost
        for camp, goal in itertools.product(camps, goals):
            self._costs[camp.id, goal.id] = min(cost, self._cost(camp, goal))

    def _end_of(self, waypoint: Any) -> Any:
        if isinstance(waypoint, str):
            return self._scene.openings[waypoint].centre
        return waypoint["jump"] if isinstance(waypoint, dict) else waypoint

    def _image_of(self, waypoint: Any, way: Symmetry) -> Any:
        """None for a window that has no twin."""
        if isinstance(waypoint, dict):
            return {"jump": way.image_of(waypoint["jump"]).tolist()}
        if not isinstance(waypoint, str):
            return way.image_of(waypoint).tolist()
        openings = self._scene.openings
        centre = way.image_of(openings[waypoint].centre)
        twins = (each.id for each in openings.values() if math.dist(each.centre, centre) <= CONTACT)
        return next(twins, None)

    def _cost(self, camp: Camp, goal: Region) -> float:
        return self._costs.get((camp.id, goal.id), math.inf)

    def _gaps(self, places: Floats, goal: Region) -> Floats:
        centres = shapely.distance(goal.footprint, shapely.points(places[:, :2]))
        return np.asarray(centres - self._troopers.radius)

    def _with_runner(self, start: list[float]) -> Scene:
        return self._scene.add(models=[{"id": _RUNNER, "at": start}])
