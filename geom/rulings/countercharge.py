"""Rulings on a waiting model that runs to meet a charge."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple, Self

from geom.core.errors import inside
from geom.moves.paths import Via
from geom.moves.search.routes import Way
from geom.moves.trace import Trace
from geom.referee.answers import Caution, Reason, fact
from geom.referee.movement import Movement
from geom.referee.nudges import Nudge
from geom.referee.stops import stop_for
from geom.rulings import Game, PairRuling, Referee, Scene, lazy
from geom.rulings.charge import Charge, charge_of
from geom.rulings.watch import Watch
from geom.scene.positions import XYZ

_NOT_AN_ENEMY = Reason("not-an-enemy", "{target} is not a living enemy of {source}.", "")
_NOT_NEAR = Reason(
    "never-near", "{target} never comes within {source}'s sight and its {inches:g} in.", ""
)
_NO_WAY = Reason("no-contact", "{source} and {target} have no way to each other.", "")
_TOO_FAR = Reason("too-far", "Together they cannot close the {inches:.4g} in between them.", "")
_HALFWAY = Reason("meet-halfway", "They meet halfway, after {inches:.4g} in each.", "")
_AT_LIMIT = Reason("meet-at-limit", "They meet after the {inches:.4g} in that {slower} can go.", "")
_HALTED = Reason("ambushed", "{target} is halted, and {source} charges {inches:.4g} in.", "")
_HALTS_EVERY = 0.25
_NO_START = 0.25
"""A model that is stopped within this has made no countercharge."""


class _Meeting(NamedTuple):
    reason: Reason
    places: dict[str, XYZ]
    """Empty if they do not meet."""
    ways: dict[str, Way]
    """That each was taking, for a picture. The first stops part of the way along its own."""


class Countercharge(PairRuling):
    """The source waits, and the target charges. A game's subclass says what `_forbids` it."""

    section: ClassVar[str] = ""
    halts_its_target: ClassVar[bool] = False
    """Whether the target stops where it is first open to a charge, and does not come to meet it."""
    _manner: str | None = None
    """The target's."""

    def __init__(self, own: Charge, theirs: Charge, path: Sequence[Via] | None) -> None:
        """Each model's charge at the other, and any path that the target was taking instead."""
        referee, self._waiter, self._charger = own._referee, own._model, theirs._model
        super().__init__(referee, referee.pair(self._waiter.id, self._charger.id))
        self._own, self._theirs, self._path = own, theirs, path

    @fact
    def legal(self) -> bool:
        return bool(self.meet)

    @fact
    def meet(self) -> dict[str, XYZ]:
        """Where each base ends, by id. It is empty if they do not meet."""
        return {} if self._bans else self._meeting.places

    @fact
    def reasons(self) -> list[Reason]:
        found = self._bans or [self._meeting.reason]
        return [reason._replace(section=reason.section or self.section) for reason in found]

    @fact
    def warnings(self) -> list[Caution]:
        return [*self._rules.needs(self._waiter), *self._near_misses]

    def __str__(self) -> str:
        outcome = "may" if self.legal else "may not"
        return f"{self._waiter.id} {outcome} countercharge {self._charger.id}"

    def _forbids(self) -> Iterator[Reason]:
        """The game's own rules, beyond those that would bar the source from charging."""
        yield from ()

    def _nudges(self) -> Iterable[Nudge]:
        return self._into_arc() if self._bans else ()

    def _changes(self, again: Self) -> Iterable[str]:
        return ["allow the countercharge"] if again.legal else []

    @lazy
    def _bans(self) -> list[Reason]:
        own, movement = self._own, self._own._movement
        if self._waiter.is_friend(self._charger) or "casualty" in self._charger.tags:
            return [self._say(_NOT_AN_ENEMY)]
        bans = [*map(self._say, self._forbids()), *map(own._say, own._forbids())]
        kept_away = (ban for ban in movement.keeps_from() if ban.by is self._charger)
        barred = *movement.bans, *(() if self.halts_its_target else kept_away)
        bans += [self._say(reason, by=by and by.id) for reason, by in barred]
        # It answers a charge, so the target must be able to make one.
        theirs = map(self._theirs._say, self._theirs._forbids())
        bans += [reason for reason in theirs if reason not in bans]
        if self._path and not self.halts_its_target:
            reach = self._rules.weapon({"charge": movement.allowance})
            watch = self._rules.class_for(Watch)
            if not watch(self._referee, self._waiter, self._charger, self._path, reach).seen:
                bans.append(self._say(_NOT_NEAR, inches=movement.allowance))
        return bans

    @lazy
    def _meeting(self) -> _Meeting:
        """The one who gets less far goes first, and then the other closes what is left."""
        if self.halts_its_target:
            return self._halting()
        ways = {each: each._cheapest_way for each in (self._own, self._theirs)}
        if not (arriving := [way.trace.plan for way in ways.values() if way.arrives]):
            return _Meeting(self._what_bars(ways[self._own]), {}, {})
        half = min(arriving) / 2
        stops = {each: _halfway(way, half) for each, way in ways.items()}
        first, second = sorted(ways, key=lambda each: round(stops[each][0], 6))
        inches, at, facing = stops[first]
        if first is self._own and inches <= _NO_START < half and ways[first].trace.is_barred:
            return _Meeting(self._what_bars(ways[first]), {}, {})
        moved = self._referee.scene.move(first._model.id, at=at, facing=facing)
        allowance = second._movement.allowance
        rest = charge_of(self._rules, moved, second._model.id, first._model.id, allowance)
        way = rest._cheapest_way
        if not (way.arrives and way.trace.is_legal):
            why = self._say(_TOO_FAR, inches=2 * half) if way.arrives else self._say(_NO_WAY)
            return _Meeting(why, {}, {})
        places = {first._model.id: at, second._model.id: way.trace.arrivals[-1]}
        how = _HALFWAY if round(half - inches, 6) <= 0 else _AT_LIMIT
        said = self._say(how, inches=inches, slower=first._model.id)
        in_order = {name: places[name] for name in (self._waiter.id, self._charger.id)}
        return _Meeting(said, in_order, {first._model.id: ways[first], second._model.id: way})

    def _halting(self) -> _Meeting:
        referee, waiter, mover = self._referee, self._waiter, self._charger
        path, theirs = self._path or self._theirs._cheapest_way.path, self._theirs._movement.mover
        watch = self._rules.class_for(Watch)(referee, waiter, mover, path, self._rules.weapon({}))
        furthest = self._own._movement.mover.furthest + waiter.base.length + mover.base.length
        why = self._say(_NOT_NEAR, inches=self._own._movement.allowance)
        for at in watch._places_seen(_HALTS_EVERY, _gets_to(Trace.fitted(theirs, path))):
            if math.dist(at[:2], waiter.at[:2]) <= furthest:
                charge = self._own._on(referee.moved(mover, at))
                charge._sees_target = True
                if charge.legal:
                    ways = {waiter.id: charge._way, mover.id: Way([*path], watch._trace, True)}
                    places = {waiter.id: charge.path[-1], mover.id: at}
                    return _Meeting(self._say(_HALTED, inches=charge.cost), places, ways)
                why = charge.reasons[0]
        return _Meeting(why, {}, {})

    def _what_bars(self, way: Way) -> Reason:
        bars = (event for event in way.trace.incidents if event.what > 0)
        stops = (stop_for(self._own._movement, way.trace, event).reason for event in bars)
        return next(stops, self._say(_NO_WAY))


def _gets_to(trace: Trace) -> float:
    """How far along its path it is stopped, or its allowance runs out."""
    return min([trace.ran_out_at, *(event.along for event in trace.incidents if event.what > 0)])


def _halfway(way: Way, half: float) -> tuple[float, XYZ, float]:
    """How far a model gets towards halfway, where that is, and its facing there."""
    trace = way.trace
    inches, at = trace.last_footing(min(half, _gets_to(trace)))
    return inches, at, trace.facing_at(inches)


def ask_countercharge(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    allowance: object,
    target_allowance: object,
    path: object,
    manner: object,
) -> Countercharge:
    ruling, referee = rules.required(Countercharge, "countercharge"), Referee(rules, scene)
    own = charge_of(rules, scene, source, target, allowance)
    with inside("target_allowance"):
        inches = rules.class_for(Movement).read_allowance(target_allowance)
    theirs = charge_of(rules, scene, target, source, inches)
    answer = ruling(own, theirs, None if path is None else referee.path(path))
    answer._manner = rules.class_for(Movement).read_order(inches, 1, manner).manner
    return answer
