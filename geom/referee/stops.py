"""Puts into words what stopped a move, or what is wrong with where a model stands."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT
from geom.moves.sweep.course import STRIDE
from geom.moves.sweep.features import Bar
from geom.moves.trace import NamedIncident, Trace
from geom.rays.bodies import NOBODY
from geom.referee.answers import Reason
from geom.referee.movement import Movement
from geom.referee.price_list import PriceList
from geom.referee.referee import living
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.terrain import Terrain

BARS: Mapping[Bar, Reason] = {
    Bar.OFF_TABLE: Reason("off-table", "{source} would not be wholly on the table.", ""),
    Bar.CUTS_SOLID: Reason("cannot-stand", "{source} cannot stand there: {by} is in the way.", ""),
    Bar.SEALED_IN: Reason("cannot-stand", "{source} cannot stand inside solid terrain.", ""),
    Bar.IMPASSABLE: Reason("impassable", "{by} is impassable.", ""),
    Bar.IN_THE_AIR: Reason("cannot-stand", "{source} would have nothing under its base.", ""),
    Bar.UNSTABLE: Reason("cannot-stand", "{source} cannot stand flat and unaided on {by}.", ""),
    Bar.ON_A_MODEL: Reason("ends-on-model", "{source} would be on the base of {by}.", ""),
    Bar.OBSTACLE: Reason(
        "obstacle", "{source} does not fit past {by}, which is too tall to cross.", ""
    ),
    Bar.TOO_TALL: Reason(
        "obstacle",
        "{source} may cross nothing over {prices.tallest_obstacle:.3g} in, and {by} is taller.",
        "",
    ),
    Bar.NO_CLIMB: Reason("cannot-climb", "{source} has nothing there that it may climb.", ""),
    Bar.NO_JUMP_DOWN: Reason("cannot-jump", "{source} may not jump down there.", ""),
    Bar.NO_JUMP_ACROSS: Reason(
        "cannot-jump", "{source} may not jump across gaps. A plain waypoint goes off an edge.", ""
    ),
    Bar.NO_GAP: Reason("cannot-jump", "There is no gap there to jump.", ""),
    Bar.JUMP_TOO_FAR: Reason(
        "jump-too-far",
        "That jump is too long for {source}.",
        "",
    ),
    Bar.NO_HATCH: Reason("cannot-climb", "{source} may not go through the hatch {by}.", ""),
    Bar.NO_WINDOW: Reason("cannot-climb", "{source} may not climb through the window {by}.", ""),
    Bar.MODEL: Reason("model-in-the-way", "{source} may not pass through {by}.", ""),
    Bar.INTO_CONTACT: Reason("not-a-charge", "Only a charge may end in contact with {by}.", ""),
    Bar.NO_ROUGH: Reason("too-far", "{source} may not move on such ground.", ""),
    Bar.NOT_LEVEL: Reason("not-level", "{source} must keep to level ground.", ""),
    Bar.UPHILL: Reason("uphill", "{source} may not go up {by}.", ""),
    Bar.SHARP_TURN: Reason(
        "turn-too-sharp", "{source} may turn {prices.turning.sharpest:g} degrees at most.", ""
    ),
    Bar.TOO_MANY_TURNS: Reason("too-many-turns", "{source} has no turn left.", ""),
    Bar.NO_ASCENT: Reason("cannot-ascend", "{source} may not ascend.", ""),
    Bar.UP_AND_DOWN: Reason("up-and-down", "{source} may not both ascend and descend.", ""),
    Bar.TOO_STEEP: Reason(
        "too-steep",
        "{source} must fly {prices.flying.forward_a_band:g} in forward for each band.",
        "",
    ),
    Bar.NO_LANDING: Reason(
        "cannot-land", "{source} may not land on or take off from {by}, which is rough.", ""
    ),
    Bar.NO_STEP: Reason("obstacle", "{source} may not cross {by}.", ""),
    Bar.NO_STOP: Reason(
        "cannot-stand", "{source} has nowhere to stand between two of its actions.", ""
    ),
    Bar.SHUT_IN: Reason("enclosed", "{source} may not fly into or out of a closed room.", ""),
    Bar.FALL: Reason("avoided", "{source} would be hurt by a fall, which it is to avoid.", ""),
}
_TOO_SMALL = Reason(
    "opening-too-small",
    "{hole.id} is Size {hole.size} and {hole.width:.3g} in wide. "
    "{source} is Size {prices.size}, on a base {width:.3g} in wide.",
    "",
)
_TOO_NARROW = Reason(
    "opening-too-narrow",
    "{hole.id} is {hole.width:.3g} in wide, and the base of {source} is {width:.3g} in.",
    "",
)
_TOO_LOW = Reason(
    "opening-too-low",
    "{hole.id} is {hole.height:.3g} in high, and {source} needs {prices.headroom:.3g} in.",
    "",
)
_AVOIDED = Reason("avoided", "{source} is to keep off {by}.", "")
_CLOSED = Reason("obstacle", "{hole.id} is closed.", "")
_IN_FLIGHT = Reason("obstacle", "{by} is in the way of {source}. Fly round it, or higher.", "")
_TOO_HIGH = Reason("jump-too-high", "{source} may not jump up that far.", "")

_BRUSH_STRIDE = CONTACT / 4


class Stop(NamedTuple):
    """Something that bars a move, so many inches along it in plan."""

    along: float
    reason: Reason
    by: str | None = None


def stop_for(movement: Movement, trace: Trace, event: NamedIncident) -> Stop:
    bar, by, model, prices = Bar(event.what), event.by, movement.model, movement.price_list
    hole = by if isinstance(by, Opening) else None
    if bar == Bar.OBSTACLE and isinstance(by, Terrain):
        hole = _opening_ahead(trace, by, event.along)
    reason = hole and bar in (Bar.OBSTACLE, Bar.SMALL_OPENING) and _fault_of(hole, trace)
    if bar == Bar.NARROW_GAP and isinstance(by, Model) and event.also:
        reason = movement.narrow_gap(by, event.also)
    if bar == Bar.OBSTACLE and movement.flies:
        reason = reason or _IN_FLIGHT
    if bar == Bar.NO_ASCENT and not movement.flies:
        reason = _TOO_HIGH
    if (
        bar in (Bar.IMPASSABLE, Bar.MODEL, Bar.INTO_CONTACT)
        and by
        and by.id in movement.order.avoid.ids
    ):
        reason = _AVOIDED
    reason = reason or _reason_in(prices, event) or movement.word_for(bar) or BARS[bar]
    names = {
        "source": model.id,
        "by": by.id if by else "terrain",
        "also": event.also and event.also.id,
    }
    said = reason.saying(**names, hole=hole, width=model.base.width, prices=prices)
    return Stop(event.along, said, by.piece if isinstance(by, Opening) else by.id if by else None)


def _reason_in(prices: PriceList, incident: NamedIncident) -> Reason | None:
    """The price list's own words, if it is one of its prices that bars the move."""
    if incident.what == Bar.IMPASSABLE and isinstance(piece := incident.by, Terrain):
        return next(
            (prices.ground[label].reason for label in prices.barred if piece.is_a(label)), None
        )
    price = prices.rates()[incident.rate] if incident.rate != NOBODY else None
    return price.reason if price else None


def brushes(movement: Movement, trace: Trace) -> Iterator[Stop]:
    """Where a straight move comes into contact with each model that it may not pass, but does not
    run into. Those that it touches at the start do not count."""
    referee, model, start = movement.referee, movement.model, np.array(trace.mover.start[:2])
    if not trace.plan:
        return
    east, north = (trace.arrivals[-1][:2] - start) / trace.plan
    run_into = [event.by for event in trace.incidents if event.what == Bar.MODEL]
    excused, widest = [*run_into, *referee.touching(model)], referee.rules.widest_contact
    for other in living(referee.models_near(model, trace.plan + 2 * widest)):
        body = referee.body_of(other)
        ahead, aside = np.array([[east, north], [-north, east]]) @ (body["at"][0, :2] - start)
        reach = body["reach"][0] + trace.mover.body["reach"][0] + 2 * widest
        first, last = max(ahead - reach, 0), min(ahead + reach, trace.plan)
        if abs(aside) > reach or first > last or other in excused or movement.may_pass(other):
            continue
        alongs = np.append(np.arange(first, last, _BRUSH_STRIDE), last)
        bodies = trace.mover.bodies_at(trace.points(alongs))
        bodies["heading"] = trace.end["heading"]
        if (touches := referee.touch(bodies, other)).any():
            view = referee.view_from(bodies, other)
            gaps = np.where(touches, view.outward(view.horizontal), np.inf)
            nearest = float(alongs[gaps.argmin()])
            yield stop_for(movement, trace, NamedIncident(nearest, Bar.MODEL, other))


def _opening_ahead(trace: Trace, piece: Terrain, along: float) -> Opening | None:
    """The door that the base was making for when the piece stopped it, or the hatch over it."""
    if not piece.openings:
        return None
    at, radius = trace.points(np.array([along - 1e-9]))[0], trace.mover.model.base.length / 2
    for hole in piece.openings:
        ahead, aside = hole.gaps_to((at[0], at[1]))
        is_level = hole.floor - 2 * CONTACT <= at[2] < hole.ceiling
        is_at = not aside and ahead <= radius + STRIDE
        if hole.kind != "window" and is_level and is_at:
            return hole
    return None


def _fault_of(hole: Opening, trace: Trace) -> Reason | None:
    prices, width = trace.mover.gait, trace.mover.model.base.width
    if not hole.open:
        return _CLOSED
    if prices.size:
        return _TOO_SMALL if prices.size > hole.size else None
    if hole.width < width - 2 * CONTACT:
        return _TOO_NARROW
    return _TOO_LOW if hole.kind != "hatch" and hole.height < prices.headroom - CONTACT else None
