"""Pays for the areas that take actions to cross: wire, and the edge of a dugout."""

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, step
from geom.measure.ground import DUGOUT, KERB, WIRE, next_underfoot
from geom.moves.course import Bar, Course, Note, Progress, stop
from geom.moves.faces import slow_for_step
from geom.moves.tally import pay_for_obstacle
from geom.rays.bodies import NOBODY


@step
def cross_fieldworks(course: Course, progress: Progress, stride: float, rise: float) -> None:
    """Before a stride is paid for, with the body at its end."""
    if course.prices[0].wire_an_action:
        _cross_wire(course, progress, stride)
    if course.prices[0].minds_dugouts:
        _cross_edge(course, progress, rise)


@inline
def note_dugout(course: Course, progress: Progress) -> None:
    """At the start of a walk, unless it follows on from another. A jump has paid its own way."""
    if progress.along == 0 or progress.along != progress.walked_to:
        progress.dugout = _area_under(course, DUGOUT)


@inline
def _area_under(course: Course, trait: int) -> int:
    ground = course.ground[0]
    return next_underfoot(ground, course.body, trait, ground.first_area - 1, -CONTACT, False)


@step
def _cross_wire(course: Course, progress: Progress, stride: float) -> None:
    """From touching one side to touching the other, an action for each so many inches."""
    prices, tally, wire = course.prices[0], progress.tally, _area_under(course, WIRE)
    if wire == NOBODY:
        if progress.wire_ends:
            progress.wire_ends = tally.landing = 0.0
        return
    if prices.keeps_level:
        stop(course, progress, progress.along, Bar.NOT_LEVEL, wire)
    progress.notes |= Note.OBSTACLE.value
    if not progress.wire_ends:
        span = prices.wire_an_action + 2 * course.body.half_length + 2 * CONTACT
        pay_for_obstacle(tally, prices, 0.0, span)
        progress.wire_ends = progress.along + span
    while progress.along + stride > progress.wire_ends + LIMIT:
        pay_for_obstacle(tally, prices, 0.0, tally.landing + prices.wire_an_action)
        progress.wire_ends += prices.wire_an_action


@step
def _cross_edge(course: Course, progress: Progress, rise: float) -> None:
    """Going in or out is paid for as a wall is, over the base's length that straddles the edge."""
    prices, left, entered = course.prices[0], progress.dugout, _area_under(course, DUGOUT)
    progress.dugout = entered
    if (left == NOBODY) == (entered == NOBODY):
        return
    dugout, length = max(left, entered), 2 * course.body.half_length
    if prices.keeps_level:
        stop(course, progress, progress.along, Bar.NOT_LEVEL, dugout)
    if prices.tallest_obstacle <= KERB:
        stop(course, progress, progress.along, Bar.TOO_TALL, dugout)
    if not prices.wall_takes_action:
        slow_for_step(course, progress, progress.along, dugout)
        return
    is_ahead = rise > 0 if abs(rise) > KERB else entered != NOBODY
    progress.notes |= Note.OBSTACLE.value
    before = 0.0 if is_ahead else length
    pay_for_obstacle(progress.tally, prices, before, length - before)
