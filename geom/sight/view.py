"""The facts about pairs of bodies, each worked out when a rule first asks for it.

A rule is written once, against a `View`. For a matrix each fact is an array with one value a pair,
and for a single ruling it is one numpy scalar, so comparisons, `&`, `|` and `~` serve both.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from geom.lazy import lazy
from geom.measure import contact, gaps
from geom.measure.cast import Cast
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY
from geom.rays.threads import spread
from geom.rays.world import Stage
from geom.scene.board import Blockers
from geom.sight import five_point
from geom.tolerances import CONTACT, LIMIT

Fact: TypeAlias = Any
"""A number or a truth for one pair, or an array of them for many."""

_CHUNK = 256


class End:
    """The sources of a view, or its targets."""

    def __init__(self, cast: Cast, rows: Any) -> None:
        self._cast = cast
        self._rows = rows

    @property
    def is_model(self) -> Fact:
        """False for a spot."""
        return self._cast.seats[self._rows] != NOBODY

    def wholly_within(self, label: str) -> Fact:
        """Whether it is a model with all its base inside one area of this kind or trait."""
        return self._cast.in_any(contact.WHOLLY, label)[self._rows] & self.is_model


class View:
    """(n, 2) pairs of rows of a cast, both ways: facts are (n, 2), there and back."""

    def __init__(self, cast: Cast, blockers: Blockers, pairs: Indices, threads: int | None) -> None:
        self.cast = cast
        self.blockers = blockers
        self.pairs = pairs
        self.threads = threads

    @property
    def source(self) -> End:
        return End(self.cast, self._pick(self.pairs))

    @property
    def target(self) -> End:
        return End(self.cast, self._pick(self.pairs[:, ::-1]))

    @property
    def horizontal(self) -> Fact:
        """The gap between the bases in plan."""
        return self._gap(gaps.HORIZONTAL)

    @property
    def vertical(self) -> Fact:
        """The difference in height between the undersides of the bases."""
        return self._gap(gaps.VERTICAL)

    @property
    def straight(self) -> Fact:
        """The straight line between the nearest edges of the bases."""
        return np.hypot(self.horizontal, self.vertical)

    @lazy
    def bases_touch(self) -> Fact:
        """A model touches itself. A spot touches nothing."""
        return self._gap(gaps.BASE_GAP) <= CONTACT + LIMIT

    @lazy
    def bodies_touch(self) -> Fact:
        return self._gap(gaps.BODY_GAP) <= CONTACT + LIMIT

    @lazy
    def blocked_lines(self) -> Fact:
        """Of the lines to the target's five points from the best of the source's, how many are."""
        return self._pick(self._run(five_point.count_blocked, np.int8, 2, self.stage.world))

    @property
    def stage(self) -> Stage:
        return self.cast.board.stage(self.blockers)

    @lazy
    def _gaps(self) -> NDArray[np.float64]:
        found = np.empty((len(self.pairs), 4))
        gaps.measure_gaps(self.cast.bodies, self.pairs, found)
        return found

    def _gap(self, column: int) -> Fact:
        return self._gaps[:, column, None]

    def _pick(self, both_ways: NDArray[Any]) -> Fact:
        return both_ways

    def _run(self, kernel: Callable[..., None], dtype: DTypeLike, width: int, world: Any) -> Any:
        found, bodies, pairs = (
            np.empty((len(self.pairs), width), dtype),
            self.cast.bodies,
            self.pairs,
        )
        spread(
            lambda s: kernel(world, bodies, pairs[s], found[s]), len(pairs), _CHUNK, self.threads
        )
        return found
