"""Whether a closed room parts the two ends of a flight that terrain does not otherwise hinder."""

import math

from geom.core.tolerances import KERB, LIMIT
from geom.ground.plane import moved, rotated
from geom.ground.surfaces import any_solid, as_disc, new_body
from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, on_stack
from geom.moves.sweep.course import Course
from geom.rays.bodies import NOBODY
from geom.rays.vectors import Vec, between, minus, taxicab
from geom.rays.world import first_hit

_LOOKS, _FARTHEST_LOOK, _APART, _MOST_PLACES = 24, 24.0, 3.0, 48
_new_places = on_stack(Vec, _MOST_PLACES)


@step
def shut_off_by(course: Course, end: Vec) -> int:
    """A solid between where the move began and a place, if a closed room parts them; or NOBODY."""
    (x, y, z), half = course.models[course.seat].at, course.body.height / 2
    one, other = (x, y, z + half), (end[0], end[1], end[2] + half)
    world = course.ground.barriers
    _, wall = first_hit(world, one, other)
    if wall == NOBODY or (course.shut_off[2] and first_hit(world, other, course.shut_off)[0] > 1):
        return wall
    if _has_a_way(course, one, other) and _has_a_way(course, other, one):
        return NOBODY
    course.shut_off = other
    return wall


@step
def _has_a_way(course: Course, start: Vec, goal: Vec) -> bool:
    """Whether a level line from a point comes in sight of another, or out under the sky; or one
    from the end of such a line, or from an opening in sight, and so on. A crack is no sky."""
    world, places, count, i = course.ground.barriers, _new_places(), 1, 0
    places[0], probe = start, as_disc(new_body()[0], start, KERB)
    while i < count:
        place, i = places[i], i + 1
        for k in range(course.passage_count):
            if first_hit(world, place, course.passages[k].centre)[0] > 1:
                count = _add_if_new(places, count, course.passages[k].centre, LIMIT)
        for look in range(_LOOKS):
            way = rotated(course.body.heading, math.tau * (look + 0.5) / _LOOKS)
            far = (*moved(place, way, _FARTHEST_LOOK), place[2])
            clear = min(first_hit(world, place, far)[0], 1.0)
            for share in (0.0, 0.45, 0.9):
                _, _, z = probe.at = between(place, far, share * clear)
                if any_solid(world, probe, z, z + 2 * world.solids.size, 0.0) == NOBODY:
                    return True
            if first_hit(world, probe.at, goal)[0] > 1:
                return True
            count = _add_if_new(places, count, probe.at, _APART)
    return False


@inline
def _add_if_new(places: Pointer[Vec], count: int, place: Vec, apart: float) -> int:
    for i in range(count):
        if count == _MOST_PLACES or taxicab(minus(places[i], place)) < apart:
            return count
    places[count] = place
    return count + 1
