"""Compares the sides, and says what tilts the table most."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from geom.measure.body_batch import Flags
from geom.surveys.objectives import Objective
from geom.surveys.zones import Zone

EVEN = 0.95
"""A table whose balance is this or more favours nobody."""

_SHARE_MARGIN, _SAFE_MARGIN, _ROUTE_MARGIN = 0.01, 0.02, 1.0
"""So small a difference may come from a sampled place or two, or from the search for routes."""
_LOW_EXPOSURE, _SHORT_ROUTE = 0.25, 12
"""Smaller figures are compared as a share of these, so that trifles do not tilt a table."""

_SAFER = "{best:.0%} of its zone is safe from a first-turn shot, against {worst:.0%} for {other}"
_COVERED = "its zone has more cover, and is {best:.0%} exposed against {worst:.0%} for {other}"
_SEES = "a trooper in its zone sees {best:.0%} of the table, against {worst:.0%} for {other}"
_NEARER = "its routes to the objectives average {best:.1f} in, against {worst:.1f} for {other}"
_REACHES = "it has a route to {best:.0%} of the objectives, against {worst:.0%} for {other}"
_SHELTERED = "it is {best:.0%} exposed on the objectives, against {worst:.0%} for {other}"


class Edge(NamedTuple):
    """What the best placed side has over the worst placed, in one respect."""

    size: float
    side: str
    text: str


class Tilt(NamedTuple):
    balance: float
    favours: str | None
    sentence: str


def tilt_of(zones: list[Zone], areas: list[float], objectives: list[Objective]) -> Tilt:
    """`areas` are those of the zones, by which a side that has several is averaged."""
    edge = max(_edges(zones, areas, objectives), key=lambda each: each.size)
    if round(balance := 1 - edge.size, 2) >= EVEN:
        return Tilt(balance, None, "Nothing tilts the table much towards any side.")
    return Tilt(balance, edge.side, f"The table favours {edge.side}: {edge.text}.")


def mean_by_side(zones: list[Zone], areas: list[float], figures: Any) -> dict[str, float]:
    """From one figure for each zone."""
    own = _zones_by_side(zones)
    return {side: float(np.average(figures, weights=own[side] * areas)) for side in own}


def _zones_by_side(zones: list[Zone]) -> dict[str, Flags]:
    sides = np.array([zone.side for zone in zones])
    return {zone.side: sides == zone.side for zone in zones}


def _edges(zones: list[Zone], areas: list[float], objectives: list[Objective]) -> Iterator[Edge]:
    own, by_side = _zones_by_side(zones), functools.partial(mean_by_side, zones, areas)
    yield _edge(by_side([zone.safe for zone in zones]), _SAFER, margin=_SAFE_MARGIN)
    exposures = by_side([zone.exposure for zone in zones])
    yield _edge(exposures, _COVERED, less_is_better=True, out_of=_LOW_EXPOSURE)
    yield _edge(by_side([zone.sees_on_average for zone in zones]), _SEES)
    if not objectives:
        return
    # (objectives, zones), and NaN for None.
    costs = np.array([[each.cost for each in o.approaches] for o in objectives], float)
    exposed = np.array([[each.exposure for each in o.approaches] for o in objectives], float)
    cheapest = {side: np.fmin.reduce(costs[:, is_own], axis=1) for side, is_own in own.items()}
    yield _edge({side: float(np.isfinite(c).mean()) for side, c in cheapest.items()}, _REACHES)
    if (all_reach := np.isfinite([*cheapest.values()]).all(axis=0)).any():
        means = {side: float(each[all_reach].mean()) for side, each in cheapest.items()}
        yield _edge(means, _NEARER, less_is_better=True, out_of=_SHORT_ROUTE, margin=_ROUTE_MARGIN)
    if (can_be_held := np.isfinite(exposed[:, 0])).any():
        # It counts half, since the enemy will have moved on by the time that a trooper is there.
        means = by_side(exposed[can_be_held].mean(axis=0))
        yield _edge(means, _SHELTERED, less_is_better=True, out_of=2)


def _edge(
    figures: dict[str, float],
    text: str,
    *,
    less_is_better: bool = False,
    out_of: float = 1.0,
    margin: float = _SHARE_MARGIN,
) -> Edge:
    """Its size is the difference less the margin, over the greater figure, or `out_of` if more."""
    worst, *_, best = sorted(figures, key=figures.__getitem__, reverse=less_is_better)
    size = max(abs(figures[best] - figures[worst]) - margin, 0) / max(*figures.values(), out_of)
    return Edge(size, best, text.format(best=figures[best], worst=figures[worst], other=worst))
