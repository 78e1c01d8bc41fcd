"""The kinds of ground that a base is on, and how far it can go before they change."""

from geom.core.tolerances import CONTACT, INSET, KERB, LIFT, LIMIT
from geom.ground.plane import moved
from geom.ground.sliding import contact_with, first_contact, over_edge
from geom.ground.stability import is_stable
from geom.ground.steps import SHORTEST_TREAD
from geom.ground.surfaces import TOO_HIGH, any_solid, as_disc, ground_near, new_body, ride_up
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.measure.underfoot import (
    CLOSED,
    DANGEROUS,
    EDGED,
    FREE_STANDING,
    HILL,
    IGNORED,
    PRICED,
    first_underfoot,
    is_at_its_top,
    underfoot,
)
from geom.moves.sweep.course import STRIDE, Course, Progress
from geom.moves.sweep.features import DANGER, Bar, Feature
from geom.moves.sweep.recording import record, report, stop
from geom.rays.bodies import NOBODY, Body, Plan, outermost
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import is_near

BESIDE_A_STEP = 1 << Feature.STEP.value
"""In the ground of a stretch, the bit of the price that it stands for."""
SLOWING = PRICED | BESIDE_A_STEP

_LOOK_BELOW = 2 * STRIDE
"""Inches along the path between two looks at what is below a base."""


@inline
def minded(course: Course) -> int:
    """The traits that make a difference."""
    return PRICED | CLOSED | EDGED | (0 if course.is_hasty else DANGEROUS)


@step
def tread(course: Course, progress: Progress, wanted: int) -> None:
    """Take note of some traits of the ground where the course's body is."""
    progress.ground = _record_hazards(course, progress, course.body, wanted, progress.along)
    if course.minds_steps and wanted & PRICED and _is_beside_a_step(course):
        progress.ground |= BESIDE_A_STEP


@inline
def _hazards(course: Course) -> int:
    """The traits that bar the model or endanger it."""
    return CLOSED | DANGEROUS | course.tariff.closed & PRICED


@step
def _record_hazards(
    course: Course, progress: Progress, body: Body, wanted: int, along: float
) -> int:
    """Return those of the wanted traits that a body has under it."""
    ground, closed, thing = course.ground, course.tariff.closed & PRICED, NOBODY
    while True:
        found, thing = underfoot(ground, body, wanted, _hazards(course), thing)
        if thing == NOBODY:
            return found
        bits = ground.traits[thing] & found
        if bits & CLOSED:
            stop(course, progress, along, Bar.IMPASSABLE, thing)
        if bits & closed:
            rate = lowest_bit(bits & closed)
            record(course, progress, along, Bar.NO_ROUGH.value, thing, NOBODY, rate)
        if bits & DANGEROUS:
            record(course, progress, along, DANGER, thing, NOBODY, NOBODY)


@step
def tread_below(course: Course, progress: Progress, way: Plan, stride: float, z: float) -> None:
    """For a stride that it is about to take at a height. A fence is no bridge: a model that goes
    further than its base is long over a hazard, with no footing, is in that hazard."""
    ground, hazards = course.ground, _hazards(course)
    is_on_top = z > KERB and not (progress.is_hanging or progress.hold > 0)
    if not (is_on_top and (ground.solid_traits | ground.area_traits) & hazards):
        progress.over_hazard = 0.0
        return
    looks = (progress.along + LIMIT) / _LOOK_BELOW, (progress.along + stride + LIMIT) / _LOOK_BELOW
    below = new_body()[0]
    for look in range(int(looks[0]) + 1, int(looks[1]) + 1):
        along = look * _LOOK_BELOW
        course.body.at = (*moved(progress.at, way, along - progress.along), z)
        is_over = _falls_on_hazard(course, way, below)
        progress.over_hazard = progress.over_hazard + _LOOK_BELOW if is_over else 0.0
        if progress.over_hazard > 2 * course.body.half_length + _LOOK_BELOW / 2:
            _record_hazards(course, progress, below, hazards, along)


@step
def _falls_on_hazard(course: Course, way: Plan, below: Body) -> bool:
    """Whether the course's body has no footing, and a hazard is below its left or right edge. If
    so, `below` is made a probe down there."""
    ground, body, z = course.ground, course.body, course.body.at[2]
    for side in ((-way[1], way[0]), (way[1], -way[0])):
        x, y = outermost(body, side, -INSET)
        floor = ground_near(ground.supports, (x, y), LIFT, 0.0, z + CONTACT)
        as_disc(below, (x, y, floor), 2 * INSET)
        below.height, below.base_height = body.height, 0.0
        if floor < z - KERB - LIMIT and underfoot(ground, below, _hazards(course), 0, NOBODY)[0]:
            return not is_stable(ground.supports, body, z)
    return False


@inline
def _is_beside_a_step(course: Course) -> bool:
    """Whether it touches a free-standing piece where that is too tall to be free, but no climb."""
    ground, gait, body, z = course.ground, course.gait, course.body, course.body.at[2]
    low, high = z + gait.free_step + LIMIT, z + gait.tallest_step + LIMIT
    if any_solid(ground.barriers, body, low, high, -INSET) == NOBODY:
        return False
    top = ride_up(ground.barriers, body, z + gait.free_step, -SHORTEST_TREAD, high)
    traits = ground.traits[top.solid] if top.solid != NOBODY and top.point[2] != TOO_HIGH else 0
    return traits & (FREE_STANDING | HILL | IGNORED) == FREE_STANDING


@step
def report_stretch(
    course: Course, progress: Progress, plan: float, inches: float, rise: float
) -> None:
    """One that ends where the base now is. With no length, it still slows the action."""
    event = report(course, progress, Feature.STRETCH.value, progress.along, inches)
    event.plan, event.rise, event.ground = plan, rise, progress.ground & SLOWING


@step
def cross_edge(course: Course, progress: Progress, rise: float) -> None:
    """The edge of a dugout is a low wall, over the base's length that straddles it."""
    is_ahead = rise > 0 if abs(rise) > KERB else progress.ground & EDGED != 0
    length, thing = 2 * course.body.half_length, first_underfoot(course.ground, course.body, EDGED)
    if course.gait.tallest_obstacle <= KERB:
        stop(course, progress, progress.along, Bar.TOO_TALL, thing)
    event = report(course, progress, Feature.WALL.value, progress.along, KERB + CONTACT)
    event.thing, event.before, event.after = thing, length * (not is_ahead), length * is_ahead


@step
def next_area(course: Course, way: Plan, length: float) -> float:
    """How far the base can go, up to `length`, before it enters or leaves an area that matters."""
    body, ground, (x, y, _), wanted = course.body, course.ground, course.body.at, minded(course)
    for thing in range(ground.first_area, ground.first_model if ground.area_traits & wanted else 0):
        area, traits = ground.areas[thing - ground.first_area], ground.traits[thing] & wanted
        start, end = (x, y, area.low[2]), (x + way[0] * length, y + way[1] * length, area.low[2])
        if traits and is_near(area, start, end, body.reach + CONTACT):
            for grow in (0.0, -INSET):
                counts = traits & (~ground.touched if grow else ground.touched)
                for i in range(area.edge_count if counts else 0):
                    a, b = area.edges[i]
                    enter, leave = over_edge(body, way, (*a, 0.0), (*b, 0.0), grow)
                    change = enter if enter > 1e-7 else leave
                    if enter <= leave and 1e-7 < change < length:
                        length = change
    return length


@step
def next_touch(course: Course, progress: Progress, way: Plan, length: float) -> float:
    """How far a level base can go, up to `length`, before it comes to a solid whose traits differ
    from those of the one that it is on, or to a step that it minds. It is 0 while it is at one,
    or on a floor at the top of an area."""
    body, ground, gait, (x, y, z) = course.body, course.ground, course.gait, progress.at
    wanted, inset = minded(course) & ground.solid_traits, -INSET if ground.by_touch else INSET
    own = ground.traits[progress.support] & wanted if progress.support != NOBODY else 0
    for thing in range(ground.first_area, ground.first_model):
        area = ground.areas[thing - ground.first_area]
        is_near_it = is_at_its_top(area, z) and is_near(area, progress.at, progress.at, body.reach)
        if is_near_it and ground.traits[thing] & minded(course):
            return 0.0
    if course.minds_steps:
        low, high = z + gait.free_step + LIMIT, z + gait.tallest_step + LIMIT
        length = first_contact(ground.barriers, body, way, length, low, high, -INSET)
    if wanted:
        solids, low, high = ground.floors.solids, z - CONTACT, z + body.base_height + CONTACT
        end = x + way[0] * length, y + way[1] * length, z
        for index in solids_met(solids, sweep(solids, progress.at, end, body.reach + high - low)):
            if ground.traits[index] & wanted != own:
                length = contact_with(solids.solid[index], body, way, length, low, high, inset)
    return length
