"""Adds to a move's events, its incidents and its track."""

from geom.jit.decorators import inline, step
from geom.moves.sweep.course import Course, Progress
from geom.moves.sweep.features import DANGER, Bar, Event
from geom.rays.bodies import NOBODY
from geom.rays.vectors import Vec


@inline
def stop(course: Course, progress: Progress, along: float, bar: Bar, thing: int) -> None:
    record(course, progress, along, bar.value, int(thing), NOBODY, NOBODY)


@step
def record(
    course: Course, progress: Progress, along: float, what: int, thing: int, also: int, rate: int
) -> None:
    """Note an incident, the first time that it happens."""
    progress.is_barred |= what > 0
    progress.is_endangered |= what == DANGER
    if course.is_hasty:
        return
    for i in range(min(course.incident_count, course.room)):
        each = course.incidents[i]
        if each.what == what and each.thing == thing and each.also == also:
            return
    each = course.incidents[min(course.incident_count, course.room - 1)]
    each.along, each.what, each.thing, each.also, each.rate = along, what, thing, also, rate
    course.incident_count += 1


@step
def report(course: Course, progress: Progress, what: int, along: float, inches: float) -> Event:
    """Add an event, for the caller to fill in further."""
    event = course.events[min(progress.reported, course.room - 1)]
    event.what, event.along, event.inches, event.goes_down = what, along, inches, False
    event.plan = event.rise = event.before = event.after = 0.0
    event.ground, event.thing, progress.reported = 0, NOBODY, progress.reported + 1
    progress.is_barred |= course.is_hasty and progress.reported > course.room
    return event


@step
def advance_to(course: Course, progress: Progress, at: Vec, plan: float) -> None:
    """Put the base there, so much further along, and add that to its track."""
    progress.at, progress.along = at, progress.along + plan
    point = course.track[min(progress.tracked, course.room - 1)]
    point.along, point.at, point.heading = progress.along, at, progress.facing
    progress.tracked += 1


@inline
def is_given_up(course: Course, progress: Progress) -> bool:
    return course.is_hasty and (progress.is_barred or progress.tally.ran_out_at <= progress.along)
