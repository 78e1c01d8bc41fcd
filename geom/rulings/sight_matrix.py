"""Rulings on many pairs at once, as arrays."""

import functools
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.core.tolerances import CONTACT
from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.rays.batches import as_rows, check_finite
from geom.rays.shapes import Floats
from geom.referee.referee import Referee
from geom.scene.packed.standing import EXACT, LOWEST
from geom.sight.facts import View, every_pair

if TYPE_CHECKING:
    from geom.games.rules import Rules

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
        return {
            name: value.to_dict() if isinstance(value, SightArrays) else np.asarray(value).tolist()
            for name, value in vars(self).items()
        }

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.level.shape}: {', '.join(vars(self))}>"


class SightAt(SightArrays):
    """Positions by other models: what the model would see from each position."""

    incoming: SightArrays
    """The same the other way: what each other model would see of it."""
    distance: Floats
    positions: Floats
    """(n, 3): where it would stand."""
    fits: NDArray[np.bool_]
    """(n,): whether it could be put there."""


def sight_matrix(referee: Referee, threads: int | None) -> SightArrays:
    rules, packed = referee.rules, referee.packed
    pairs, order = _each_pair_once(len(packed.models))
    view = referee.both_ways(BodyBatch.of(packed), pairs, threads)
    arrays = {name: found.take(order) for name, found in _arrays(rules, view).items()}
    return SightArrays(tuple(packed.seats), rules.levels, arrays)


@functools.lru_cache(maxsize=2)
def _each_pair_once(count: int) -> tuple[Indices, Indices]:
    """(n, 2) pairs, and where each cell of the matrix is among their facts, there and back."""
    rows, columns = np.triu_indices(count)
    order = np.empty((count, count), np.int64)
    order[columns, rows] = 2 * np.arange(len(rows)) + 1
    order[rows, columns] = 2 * np.arange(len(rows))
    return np.column_stack([rows, columns]), order


def sight_at(
    referee: Referee,
    source: str,
    positions: ArrayLike,
    others: Iterable[str] | None,
    threads: int | None,
) -> SightAt:
    rules, packed = referee.rules, referee.packed
    seat = packed.seats[referee.model(source, "source").id]
    with inside("others"):
        names = [m for m in packed.seats if packed.seats[m] != seat] if others is None else others
        seats = [packed.seat(name) for name in ([names] if parsing.is_single(names) else names)]
    with inside("positions"):
        places, floor = _read_places(positions)
    batch = BodyBatch.of(packed).joined_by(packed.at_each(seat, places, floor, threads))
    stand_ins = slice(len(packed.models), None)
    view = referee.both_ways(
        batch, every_pair(np.arange(len(batch.bodies))[stand_ins], seats), threads
    )
    shape = len(places), len(seats)

    def one_way(arrays: Arrays, way: int) -> Arrays:
        return {name: both[:, way].reshape(shape).copy() for name, both in arrays.items()}

    ids, arrays = tuple(packed.models[s].id for s in seats), _arrays(rules, view)
    distance = {"distance": np.broadcast_to(rules.distance(view), view.pairs.shape)}
    more = {
        "positions": batch.bodies["at"][stand_ins].copy(),
        "fits": BodyBatch(packed, batch.bodies[stand_ins]).fits(referee.scene.table),
        "incoming": SightArrays(ids, rules.levels, one_way(arrays, 1)),
    }
    return SightAt(ids, rules.levels, {**one_way(arrays | distance, 0), **more})


def _arrays(rules: "Rules", view: View) -> Arrays:
    """Each is (pairs, 2): there and back."""
    level, modifier = rules._judged(view)
    own = {name: np.broadcast_to(found, level.shape) for name, found in rules.arrays(view).items()}
    return {
        "visible": level != len(rules.levels) - 1,
        "level": level,
        "modifier": modifier,
    } | own


def _read_places(positions: ArrayLike) -> tuple[Floats, float]:
    given = as_rows(positions, 2, 3)
    check_finite(given)
    places = np.zeros((len(given), 3))
    places[:, : given.shape[1]] = given
    if len(sunk := np.flatnonzero(places[:, 2] < -CONTACT)):
        point = quote(given[sunk[0]].tolist())
        raise BadValue(f"{point} is below the table. Give a z of 0 or more.", int(sunk[0]))
    return places, EXACT if given.shape[1] == 3 else LOWEST
