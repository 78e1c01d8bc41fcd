"""Rulings on where along a move a model is seen, for ambushes and overwatch."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from geom.core import limits
from geom.core.lazy import lazy
from geom.measure.body_batch import BodyBatch, Flags
from geom.moves.paths import Via
from geom.moves.trace import Trace
from geom.rays.shapes import Floats
from geom.referee.answers import Caution, Reason, fact
from geom.referee.clauses import Attack
from geom.referee.elsewhere import Elsewhere
from geom.referee.game import Game
from geom.referee.movement import Movement, Order
from geom.referee.referee import Referee
from geom.referee.ruling import Ruling
from geom.referee.weapons import Weapon
from geom.rulings.shot_at import Exchange
from geom.rulings.targets import Targets
from geom.scene.models.model import Model
from geom.scene.packed.floor_finding import EXACT
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.sight.ends import Fact
from geom.sight.facts import View, every_pair
from geom.templates.placements import turned

_SPACING = 0.09
"""So that no stretch of 0.1 is missed."""
_SPLITS = 24

_SEEN = Reason("seen-moving", "{source} first sees {target} after {along:.3g} in.", "")
_NOT_PRIORITY = Reason("not-priority", "{source} must pick another target before {target}.", "")
_UNSEEN = Reason("never-seen", "{source} never sees {target} on the way.", "")


class _Looks(NamedTuple):
    along: Floats
    at: Floats
    level: Fact
    modifier: Fact


class Watch(Ruling):
    section: ClassVar[str] = ""
    reacts_with_a_shot: ClassVar[bool] = False
    """Whether the source may react only if `shot` allows that, somewhere on the way."""

    def __init__(
        self,
        referee: Referee,
        watcher: Model,
        mover: Model,
        waypoints: Sequence[Via],
        weapon: Weapon,
    ) -> None:
        super().__init__(referee)
        self._watcher, self._mover, self._weapon = watcher, mover, weapon
        # Whether the move is legal is not asked, so any price will do.
        plain = Movement(referee, mover, Order(limits.PATH_INCHES)).mover
        plain.goes_lengthwise, plain.leeway = False, plain.leeway._replace(hovers=plain.flies)
        self._trace = Trace(plain, waypoints)

    @fact
    def seen(self) -> bool:
        return bool(self.intervals)

    @fact
    def allowed(self) -> bool:
        """Whether it is seen, and nothing that the game rules on bars the source from reacting."""
        return self.seen and not any(self._forbids()) and not self._bars_to_a_shot

    @fact
    def first(self) -> XYZ | None:
        """Where the mover's base is when it is first seen."""
        if not self.seen:
            return None
        x, y, z = self._looks.at[self._is_seen.argmax()].tolist()
        return x, y, z

    @fact
    def intervals(self) -> list[tuple[float, float]]:
        """The stretches in which it is seen, in inches along the path in plan."""
        edges = np.flatnonzero(np.diff(self._is_seen, prepend=False, append=False)).reshape(-1, 2)
        return [
            (start, end)
            for start, end in self._looks.along[edges - np.array([0, 1], np.intp)].tolist()
        ]

    @fact
    def level(self) -> str:
        """At the first point."""
        levels = self._rules.levels
        return levels[self._looks.level[self._is_seen.argmax()]] if self.seen else levels[-1]

    @fact
    def modifier(self) -> int:
        """To hit, at the first point."""
        return int(self._looks.modifier[self._is_seen.argmax()]) if self.seen else 0

    @fact
    def reasons(self) -> list[Reason]:
        reason, along = (_SEEN, self.intervals[0][0]) if self.seen else (_UNSEEN, 0)
        values = {"source": self._watcher.id, "target": self._mover.id, "along": along}
        usual = self.section or self._rules.shooting_section
        said = (each.saying(**values) for each in (*self._forbids(), reason))
        found = [each._replace(section=each.section or usual) for each in said]
        return found if any(self._forbids()) else [*self._bars_to_a_shot, *found]

    @fact
    def warnings(self) -> list[Caution]:
        return list(self._rules.needs(self._watcher)) if self.reacts_with_a_shot else []

    def __str__(self) -> str:
        return f"{self._watcher.id} {'sees' if self.seen else 'does not see'} {self._mover.id} move"

    def _forbids(self) -> Iterator[Reason]:
        """The game's rules that bar a reaction, wherever the target is seen."""
        yield from ()

    def _judge(self, view: View) -> tuple[Fact, Fact]:
        """The index of each level, and each modifier."""
        return self._rules._judged(view)

    @lazy
    def _looks(self) -> _Looks:
        """The distances along the path at which it is looked for, and the level and modifier at
        each. They are closer together where it comes into sight or goes out of it."""
        trace = self._trace
        evenly = np.linspace(0, trace.plan, math.ceil(trace.plan / _SPACING) + 1)
        alongs, places = trace.straight_up(_SPACING)
        alongs, places = np.append(evenly, alongs), np.vstack([trace.points(evenly), places])
        order = np.argsort(alongs, kind="stable")
        alongs, places = alongs[order], places[order]
        levels, modifiers = self._look_at(places)
        edges = np.flatnonzero(np.diff(self._in_sight(levels)) & (np.diff(alongs) > 0))
        if len(edges):
            more = np.linspace(alongs[edges], alongs[edges + 1], _SPLITS + 1)[1:-1].ravel()
            looks = zip(
                (alongs, levels, modifiers), (more, *self._look_at(trace.points(more))), strict=True
            )
            alongs, levels, modifiers = (np.concatenate(both) for both in looks)
            places = np.vstack([places, trace.points(more)])
        order = np.argsort(alongs, kind="stable")
        return _Looks(alongs[order], places[order], levels[order], modifiers[order])

    @lazy
    def _bars_to_a_shot(self) -> list[Reason]:
        """None, if there is any place at which the target may be shot and picked. Priority goes by
        distance and cover, so the nearest in each cover at which it may be shot settles that."""
        if not (self.reacts_with_a_shot and self.seen):
            return []
        places, levels = self._looks.at[self._is_seen], self._looks.level[self._is_seen]
        offsets = places[:, :2] - self._referee.position_of(self._watcher)[:2]
        ahead, aside = turned(offsets, -self._watcher.facing).T
        order = np.hypot(ahead, aside).argsort(kind="stable")
        elsewhere = Elsewhere(self._referee, self._mover, places)
        shots = Exchange(elsewhere, [self._watcher], Attack(self._weapon))
        may_be_shot = False
        for level in dict.fromkeys(levels[order].tolist()):
            allowed = (
                at for at in order[levels[order] == level].tolist() if shots.allows(at, 0, 1)
            )
            if (nearest := next(allowed, None)) is not None:
                if self._has_priority(elsewhere.referee_at(nearest)):
                    return []
                may_be_shot = True
        if not may_be_shot:
            central = shots.shot(int(np.abs(np.arctan2(aside, ahead)).argmin()), 0, 1)
            return [term.reason for term in central._all_terms if not term.name]
        reason = _NOT_PRIORITY.saying(source=self._watcher.id, target=self._mover.id)
        return [reason._replace(section=self.section)]

    def _has_priority(self, referee: Referee) -> bool:
        """The nearest enemy of all has, which is quick to tell."""
        watcher, mover = (referee.packed.by_id[m.id] for m in (self._watcher, self._mover))
        targets = self._rules.class_for(Targets)(referee, watcher, self._weapon)
        return mover in targets._nearest(targets._enemies) or mover in targets._picks

    def _places_seen(self, spacing: float, until: float) -> list[XYZ]:
        """About so far apart, in order, and the last before it is so far along its path."""
        is_seen = self._is_seen & (self._looks.along <= until)
        along, at = self._looks.along[is_seen], self._looks.at[is_seen]
        is_kept = np.diff(along // spacing, prepend=-1) > 0
        is_kept[-1:] = True
        return [(x, y, z) for x, y, z in at[is_kept].tolist()]

    @lazy
    def _is_seen(self) -> Flags:
        return self._in_sight(self._looks.level)

    def _in_sight(self, levels: Fact) -> Flags:
        return np.asarray(levels != len(self._rules.levels) - 1)

    def _look_at(self, places: Floats) -> tuple[Fact, Fact]:
        """Out of the weapon's range counts as blocked."""
        referee, packed = self._referee, self._referee.packed
        batch = BodyBatch.of(packed).joined_by(
            packed.at_each(self._trace.mover.seat, places, EXACT)
        )
        rows = np.arange(len(packed.models), len(batch.bodies))
        view = referee.view(batch, every_pair([packed.seats[self._watcher.id]], rows), None)
        levels, modifiers = (
            view.outward(np.broadcast_to(each, view.pairs.shape)) for each in self._judge(view)
        )
        reaches = self._weapon.reaches(view.outward(referee.rules.distance(view)))
        return np.where(reaches, levels, len(referee.rules.levels) - 1), modifiers


def ask_watch(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    path: object,
    *,
    ranges: object,
    weapon: object,
) -> Watch:
    referee, gun = Referee(rules, scene), rules.weapon(ranges or {}, 0, weapon)
    watcher, mover = referee.model(source, "source"), referee.model(target, "target")
    return rules.class_for(Watch)(referee, watcher, mover, referee.path(path), gun)
