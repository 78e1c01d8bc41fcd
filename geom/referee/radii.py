"""Distances from a model, unit, spot or landmark to other models, as a game measures."""

from collections.abc import Sequence

import numpy as np

from geom.jit.structs import Records
from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.measure.landmarks import Landmark
from geom.measure.rims import far_sides
from geom.rays.shapes import Floats
from geom.rays.volumes import pack
from geom.referee.referee import Referee
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import joined, spots_at
from geom.sight.facts import every_pair

Origin = Records | Landmark
"""Some bodies, of which the nearest counts; or a landmark."""

_NO_OUTLINES = pack([])


def to_near_sides(
    referee: Referee, origin: Origin, models: Sequence[Model], bodies: Records | None = None
) -> Floats:
    """(n,): to the nearest part of each base. Stand-ins must be given their `bodies`."""
    bodies = referee.bodies_of(models) if bodies is None else bodies
    if isinstance(origin, Landmark):
        return _each_to_each(referee, spots_at(origin.nearest_to_bases(models, bodies)), bodies)
    return _from_the_nearest(referee, origin, bodies)


def to_far_sides(
    referee: Referee, origin: Origin, models: Sequence[Model], bodies: Records | None = None
) -> Floats:
    """(n,): to the farthest part of each base. Stand-ins must be given their `bodies`."""
    bodies = referee.bodies_of(models) if bodies is None else bodies
    if isinstance(origin, Landmark):
        points = far_sides(bodies, bodies[:0], origin.zones.volumes)
        return _each_to_each(referee, spots_at(origin.nearest_to_points(points["at"])), points)
    return _from_the_nearest(referee, origin, far_sides(bodies, origin, _NO_OUTLINES))


def _from_the_nearest(referee: Referee, sources: Records, targets: Records) -> Floats:
    pairs = every_pair(np.arange(len(sources)), len(sources) + np.arange(len(targets)))
    distances = _distances(referee, joined([sources, targets]), pairs)
    return np.asarray(distances.reshape(len(sources), len(targets)).min(axis=0))


def _each_to_each(referee: Referee, sources: Records, targets: Records) -> Floats:
    pairs = np.arange(2 * len(sources)).reshape(2, -1).T
    return _distances(referee, joined([sources, targets]), np.ascontiguousarray(pairs))


def _distances(referee: Referee, bodies: Records, pairs: Indices) -> Floats:
    if not len(pairs):
        return np.empty(0)
    view = referee.view(BodyBatch(referee.packed, bodies), pairs, 1)
    return view.outward(referee.rules.distance(view)).astype(float)
