"""Sight between pairs of models, as arrays."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.referee.arrays import ArrayAnswer
from geom.rulings import Game, Referee, Scene
from geom.sight.facts import View, every_pair

Arrays = dict[str, NDArray[Any]]


class SightArrays(ArrayAnswer):
    """Arrays of one shape. `level` indexes `levels`. A game may add arrays of its own."""

    levels: tuple[str, ...]
    visible: NDArray[np.bool_]
    level: NDArray[np.int8]
    modifier: NDArray[np.int8]


class SightMatrix(SightArrays):
    sources: tuple[str, ...]
    """The ids of the rows."""
    targets: tuple[str, ...]
    """The ids of the columns, as `ids` is."""


@functools.lru_cache(maxsize=2)
def _each_pair_once(count: int) -> tuple[Indices, Indices]:
    """(n, 2) pairs, and where each cell of the matrix is among their facts, there and back."""
    rows, columns = np.triu_indices(count)
    order = np.empty((count, count), np.int64)
    order[columns, rows] = 2 * np.arange(len(rows)) + 1
    order[rows, columns] = 2 * np.arange(len(rows))
    return np.column_stack([rows, columns]), order


def arrays_of(rules: Game, view: View) -> Arrays:
    """The arrays of sight, by name. Each is (pairs, 2): source to target, and back."""
    level, modifier = rules._judged(view)
    own = {name: np.broadcast_to(found, level.shape) for name, found in rules.arrays(view).items()}
    visible = level != len(rules.levels) - 1
    return {"visible": visible, "level": level, "modifier": modifier} | own


def _among(referee: Referee, seats: Indices | None, threads: int | None) -> Arrays:
    """Between each two of some models, or of all. Each pair is judged once, both ways."""
    pairs, order = _each_pair_once(len(referee.packed.models if seats is None else seats))
    batch = BodyBatch.of(referee.packed)
    view = referee.both_ways(batch, pairs if seats is None else seats[pairs], threads)
    return {name: found.take(order) for name, found in arrays_of(referee.rules, view).items()}


def _between(referee: Referee, rows: Indices, columns: Indices, threads: int | None) -> Arrays:
    """Only the pairs that are asked about both ways are judged both ways."""
    shared, in_rows, in_columns = np.intersect1d(rows, columns, True, return_indices=True)
    block, is_one_way = np.ix_(in_rows, in_columns), np.ones((len(rows), len(columns)), bool)
    is_one_way[block] = False
    pairs = every_pair(rows, columns).compress(is_one_way.ravel(), axis=0)
    view = referee.view(BodyBatch.of(referee.packed), pairs, threads)
    arrays = {}
    for name, found in arrays_of(referee.rules, view).items():
        arrays[name] = np.empty(is_one_way.shape, found.dtype)
        arrays[name][is_one_way] = found[:, 0]
    for name, found in _among(referee, shared, threads).items() if len(shared) else ():
        arrays[name][block] = found
    return arrays


def ask_sight_matrix(
    rules: Game, scene: Scene, *, sources: object, targets: object, threads: int | None
) -> SightMatrix:
    referee = Referee(rules, scene)
    seats = referee.packed.seats
    rows, columns = (
        tuple(seats if names is None else (model.id for model in referee.group(names, key)))
        for key, names in (("sources", sources), ("targets", targets))
    )
    if sources is None and targets is None:
        arrays = _among(referee, None, threads)
    else:
        firsts, seconds = (np.array([*map(seats.get, ids)], np.int64) for ids in (rows, columns))
        arrays = _between(referee, firsts, seconds, threads)
    return SightMatrix(ids=columns, levels=rules.levels, **arrays, sources=rows, targets=columns)
