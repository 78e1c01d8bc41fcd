"""Sight from many positions at once, as arrays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.rays.shapes import Floats
from geom.referee.elsewhere import Elsewhere
from geom.rulings import Game, Referee, Scene
from geom.rulings.sight_matrix import Arrays, SightArrays, arrays_of


class SightAt(SightArrays):
    """Positions by other models: what the model would see from each position."""

    incoming: SightArrays
    """The same the other way: what each other model would see of it."""
    distance: Floats
    positions: Floats
    """(n, 3): where it would stand."""
    fits: NDArray[np.bool_]
    """(n,): whether it could be put there."""


def ask_sight_at(
    rules: Game,
    scene: Scene,
    source: object,
    positions: ArrayLike,
    *,
    others: Iterable[str] | None,
    facings: object,
    threads: int | None,
) -> SightAt:
    referee = Referee(rules, scene)
    elsewhere = Elsewhere.read(referee, source, positions, facings, threads)
    models = [*map(referee.on_the_table, elsewhere.read_others(others))]
    view, ids = elsewhere.view(models), tuple(model.id for model in models)
    arrays, shape = arrays_of(rules, view), (len(elsewhere), len(ids))
    outgoing = _one_way(arrays | {"distance": view.each_way(rules.distance(view))}, 0, shape)
    return SightAt(
        ids=ids,
        levels=rules.levels,
        **outgoing,
        positions=elsewhere.positions,
        fits=elsewhere.fits,
        incoming=SightArrays(ids=ids, levels=rules.levels, **_one_way(arrays, 1, shape)),
    )


def _one_way(arrays: Arrays, way: int, shape: tuple[int, int]) -> Arrays:
    """From facts that are (pairs, 2), positions by models."""
    return {name: both[:, way].reshape(shape).copy() for name, both in arrays.items()}
