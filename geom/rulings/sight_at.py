"""Sight from many positions at once, as arrays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.core.tolerances import CONTACT
from geom.measure.body_batch import BodyBatch
from geom.measure.footing import Fault
from geom.rays.batches import as_rows, check_finite
from geom.rays.shapes import Floats
from geom.referee.standing import Standing
from geom.rulings import Game, Referee, Scene
from geom.rulings.sight_matrix import Arrays, SightArrays, arrays_of
from geom.scene.packed.floor_finding import EXACT, LOWEST
from geom.sight.facts import every_pair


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
    threads: int | None,
) -> SightAt:
    referee = Referee(rules, scene)
    packed = referee.packed
    seat = packed.seats[referee.model(source, "source").id]
    with inside("others"):
        names = [m for m in packed.seats if packed.seats[m] != seat] if others is None else others
        if not isinstance(names, Iterable) and not parsing.is_single(names):
            raise BadValue(f'{quote(names)} is not a list of ids. Write ["a", "b"].')
        seats = [packed.seat(name) for name in ([names] if parsing.is_single(names) else names)]
    with inside("positions"):
        places, floor = _read_places(positions)
    batch = BodyBatch.of(packed).joined_by(packed.at_each(seat, places, floor, threads))
    stand_ins = slice(len(packed.models), None)
    pairs = every_pair(np.arange(len(batch.bodies))[stand_ins], seats)
    view = referee.both_ways(batch, pairs, threads)
    shape = len(places), len(seats)

    def one_way(arrays: Arrays, way: int) -> Arrays:
        return {name: both[:, way].reshape(shape).copy() for name, both in arrays.items()}

    ids, arrays = tuple(packed.models[s].id for s in seats), arrays_of(rules, view)
    distance = {"distance": np.broadcast_to(rules.distance(view), view.pairs.shape)}
    faults = Standing(referee, packed.models[seat]).faults(batch.bodies[stand_ins])
    more = {
        "positions": batch.bodies["at"][stand_ins].copy(),
        "fits": faults[:, 0] == Fault.NONE,
        "incoming": SightArrays(ids, rules.levels, one_way(arrays, 1)),
    }
    return SightAt(ids, rules.levels, {**one_way(arrays | distance, 0), **more})


def _read_places(positions: ArrayLike) -> tuple[Floats, float]:
    given = as_rows(positions, 2, 3)
    check_finite(given)
    places = np.zeros((len(given), 3))
    places[:, : given.shape[1]] = given
    if len(sunk := np.flatnonzero(places[:, 2] < -CONTACT)):
        point = quote(given[sunk[0]].tolist())
        raise BadValue(f"{point} is below the table. Give a z of 0 or more.", int(sunk[0]))
    return places, EXACT if given.shape[1] == 3 else LOWEST
