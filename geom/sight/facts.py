"""The facts about pairs of bodies, each worked out when a rule first asks for it.

A rule is written once, against a `View`. For a matrix each fact is an array with one value a pair,
and for a single ruling it is one numpy scalar, so comparisons, `&`, `|` and `~` serve both.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import BadValue, quote
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.measure import contact, gaps
from geom.measure.access import Openings
from geom.measure.arcs import measure_arcs
from geom.measure.body_batch import BodyBatch
from geom.measure.depths import measure_depths, measure_joint_depths
from geom.measure.gaps import Indices
from geom.measure.in_plan import Footprints
from geom.rays import plating
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.packed.blockers import Blockers
from geom.scene.packed.body_arrays import joined
from geom.scene.region import Region
from geom.scene.terrain import Terrain
from geom.sight import any_part, five_point, hidden, surroundings
from geom.sight.curtains import Curtains
from geom.sight.ends import End, Fact
from geom.sight.looks import Flags, Looks, bystanders
from geom.sight.panes import Panes
from geom.sight.pieces import Pieces

_CHUNK = 64
THERE, BACK, BOTH = slice(0, 1), slice(1, 2), slice(0, 2)


class Optics(NamedTuple):
    """What blocks sight in a game. Every field but `blockers` affects only the hidden share."""

    blockers: Blockers
    touched_first: bool = False
    """Which share comes free with `hidden`: `hidden_by_touched` if true, else `hidden_by_hard`."""
    overlooks: Callable[["View"], Fact] | None = None
    """Whether lines to or from the source ignore the target, when it is a third model."""
    shuts: Callable[["View"], Fact] | None = None
    """For each opening, whether sight between the two may not pass through it."""


class Screens(NamedTuple):
    """Bodies that block for only some pairs: across openings, and round footprints."""

    ids: list[str]
    bodies: Records
    drawn: Flags
    """(pairs, 2, screens): whether each blocks, there and back."""


class View:
    """Facts about (n, 2) pairs of rows of a `BodyBatch`.

    Each fact is (n, 2): from the first body of the pair to the second, and then the reverse.
    """

    _ways = BOTH
    """The directions in which hidden shares are measured."""
    _wanted: Fact = True

    def __init__(
        self, batch: BodyBatch, optics: Optics, pairs: Indices, threads: int | None
    ) -> None:
        self.batch = batch
        self.optics = optics
        self.pairs = pairs
        self.threads = threads
        self._shares: dict[bool, Floats] = {}

    @lazy
    def source(self) -> End:
        return End(self.batch, self.pairs)

    @lazy
    def target(self) -> End:
        return End(self.batch, np.column_stack([self.pairs[:, 1], self.pairs[:, 0]]))

    def model(self, name: str) -> End:
        """A third model, where it stands in the scene."""
        return End(self.batch, self.batch.packed.seat(name))

    def where(self, condition: Fact) -> "View":
        """The same view, for a rule that matters only where a condition holds. Elsewhere, the
        shares that terrain hides may be NaN, which saves measuring them."""
        view = object.__new__(type(self))
        vars(view).update(vars(self), _wanted=self._wanted & condition)
        return view

    def pieces(self, label: str) -> Pieces:
        """Facts for each piece of this kind or trait."""
        if label not in self._pieces:
            self._pieces[label] = Pieces(self, label)
        return self._pieces[label]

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
        return self._same_both_ways(self._gaps[:, gaps.BASE_GAP] <= CONTACT + LIMIT)

    @lazy
    def bodies_touch(self) -> Fact:
        return self._same_both_ways(self._gaps[:, gaps.BODY_GAP] <= CONTACT + LIMIT)

    @property
    def has_flyer(self) -> Fact:
        return self.source.has_tag("airborne") | self.target.has_tag("airborne")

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
        """How many of the five lines are blocked, from the source's best point."""
        if self.optics.blockers.footprints:
            remedy = "Use seen, hidden or any_part_seen."
            raise BadValue(f"footprints do not stop the five lines of blocked_lines. {remedy}")
        return self._pick(self._count_blocked())

    def lines_through_models(self, wanted: Fact) -> Fact:
        """How many of the five lines models block, from the best of the source's points that has
        sight of the target. It is 0 where it is not `wanted`."""
        chosen, found = self.each_way(wanted), np.zeros(self.ordered.shape[:2], np.int8)
        counts = np.empty(len(pairs := self.ordered[chosen]), np.int8)
        five_point.count_through_models(self.caster.world, self.batch.bodies, pairs, counts)
        found[chosen] = counts
        return self._pick(found)

    @property
    def are_friends(self) -> Fact:
        return self.source.is_friend(self.target)

    def areas(self, label: str) -> list[Terrain]:
        """The pieces of this kind or trait that have an area."""
        terrain = self.batch.packed.terrain
        return [p for p in terrain.area_pieces if p.is_a(label)] if label in terrain.labels else []

    def crosses(self, area: Terrain) -> Fact:
        """Whether the line between their middles enters it."""
        index = self.batch.packed.terrain.area_pieces.index(area)
        return self._same_both_ways(self._depths[:, index] > LIMIT)

    @property
    def seen(self) -> Fact:
        """Whether the source's eye sees any part of the target."""
        return self._share(hidden.SEEN) > 0

    @property
    def seen_either_way(self) -> Fact:
        return self.seen.any(axis=1, keepdims=True)

    @lazy
    def any_part_seen(self) -> Fact:
        """Whether any part of the source sees any part of the target."""
        return self._pick(self._any_part_seen)

    @lazy
    def wholly_seen(self) -> Fact:
        """Whether each part of the target that faces the source is seen from some part of it."""
        looks = self._looks(slice(None), self._ways, False)
        found = self._any_part_seen.flatten()
        looks = looks.only(rows := np.flatnonzero(found))
        found[rows] = any_part.wholly_seen(self.batch.packed, looks, self._panes, self.threads)
        return self._pick(found.reshape(self._any_part_seen.shape))

    @property
    def hidden(self) -> Fact:
        """The share of the target's outline that is hidden from the source's eye."""
        return self._share(hidden.BY_ALL)

    @property
    def hidden_by_terrain(self) -> Fact:
        """The share that would be hidden if there were no other models."""
        return self._share(hidden.BY_TERRAIN)

    @property
    def hidden_by_hard(self) -> Fact:
        """The share that is hidden by hard pieces alone."""
        return self._share(hidden.BY_FOREMOST, touched_first=False)

    @property
    def hidden_by_touched(self) -> Fact:
        """The share that is hidden by just the pieces that the target touches."""
        return self._share(hidden.BY_FOREMOST, touched_first=True)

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
            pairs, areas = self.pairs[np.nonzero(may_overlap)[0]], chosen[may_overlap]
            joint = np.empty(len(pairs))
            measure_joint_depths(terrain.volumes, self.batch.bodies, pairs, areas, joint)
            depths[may_overlap] = joint
        return self._pick(depths)

    def thicket(self, *labels: str, own: bool = True) -> surroundings.Thicket:
        """The same for a fan of lines, from the source's eye to all parts of the target."""
        return surroundings.thicket(self, *labels, own=own)

    def is_behind_own_wall(self, *labels: str) -> Fact:
        """Whether the target is wholly in such an area, with one of its walls between them."""
        return surroundings.is_behind_own_wall(self, *labels)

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
        blockers = self.optics.blockers
        if blockers.sees_past:  # It may be a new function each time, and casters are kept by key.
            blockers = blockers._replace(sees_past=None)
        return self.batch.packed.caster(blockers)

    @lazy
    def _pieces(self) -> dict[str, Pieces]:
        return {}

    @lazy
    def _any_part_seen(self) -> Flags:
        """(pairs, ways). The way back is searched only where other screens are drawn for it."""
        found = np.repeat(self._search(np.arange(len(self.pairs)), THERE), self._ways.stop, axis=1)
        if self._ways == BOTH:
            drawn = self._screens.drawn
            rows = np.flatnonzero((drawn[:, 0] != drawn[:, 1]).any(axis=1))
            found[rows, BACK] = self._search(rows, BACK)
        return found

    def _search(self, rows: Indices, way: slice) -> Flags:
        """(rows, 1): whether some line between the two is clear."""
        looks = self._looks(rows, way, False)
        return any_part.any_part_seen(self.batch.packed, looks, self._panes, self.threads)[:, None]

    @property
    def _panes(self) -> Panes:
        return Panes.of(self.batch.packed.terrain, self.optics.blockers.footprints)

    @lazy
    def _gaps(self) -> Floats:
        return gaps.gaps_between(self.batch.bodies, self.pairs, self.batch.packed.terrain)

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
        plating.earn(self.caster.solids, plating.BUNDLE * len(pairs), self.threads)

        def work(part: slice) -> None:
            five_point.count_blocked(world, bodies, pairs[part], found[part])

        spread(work, len(pairs), _CHUNK, self.threads)
        return found

    def _share(self, column: int, touched_first: bool | None = None) -> Fact:
        """One of four shares that are measured together, once for each ranking of the blockers.
        Many pairs are measured in haste, and what that left out only when it is wanted."""
        first = self.optics.touched_first if touched_first is None else touched_first
        if first not in self._shares:
            looks = self._looks(slice(None), self._ways, first)
            shares = looks.shares(self.threads, is_hasty=len(self.pairs) > 1)
            self._shares[first] = shares.reshape(-1, self._ways.stop - self._ways.start, 4)
        shares = self._shares[first]
        if column < hidden.BY_ALL and len(self.pairs) > 1:
            wanted = np.broadcast_to(self._wanted, self.pairs.shape)[:, self._ways]
            if len(rows := np.flatnonzero(np.isnan(shares[..., column]) & wanted)):
                looks = self._looks(slice(None), self._ways, first).only(rows)
                shares.reshape(-1, 4)[rows] = looks.shares(self.threads)
        return self._pick(shares[..., column])

    def _looks(self, rows: Any, ways: slice, first: bool) -> Looks:
        """The hidden-share kernel's input for some of the pairs. `first` is `touched_first`."""
        ordered = np.stack([self.pairs, self.pairs[:, ::-1]], axis=1)[rows, ways].reshape(-1, 2)
        bodies = self.batch.bodies
        screens, drawn = bodies[:0], np.zeros((len(ordered), 0), bool)
        if (self.optics.shuts or self.optics.blockers.footprints) and self._screens.ids:
            _, screens, drawn = self._screens
            drawn = np.ascontiguousarray(drawn[rows, ways]).reshape(-1, len(screens))
        ordered = np.ascontiguousarray(ordered)
        return Looks(self.caster, bodies, ordered, first, self._overlooks, screens, drawn)

    @lazy
    def _screens(self) -> Screens:
        ids, bodies, drawn = [], self.batch.bodies[:0], np.zeros((*self.pairs.shape, 0), bool)
        if self.optics.shuts and len(self.openings):
            ids, bodies = [hole.id for hole in self.openings.each], self.openings.screens
            drawn = np.broadcast_to(self.optics.shuts(self), (*self.pairs.shape, len(ids)))
        if (label := self.optics.blockers.footprints) and len(self.pieces(label)):
            terrain = self.batch.packed.terrain
            ids += [piece.id for piece in Footprints.of(terrain, label).pieces]
            bodies = joined([bodies, Curtains.of(terrain, label, self.batch.bodies).bodies])
            drawn = np.concatenate([drawn, self._footprints_block], axis=-1)
        return Screens(ids, bodies, drawn)

    @lazy
    def _footprints_block(self) -> Flags:
        """(pairs, 2, pieces): whether each of the blockers' footprints stops this pair's lines."""
        label, sees_past = self.optics.blockers.footprints, self.optics.blockers.sees_past
        assert label
        count = len(self.pieces(label))
        is_let_by = np.asarray(sees_past(self) if sees_past else False, bool)
        if is_let_by.ndim and (is_let_by.ndim == 2 or is_let_by.shape[-1] != count):
            remedy = f"Make it from the facts of view.pieces({quote(label)})."
            raise BadValue(f"sees_past did not give a value for each piece. {remedy}")
        return np.broadcast_to(~is_let_by, (*self.pairs.shape, count))

    @lazy
    def _overlooks(self) -> Flags | None:
        if self.optics.overlooks is None or not self.optics.blockers.models:
            return None
        found = bystanders(self.caster, self.batch.bodies, self.pairs)
        view = View(
            self.batch,
            self.optics,
            np.column_stack(np.divmod(np.flatnonzero(found), found.shape[1])),
            1,
        )
        found[found] = view.outward(self.optics.overlooks(view))
        return found

    @lazy
    def ordered(self) -> Indices:
        """(n, ways, 2): each pair, in each direction that the view is read in."""
        return np.stack([self.pairs, self.pairs[:, ::-1]], axis=1)[:, self._ways]

    def each_way(self, fact: Fact) -> NDArray[Any]:
        """(n, ways): a fact in each direction that the view is read in."""
        return np.broadcast_to(fact, self.pairs.shape)[:, self._ways]

    def outward(self, fact: Fact) -> NDArray[Any]:
        """(n,): a fact from the first of each pair to the second."""
        return np.broadcast_to(fact, self.pairs.shape)[:, 0]

    def _same_both_ways(self, values: NDArray[Any]) -> Fact:
        """A copy, since numpy broadcasts along so short an axis many times slower."""
        return np.stack([values, values], axis=1)

    def _pick(self, both_ways: NDArray[Any]) -> Fact:
        return both_ways


class Outward(View):
    """A view that is only read through `outward`, so it skips the reverse hidden shares."""

    _ways = THERE

    @property
    def seen_either_way(self) -> Fact:
        seen = self.seen.copy()
        unseen = np.flatnonzero(~seen)
        back = self._looks(unseen, BACK, self.optics.touched_first)
        seen[unseen, 0] = back.shares(self.threads, is_hasty=True)[:, hidden.SEEN] > 0
        return seen


def every_pair(firsts: Any, seconds: Any) -> Indices:
    """(firsts x seconds, 2): each of the firsts with each of the seconds."""
    pairs = np.empty((len(firsts), len(seconds), 2), np.int64)
    pairs[..., 0], pairs[..., 1] = np.reshape(firsts, (-1, 1)), seconds
    return pairs.reshape(-1, 2)
