"""The facts about the sources of a view, or about its targets."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.measure import contact
from geom.measure.access import Access, Openings
from geom.measure.body_batch import BodyBatch, RegionNumber, first_zone
from geom.measure.footing import Fault, Leeway, faults_of, supports_of
from geom.measure.underfoot import Going, PackedGround
from geom.rays.bodies import NOBODY
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.terrain import Terrain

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

    @property
    def is_hanging(self) -> Fact:
        """Whether it has nothing to stand on, but has a wall to hold."""
        batch, found = self._batch, np.zeros(len(self._batch.bodies), bool)
        found[self._rows] = self.z > CONTACT
        for hangs, fault in (False, Fault.IN_THE_AIR), (True, Fault.NONE):
            if found.any():
                ground = PackedGround.of(batch.packed.terrain, going=Going(on_climbable=True))
                bodies, leeway = taken(batch.bodies, found), Leeway(False, hangs)
                found[found] = faults_of(batch.packed, ground, bodies, leeway)[:, 0] == fault
        return found[self._rows]

    @property
    def squad(self) -> Fact:
        """A number that squadmates share."""
        return self._numbered("squad", lambda model: model.squad)

    def is_friend(self, other: "End") -> Fact:
        """A spot has no friends."""
        one, theirs = (end._numbered("team", lambda m: m.side or m.squad) for end in (self, other))
        return (one == theirs) & self.is_model

    def value(self, of: Callable[[Model], Any]) -> Fact:
        """A number or a flag for its model, by a function that is not made anew for each call.
        A spot has 0."""
        return self._of_models(of, of)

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

    def wholly_in(self, area: Terrain) -> Fact:
        """As `wholly_within`, for one piece."""
        index = self._batch.packed.terrain.area_pieces.index(area)
        return (self._batch.within[self._rows, index] == contact.WHOLLY) & self.is_model

    def from_middle_of(self, piece: Terrain) -> Fact:
        """Inches in plan from its centre to that of a footprint."""
        offsets = self._batch.bodies["at"][self._rows, :2] - piece.footprint.centroid.coords[0]
        return np.hypot(offsets[..., 0], offsets[..., 1])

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

    def _numbered(self, name: str, key: Callable[[Model], object]) -> Fact:
        numbers: dict[object, int] = {}
        return self._of_models(name, lambda model: numbers.setdefault(key(model), len(numbers) + 1))

    def _of_models(self, key: object, holds: Callable[[Model], Any]) -> Fact:
        packed = self._batch.packed
        by_seat = packed.keep(key, lambda: np.array([*map(holds, packed.models), False]))
        return by_seat[self._batch.seats[self._rows]]  # NOBODY picks the last.
