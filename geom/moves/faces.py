"""Sheer rises and drops: steps, walls, climbs, jumps down and hatches.

Ledges that follow closely are one face, so a face is judged only once the base is clear of it.
"""

import math

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, step
from geom.measure.ground import CLIMBABLE, FREE_STANDING, HILL, IGNORED, KERB, ROUGH, WIRE
from geom.measure.surfaces import ground_at
from geom.moves.course import Bar, Course, Note, Passage, Progress, stop
from geom.moves.prices import Measured, Pay
from geom.moves.tally import pay_for_climb, pay_for_obstacle, pay_for_walk, start_afresh
from geom.rays.bodies import NOBODY, Plan, is_round
from geom.scene.packed.standing import look_up

SHORTEST_TREAD = 0.2
"""Ledges closer than this are one face, and not stairs."""
THICKEST_WALL = 2.0
"""A thicker piece is stepped onto, and not crossed."""


@step
def extend_face(course: Course, progress: Progress, to: float, solid: int, contact: Plan) -> None:
    """The base goes sheer to another height, where it rests on a solid at a point."""
    face, (x, y, z) = progress.face, progress.at
    if face.is_open and (to > z) != (face.top > face.foot):
        close_face(course, progress)
    if not face.is_open:
        face.is_open, face.is_straight = True, False
        face.is_rough = progress.ground_pace < course.prices[0].pace
        face.foot, face.solid, face.along, face.at = z, progress.support, progress.along, (x, y)
        face.plan, face.length, face.pace, face.contact = 0.0, 0.0, progress.ground_pace, contact
        apart = math.hypot(contact[0] - x, contact[1] - y)
        is_square_on = is_round(course.body) and apart > LIMIT
        face.inward = (
            ((contact[0] - x) / apart, (contact[1] - y) / apart)
            if is_square_on
            else course.body.heading
        )
    face.top, face.tread = to, 0.0
    if to > z:
        face.solid = solid


@inline
def foot_of(progress: Progress) -> float:
    """The height that a rise is measured from: a low wall is no stair to a taller one behind it."""
    foot = progress.face.foot if progress.face.is_open else progress.at[2]
    return min(foot, progress.wall_foot) if progress.along < progress.wall_ends else foot


@step
def close_face(course: Course, progress: Progress) -> None:
    """Judge the open face, if there is one, and then pay for the walking since it opened."""
    face = progress.face
    if not face.is_open:
        return
    if not _is_by_hatch(course, progress):
        if face.top > face.foot:
            _go_up(course, progress)
        else:
            _go_down(course, progress)
    face.is_open = False
    pay_for_walk(progress.tally, course.prices[0], face.plan, face.length, 0.0, face.pace)


@step
def _go_up(course: Course, progress: Progress) -> None:
    face, prices, tally = progress.face, course.prices[0], progress.tally
    traits = course.ground[0].traits[face.solid] if face.solid != NOBODY else 0
    foot = foot_of(progress)
    height, rise = face.top - foot, face.top - face.foot
    if face.is_straight or height > prices.tallest_step + LIMIT:
        progress.wall_ends = 0.0
        _climb(course, progress, height)
        return
    if traits & WIRE and prices.wire_an_action:  # Its area is paid for instead.
        traits |= IGNORED
    is_on_a_wall, is_a_hindrance = face.along < progress.wall_ends, not traits & (HILL | IGNORED)
    if height > prices.tallest_obstacle + LIMIT and not traits & HILL:
        stop(course, progress, face.along, Bar.TOO_TALL, face.solid)
    is_wall = (
        height > KERB + LIMIT and not traits & HILL and (is_on_a_wall or _is_wall(course, progress))
    )
    is_stairs = face.along <= progress.last_step + 2 * course.body.half_length + LIMIT
    if height > KERB + LIMIT:
        progress.last_step = face.along
    if is_wall and not is_on_a_wall:
        progress.wall_foot, progress.wall_top = foot, face.top
        progress.wall_ends = face.along + THICKEST_WALL + 2 * course.body.half_length
    if is_wall:
        progress.wall_top = max(progress.wall_top, face.top)
    if height > prices.free_step + LIMIT and not traits & IGNORED:
        if is_wall and not is_on_a_wall and prices.wall_takes_action:
            progress.notes |= Note.OBSTACLE.value
            pay_for_obstacle(tally, prices, 0.0, progress.wall_ends - face.along)
        elif prices.block_takes_action and is_a_hindrance and traits & FREE_STANDING:
            if not (is_wall or is_stairs or _rises_again(course, progress)):
                progress.notes |= Note.OBSTACLE.value
                pay_for_obstacle(tally, prices, 0.0, 2 * course.body.half_length)
        elif is_a_hindrance or prices.tallest_obstacle == math.inf:
            slow_for_step(course, progress, face.along, face.solid)
    if prices.measured == Measured.IN_PLAN_PLUS_ASCENT and not is_wall:
        progress.ascent += rise
        pay_for_walk(tally, prices, 0.0, LIMIT**2, rise, face.pace)


@inline
def slow_for_step(course: Course, progress: Progress, along: float, solid: int) -> None:
    prices = course.prices[0]
    if prices.step_pace <= 0:
        stop(course, progress, along, Bar.NO_ROUGH, solid)
    elif prices.step_pace < prices.pace:
        progress.notes |= Note.STEP.value
        pay_for_walk(progress.tally, prices, 0.0, 0.0, 0.0, prices.step_pace)


@step
def _go_down(course: Course, progress: Progress) -> None:
    face, prices = progress.face, course.prices[0]
    depth = face.foot - face.top
    progress.deepest_drop = max(progress.deepest_drop, depth)
    if face.along < progress.wall_ends:
        depth = progress.wall_foot - face.top
        leave_wall(course, progress, face.top)
    if face.is_straight or depth > max(prices.deepest_jump, prices.safe_drop) + LIMIT:
        _climb(course, progress, face.foot - face.top)
        return
    if depth > prices.tallest_step + LIMIT:
        progress.length += depth
    if depth > prices.safe_drop + LIMIT:
        jump_down(course, progress, depth, face.along, face.solid)


@inline
def leave_wall(course: Course, progress: Progress, z: float) -> None:
    """If the base is down from the wall that it was crossing, the crossing is over."""
    if (
        progress.wall_ends
        and z <= progress.wall_foot + (progress.wall_top - progress.wall_foot) / 4
    ):
        progress.wall_ends = progress.tally.landing = 0.0


@step
def jump_down(course: Course, progress: Progress, depth: float, along: float, solid: int) -> None:
    prices, tally = course.prices[0], progress.tally
    progress.notes |= Note.JUMP_DOWN.value
    progress.deepest_jump = max(progress.deepest_jump, depth)
    if prices.jumping_down == Pay.BARRED:
        stop(course, progress, along, Bar.NO_JUMP_DOWN, solid)
    elif prices.jumping_down == Pay.WALKED:
        pay_for_walk(tally, prices, 0.0, depth, 0.0, prices.pace)
    elif prices.jumping_down == Pay.NEW_ACTION:  # From its last footing.
        unpaid = start_afresh(tally, prices, 2 * course.body.half_length)
        pay_for_walk(tally, prices, 0.0, unpaid, 0.0, prices.pace)
    tally.is_prone |= prices.lands_prone


@step
def _climb(course: Course, progress: Progress, height: float) -> None:
    face, prices = progress.face, course.prices[0]
    traits = course.ground[0].traits[face.solid] if face.solid != NOBODY else 0
    pace = prices.ladder_pace if traits & CLIMBABLE else prices.climb_pace
    if face.is_rough or traits & ROUGH:
        pace = min(
            pace, prices.rough_ladder_pace if traits & CLIMBABLE else prices.rough_climb_pace
        )
    progress.length += abs(face.top - face.foot)
    if pace <= 0 or face.solid == NOBODY:
        stop(course, progress, face.along, Bar.NO_CLIMB, face.solid)
    else:
        progress.notes |= Note.CLIMB.value
        pay_for_climb(progress.tally, prices, height, pace, 2 * course.body.half_length)


@step
def _is_by_hatch(course: Course, progress: Progress) -> bool:
    """Pay for each hatch that the face goes through, in a game where they are not plain climbs."""
    face, prices, is_paid = progress.face, course.prices[0], False
    low, high = min(face.foot, face.top), max(face.foot, face.top)
    for i in range(course.passage_count if prices.hatches != Pay.WALKED else 0):
        hatch = course.passages[i]
        if (
            hatch.is_hatch
            and low < hatch.centre[2] < high
            and is_in_passage(hatch, face.at, CONTACT)
        ):
            if prices.hatches == Pay.BARRED:
                stop(course, progress, face.along, Bar.NO_HATCH, i)
            elif prices.size > hatch.rating:
                stop(course, progress, face.along, Bar.SMALL_OPENING, i)
            # From touching its edge on one floor to touching it on the next.
            to_edge = max(hatch.length, hatch.width) / 2 + course.body.half_length
            off_centre = math.hypot(face.at[0] - hatch.centre[0], face.at[1] - hatch.centre[1])
            pay_for_obstacle(progress.tally, prices, to_edge, to_edge + off_centre)
            is_paid = True
    if is_paid:
        progress.notes, progress.length = (
            progress.notes | Note.HATCH.value,
            progress.length + high - low,
        )
    return is_paid


@inline
def is_in_passage(passage: Passage, at: Plan, beyond: float) -> bool:
    """Whether a point is in the opening in plan, or up to so far `beyond` either end of it."""
    (cos, sin), x, y = passage.heading, at[0] - passage.centre[0], at[1] - passage.centre[1]
    is_in_line = abs(y * cos - x * sin) <= passage.width / 2 + CONTACT
    return is_in_line and abs(x * cos + y * sin) <= passage.length / 2 + beyond


@step
def _is_wall(course: Course, progress: Progress) -> bool:
    """Whether the ground is back at the face's foot beyond the piece, or on both sides of it."""
    far = THICKEST_WALL + CONTACT
    if _is_down(course, progress, far, 0.0):
        return True
    if not is_round(course.body):  # It does not know which way the face lies.
        slant = far / math.sqrt(2.0)
        if _is_down(course, progress, slant, slant) or _is_down(course, progress, slant, -slant):
            return True
    return _is_down(course, progress, 0.625 * far, far / 2) and _is_down(
        course, progress, 0.625 * far, -far / 2
    )


@step
def _is_down(course: Course, progress: Progress, ahead: float, aside: float) -> bool:
    face, world = progress.face, course.ground[0].obstacles
    (x, y), (east, north), margin = face.contact, face.inward, (face.top - face.foot) / 4
    x, y = x + east * ahead - north * aside, y + north * ahead + east * aside
    if ground_at(world, x, y, face.foot - margin, face.foot + margin) == -math.inf:
        return False
    is_inside, ceiling = look_up(world, x, y, face.foot + margin)
    return not is_inside and ceiling > face.top + margin


@step
def _rises_again(course: Course, progress: Progress) -> bool:
    """Whether another step follows within a base's length, which makes this one a stair."""
    face, ahead = progress.face, 2 * course.body.half_length
    x, y = face.contact[0] + face.inward[0] * ahead, face.contact[1] + face.inward[1] * ahead
    high = face.top + 3 * course.prices[0].tallest_step
    is_inside, _ = look_up(course.ground[0].obstacles, x, y, face.top + KERB)
    return is_inside and ground_at(course.ground[0].obstacles, x, y, face.top + KERB, high) > 0
