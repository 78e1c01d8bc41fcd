"""A game's rule for which targets may be picked, written once for one place and for many."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from geom.core.lazy import lazy
from geom.measure.gaps import Indices
from geom.measure.thresholds import within
from geom.referee.answers import Reason
from geom.referee.clauses import Shooting
from geom.scene.models.model import Model
from geom.sight.ends import Fact

_ANY_TARGET = Reason("any-target", "{source} may pick any enemy in sight and range.", "")


class Priority:
    """Each fact has a row for each place of the shooter, and a column for each living enemy."""

    def __init__(
        self, shots: Shooting, shooter: Model, enemies: list[Model], pairs: Indices
    ) -> None:
        """`pairs` is (places, enemies): where each is in the view of the `shots`."""
        self.shots, self.shooter, self.enemies, self._pairs = shots, shooter, enemies, pairs
        self.referee, self.weapon = shots.referee, shots.weapon

    # What a game says.

    def picks(self, targets: Fact) -> Iterator[tuple[Fact, Reason]]:
        """The targets that may be picked, and why. The first reason that holds is given."""
        yield targets, _ANY_TARGET._replace(section=self.shots.rules.shooting_section)

    @property
    def targets(self) -> Fact:
        return self.of(self.shots.may_target & ~self.shots.is_down)

    # What it may use.

    @lazy
    def distance(self) -> Fact:
        return self.of(self.shots.distance)

    @lazy
    def squads(self) -> Fact:
        return self.of(self.shots.target.squad)

    def of(self, fact: Fact) -> Fact:
        """A fact of the `shots`, as one of these."""
        return self.shots.view.outward(fact)[self._pairs]

    def each(self, value: Callable[[Model], Any]) -> Fact:
        """A flag for each enemy, wherever the shooter is."""
        return np.array([*map(value, self.enemies)], bool)

    def least(self, among: Fact, by: Fact = None) -> Fact:
        """The distance to the nearest of some, or infinity. With `by`, which numbers groups such as
        `squads`, to the nearest in each enemy's own group."""
        apart = np.where(among, self.distance, np.inf)
        if by is None:
            return apart.min(axis=1, keepdims=True, initial=np.inf)
        cells = by + np.arange(len(apart))[:, None] * (groups := by.max(initial=0) + 1)
        np.minimum.at(least := np.full(len(apart) * groups, np.inf), cells.ravel(), apart.ravel())
        return least[cells]

    def nearest(self, among: Fact, by: Fact = None) -> Fact:
        """All that are tied for nearest."""
        return among & within(self.distance, self.least(among, by))

    def any(self, among: Fact, by: Fact = None) -> Fact:
        return self.least(among, by) < np.inf

    def of_nearest(self, fact: Fact, among: Fact) -> Fact:
        """(places,): that of the first of the `nearest`."""
        return fact[np.arange(len(fact)), self.nearest(among).argmax(axis=1)]
