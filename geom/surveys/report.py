"""The survey of one table. Its models are taken off first, and standard ones stand in."""

import itertools
import math
from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

import numpy as np
import shapely

from geom.core.errors import NoRule
from geom.core.reporting import report_progress
from geom.core.tolerances import KERB
from geom.games.registry import name_of, rules_with
from geom.games.rules import Rules
from geom.measure.thresholds import within
from geom.referee.answers import Caution, plain
from geom.referee.formation import DEPLOYMENT, OBJECTIVE
from geom.referee.movement import Movement
from geom.scene.region import Region
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.scene.unread import refuse_partly_read
from geom.surveys.balance import tilt_of
from geom.surveys.narrow_gaps import NarrowGap, narrow_gaps
from geom.surveys.objectives import Objective, Race
from geom.surveys.open_lanes import OpenLane, long_shots_of
from geom.surveys.quality import rating_of
from geom.surveys.sampling import Troopers
from geom.surveys.trooper import Trooper
from geom.surveys.unreached import CutOff, cut_off
from geom.surveys.zones import Camp, Zone, deployed, regions_of, side_of

T = TypeVar("T")

OBSTRUCTS = 0.5
"""A piece this tall is large enough to obstruct sight."""

_CELLS, _SAMPLED_CELLS, _MIDDLE = 1300, 600, 16
_NO_MOVES = Caution("no-routes", "The game has no rules for moves, so no way is sought.")
_NOTHING_HIDES = Caution(
    "nothing-hides",
    "No long shot is hindered: in this game, these areas hide nothing. Give the pieces walls, or "
    "survey them under a game in which footprints block.",
)


class Threat(NamedTuple):
    """What a trooper is assumed to do in the first turn: move so far, and then shoot so far."""

    move: float
    range: float


class Report(NamedTuple):
    name: str
    game: str
    score: float
    worst: str
    quality: float
    balance: float
    favours: str | None
    tilt: str
    base: float
    first_turn: Threat
    zones: list[Zone]
    objectives: list[Objective]
    lanes: list[OpenLane]
    long_shots: float
    gaps: list[NarrowGap] | None
    cut_off: list[CutOff] | None
    cell: float
    coverage: float
    obstructing: float
    advice: tuple[float, float] | None
    follows_advice: bool | None
    warnings: list[Caution]

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = plain(self)
        return fields


def report(
    scene: Scene, name: str, game: Rules | str | None, trooper: Trooper = Trooper()
) -> Report:
    rules = rules_with(game or scene.game, {})
    if rules.measured_in != "in":
        raise NoRule(f"{rules.title} is not played on open terrain. Survey it under another game.")
    refuse_partly_read(packed_scene(scene))
    empty, warnings = deployed(scene)
    regions, goals = regions_of(empty, DEPLOYMENT), regions_of(empty, OBJECTIVE)
    step = _counter(name, len(regions) * (2 + len(goals)) + 3)
    troopers = Troopers(rules, empty, trooper)
    table = troopers.all_over(max(math.sqrt(math.prod(scene.table) / _SAMPLED_CELLS), 1))
    camps = [step(Camp(troopers, region)) for region in regions]
    zones = [step(camp.surveyed(camps, table)) for camp in camps]

    has_moves = rules.class_for(Movement) is not Movement
    race, barred = Race(troopers, camps, [*goals, *regions]), None
    if has_moves:
        for camp, goal in itertools.product(camps, goals):
            race.search(camp, goal)
            step(None)
        barred = _missing_route(race, regions, goals)
    elif goals or trooper.base:
        warnings.append(_NO_MOVES)
    objectives = [race.result(goal) for goal in goals]

    lanes = step(long_shots_of(troopers, [zone.footprint for zone in regions]))
    areas = [camp.area.area / math.prod(scene.table) for camp in camps]
    tilt = tilt_of(zones, areas, objectives)
    rating = rating_of(tilt, zones, areas, _exposures(race, objectives, troopers), lanes, barred)
    is_asked = has_moves and trooper.base
    gaps, places = step(
        (narrow_gaps(troopers.opened), cut_off(troopers.opened, camps))
        if is_asked
        else (None, None)
    )
    obstructing, advice = _coverage(scene, OBSTRUCTS), rules.terrain_advice
    follows = advice and bool(within(advice[0], obstructing) and within(obstructing, advice[1]))
    if lanes.exposure == 1 and any(map(_is_only_a_tall_area, scene.terrain.values())):
        warnings.append(_NOTHING_HIDES)
    return Report(
        name=name,
        game=name_of(game) if isinstance(game, Rules) else game or scene.game,
        score=tilt.balance * rating.quality,
        worst=rating.worst,
        quality=rating.quality,
        balance=tilt.balance,
        favours=tilt.favours,
        tilt=tilt.sentence,
        base=2 * troopers.radius,
        first_turn=Threat(troopers.first_move, troopers.range),
        zones=zones,
        objectives=objectives,
        lanes=lanes.longest,
        long_shots=lanes.exposure,
        gaps=gaps,
        cut_off=places,
        cell=round(max(math.sqrt(math.prod(scene.table) / _CELLS), 1), 1),
        coverage=_coverage(scene, 0),
        obstructing=obstructing,
        advice=advice,
        follows_advice=follows,
        warnings=warnings,
    )


def _missing_route(race: Race, zones: list[Region], goals: list[Region]) -> str | None:
    """From any side to an objective, or from the first side to any other's zones."""
    first, *others = sides = [*dict.fromkeys(map(side_of, zones))]
    for goal, side in itertools.product(goals, sides):
        if not race.has_route(side, goal):
            up = race.floor_of(goal)
            where = f"the objective {goal.id}" + f", which lies {up:.1f} in up" * (up > KERB)
            return f"No route was found from the zone of {side} to {where}."
    for side in others:
        if not any(race.has_route(first, zone) for zone in zones if side_of(zone) == side):
            return f"No route was found from the zone of {first} to that of {side}."
    return None


def _exposures(race: Race, objectives: list[Objective], troopers: Troopers) -> dict[str, float]:
    """The mean on each objective that can be held. With none, the middle is fought over."""
    figures = {
        o.id: [a.exposure for a in o.approaches if a.exposure is not None] for o in objectives
    }
    if not any(figures.values()):
        middle = shapely.box(*np.outer((1 / 3, 2 / 3), troopers.scene.table).flat)
        figures = {"the middle of the table": race.exposures(troopers.ground_over(middle, _MIDDLE))}
    return {name: fmean(each) for name, each in figures.items() if each}


def _is_only_a_tall_area(piece: Terrain) -> bool:
    is_tall = within(OBSTRUCTS, np.ptp(piece.bounds[:, 2]))
    return bool(is_tall and not piece.solid and not piece.is_marker)


def _counter(name: str, steps: int) -> Callable[[T], T]:
    """A function that reports one more step as done, and hands back the step's result."""
    done = itertools.count(1)
    report_progress(name, 0)

    def step(result: T) -> T:
        report_progress(name, next(done) / steps)
        return result

    return step


def _coverage(scene: Scene, least_height: float) -> float:
    """The share of the table under pieces that are at least this tall."""
    pieces = [p for p in scene.terrain.values() if within(least_height, np.ptp(p.bounds[:, 2]))]
    table = shapely.box(0, 0, *scene.table)
    covered = shapely.union_all([p.footprint for p in pieces]).intersection(table)
    return float(covered.area / table.area)
