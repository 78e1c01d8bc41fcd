"""The records of a search: its nodes, and its labels, each of which is one way to a node.

A node keeps a few labels where none dominates the rest: one may cost less but be slowed by rough
ground, or have used more actions, or face another way.
"""

import math
from typing import Annotated

from geom.ground.plane import radians_between
from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, Struct
from geom.moves.gait import Turns
from geom.moves.pricing.tally import Tally, cost_of
from geom.moves.search.heap import Heap
from geom.moves.sweep.course import Course, Progress, Waypoint
from geom.rays.bodies import NOBODY, Plan, is_round
from geom.rays.vectors import Vec

MAY_END, STANDS, GOAL, FINAL, DEAD_END, STRAIGHT_UP, HOLD, TAKEN = (1 << i for i in range(8))
"""The bits of a node's role. A move may end there; the terrain is known to hold the base there; no
effort is spared to get there; to end there ends the search; no way goes on from it; it may be
reached straight up or down; it is only for a climb from below; a model that it cannot pass is on
it."""

NO_FLOOR = -1.0
"""The floor of a waypoint that is reached straight up or down."""
UNCOUNTED = 10_000
"""With so many actions to spend, only cost is compared."""

_MOST_LABELS, _MOST_TURNING_LABELS = 4, 12
REMEMBERED = 6
_SAME_WAY = math.radians(22)
"""The angle between two facings that are as good as each other."""


class LatticeNode(Struct):
    at: Vec
    floor: float
    role: int
    link: int
    opening: int
    """The node on the other side of a door or window, and that opening; or NOBODY."""
    first_label: int
    best: int
    """Its settled labels, as a list; and the cheapest that may end there."""
    ground: int
    is_on_a_hill: bool
    """What the first label to arrive found of its ground."""
    wasted: int
    """The effort spent on tries that came to nothing."""
    tried: Annotated[Pointer[int], REMEMBERED]
    try_count: int
    """The last few labels from which it was offered."""


class WayLabel(Struct):
    """One way to a node."""

    progress: Progress
    tally: Tally
    """With any open face paid for."""
    node: int
    parent: int
    leg: int
    next: int
    may_end: bool
    may_be_in_contact: bool
    is_endangered: bool
    deepest_jump: float
    """These three are for a way that ends there."""
    cost: float


class Search(Struct):
    nodes: Pointer[LatticeNode]
    node_count: int
    cell_starts: Pointer[int]
    """The nodes are sorted by cell, row by row. This is where each cell's begin."""
    corner: Plan
    columns: int
    rows: int
    labels: Pointer[WayLabel]
    label_count: int
    label_room: int
    heap: Heap
    aim: Plan
    aim_radius: float
    aim_rate: float
    """Every goal is within that radius of `aim`, and an inch costs at least the rate."""
    dearest: float
    """It gives up on ways that cost more."""
    target: int
    gap: float
    """The seat of a model that a way must end within this gap of, or NOBODY."""
    goes_straight: bool
    """Whether only one leg is allowed."""
    guess: Progress
    waypoint: Waypoint


@step
def is_dominated(
    course: Course, search: Search, node: LatticeNode, tally: Tally, facing: Plan
) -> bool:
    """Whether the node has a label that does as well, or has as many as it may."""
    label, count, turns_freely = node.first_label, 0, course.gait.turning.when == Turns.FREELY
    needs_an_end = node.role & MAY_END and node.best == NOBODY and not is_round(course.body)
    while label != NOBODY:
        way = search.labels[label]
        if not needs_an_end and _dominates(course, way.tally, tally):
            if turns_freely or node.role & DEAD_END:
                return True
            is_as_free = way.tally.has_turned <= tally.has_turned or way.tally.done < tally.done
            if is_as_free and abs(radians_between(way.progress.facing, facing)) <= _SAME_WAY:
                return True
        label, count = way.next, count + 1
    return count >= (_MOST_LABELS if turns_freely else _MOST_TURNING_LABELS)


@inline
def _dominates(course: Course, one: Tally, other: Tally) -> bool:
    """Whether every way on from the other does as well from the one, within a margin."""
    margin = 0.01 + 0.003 * cost_of(other)
    if cost_of(one) > cost_of(other) + margin:
        return False
    if course.most_actions >= UNCOUNTED:
        return True
    if one.is_prone > other.is_prone and one.done + 1 >= other.done:
        return False
    if one.done != other.done:
        return one.done < other.done
    if other.is_full:
        has_as_far = one.covered_to - one.along >= other.covered_to - other.along - margin
        return has_as_far or not one.is_full
    is_as_fast = one.rest >= min(other.rest, 1.0) and one.whole >= min(other.whole, 1.0)
    is_as_short = one.spent <= other.spent + 5 * margin and one.loss <= other.loss
    return not one.is_full and is_as_short and is_as_fast
