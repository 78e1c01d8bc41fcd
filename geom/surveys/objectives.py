"""Objectives: what it costs each zone to get to one, and how exposed a trooper is there."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.measure.body_batch import Flags
from geom.measure.landmarks import Landmark
from geom.measure.symmetries import Symmetry, symmetries_of
from geom.moves.search.goals import are_level_with
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.scene.region import Region
from geom.scene.scene import packed_scene
from geom.surveys.roaming import Roaming
from geom.surveys.sampling import RUNNER, Samples, Troopers, grown
from geom.surveys.zones import Camp, firing_positions

_STARTS, _STARTS_APART = 3, 4
_WORTH_A_SEARCH = 2
"""Another start is tried only if it might save this many inches for each that has been tried."""
_MORE_STARTS, _DETOUR = 12, 3
"""More are tried while the cheapest route is this many times as long as their straight way."""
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
        self._searched: set[tuple[str, str]] = set()
        self._found: set[tuple[str, str]] = set()
        self._roaming = Roaming(troopers)

    def search(self, camp: Camp, goal: Region, *, any_will_do: bool = False) -> None:
        """From a few of the zone's nearest places; and from others, if those are shut in or the way
        from them is far round."""
        self._searched.add((camp.id, goal.id))
        starts = self._starts(camp, goal)
        for tried, (start, least) in enumerate(itertools.islice(starts, _STARTS)):
            is_enough = any_will_do and self._is_known(camp, goal)
            if is_enough or least + tried * _WORTH_A_SEARCH >= self._cost(camp, goal):
                return
            if self._touch(np.array([start]), goal)[0]:
                self._try_everywhere(start, [])
                return
            self._try_everywhere(start, self._route(start, goal).waypoints)
        if not self._is_known(camp, goal):
            self._search_from_anywhere(camp, goal)
        for start, least in itertools.islice(starts, _MORE_STARTS * (not any_will_do)):
            if _DETOUR * (least + _WORTH_A_SEARCH) < self._cost(camp, goal) < math.inf:
                self._try_everywhere(start, self._route(start, goal).waypoints)

    def has_route(self, side: str, goal: Region) -> bool:
        """Whether any way is found from any of a side's zones, even by opening doors."""
        own = [camp for camp in self._camps if camp.side == side]
        for camp in own:
            if not self._is_known(camp, goal) and (camp.id, goal.id) not in self._searched:
                self.search(camp, goal, any_will_do=True)
            if self._is_known(camp, goal):
                return True
        has_shut_doors = self._troopers.opened is not self._troopers
        return has_shut_doors and self._with_doors_open.has_route(side, goal)

    @lazy
    def _with_doors_open(self) -> "Race":
        return Race(self._troopers.opened, self._camps, self._goals)

    def _is_known(self, camp: Camp, goal: Region) -> bool:
        """Whether a way is known. One that is too long for a search has no cost."""
        return (camp.id, goal.id) in self._costs or (camp.id, goal.id) in self._found

    def _search_from_anywhere(self, camp: Camp, goal: Region) -> None:
        """From the nearest of the zone's places on the ground that lead there at all."""
        places = self._roaming.places
        is_goal, gaps = self._touch(places, goal, SPACING), self._gaps(places, goal)
        starts = self._roaming.starts_for(is_goal, camp.area, gaps)
        for start in itertools.islice(starts, _STARTS):
            route = self._route(start, goal, actions=self._troopers.most_actions)
            self._try_everywhere(start, route.waypoints)
            if all(reason.code != "no-route" for reason in route.reasons):
                self._found.add((camp.id, goal.id))
                return

    def floor_of(self, goal: Region) -> float:
        """A counter's height; and 0 for any other."""
        return Landmark.of(goal, packed_scene(self._scene).terrain).bottom

    def result(self, goal: Region) -> Objective:
        approaches = [
            Approach(camp.id, self._costs.get((camp.id, goal.id)), exposure)
            for camp, exposure in itertools.zip_longest(
                self._camps, self.exposures(self._holders(goal))
            )
        ]
        return Objective(goal.id, approaches)

    def exposures(self, holders: Samples) -> list[float]:
        """To each zone's enemies. With no places, there are none."""
        lookers = (firing_positions(camp.enemies_in(self._camps)) for camp in self._camps)
        return [self._troopers.shots(each, holders).exposure for each in lookers if len(holders.at)]

    def _holders(self, goal: Region) -> Samples:
        """Where a trooper touches it: all over it, on the lowest floor; or all round a counter, on
        its own."""
        troopers = self._troopers
        if not goal.is_counter:
            holders = troopers.spread_over(grown(goal.footprint, troopers.radius), _HOLDERS)
            return holders.where(holders.is_lowest)
        turns = np.linspace(0, 2 * math.pi, _HOLDERS, endpoint=False)
        ways = np.column_stack([np.cos(turns), np.sin(turns)])
        reach = grown(goal.footprint, troopers.radius + CONTACT / 2)
        afar = shapely.points(goal.middle[:2] + ways * reach.length / 4)
        holders = troopers.at(shapely.get_coordinates(shapely.shortest_line(reach, afar))[::2])
        return holders.where(self._touch(holders.at, goal, math.inf))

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
        goals = [goal for goal in self._goals if self._touch(end, goal)[0]]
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

    def _touch(self, places: Floats, goal: Region, within: float = CONTACT) -> Flags:
        """As in `route`, a counter is met only on its own floor."""
        is_near = np.asarray(self._gaps(places, goal) <= within)
        if not goal.is_counter:
            return is_near
        return is_near & are_level_with(self.floor_of(goal), places, 2 * self._troopers.radius)

    def _gaps(self, places: Floats, goal: Region) -> Floats:
        centres = shapely.distance(goal.footprint, shapely.points(places[:, :2]))
        return np.asarray(centres - self._troopers.radius)
