"""Whether a move, or one action of it, may end at a place."""

import math

from geom.core.tolerances import CONTACT, INSET, LIMIT, STEEPEST_SLOPE
from geom.ground.stability import support_of
from geom.ground.surfaces import highest
from geom.jit.decorators import inline, step
from geom.measure.footing import Fault, is_on_model, terrain_fault
from geom.measure.gaps import plan_gap
from geom.measure.underfoot import ROUGH, first_underfoot
from geom.moves.sweep.closed_rooms import shut_off_by
from geom.moves.sweep.course import (
    HOSTILE,
    KEEP_OFF,
    KEEP_OFF_AT_FIRST,
    STRIDE,
    TAKES_ROOM,
    Course,
    Progress,
)
from geom.moves.sweep.features import Bar
from geom.rays.bodies import NOBODY
from geom.rays.vectors import between

NO_FOOTING = -1.0

_BACK_OFF, _PRECISION = 0.05, 0.0002
_LEAST_TOP = 0.19
"""Where a base is unstable, which is slow to find out, it goes back so far on one level before it
looks again."""


@step
def is_grounded(course: Course) -> bool:
    """Whether the course's body is on the table or a piece."""
    body = course.body
    return body.at[2] <= 2 * CONTACT or support_of(course.ground.floors, body).solid != NOBODY


@step
def bar_to_ending(course: Course, progress: Progress, hangs: bool, stands: bool) -> tuple[int, int]:
    """The `Bar` to ending where the course's body is, contact aside, or 0; and what is to blame.
    `stands` says that the terrain there is already known to hold it."""
    ground, body = course.ground, course.body
    lands = course.flies and body.at[2] < progress.start_height - LIMIT and is_grounded(course)
    if not stands:
        fault, thing = terrain_fault(ground, body, course.hovers and not lands, hangs)
        if fault != Fault.NONE:
            return fault.value, thing
    is_fussy = lands and not course.gait.flying.lands_on_rough
    rough = first_underfoot(ground, body, ROUGH) if is_fussy else NOBODY
    if rough != NOBODY:
        return Bar.NO_LANDING.value, rough
    other = _model_under(course)
    if other != NOBODY:
        return Bar.ON_A_MODEL.value, other
    wall = shut_off_by(course, body.at) if course.flies and course.gait.flying.through else NOBODY
    return Bar.SHUT_IN.value if wall != NOBODY else 0, wall


@inline
def _model_under(course: Course) -> int:
    """One whose room the course's body takes, or NOBODY."""
    for i in range(course.model_count):
        ground, seat = course.ground, course.seats[i]
        if course.roles[i] & TAKES_ROOM and is_on_model(ground, course.body, course.models, seat):
            return ground.first_model + seat
    return NOBODY


@step
def may_touch(course: Course, kept_off: int, minds_height: bool) -> bool:
    """Whether the course's body is within the range of contact of a model with such a bit."""
    body, gap = course.body, course.contact[0] + LIMIT
    for i in range(course.model_count):
        other = course.models[course.seats[i]]
        is_near = abs(other.at[1] - body.at[1]) <= other.reach + body.reach + gap
        if is_near and course.roles[i] & kept_off:
            rise = body.at[2] - other.at[2]
            is_level = -body.height <= rise <= other.height or abs(rise) <= course.contact[1]
            if (is_level or not minds_height) and plan_gap(body, other) <= gap:
                return True
    return False


@step
def last_footing(course: Course, progress: Progress, since: float, until: float) -> float:
    """The furthest place on the track, between two, at which an action could end; or NO_FOOTING.
    The course's body is left there."""
    along, bad, unstable_z = until, until, math.nan
    while True:
        is_known, z = put_on_track(course, progress, along), course.body.at[2]
        is_as_before = abs(z - unstable_z) < CONTACT and bad - along < _LEAST_TOP and along > since
        if is_known and not is_as_before:
            bar = _bar_to_stopping(course, progress)
            if not bar:
                break
            bad, unstable_z = along, z if bar == Bar.UNSTABLE else math.nan
        before = max(along - _BACK_OFF, since)
        if before >= along or before < course.track[0].along:
            course.needs_history |= before < course.track[0].along
            return NO_FOOTING
        along = before
    unstable_z = math.nan if abs(z - unstable_z) < CONTACT else unstable_z
    return _bisect_footing(course, progress, along, bad, unstable_z)


@inline
def _bisect_footing(
    course: Course, progress: Progress, good: float, bad: float, unstable_z: float
) -> float:
    """The last place to stand between two on the track. None is at the height `unstable_z`."""
    while bad - good > _PRECISION:
        middle = (good + bad) / 2
        is_known = put_on_track(course, progress, middle)
        is_bad = not is_known or abs(course.body.at[2] - unstable_z) < CONTACT
        is_bad = is_bad or _bar_to_stopping(course, progress) != 0
        good, bad = (good, middle) if is_bad else (middle, bad)
    put_on_track(course, progress, good)
    return good


@step
def _bar_to_stopping(course: Course, progress: Progress) -> int:
    bar = bar_to_ending(course, progress, False, False)[0]
    return bar or Bar.INTO_CONTACT.value * may_touch(course, kept_off_by(progress), True)


@step
def is_too_near_a_model(course: Course, progress: Progress) -> bool:
    """For an action to end where the course's body is."""
    return _model_under(course) != NOBODY or may_touch(course, kept_off_by(progress), True)


@inline
def kept_off_by(progress: Progress) -> int:
    """The bits of the models that it may not end in contact with."""
    tally = progress.tally
    return KEEP_OFF | HOSTILE * tally.is_prone | KEEP_OFF_AT_FIRST * (tally.done == 0)


@step
def put_on_track(course: Course, progress: Progress, along: float) -> bool:
    """Put the body where it first was so far along. Return whether that is known, and is not part
    of the way up a step."""
    low, high = 0, min(progress.tracked, course.room) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if course.track[middle].along < along else (low, middle)
    before, after, body = course.track[low], course.track[high], course.body
    share = min(max((along - before.along) / max(after.along - before.along, 1e-12), 0.0), 1.0)
    x, y, z = body.at = between(before.at, after.at, share)
    body.heading = after.heading if share > 0 else before.heading
    rise = abs(after.at[2] - before.at[2]) if 0 < share < 1 and not course.flies else 0.0
    if rise > STEEPEST_SLOPE * (after.along - before.along) + CONTACT:
        return False
    if rise:
        under = highest(course.ground.floors, body, z - STRIDE, z + STRIDE, INSET, math.inf)
        body.at = x, y, under.point[2] if under.solid != NOBODY else z
    return along >= before.along
