"""The kinds of ground that a base is on, and how far it can go before they change."""

from geom.core.tolerances import CONTACT, INSET, KERB, LIMIT
from geom.ground.plane import keeps_off_line
from geom.ground.sliding import contact_with, first_contact, over_edge
from geom.ground.steps import SHORTEST_TREAD
from geom.ground.surfaces import TOO_HIGH, any_solid, ride_up
from geom.jit.decorators import inline, step
from geom.measure.underfoot import (
    AVOIDED,
    CLOSED,
    DANGEROUS,
    EDGED,
    FREE_STANDING,
    HILL,
    IGNORED,
    PATH,
    PRICED,
    first_underfoot,
    is_at_its_top,
)
from geom.moves.sweep.course import Course, Progress
from geom.moves.sweep.features import Bar, Feature
from geom.moves.sweep.hazards import record_hazards
from geom.moves.sweep.recording import report, stop
from geom.rays.bodies import NOBODY, Plan
from geom.rays.cuts import radius_round
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import is_near

BESIDE_A_STEP = 1 << Feature.STEP.value
"""In the ground of a stretch, the bit of the price that it stands for."""
SLOWING = PRICED | BESIDE_A_STEP
MINDED = PRICED | CLOSED | AVOIDED | EDGED | DANGEROUS | PATH
"""The traits that make a difference. A search minds them all, so that it takes the same strides."""


@step
def tread(course: Course, progress: Progress, wanted: int) -> None:
    """Take note of some traits of the ground where the course's body is."""
    progress.ground = record_hazards(course, progress, course.body, wanted, progress.along)
    if course.minds_steps and wanted & PRICED and _is_beside_a_step(course):
        progress.ground |= BESIDE_A_STEP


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
    """The edge of an EDGED area is a low wall, over the base's length that straddles it."""
    is_ahead = rise > 0 if abs(rise) > KERB else progress.ground & EDGED != 0
    length, thing = 2 * course.body.half_length, first_underfoot(course.ground, course.body, EDGED)
    if course.gait.tallest_obstacle <= KERB:
        stop(course, progress, progress.along, Bar.TOO_TALL, thing)
    event = report(course, progress, Feature.WALL.value, progress.along, KERB + CONTACT)
    event.thing, event.before, event.after = thing, length * (not is_ahead), length * is_ahead


@step
def next_area(course: Course, way: Plan, length: float) -> float:
    """How far the base can go, up to `length`, before it enters or leaves an area that matters."""
    body, ground, (x, y, _) = course.body, course.ground, course.body.at
    for thing in range(ground.first_area, ground.first_model if ground.area_traits & MINDED else 0):
        area, traits = ground.areas[thing - ground.first_area], ground.traits[thing] & MINDED
        start, end = (x, y, area.low[2]), (x + way[0] * length, y + way[1] * length, area.low[2])
        if traits and is_near(area, start, end, body.reach + CONTACT):
            for grow in (0.0, -INSET):
                counts = traits & (~ground.touched if grow else ground.touched)
                path, radius = (start[:2], end[:2]), radius_round(body, grow)
                for i in range(area.edge_count if counts else 0):
                    a, b = area.edges[i]
                    if keeps_off_line(path, (a, b), radius) | keeps_off_line((a, b), path, radius):
                        continue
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
    wanted, inset = MINDED & ground.solid_traits, -INSET if ground.by_touch else INSET
    own = ground.traits[progress.support] & wanted if progress.support != NOBODY else 0
    for thing in range(ground.first_area, ground.first_model):
        area = ground.areas[thing - ground.first_area]
        is_near_it = is_at_its_top(area, z) and is_near(area, progress.at, progress.at, body.reach)
        if is_near_it and ground.traits[thing] & MINDED:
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
