"""Sight between all pairs of models, as arrays."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.referee.answers import plain
from geom.rulings import Game, Referee, Scene
from geom.sight.facts import View

Arrays = dict[str, NDArray[Any]]


class SightArrays:
    """Arrays of one shape. `level` indexes `levels`. A game may add arrays of its own."""

    ids: tuple[str, ...]
    levels: tuple[str, ...]
    visible: NDArray[np.bool_]
    level: NDArray[np.int8]
    modifier: NDArray[np.int8]

    def __init__(
        self, ids: tuple[str, ...], levels: tuple[str, ...], arrays: Mapping[str, object]
    ) -> None:
        vars(self).update(ids=ids, levels=levels, **arrays)

    def to_dict(self) -> dict[str, Any]:
        """As plain data that `json.dumps` takes."""
        return self._as_plain(self._fields)

    def _as_plain(self, names: Iterable[str]) -> dict[str, Any]:
        found = {name: getattr(self, name, ()) for name in names}
        return {
            name: value.to_dict() if isinstance(value, SightArrays) else plain(value)
            for name, value in found.items()
        }

    @property
    def _fields(self) -> tuple[str, ...]:
        return tuple(self._arrays)

    @property
    def _arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __getstate__(self) -> dict[str, Any]:
        return self._arrays

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.level.shape}: {', '.join(self._arrays)}>"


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


def ask_sight_matrix(rules: Game, scene: Scene, *, threads: int | None) -> SightArrays:
    referee = Referee(rules, scene)
    packed = referee.packed
    pairs, order = _each_pair_once(len(packed.models))
    view = referee.both_ways(BodyBatch.of(packed), pairs, threads)
    arrays = {name: found.take(order) for name, found in arrays_of(rules, view).items()}
    return SightArrays(tuple(packed.seats), rules.levels, arrays)
