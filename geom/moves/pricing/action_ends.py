"""An action that runs out ends where the model may stand, and the next begins there."""

import math

from geom.core.tolerances import KERB, LIMIT
from geom.jit.decorators import inline, step
from geom.moves.pricing.tally import begin_action, end_action, use_up
from geom.moves.sweep.course import STRIDE, Course, Progress
from geom.moves.sweep.endings import (
    NO_FOOTING,
    bar_to_ending,
    is_too_near_a_model,
    last_footing,
    put_on_track,
)
from geom.moves.sweep.features import Bar, Feature
from geom.moves.sweep.recording import stop

SHORTEST_ACTION = 0.01
"""An action that is cut shorter than this has got nowhere."""
_GOES_ON = math.inf


@step
def next_action(course: Course, progress: Progress, end: float) -> None:
    """End the action at the last place up to `end` where it may, and go on from there. Whatever it
    paid for beyond that place is paid for again."""
    tally, events = progress.tally, course.events
    end = max(end if end > tally.began_at + LIMIT else tally.along, tally.fixed_at)
    is_asked = has_another(course, progress) or end < tally.may_go_on_to
    by_the_wall = tally.fixed_at + 2 * SHORTEST_ACTION
    is_held = is_asked and by_the_wall < end <= tally.held_to + LIMIT
    if is_held and put_on_track(course, progress, end) and is_too_near_a_model(course, progress):
        tally.held_to = by_the_wall if tally.is_used else tally.fixed_at
    is_on_foot = is_asked and end > tally.held_to + LIMIT
    if is_on_foot:
        found = _footing_for(course, progress, end)
        is_on_foot = found != NO_FOOTING
        end = found if is_on_foot else _end_without_footing(course, progress, end)
        if end == _GOES_ON:
            return
    is_earlier = end < course.track[0].along + (LIMIT if is_on_foot else -LIMIT)
    course.needs_history |= is_earlier and is_asked
    if course.gait.waste_is_paid:
        use_up(tally)
    tally.spent = max(tally.spent - (tally.along - end) * tally.rate, min(tally.spent, LIMIT))
    end_action(tally)
    while progress.paid:
        event = events[progress.paid - 1]
        # A place to stand comes before all that happens on the spot there.
        is_on_the_spot = event.what <= Feature.WINDOW or event.what == Feature.STRETCH
        is_undone = is_on_foot and is_on_the_spot and not event.plan
        if event.along <= end + (-LIMIT if is_undone else LIMIT):
            break
        progress.paid -= 1
    tally.along = end
    begin_action(tally)


@inline
def _footing_for(course: Course, progress: Progress, end: float) -> float:
    """The place to stand that is nearest to where the action runs out, or NO_FOOTING."""
    tally = progress.tally
    least = KERB if _may_hang_from_edge(course, progress) else SHORTEST_ACTION
    since = max(tally.held_to, tally.fixed_at, tally.began_at + least)
    found = last_footing(course, progress, min(since, end), end)
    if found == NO_FOOTING and tally.is_full:
        return last_footing(course, progress, end, end + course.gait.free_approach)
    return found


@step
def _end_without_footing(course: Course, progress: Progress, end: float) -> float:
    """Where the action ends all the same, or _GOES_ON. If it may not, the move is stopped."""
    tally, event = progress.tally, course.events[progress.paid]
    put_on_track(course, progress, end)
    bar, thing = bar_to_ending(course, progress, False, False)
    is_crossing = 0 < bar < Bar.ON_A_MODEL.value and tally.fixed_at < tally.may_go_on_to
    if _may_hang_from_edge(course, progress) or (is_crossing and event.what <= Feature.WINDOW):
        return event.along  # It holds on to the edge, or to what it is crossing.
    if is_crossing and event.what == Feature.STRETCH:
        if event.ground & course.tariff.belts:
            return end
        tally.fixed_at, tally.covered_to = end, max(end, tally.covered_to) + STRIDE
        return _GOES_ON
    if tally.held_to > max(tally.fixed_at, tally.began_at + SHORTEST_ACTION):
        return tally.held_to  # It stays on the wall, or where it landed.
    if has_another(course, progress):
        stop(course, progress, end, Bar.NO_STOP, thing)
    return tally.along


@inline
def _may_hang_from_edge(course: Course, progress: Progress) -> bool:
    return course.events[progress.paid].what == Feature.DROP and course.hangs


@inline
def has_another(course: Course, progress: Progress) -> bool:
    """Once the actions have run out, no more is asked about where each would end."""
    return progress.tally.done < course.stops
