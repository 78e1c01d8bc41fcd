"""One model, supposed to stand at each of many places while all else stays as it is."""

from collections.abc import Callable, Iterable, Sequence, Sized
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from geom.core import parsing, units
from geom.core.errors import BadValue, inside, quote
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.measure import contact
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.footing import Fault
from geom.measure.gaps import Indices, pairs_near
from geom.rays.batches import as_rows, check_finite
from geom.rays.shapes import Floats
from geom.referee.referee import Referee
from geom.referee.standing import Standing
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.floor_finding import EXACT, LOWEST
from geom.sight.facts import View, every_pair

InMelee = Callable[[Referee, Model, Model | None], Sized]
"""Lists some models, given a source and its target. It may go by who is in close combat with whom,
and by nothing else about where anyone is."""


class Melees(NamedTuple):
    """The places, sorted into groups. Within one, the same models are in close combat."""

    group: Indices
    """(places,). In group 0, the model is near no fight. It may be empty."""
    first: dict[int, int]
    """A place of each group."""


class Elsewhere:
    def __init__(
        self,
        referee: Referee,
        model: Model,
        places: Floats,
        facings: Floats | None = None,
        floor: float = EXACT,
        threads: int | None = 1,
    ) -> None:
        """`places` is (n, 3). `floor` is as `PackedScene.at_each` takes it."""
        packed = referee.packed
        self.referee, self.model, self.threads, self._facings = referee, model, threads, facings
        self.bodies = packed.at_each(packed.seats[model.id], places, floor, threads, facings)
        self.batch = BodyBatch.of(packed).joined_by(self.bodies)
        self.rows = np.arange(len(packed.models), len(self.batch.bodies))
        self._referees: dict[int, Referee] = {}

    @staticmethod
    def read(
        referee: Referee, source: object, positions: ArrayLike, facings: object, threads: int | None
    ) -> "Elsewhere":
        model = referee.model(source, "source")
        with inside("positions"):
            places, floor = _read_places(positions)
        with inside("facings"):
            degrees = None if facings is None else _read_facings(facings, len(places))
        return Elsewhere(referee, model, places, degrees, floor, threads)

    def read_others(self, others: object) -> list[Model]:
        """By default, all the rest of the table. A unit or a side stands for its other models."""
        referee = self.referee
        if others is None:
            return [model for model in referee.packed.models if model is not self.model]
        with inside("others"):
            given = [others] if parsing.is_single(others) else others
            if not isinstance(given, Iterable):
                raise BadValue(f'{quote(others)} is not a list of ids. Write ["a", "b"].')
            names = [*map(parsing.text, given)]
        models, found = referee.packed.by_id, list[Model]()
        for name in names:
            group = () if name in models else referee.group(name, "others")
            found += [models[name]] if name in models else [m for m in group if m is not self.model]
        return found

    def __len__(self) -> int:
        return len(self.bodies)

    @property
    def positions(self) -> Floats:
        return self.bodies["at"].copy()

    @property
    def fits(self) -> Flags:
        """Whether it may stand at each."""
        faults = Standing(self.referee, self.model).faults(self.bodies)
        return np.asarray(faults[:, 0] == Fault.NONE)

    def view(self, others: Sequence[Model]) -> View:
        """Both ways, between each place and each of the others."""
        seats = [self.referee.packed.seat(other.id) for other in others]
        return self.referee.both_ways(self.batch, every_pair(self.rows, seats), self.threads)

    def referee_at(self, place: int) -> Referee:
        """For a scene in which it really is there. This is slow, beside the arrays."""
        if place not in self._referees:
            facing = None if self._facings is None else float(self._facings[place])
            at = self.bodies["at"][place].tolist()
            self._referees[place] = self.referee.moved(self.model, at, facing)
        return self._referees[place]

    def count(self, others: Sequence[Model], those: InMelee) -> Indices:
        """How many are listed, as a fact of `view(others)`."""
        group, first = self.melees
        counts = np.zeros((max(first, default=0) + 1, len(others), 2), np.int64)
        for number, place in first.items():
            referee = self.referee_at(place)
            model = referee.packed.by_id[self.model.id]
            for i, other in enumerate(referee.packed.by_id[each.id] for each in others):
                both = those(referee, model, other), those(referee, other, model)
                counts[number, i] = len(both[0]), len(both[1])
        return counts[group].reshape(-1, 2)

    @lazy
    def melees(self) -> Melees:
        """A place from which it might fight across a wall is a group by itself."""
        rules, packed = self.referee.rules, self.referee.packed
        enemies = np.array([packed.seats[m.id] for m in self.referee.enemies_of(self.model)], int)
        theirs, marks = taken(packed.bodies, enemies), dict[int, list[object]]()
        place, enemy = pairs_near(self.bodies, theirs, rules.widest_contact + 2 * LIMIT).T
        if len(place):
            pairs = np.column_stack([self.rows[place], enemies[enemy]])
            view = self.referee.both_ways(self.batch, pairs, self.threads)
            for row, way in np.argwhere(view.each_way(rules.in_contact(view))).tolist():
                marks.setdefault(int(place[row]), []).append((int(enemy[row]), way))
        if rules.widest_wall:
            place, enemy = pairs_near(self.bodies, theirs, rules.widest_wall).T
            for rows, ends in (0, self.bodies), (1, theirs):
                near = BodyBatch(packed, taken(ends, (place, enemy)[rows]))
                touches = near.meeting(contact.BASE_TOUCHES, slice(None)).any(axis=1)
                place, enemy = place[touches], enemy[touches]
            marks |= {each: [each] for each in place.tolist()}
        group, numbers = np.zeros(len(self), np.int64), dict[tuple[object, ...], int]()
        for each, mark in marks.items():
            group[each] = numbers.setdefault(tuple(mark), len(numbers) + 1)
        groups, firsts = np.unique(group, return_index=True)
        return Melees(group, dict(zip(groups.tolist(), firsts.tolist(), strict=True)))


def _read_places(positions: ArrayLike) -> tuple[Floats, float]:
    given = as_rows(positions, 2, 3)
    check_finite(given)
    places = np.zeros((len(given), 3))
    places[:, : given.shape[1]] = given
    if len(sunk := np.flatnonzero(places[:, 2] < -CONTACT)):
        point = quote(given[sunk[0]].tolist())
        raise BadValue(f"{point} is below the table. Give a z of 0 or more.", int(sunk[0]))
    return places, EXACT if given.shape[1] == 3 else LOWEST


def _read_facings(facings: object, count: int) -> Floats:
    """One alone serves for all."""
    if isinstance(facings, np.ndarray) and facings.ndim == 1 and facings.dtype.kind in "fiu":
        check_finite((found := facings.astype(float))[:, None])
    elif parsing.is_single(facings):
        return np.full(count, units.degrees(facings))
    else:
        listed = parsing.listed(facings, "[0, 90, ...]")
        found = np.array(parsing.each(listed, lambda one, _: units.degrees(one), parsing.IN_PYTHON))
    if len(found) != count:
        raise BadValue(f"there are {len(found)} for {count} positions. Give one for each.")
    return found
