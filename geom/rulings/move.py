"""Rulings on a move along a path. A game's `Movement` prices it, and says what may be passed."""

import math
from collections.abc import Sequence

from geom.core import units
from geom.core.errors import BadValue, inside
from geom.core.tolerances import CONTACT
from geom.measure.thresholds import within
from geom.measure.underfoot import FIRST_PRICED
from geom.moves.paths import Via
from geom.moves.sweep.features import DANGER, RAMMING, Bar, Feature
from geom.moves.trace import Trace
from geom.referee.answers import Caution, Reason, fact
from geom.referee.avoiding import Avoid
from geom.referee.doors import Doors
from geom.referee.movement import Ban, Movement
from geom.referee.price_list import Action, Cost, Price
from geom.referee.stops import Stop, brushes, stop_for
from geom.rulings import Game, Referee, Ruling, Scene, lazy
from geom.scene.positions import XYZ, Position

_COSTS = "It costs {cost:.4g} in of an allowance of {allowance:.4g}."
_TOO_FAR = Reason("too-far", _COSTS, "")
_TOO_MANY = Reason("too-far", "It takes {needs} actions, and has {has}.", "")
_WITHIN = Reason("within-allowance", _COSTS, "")


class Move(Ruling):
    _doors = Doors()

    def __init__(self, movement: Movement, trace: Trace, halted_by: Stop | None = None) -> None:
        """`halted_by` is what cut a forced move short, which is legal all the same."""
        super().__init__(movement.referee)
        self._movement, self._trace, self._halted_by = movement, trace, halted_by

    @classmethod
    def along(cls, movement: Movement, path: Sequence[Via], facing: float | None) -> "Move":
        if movement.is_forced:
            return _forced(cls, movement, path)
        return cls(movement, Trace.fitted(movement.mover, path, facing))

    @fact
    def legal(self) -> bool:
        return self._trace.is_legal and not self._bans

    @fact
    def length(self) -> float:
        """Along the ground, with any climb, and any drop that is taller than the model."""
        return float(self._trace.progress["length"])

    @fact
    def cost(self) -> float:
        """The inches of allowance that it uses."""
        return self._trace.cost

    @fact
    def actions(self) -> int:
        """How many it needs."""
        return self._trace.actions

    @fact
    def start(self) -> XYZ:
        return self._trace.mover.start

    @fact
    def path(self) -> list[XYZ]:
        """The waypoints after the start, at the height at which the base reaches each."""
        return self._trace.arrivals

    @fact
    def facing(self) -> float:
        """The one that it ends with, from 0 up to 360."""
        return self._trace.facing

    @fact
    def stopped_at(self) -> XYZ | None:
        """The last place where it could stand, before it fails or its allowance runs out."""
        if self._stops:
            return self._trace.last_footing(min(stop.along for stop in self._stops))[1]
        return self.path[-1] if self._halted_by else None

    @fact
    def stopped_by(self) -> str | None:
        first = self._stops[0] if self._stops else self._halted_by
        return first.by if first else None

    @fact
    def dangerous(self) -> list[str]:
        """The dangerous pieces that it goes onto, in order."""
        return self._ids_of(DANGER)

    @fact
    def rammed(self) -> list[str]:
        """The models that it runs into, in order, if it carries on through each."""
        return self._ids_of(RAMMING)

    @fact
    def opened(self) -> list[str]:
        """The doors that it opens, in order."""
        until = min((stop.along for stop in self._stops), default=math.inf)
        return self._doors.opened_by(self._trace, until)

    @fact
    def fall_damage(self) -> int:
        """From its greatest drop, or 0."""
        return self._movement.fall(self._trace.drops).damage

    @fact
    def fall_multiplier(self) -> int:
        return self._movement.fall(self._trace.drops).multiplier

    @fact
    def reasons(self) -> list[Reason]:
        """Those that bar it come first, in order along the path."""
        movement, notes = self._movement, [price.reason for price in self._paid if price.reason]
        bars = [stop.reason for stop in self._stops] or [self._say(_WITHIN)]
        found = [*bars, *map(self._say, [*notes, *movement.remarks(self._trace)])]
        return list(dict.fromkeys(r._replace(section=r.section or movement.section) for r in found))

    @fact
    def warnings(self) -> list[Caution]:
        return list(self._movement.cautions())

    def __str__(self) -> str:
        outcome = "may" if self.legal else "may not"
        return f"{self._movement.model.id}: {outcome} move {round(self.length, 3):.4g} in"

    def _ids_of(self, what: int) -> list[str]:
        return list(
            dict.fromkeys(e.by.id for e in self._trace.incidents if e.what == what and e.by)
        )

    def _say(self, reason: Reason, **values: object) -> Reason:
        movement = self._movement
        total = movement.allowance * movement.order.actions
        return reason.saying(
            source=movement.model.id, cost=round(self.cost, 3), allowance=total, **values
        )

    @property
    def _loses_an_action(self) -> bool:
        """Whether anything on its way takes an action, or starts one, so that inches mislead."""
        return self._trace.has(Feature.TURN) or any(
            isinstance(price, Action) or (isinstance(price, Cost) and price.starts_action)
            for price in self._paid
        )

    @property
    def _paid(self) -> list[Price]:
        """The prices that apply, those of the ground first."""
        rates = self._movement.price_list.rates() if (noted := self._trace.notes) else ()
        order = *range(FIRST_PRICED, len(rates)), *range(min(FIRST_PRICED, len(rates)))
        return [price for i in order if noted >> i & 1 and (price := rates[i])]

    @lazy
    def _bans(self) -> list[tuple[float, Ban]]:
        movement, trace = self._movement, self._trace
        at_the_end = movement.forbids_ending(trace) if movement.has_rules_for_endings else ()
        return [
            *((0.0, ban) for ban in movement.bans),
            *((trace.plan, ban) for ban in at_the_end),
        ]

    @lazy
    def _stops(self) -> list[Stop]:
        movement, trace, has = self._movement, self._trace, self._movement.order.actions
        events = [event for event in trace.incidents if event.what > 0]
        # To end on a model or in a wall that it has already run into is no further fault.
        met = {event.by for event in events if event.what in (Bar.MODEL, Bar.OBSTACLE)}
        stops = [
            stop_for(movement, trace, e)
            for e in events
            if not (e.what < Bar.OBSTACLE and e.by in met)
        ]
        for along, (reason, by) in self._bans:
            name = by.id if by else None
            stops.append(Stop(along, self._say(reason, by=name), name))
        stops.sort(key=lambda stop: stop.along)
        if trace.actions > has:
            has_inches = has > 1 or within(self.cost, movement.allowance) or self._loses_an_action
            reason = self._say(_TOO_MANY if has_inches else _TOO_FAR, needs=trace.actions, has=has)
            # Where the allowance runs out at the foot of a wall, the wall is the better reason.
            earlier = sum(stop.along <= trace.ran_out_at + 2 * CONTACT for stop in stops)
            stops.insert(earlier, Stop(trace.ran_out_at, reason))
        return stops


def _forced(ruling: type[Move], movement: Movement, path: Sequence[Via]) -> Move:
    """Along the line of centres, for the whole allowance or until it is stopped."""
    point, (x, y, _), order = path[0], movement.mover.start, movement.order
    if len(path) > 1 or not isinstance(point, Position):
        given = f"not {len(path)}" if len(path) > 1 else "not by a jump or an opening"
        raise BadValue(f"a model is {order.manner} by one point, {given}. Give one.", "path")
    if not (apart := math.hypot(point.x - x, point.y - y)):
        raise BadValue(
            "that is where the model is, which gives no direction. Name another.", "path"
        )
    is_pulled, whole = order.manner == "pulled", order.allowance * order.actions

    def going(distance: float, halted_by: Stop | None) -> Move:
        share = distance / apart * (1 if is_pulled else -1)
        end = Position(x + (point.x - x) * share, y + (point.y - y) * share)
        return ruling(movement, Trace.fitted(movement.mover, [end]), halted_by)

    move = going(min(whole, apart) if is_pulled else whole, None)
    stops = [stop for stop in move._stops if stop.reason.code != "off-table"]
    stops += brushes(movement, move._trace)
    if first := min(stops, key=lambda stop: stop.along, default=None):
        return going(move._trace.last_footing(first.along)[0], first)
    return move


def movement_of(
    rules: Game, scene: Scene, name: str, source: object, *given: object, avoid: object = None
) -> Movement:
    """For a question of this name, from its source, allowance, actions and manner."""
    kind, referee = rules.required(Movement, name), Referee(rules, scene)
    model, order = referee.model(source, "source"), kind.read_order(*given)
    if avoid is not None:
        order = order._replace(avoid=Avoid.read(referee, avoid))
    return kind.of(referee, model, order)


def ask_move(
    rules: Game,
    scene: Scene,
    source: object,
    path: object,
    *,
    allowance: object,
    actions: object,
    manner: object,
    facing: object,
    open_doors: object,
    locked: object,
    own_move: object,
) -> Move:
    doors = Doors.read(scene, open_doors, locked)
    order = allowance, actions, manner, own_move
    movement = movement_of(rules, doors.ajar(scene), "move", source, *order)
    with inside("facing"):
        degrees = None if facing is None else units.degrees(facing)
    move = rules.class_for(Move).along(movement, movement.referee.path(path), degrees)
    move._doors = doors
    return move
