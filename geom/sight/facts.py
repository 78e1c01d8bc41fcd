"""The facts about pairs of bodies, each worked out when a rule first asks for it.

A rule is written once, against a `View`. For a matrix each fact is an array with one value a pair,
and for a single ruling it is one numpy scalar, so comparisons, `&`, `|` and `~` serve both.
"""

import copy
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.threads import spread
from geom.measure import contact, gaps
from geom.measure.access import Openings
from geom.measure.arcs import measure_arcs
from geom.measure.body_batch import BodyBatch
from geom.measure.depths import measure_depths, measure_joint_depths
from geom.measure.gaps import Indices
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.packed.packed_scene import Blockers
from geom.scene.region import Region
from geom.sight import five_point, hidden
from geom.sight.ends import End, Fact
from geom.sight.looks import Flags, Looks

_CHUNK = 128
THERE, BACK = slice(0, 1), slice(1, 2)


class Optics(NamedTuple):
    """What blocks sight in a game. All but `blockers` bear only on the hidden share."""

    blockers: Blockers
    touched_first: bool = False
    """Measure `hidden_by_touched`, in place of `hidden_by_hard`."""
    overlooks: Callable[["View"], Fact] | None = None
    """Whether the target is no obstacle to lines to or from the source."""
    shuts: Callable[["View"], Fact] | None = None
    """For each opening, whether sight between the two may not pass through it."""


class View:
    """(n, 2) pairs of rows of a cast, both ways: facts are (n, 2), there and back."""

    def __init__(
        self, batch: BodyBatch, optics: Optics, pairs: Indices, threads: int | None
    ) -> None:
        self.batch = batch
        self.optics = optics
        self.pairs = pairs
        self.threads = threads

    @lazy
    def source(self) -> End:
        return End(self.batch, self.pairs)

    @lazy
    def target(self) -> End:
        return End(self.batch, self.pairs[:, ::-1])

    def model(self, name: str) -> End:
        """A third model, where it stands in the scene."""
        return End(self.batch, self.batch.packed.seat(name))

    @property
    def regions(self) -> Iterable[Region]:
        return self.batch.packed.regions.values()

    @property
    def openings(self) -> Openings:
        return Openings.of(self.batch.packed)

    @property
    def horizontal(self) -> Fact:
        """The gap between the bases in plan."""
        return self._same_both_ways(self._gaps[:, gaps.HORIZONTAL])

    @property
    def vertical(self) -> Fact:
        """The difference in height between the undersides of the bases."""
        return self._same_both_ways(self._gaps[:, gaps.VERTICAL])

    @property
    def straight(self) -> Fact:
        """The straight line between the nearest edges of the bases."""
        return np.hypot(self.horizontal, self.vertical)

    @lazy
    def bases_touch(self) -> Fact:
        """A model touches itself. A spot touches nothing."""
        return self._same_both_ways(self._gaps[:, gaps.BASE_GAP]) <= CONTACT + LIMIT

    @lazy
    def bodies_touch(self) -> Fact:
        return self._same_both_ways(self._gaps[:, gaps.BODY_GAP]) <= CONTACT + LIMIT

    @property
    def off_facing(self) -> Fact:
        """Degrees from the source's facing to the nearest part of the target's base."""
        return self._pick(self._angles)

    @property
    def off_target_facing(self) -> Fact:
        """The same, from the target to the source."""
        return self._pick(self._angles[:, ::-1])

    @lazy
    def blocked_lines(self) -> Fact:
        """Of the lines to the target's five points from the best of the source's, how many are."""
        return self._pick(self._count_blocked())

    @property
    def seen(self) -> Fact:
        """Whether the source's eye sees any part of the target."""
        return self._share(hidden.SEEN) > 0

    @property
    def seen_either_way(self) -> Fact:
        return self.seen.any(axis=1, keepdims=True)

    @property
    def hidden(self) -> Fact:
        """The share of the target's outline that is hidden from the source's eye."""
        return self._share(hidden.BY_ALL)

    @property
    def hidden_by_terrain(self) -> Fact:
        """The share that would be if there were no other models."""
        return self._share(hidden.BY_TERRAIN)

    @property
    def hidden_by_hard(self) -> Fact:
        """The share that hard pieces alone hide."""
        return self._with_first(touched=False)._share(hidden.BY_FOREMOST)

    @property
    def hidden_by_touched(self) -> Fact:
        """The share that the pieces which the target touches alone hide."""
        return self._with_first(touched=True)._share(hidden.BY_FOREMOST)

    def depth_through(self, *labels: str, own: bool = True) -> Fact:
        """Inches of the line between their middles, from base edge to base edge, that lie in areas
        of these kinds or traits. Without `own`, an area that the source stands in is left out."""
        terrain = self.batch.packed.terrain
        counts = np.array([any(map(piece.is_a, labels)) for piece in terrain.area_pieces], bool)
        chosen = np.repeat(((self._depths > 0) & counts)[:, None], 2, axis=1)
        if not own:
            chosen &= self.batch.within[self.pairs] < contact.BY_CENTRE
        depths = (self._depths[:, None] * chosen).sum(axis=-1)
        if (may_overlap := chosen.sum(axis=-1) > 1).any():
            pairs = self.pairs[np.nonzero(may_overlap)[0]]
            joint = np.empty(len(pairs))
            measure_joint_depths(
                terrain.volumes, self.batch.bodies, pairs, chosen[may_overlap], joint
            )
            depths[may_overlap] = joint
        return self._pick(depths)

    @property
    def on_opposite_sides(self) -> Fact:
        """For each opening, whether they lie more than a right angle apart round its centre."""
        source, target = self.source.openings, self.target.openings
        return source.east * target.east + source.north * target.north < -LIMIT

    @property
    def joins_their_rooms(self) -> Fact:
        """For each opening, whether it leads from the source's room to the target's."""
        source, target = (np.expand_dims(end.room, -1) for end in (self.source, self.target))
        one, other = self.openings.between
        return ((source == one) & (target == other)) | ((source == other) & (target == one))

    @property
    def caster(self) -> RayCaster:
        return self.batch.packed.caster(self.optics.blockers)

    @lazy
    def _gaps(self) -> Floats:
        found = np.empty((len(self.pairs), 4))
        gaps.measure_gaps(self.batch.bodies, self.pairs, found)
        return found

    @lazy
    def _angles(self) -> Floats:
        found = np.empty((len(self.pairs), 2))
        measure_arcs(self.batch.bodies, self.pairs, found)
        return found

    @lazy
    def _depths(self) -> Floats:
        volumes = self.batch.packed.terrain.volumes
        found = np.empty((len(self.pairs), len(volumes)))
        if len(volumes):
            measure_depths(volumes, self.batch.bodies, self.pairs, found)
        return found

    def _count_blocked(self) -> NDArray[np.int8]:
        world, bodies, pairs = self.caster.world, self.batch.bodies, self.pairs
        found = np.empty((len(pairs), 2), np.int8)

        def work(part: slice) -> None:
            five_point.count_blocked(world, bodies, pairs[part], found[part])

        spread(work, len(pairs), _CHUNK, self.threads)
        return found

    def _share(self, column: int) -> Fact:
        return self._pick(self._shares[..., column])

    @lazy
    def _shares(self) -> Floats:
        return self._looks(slice(None), slice(None)).shares(self.threads).reshape(-1, 2, 4)

    def _looks(self, rows: Any, ways: slice) -> Looks:
        """For some of the pairs, there or back or both."""
        ordered = np.stack([self.pairs, self.pairs[:, ::-1]], axis=1)[rows, ways].reshape(-1, 2)
        screens, drawn = self.batch.bodies[:0], np.zeros(0, bool)
        if self.optics.shuts and len(self.openings):
            shut = np.broadcast_to(self.optics.shuts(self), (*self.pairs.shape, len(self.openings)))
            screens, drawn = self.openings.screens, np.ascontiguousarray(shut[rows, ways])
        first, ordered = self.optics.touched_first, np.ascontiguousarray(ordered)
        return Looks(
            self.caster, self.batch.bodies, ordered, first, self._overlooks, screens, drawn
        )

    @lazy
    def _overlooks(self) -> Flags | None:
        if self.optics.overlooks is None or not self.optics.blockers.models:
            return None
        rows, count = np.unique(self.pairs), len(self.batch.packed.models)
        view = View(self.batch, self.optics, every_pair(rows, np.arange(count)), 1)
        found = np.zeros((len(self.batch.bodies), count), bool)
        found[rows] = view.outward(self.optics.overlooks(view)).reshape(len(rows), count)
        return found

    def _with_first(self, *, touched: bool) -> "View":
        """This view, or a twin of it that ranks the blockers the other way."""
        if self.optics.touched_first == touched:
            return self
        twin = copy.copy(self)
        twin.optics = self.optics._replace(touched_first=touched)
        vars(twin).pop("_shares", None)
        return twin

    def outward(self, fact: Fact) -> NDArray[Any]:
        """(n,): a fact from the first of each pair to the second."""
        return np.broadcast_to(fact, self.pairs.shape)[:, 0]

    def _same_both_ways(self, values: NDArray[Any]) -> Fact:
        return values[:, None]

    def _pick(self, both_ways: NDArray[Any]) -> Fact:
        return both_ways


class Outward(View):
    """A view of which only `outward` will be read, so that it need not look back."""

    @property
    def seen_either_way(self) -> Fact:
        seen = self.seen.copy()
        unseen = np.flatnonzero(~seen)
        seen[unseen, 0] = self._looks(unseen, BACK).shares(self.threads)[:, hidden.SEEN] > 0
        return seen

    @lazy
    def _shares(self) -> Floats:
        return self._looks(slice(None), THERE).shares(self.threads)[:, None]


def every_pair(firsts: Any, seconds: Any) -> Indices:
    """(firsts x seconds, 2)."""
    pairs = np.empty((len(firsts), len(seconds), 2), np.int64)
    pairs[..., 0], pairs[..., 1] = np.reshape(firsts, (-1, 1)), seconds
    return pairs.reshape(-1, 2)
