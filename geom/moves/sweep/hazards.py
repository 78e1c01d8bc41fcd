"""Ground that bars a model or endangers it, under its base or further below."""

import math

from geom.core.tolerances import CONTACT, INSET, KERB, LIMIT
from geom.ground.plane import moved, rotated
from geom.ground.stability import is_stable, spans_half
from geom.ground.surfaces import as_disc, ground_at, new_body
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.measure.underfoot import AVOIDED, CLOSED, DANGEROUS, PRICED, Ground, underfoot
from geom.moves.sweep.course import STRIDE, Course, Progress
from geom.moves.sweep.features import DANGER, Bar
from geom.moves.sweep.recording import record, stop
from geom.rays.bodies import NOBODY, Body, Plan, outermost
from geom.rays.cuts import upright_sweep
from geom.rays.insides import ASIDE
from geom.rays.solids import solids_met
from geom.rays.volumes import is_near

_LOOK_BELOW = 2 * STRIDE
"""Inches along the path between two looks at what is below a base."""


@inline
def _hazards(course: Course) -> int:
    """The traits that bar the model or endanger it."""
    return AVOIDED | CLOSED | DANGEROUS | course.tariff.closed & PRICED


@step
def record_hazards(
    course: Course, progress: Progress, body: Body, wanted: int, along: float
) -> int:
    """Return those of the wanted traits that a body has under it."""
    ground, closed, thing = course.ground, course.tariff.closed & PRICED, NOBODY
    while True:
        found, thing = underfoot(ground, body, wanted, _hazards(course), thing)
        if thing == NOBODY:
            return found
        bits = ground.traits[thing] & found
        if bits & (CLOSED | AVOIDED):
            stop(course, progress, along, Bar.IMPASSABLE, thing)
        if bits & closed:
            rate = lowest_bit(bits & closed)
            record(course, progress, along, Bar.NO_ROUGH.value, thing, NOBODY, rate)
        if bits & DANGEROUS:
            record(course, progress, along, DANGER, thing, NOBODY, NOBODY)


@step
def look_below(course: Course, progress: Progress, way: Plan, stride: float, z: float) -> None:
    """For a stride that it is about to take at a height. A fence is no bridge: a model that goes
    further than its base is long over a hazard, with nothing to hold it up, is in that hazard."""
    ground, hazards, probe = course.ground, _hazards(course), new_body()[0]
    as_disc(probe, (*moved(progress.at, way, stride / 2), z), course.body.reach + stride / 2)
    is_on_top = z > KERB and (ground.solid_traits | ground.area_traits) & hazards
    if not (is_on_top and _may_be_over(ground, probe, hazards)):
        progress.over_hazard = 0.0
        return
    start = progress.along + LIMIT
    for look in range(int(start / _LOOK_BELOW) + 1, int((start + stride) / _LOOK_BELOW) + 1):
        along = look * _LOOK_BELOW
        course.body.at = (*moved(progress.at, way, along - progress.along), z)
        is_over = _would_fall_on_hazard(course, way, probe)
        progress.over_hazard = progress.over_hazard + _LOOK_BELOW if is_over else 0.0
        if progress.over_hazard > 2 * course.body.half_length + _LOOK_BELOW / 2:
            for side in range(4):
                if _probe_below(course, way, side, probe):
                    record_hazards(course, progress, probe, hazards, along)


@step
def _may_be_over(ground: Ground, disc: Body, traits: int) -> bool:
    """Whether a disc is over the bounds of a piece that has any of some traits."""
    solids, (x, y, z) = ground.floors.solids, disc.at
    for thing in range(ground.first_area, ground.first_model):
        area = ground.areas[thing - ground.first_area]
        if ground.traits[thing] & traits and is_near(area, (x, y, 0.0), disc.at, disc.reach):
            return True
    is_found = False
    if ground.solid_traits & traits:
        for index in solids_met(solids, upright_sweep(solids, disc, 0.0, z)):
            is_found |= ground.traits[index] & traits != 0
    return is_found


@step
def _would_fall_on_hazard(course: Course, way: Plan, probe: Body) -> bool:
    """Whether a hazard is below the rim of the course's body, with no floor that could hold the
    base: above the hazard, or flush with its top and under the middle."""
    ground, body, hazards, (x, y, z) = course.ground, course.body, _hazards(course), course.body.at
    top = -math.inf
    for side in range(4):
        is_below = _probe_below(course, way, side, probe)
        if is_below and underfoot(ground, probe, hazards, 0, NOBODY)[0]:
            top = max(top, probe.at[2])
    if top < 0 or is_stable(ground.floors, body, z):
        return False
    if spans_half(ground.floors, body, top + CONTACT, z + CONTACT):
        return False
    middle = as_disc(probe, (x, y, top), body.half_width / 2)  # Wider than a fence.
    return underfoot(ground, middle, hazards, 0, NOBODY)[0] != 0


@step
def _probe_below(course: Course, way: Plan, side: int, probe: Body) -> bool:
    """Put a probe on the ground under the front, left, back or right of the course's body. Return
    whether that is more than a kerb down."""
    body, z = course.body, course.body.at[2]
    x, y = outermost(body, rotated(way, side * math.pi / 2), -INSET)
    floor = ground_at(course.ground.floors, x + ASIDE[0], y + ASIDE[1], 0.0, z + CONTACT)
    as_disc(probe, (x, y, floor), 2 * INSET)
    probe.height, probe.base_height = body.height, 0.0
    return floor < z - KERB - LIMIT
