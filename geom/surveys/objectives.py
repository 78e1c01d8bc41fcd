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
from geom.surveys.sampling import RUNNER, Troopers, grown
from geom.surveys.zones import Camp, firing_positions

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
        self._costs: dict[tuple[str, str], float] = {}

    def search(self, camp: Camp, goal: Region) -> None:
        """From a few of the zone's nearest places; and failing those, which may be shut in, as far
        as a search goes from one outdoors."""
        starts = self._starts(camp, goal)
        for tried, (start, least) in enumerate(itertools.islice(starts, _STARTS)):
            if least + tried * _WORTH_A_SEARCH >= self._cost(camp, goal):
                return
            if least <= CONTACT:
                self._try_everywhere(start, [])
                return
            self._try_everywhere(start, self._route(start, goal).waypoints)
        if (camp.id, goal.id) not in self._costs:
            outdoors = (
                at for at, _ in starts if not self._troopers.built.intersects(shapely.Point(at))
            )
            if first := next(outdoors, None):
                route = self._route(first, goal, actions=self._troopers.most_actions)
                self._try_everywhere(first, route.waypoints)

    def joins(self, camp: Camp, goal: Region) -> bool:
        """Whether there is a way at all: however long, and even by opening doors."""
        if (camp.id, goal.id) in self._costs:
            return True
        route = self._route(
            camp.in_the_open, goal, actions=self._troopers.most_actions, open_doors=True
        )
        return all(reason.code != "no-route" for reason in route.reasons)

    def result(self, goal: Region) -> Objective:
        exposures = self.exposures(grown(goal.footprint, self._troopers.radius))
        approaches = [
            Approach(camp.id, self._costs.get((camp.id, goal.id)), exposure)
            for camp, exposure in itertools.zip_longest(self._camps, exposures)
        ]
        return Objective(goal.id, approaches)

    def exposures(self, area: shapely.Geometry) -> list[float]:
        """Of a trooper there, to each zone's enemies. There are none if none can stand there."""
        holders = self._troopers.spread_over(area, _HOLDERS)
        holders = holders.where(holders.is_lowest)
        lookers = (firing_positions(camp.enemies_in(self._camps)) for camp in self._camps)
        return [self._troopers.shots(each, holders).exposure for each in lookers if len(holders.at)]

    def _route(self, start: list[float], goal: Region, **options: Any) -> Any:
        scene, allowance = self._troopers.with_runner(start), self._troopers.allowance
        return self._rules.route(scene, RUNNER, goal.id, allowance=allowance, **options)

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
        if not self._rules.stand(self._troopers.with_runner(start), RUNNER).legal:
            return
        cost = 0.0
        if path:
            if not (move := self._troopers.move(start, path)).legal:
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
