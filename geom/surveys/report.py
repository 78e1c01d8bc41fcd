"""The survey of one table. Its models are taken off first, and standard ones stand in."""

import dataclasses
import itertools
import math
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core.errors import NoRule
from geom.games.registry import rules_with
from geom.games.rules import Rules
from geom.measure.thresholds import within
from geom.referee.answers import Caution, plain
from geom.rulings.viewshed import Viewshed
from geom.scene.positions import XYZ
from geom.scene.region import Region
from geom.scene.scene import Scene

OBSTRUCTS = 0.5
"""A piece this tall is large enough to obstruct sight."""

_CELLS = 1300
_LANE_ENDS = 200
_LANES = 3
_LANES_APART = 6


class Zone(NamedTuple):
    id: str
    side: str
    sees: float
    """The share of the table's places that are seen from somewhere in it."""
    sees_on_average: float
    """The share that is seen from one place in it."""
    hidden: float
    """The share of its own places that no other side's zone sees."""


class OpenLane(NamedTuple):
    length: float
    start: XYZ
    end: XYZ


class Report(NamedTuple):
    name: str
    game: str
    cell: float
    coverage: float
    obstructing: float
    advice: tuple[float, float] | None
    follows_advice: bool | None
    balance: float
    zones: list[Zone]
    lanes: list[OpenLane]
    warnings: list[Caution]

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = plain(self)
        return fields


def report(scene: Scene, name: str, game: str | None) -> Report:
    rules = rules_with(game or scene.game, {})
    if rules.measured_in != "in":
        raise NoRule(f"{rules.title} is not played on open terrain. Survey it under another game.")
    empty, warnings = deployed(scene)
    cell = round(max(math.sqrt(math.prod(scene.table) / _CELLS), 1), 1)
    regions = deployment_zones(empty)
    views = [rules.viewshed(empty, region.id, cell=cell) for region in regions]
    zones = [_zone(region, regions, views) for region in regions]
    obstructing, advice = _coverage(scene, OBSTRUCTS), rules.terrain_advice
    follows = advice and bool(within(advice[0], obstructing) and within(obstructing, advice[1]))
    return Report(
        name=name,
        game=game or scene.game,
        cell=cell,
        coverage=_coverage(scene, 0),
        obstructing=obstructing,
        advice=advice,
        follows_advice=follows,
        balance=_balance(zones),
        zones=zones,
        lanes=_lanes(empty, rules, views[0]),
        warnings=warnings,
    )


def deployed(scene: Scene) -> tuple[Scene, list[Caution]]:
    """The scene without models. If it lacks zones for two sides, each end's quarter is one."""
    empty, zones = scene.remove(*scene.models), deployment_zones(scene)
    if len({_side(zone) for zone in zones}) > 1:
        return empty, []
    width, depth = scene.table
    quarters = []
    for name, y in ("south", 0), ("north", 0.75 * depth):
        outline = shapely.box(0, y, width, y + depth / 4).exterior.coords[:4]
        quarters.append({"id": f"({name})", "kind": "deployment", "outline": outline})
    caution = Caution("no-zones", "It lacks zones for two sides, so each end's quarter is used.")
    return empty.remove(*(zone.id for zone in zones)).add(regions=quarters), [caution]


def deployment_zones(scene: Scene) -> list[Region]:
    return [region for region in scene.regions.values() if region.kind == "deployment"]


def _side(zone: Region) -> str:
    return zone.side or zone.id


def _coverage(scene: Scene, least_height: float) -> float:
    """The share of the table under pieces that are at least this tall."""
    pieces = [p for p in scene.terrain.values() if within(least_height, np.ptp(p.bounds[:, 2]))]
    table = shapely.box(0, 0, *scene.table)
    covered = shapely.union_all([p.footprint for p in pieces]).intersection(table)
    return float(covered.area / table.area)


def _zone(region: Region, regions: list[Region], views: list[Viewshed]) -> Zone:
    own = views[regions.index(region)]
    enemies = [v for r, v in zip(regions, views, strict=True) if _side(r) != _side(region)]
    is_unseen = sum(view.seen_by for view in enemies) == np.zeros(len(own.places))
    is_inside = shapely.intersects_xy(region.footprint, own.places[:, :2])
    hidden = (is_unseen & is_inside).sum() / max(is_inside.sum(), 1)
    average = own.seen_by.sum() / max(len(own.places) * len(own.sources), 1)
    return Zone(region.id, _side(region), own.share_seen, float(average), float(hidden))


def _balance(zones: list[Zone]) -> float:
    """1, less the greatest difference between two sides in what they see or in what is hidden."""
    sides = [[zone for zone in zones if zone.side == side] for side in {z.side for z in zones}]
    means = [np.mean([(z.sees, z.sees_on_average, z.hidden) for z in own], axis=0) for own in sides]
    return float(1 - np.ptp(means, axis=0).max())


def _lanes(empty: Scene, rules: Rules, view: Viewshed) -> list[OpenLane]:
    """The longest shots with clear sight both ways, between a spread of the lowest places."""
    grid = np.stack([view.grid(axis) for axis in view.places.T], axis=-1)
    stride = math.sqrt(grid[..., 0].size / _LANE_ENDS)
    inner = _inset(grid)
    spreads = (np.linspace(0, n - 1, math.ceil(n / stride)) for n in inner.shape[:2])
    rows, columns = (np.unique(spread.round().astype(int)) for spread in spreads)
    ends = inner[np.ix_(rows, columns)].reshape(-1, 3)
    ends = ends[~np.isnan(ends[:, 0])]
    crowd = empty.add(models=[{"id": f"\0{i}", "at": at} for i, at in enumerate(ends)])
    is_clear = dataclasses.replace(rules, models_block=False).sight_matrix(crowd).level == 0
    lengths = np.triu(np.linalg.norm(ends[:, None] - ends, axis=-1) * (is_clear & is_clear.T))
    lanes: list[OpenLane] = []
    longest_first = np.argsort(-lengths, None, "stable")
    for i, j in np.column_stack(np.unravel_index(longest_first, lengths.shape)):
        lane = OpenLane(float(lengths[i, j]), tuple(ends[i].tolist()), tuple(ends[j].tolist()))
        if not lane.length or len(lanes) == _LANES:
            break
        if not any(_is_alongside(lane, other) for other in lanes):
            lanes.append(lane)
    return lanes


def _inset(grid: np.ndarray) -> np.ndarray:
    """The grid without the rim of cells in which no base is wholly on the table."""
    is_place = ~np.isnan(grid[..., 0])
    return np.asarray(grid[np.ix_(is_place.any(axis=1), is_place.any(axis=0))])


def _is_alongside(lane: OpenLane, other: OpenLane) -> bool:
    either_way = itertools.permutations(other[1:])
    gaps = (max(math.dist(lane.start, a), math.dist(lane.end, b)) for a, b in either_way)
    return min(gaps) < _LANES_APART
