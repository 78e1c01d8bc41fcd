"""Settles in plan whether any line is clear between two bodies, or from a point to a body.

None is, if every line in plan meets a pane or a body that it can go neither over nor under. One is,
if a line that is free in plan is clear at some height by the exact test. The rest is unsettled.
"""

import math
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, GRAZE, LIFT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, Struct, fill, records
from geom.jit.threads import spread
from geom.measure.contact import Bytes
from geom.measure.free_lines import (
    SPECK,
    LineSearch,
    add_edge,
    are_apart,
    begin,
    bring_in,
    new_search,
    next_line,
    part_near,
    restart,
    set_outline,
)
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.shapes import Floats
from geom.rays.solids import solids_met, sweep
from geom.rays.vectors import Vec, comes_first, norm
from geom.rays.world import path_of
from geom.sight.in_the_way import Look, bodies_near, body_at, is_clear
from geom.sight.looks import Looks
from geom.sight.panes import Panes
from geom.sight.viewpoints import kept_clear

BLOCKED, CLEAR, UNSETTLED, SKIPPED = range(4)

_CHUNK = 64
_TRIES, _TRIES_FROM_POINT = 16, 2
"""After so many lines that are free in plan but not clear, it is quicker to look."""
_HEIGHTS = ((1.0, 1.0), (0.5, 0.5), (0.0, 0.0))
"""A line is tried between these fractions of the two heights."""


class Job(Struct):
    look: Look
    panes: Pointer[tuple[Plan, Plan, Plan]]
    starts: Pointer[int]
    first_curtain: int
    """Its index for `body_at`."""
    room: Pointer[Body]
    has_solids: int
    """Whether any is near this pair. Only their panes are among the obstacles."""
    points: Pointer[Vec]
    has_points: int
    """Whether lines start from those, and not from all of the source."""
    enough: int
    line: tuple[Vec, Vec]
    """The latest that was tried."""


class Settled(NamedTuple):
    verdicts: Bytes
    lines: Floats
    """(n, 2, 3): from the first body to the second, where the verdict is CLEAR."""

    @property
    def clear_lines(self) -> Floats:
        return self.lines.compress(self.verdicts == CLEAR, axis=0)


def settle_pairs(looks: Looks, panes: Panes, threads: int | None) -> Settled:
    """For each pair. A verdict is the same both ways."""
    return settle_points(looks, panes, None, np.arange(len(looks.pairs)), CLEAR, threads)


def settle_points(
    looks: Looks,
    panes: Panes,
    points: Floats | None,
    owners: Indices,
    enough: int,
    threads: int | None,
) -> Settled:
    """For each of (m, 3) points on the first bodies of the pairs that own them, in order. After a
    verdict that is `enough`, the rest of a pair's are SKIPPED."""
    found = Settled(np.full(len(owners), SKIPPED, np.uint8), np.empty((len(owners), 2, 3)))
    firsts = np.searchsorted(owners, np.arange(len(looks.pairs) + 1))
    bodies = len(looks.caster.blocks) - looks.caster.first_body + len(looks.screens)
    curtains = len(panes.starts) - 1 - looks.caster.first_volume

    def work(part: slice) -> None:
        room, job = np.empty(2 + bodies + len(panes.rows), Body.dtype), Job.zeros(1)
        fill(job[0], panes=panes.rows, starts=panes.starts, first_curtain=bodies - curtains)
        fill(job[0], look=looks._record(None)[0], room=room, enough=enough)
        if points is not None:
            fill(job[0], points=points, has_points=True)
        _settle(job, looks.pairs, firsts, part.start, part.stop, *found)

    spread(work, len(looks.pairs), _CHUNK, threads)
    return found


@kernel
def _settle(
    jobs: Records,
    pairs: Indices,
    firsts: Indices,
    first: int,
    last: int,
    verdicts: Bytes,
    lines: Floats,
) -> None:
    job: Job = records(jobs)[0]
    look, search = job.look, new_search()[0]
    for pair in range(first, last):
        a, b = pairs[pair, 0], pairs[pair, 1]
        is_turned = not (job.has_points or comes_first(look.bodies[a].at, look.bodies[b].at))
        look.source_row, look.target_row = (b, a) if is_turned else (a, b)
        look.pair = pair
        _gather(job, search)
        for i in range(firsts[pair], firsts[pair + 1]):
            if job.has_points:
                _shrink(search.things[0], job.points[i])
            verdicts[i] = _verdict(job, search)
            for end in range(2):
                lines[i, end, 0], lines[i, end, 1], lines[i, end, 2] = job.line[end ^ is_turned]
            if verdicts[i] == job.enough:
                break


@inline
def _shrink(base: Body, point: Vec) -> None:
    base.at, base.top, base.is_square = point, 0.0, 0
    base.half_length = base.half_width = base.reach = SPECK


@step
def _gather(job: Job, search: LineSearch) -> None:
    """Begin a search between the look's two bodies, with all that may be in the way."""
    look, world = job.look, job.look.world
    a, b = look.bodies[look.source_row], look.bodies[look.target_row]
    begin(search, job.room, a, b, -CONTACT, True)
    for base in (search.things[0], search.things[1]):
        base.top = max(base.top, LIFT)
    search.is_flat = job.has_solids = False
    reach, half = max(a.reach, b.reach) + CONTACT, max(a.top, b.top) / 2 + LIFT
    start, end = (a.at[0], a.at[1], a.at[2] + half), (b.at[0], b.at[1], b.at[2] + half)
    for index in solids_met(world.solids, sweep(world.solids, start, end, norm(reach, half))):
        if world.blocks[index]:
            job.has_solids = True
            _add_panes(job, search, index)
    for index in bodies_near(look, path_of(start, end, reach)):
        if index >= job.first_curtain:
            _add_panes(job, search, world.first_volume + index - job.first_curtain)
            continue
        body, thing = body_at(look, index), search.things[search.count]
        set_outline(thing, body, GRAZE, True)
        thing.top = -math.inf if body.has_figure else body.height
        search.count += 1


@step
def _add_panes(job: Job, search: LineSearch, owner: int) -> None:
    for row in range(job.starts[owner], job.starts[owner + 1]):
        start, end, (bottom, top) = job.panes[row]
        part = part_near(search, start, end, 2 * GRAZE)
        if part[0] <= part[1]:
            pane = add_edge(search, start, end, part, GRAZE)
            pane.at, pane.top = (pane.at[0], pane.at[1], bottom), top - bottom


@inline
def _verdict(job: Job, search: LineSearch) -> int:
    look, first, second = job.look, search.things[0], search.things[1]
    a, b = look.bodies[look.source_row], look.bodies[look.target_row]
    if a.seat == b.seat != NOBODY:
        job.line = a.at, a.at
        return CLEAR
    if max(first.reach, second.reach) <= LIFT:
        return UNSETTLED  # The one line between two points may lie in a pane's own plane.
    restart(search)
    tries = 0
    while next_line(search):
        is_figure = b.has_figure or (a.has_figure and not job.has_points)
        if is_figure or tries == (_TRIES_FROM_POINT if job.has_points else _TRIES):
            return UNSETTLED
        if _is_clear_at_some_height(job, search):
            return CLEAR
        tries += 1
        bring_in(search, search.crossed)
    return BLOCKED if not tries and are_apart(first, second) else UNSETTLED


@step
def _is_clear_at_some_height(job: Job, search: LineSearch) -> bool:
    """From the far side of the lower body, a line is higher all the way than from its near side."""
    a, b, (near, far) = search.things[0], search.things[1], (search.near, search.far)
    if not (job.has_solids or search.crossed):
        job.line = _above(a, near[0], 1.0), _above(b, near[1], 1.0)
        return True
    for heights in _HEIGHTS:
        if _try(job, _above(a, near[0], heights[0]), _above(b, near[1], heights[1])):
            return True
    start, end = (far[0], near[1]) if a.at[2] + a.top < b.at[2] + b.top else (near[0], far[1])
    return _try(job, _above(a, start, 1.0), _above(b, end, 1.0))


@inline
def _above(base: Body, point: Vec, share: float) -> Vec:
    return point[0], point[1], base.at[2] + base.top * share


@step
def _try(job: Job, start: Vec, end: Vec) -> bool:
    look = job.look
    if not job.has_points:
        start = kept_clear(look.world, look.bodies[look.source_row], start)
    job.line = start, kept_clear(look.world, look.bodies[look.target_row], end)
    return is_clear(look, job.line[0], job.line[1])
