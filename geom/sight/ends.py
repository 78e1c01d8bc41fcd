"""The facts about the sources of a view, or about its targets."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.measure import contact
from geom.measure.access import Access, Openings
from geom.measure.body_batch import BodyBatch, RegionNumber, first_zone
from geom.measure.footing import supports_of
from geom.rays.bodies import NOBODY
from geom.scene.models.model import Model

Fact: TypeAlias = Any
"""A number or a boolean for one pair, or an array of them for many."""


class End:
    """Some rows of a `BodyBatch`. Each fact has the shape of `rows`."""

    def __init__(self, batch: BodyBatch, rows: Any) -> None:
        self._batch = batch
        self._rows = rows

    @property
    def is_model(self) -> Fact:
        """False for a spot."""
        return self._batch.seats[self._rows] != NOBODY

    @property
    def z(self) -> Fact:
        """The height of the underside of its base."""
        return self._batch.floors[self._rows]

    @property
    def height(self) -> Fact:
        """Its height in its pose."""
        return self._batch.heights[self._rows]

    @property
    def eye(self) -> Fact:
        """The height of its eye above the underside of its base."""
        return self._batch.bodies["eye"][self._rows]

    @property
    def size(self) -> Fact:
        """Its Size. A spot has 0."""
        packed = self._batch.packed
        sizes = packed.keep("size", lambda: np.array([*(m.size for m in packed.models), 0]))
        return sizes[self._batch.seats[self._rows]]

    @property
    def is_down(self) -> Fact:
        """Whether its base is on the table or a piece."""
        batch = self._batch
        is_down = (batch.floors <= 2 * CONTACT) | (
            supports_of(batch.packed.terrain, batch.bodies) != NOBODY
        )
        return is_down[self._rows]

    def has_pose(self, pose: str) -> Fact:
        return self._of_models(("pose", pose), lambda model: model.pose == pose)

    def has_tag(self, tag: str) -> Fact:
        return self._of_models(("tag", tag), lambda model: tag in model.tags)

    def is_called(self, name: str) -> Fact:
        return self._batch.seats[self._rows] == self._batch.packed.seat(name)

    def wholly_within(self, label: str) -> Fact:
        """Whether it is a model with all its base inside one area of this kind or trait."""
        return self._is_model_in(contact.WHOLLY, label)

    def partly_within(self, label: str) -> Fact:
        return self._is_model_in(contact.PARTLY, label)

    def lies_in(self, label: str) -> Fact:
        """As `partly_within`, but a spot counts too."""
        if label not in self._batch.packed.terrain.labels:
            return np.False_
        return self._batch.in_any(contact.PARTLY, label)[self._rows]

    def stands_in(self, label: str) -> Fact:
        """Whether it is a model with the centre of its base in an area of this kind or trait."""
        return self._is_model_in(contact.BY_CENTRE, label)

    def touches(self, label: str) -> Fact:
        """Whether its base touches or stands on the solid of a piece of this kind or trait."""
        return self._batch.touching_any(label)[self._rows]

    def stands_on(self, label: str) -> Fact:
        """As `touches`, but only if the solid is under the centre of its base."""
        return self._batch.standing_on_any(label)[self._rows]

    def in_regions(self, number: RegionNumber) -> Fact:
        """The number of the first numbered region that holds its centre, or -1."""
        return self._batch.in_regions(number)[self._rows]

    @property
    def room(self) -> Fact:
        """A number for the room that holds its centre, or -1 outdoors."""
        return first_zone(Openings.of(self._batch.packed).rooms, self._batch.bodies)[self._rows]

    @property
    def is_walled_in(self) -> Fact:
        """Whether it is in a room that can be seen into only through its openings."""
        return Openings.of(self._batch.packed).is_walled[self.room]

    @property
    def ways_out(self) -> Fact:
        """For each opening, whether it has this end's room on one side. Outdoors is a room."""
        room, (one, other) = np.expand_dims(self.room, -1), Openings.of(self._batch.packed).between
        return (room == one) | (room == other)

    @lazy
    def openings(self) -> Access:
        rows, places = np.unique(self._rows, return_inverse=True)
        access = Openings.of(self._batch.packed).access(self._batch, rows)
        return Access(*(field[places.reshape(np.shape(self._rows))] for field in access))

    def _is_model_in(self, how_far: int, label: str) -> Fact:
        return self._batch.models_in_any(how_far, label)[self._rows]

    def _of_models(self, key: object, holds: Callable[[Model], bool]) -> Fact:
        packed = self._batch.packed
        by_seat = packed.keep(key, lambda: np.array([*map(holds, packed.models), False]))
        return by_seat[self._batch.seats[self._rows]]  # NOBODY picks the last.
