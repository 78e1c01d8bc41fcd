"""The survey of one table. Its models are taken off first, and standard ones stand in."""

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
import shapely

from geom.core.errors import NoRule
from geom.core.reporting import report_progress
from geom.games.registry import name_of, rules_with
from geom.games.rules import Rules
from geom.measure.thresholds import within
from geom.referee.answers import Caution, plain
from geom.referee.formation import DEPLOYMENT, OBJECTIVE
from geom.referee.movement import Movement
from geom.scene.scene import Scene, packed_scene
from geom.scene.unread import refuse_partly_read
from geom.surveys.balance import tilt_of
from geom.surveys.objectives import Objective, Race
from geom.surveys.open_lanes import OpenLane, longest_lanes
from geom.surveys.sampling import Troopers
from geom.surveys.zones import Camp, Zone, deployed, regions_of

T = TypeVar("T")

OBSTRUCTS = 0.5
"""A piece this tall is large enough to obstruct sight."""

_CELLS, _SAMPLED_CELLS = 1300, 600
_NO_MOVES = Caution("no-routes", "The game has no rules for moves, so no route has a cost.")


class Threat(NamedTuple):
    """What a trooper is assumed to do in the first turn: move so far, and then shoot so far."""

    move: float
    range: float


class Report(NamedTuple):
    name: str
    game: str
    balance: float
    favours: str | None
    tilt: str
    first_turn: Threat
    zones: list[Zone]
    objectives: list[Objective]
    lanes: list[OpenLane]
    cell: float
    coverage: float
    obstructing: float
    advice: tuple[float, float] | None
    follows_advice: bool | None
    warnings: list[Caution]

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = plain(self)
        return fields


def report(scene: Scene, name: str, game: Rules | str | None) -> Report:
    rules = rules_with(game or scene.game, {})
    if rules.measured_in != "in":
        raise NoRule(f"{rules.title} is not played on open terrain. Survey it under another game.")
    refuse_partly_read(packed_scene(scene))
    empty, warnings = deployed(scene)
    regions, goals = regions_of(empty, DEPLOYMENT), regions_of(empty, OBJECTIVE)
    step = _counter(name, len(regions) * (2 + len(goals)) + 2)
    troopers = Troopers(rules, empty)
    cell = round(max(math.sqrt(math.prod(scene.table) / _CELLS), 1), 1)
    table = troopers.all_over(max(math.sqrt(math.prod(scene.table) / _SAMPLED_CELLS), 1))
    camps = [step(Camp(troopers, region)) for region in regions]
    zones = [step(camp.surveyed(camps, table)) for camp in camps]

    race = Race(troopers, camps, goals)
    if rules.class_for(Movement) is not Movement:
        for camp, goal in itertools.product(camps, goals):
            race.search(camp, goal)
            step(None)
    elif goals:
        warnings.append(_NO_MOVES)
    objectives = [race.result(goal) for goal in goals]

    lanes = step(longest_lanes(troopers))
    tilt = tilt_of(zones, [camp.area.area for camp in camps], objectives)
    obstructing, advice = step(_coverage(scene, OBSTRUCTS)), rules.terrain_advice
    follows = advice and bool(within(advice[0], obstructing) and within(obstructing, advice[1]))
    return Report(
        name=name,
        game=name_of(game) if isinstance(game, Rules) else game or scene.game,
        balance=tilt.balance,
        favours=tilt.favours,
        tilt=tilt.sentence,
        first_turn=Threat(float(rules.first_turn.move), float(rules.first_turn.range)),
        zones=zones,
        objectives=objectives,
        lanes=lanes,
        cell=cell,
        coverage=_coverage(scene, 0),
        obstructing=obstructing,
        advice=advice,
        follows_advice=follows,
        warnings=warnings,
    )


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
