"""Whether a closed room parts the two ends of a flight that terrain does not otherwise hinder."""

import math

from geom.core.tolerances import KERB, LIMIT
from geom.ground.plane import moved, rotated
from geom.ground.sliding import first_contact
from geom.ground.surfaces import any_solid, as_disc, new_body
from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, on_stack
from geom.measure.passages import Passage
from geom.moves.sweep.course import MOST_SHUT_OFF, Course
from geom.rays.bodies import NOBODY
from geom.rays.vectors import Vec, minus, plus, scaled, taxicab
from geom.rays.world import World, first_hit

_LOOKS, _FARTHEST_LOOK, _APART, _MOST_PLACES = 24, 24.0, 3.0, 256
_CRACK = KERB / 2
"""Half the width of the widest gap that is no way through."""
_new_places = on_stack(Vec, _MOST_PLACES)


@step
def shut_off_by(course: Course, end: Vec) -> int:
    """A solid between where the move began and a place, if a closed room parts them; or NOBODY."""
    (x, y, z), half = course.models[course.seat].at, course.body.height / 2
    one, other = (x, y, z + half), (end[0], end[1], end[2] + half)
    world = course.ground.barriers
    wall = _in_between(world, one, other)
    if wall == NOBODY:
        return NOBODY
    for i in range(min(course.shut_off_count, MOST_SHUT_OFF)):
        if _in_between(world, other, course.shut_off[i]) == NOBODY:
            return wall
    if _has_a_way(course, one, other) and _has_a_way(course, other, one):
        return NOBODY
    course.shut_off[course.shut_off_count % MOST_SHUT_OFF] = other
    course.shut_off_count += 1
    return wall


@step
def _has_a_way(course: Course, start: Vec, goal: Vec) -> bool:
    """Whether a level line from a point comes in sight of another, or out under the sky; or one
    from the end of such a line, or from an opening in sight, and so on."""
    world, places, count, i = course.ground.barriers, _new_places(), 1, 0
    places[0], probe = start, as_disc(new_body()[0], start, _CRACK)
    while i < count:
        place, i = places[i], i + 1
        for k in range(course.ground.passage_count):
            one, other = _either_side(course.ground.passages[k])
            is_seen = NOBODY in (_in_between(world, place, one), _in_between(world, place, other))
            if is_seen and _in_between(world, one, other) == NOBODY:
                count = _add_if_new(places, _add_if_new(places, count, one, LIMIT), other, LIMIT)
        for look in range(_LOOKS):
            way = rotated(course.body.heading, math.tau * (look + 0.5) / _LOOKS)
            probe.at, (_, _, z) = place, place
            clear = first_contact(world, probe, way, _FARTHEST_LOOK, z - _CRACK, z + _CRACK, 0.0)
            for share in (0.0, 0.45, 0.9):
                probe.at = (*moved(place, way, share * clear), z)
                if any_solid(world, probe, z, z + 2 * world.solids.size, 0.0) == NOBODY:
                    return True
            if _in_between(world, probe.at, goal) == NOBODY:
                return True
            count = _add_if_new(places, count, probe.at, _APART)
    return False


@inline
def _either_side(passage: Passage) -> tuple[Vec, Vec]:
    way = (0.0, 0.0, 1.0) if passage.is_hatch else (*passage.heading, 0.0)
    way = scaled(way, (passage.height if passage.is_hatch else passage.length) / 2 + KERB)
    # Near the top of a door or a window, so that it looks over a barricade.
    at = plus(passage.centre, (0.0, 0.0, 0.0 if passage.is_hatch else passage.height / 2 - KERB))
    return plus(at, way), minus(at, way)


@step
def _in_between(world: World, one: Vec, other: Vec) -> int:
    """A solid on the line between two points, or so near it as to leave only a crack; or NOBODY."""
    for x, y, z in ((0, 0, 0), (1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)):
        aside = x * _CRACK, y * _CRACK, z * _CRACK
        _, wall = first_hit(world, plus(one, aside), plus(other, aside))
        if wall != NOBODY:
            return wall
    return NOBODY


@inline
def _add_if_new(places: Pointer[Vec], count: int, place: Vec, apart: float) -> int:
    for i in range(count):
        if count == _MOST_PLACES or taxicab(minus(places[i], place)) < apart:
            return count
    places[count] = place
    return count + 1
