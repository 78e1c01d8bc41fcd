"""The cheapest ways from a model to the nodes of a lattice, by any-angle search.

It is Lazy Theta* (Nash, Koenig and Tovey, 2010), with labels in place of costs. A label is a whole
`Progress`, and each try is a real leg, by the steps that `move` uses. So whatever it finds is legal
at the cost that it says. A node keeps a few labels where none dominates the rest: one may cost less
but be slowed by rough ground, or have used more actions, or face another way.
"""

import math
from typing import Annotated

from geom.core.tolerances import CONTACT, KERB, LIMIT, STEEPEST_SLOPE
from geom.ground.plane import direction, radians_between
from geom.ground.steps import THICKEST_WALL
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, Struct, copy_record, records
from geom.measure.gaps import plan_gap
from geom.measure.underfoot import CLIMBABLE, HILL, PRICED
from geom.moves.gait import Turns
from geom.moves.legs import finish, set_out, settle_up, take_leg
from geom.moves.pricing.paying import pay
from geom.moves.pricing.tally import ACTION, Tally, actions_of, cost_of
from geom.moves.search.heap import Heap, pop, push
from geom.moves.search.tiles import SPACING
from geom.moves.sweep.course import BLOCKS, Course, Leg, Progress, Waypoint, allows
from geom.moves.sweep.features import Feature
from geom.moves.sweep.recording import advance_to, report
from geom.moves.sweep.turning import facing_to_go, report_turn
from geom.moves.sweep.walking import is_its_floor
from geom.rays.bodies import NOBODY, Plan, is_round
from geom.rays.vectors import Vec, norm

MAY_END, STANDS, GOAL, FINAL, DEAD_END, STRAIGHT_UP, HOLD, _TAKEN = (1 << i for i in range(8))
"""The bits of a node's role. A move may end there; the terrain is known to hold the base there; no
effort is spared to get there; to end there ends the search; no way goes on from it; it may be
reached straight up or down; it is only for a climb from below; a model that it cannot pass is on
it."""

NO_FLOOR = -1.0
"""The floor of a waypoint that is reached straight up or down."""
UNCOUNTED = 10_000
"""With so many actions to spend, only cost is compared."""

_MOST_LABELS, _MOST_TURNING_LABELS = 4, 12
_REMEMBERED = 6
_PATIENCE = 60
"""The effort that may be wasted on a node that has been reached. Sculpted ground is slow to try."""
_STEEPEST_STAIRS = 1.5
"""Rise over run. A model that cannot climb still tries a higher place that may be up stairs."""
_SAME_WAY = math.radians(22)
"""The angle between two facings that are as good as each other."""
_DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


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
    tried: Annotated[Pointer[int], _REMEMBERED]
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


@kernel
def run_search(courses: Records, searches: Records) -> int:
    """Settle labels, cheapest first. Return the next to end at a final node, or NOBODY."""
    course: Course = records(courses)[0]
    search: Search = records(searches)[0]
    course.is_hasty = True
    if not search.label_count:
        _start(course, search)
    while search.heap.count and search.label_count < search.label_room:
        key, label, node, leg = pop(search.heap)
        if key > search.dearest:
            break
        if node != NOBODY:
            label, effort = _try_leg(course, search, label, node, leg), course.effort
            course.effort = 0
            if label == NOBODY:
                search.nodes[node].wasted += effort
                continue
            true_key = _key(search, search.labels[label].cost, node)
            if true_key > key + 1e-3:
                push(search.heap, true_key, label, NOBODY, 0)
                continue
        way = search.labels[label]
        if _settle(course, search, label):
            if way.may_end and search.nodes[way.node].role & FINAL:
                return label
            if not (search.goes_straight or search.nodes[way.node].role & DEAD_END):
                _expand(course, search, label)
    return NOBODY


@step
def _start(course: Course, search: Search) -> None:
    """Label 0 is the model where it is. Offer it a straight leg to every node near its level."""
    first, gait = search.labels[0], course.gait
    set_out(course, first.progress)
    copy_record(first.tally, first.progress.tally)
    first.node, first.parent, search.label_count = NOBODY, NOBODY, 1
    for i in range(search.node_count):
        node = search.nodes[i]
        node.role |= _TAKEN if _is_taken(course, node.at) else 0
        rise = node.at[2] - first.progress.at[2]
        if node.role & HOLD:
            continue
        if course.flies or node.role & (GOAL | STRAIGHT_UP) or abs(rise) <= gait.tallest_step:
            _offer(course, search, 0, i, Leg.PLAIN.value)
        if gait.jumping.leap or (node.role & GOAL and allows(course, Feature.JUMP)):
            _offer(course, search, 0, i, Leg.JUMP.value)
    if not search.goes_straight:
        _expand(course, search, 0)


@inline
def _is_taken(course: Course, at: Vec) -> bool:
    for i in range(course.model_count):
        other = course.models[course.seats[i]]
        reach = course.body.half_width + min(other.half_width, other.half_length) - 2 * CONTACT
        is_near = (other.at[0] - at[0]) ** 2 + (other.at[1] - at[1]) ** 2 < reach**2
        is_level = abs(other.at[2] - at[2]) < min(other.height, course.body.height) / 2
        if is_near and is_level and course.roles[i] & BLOCKS:
            return True
    return False


@step
def _expand(course: Course, search: Search, label: int) -> None:
    """Offer the nodes in its own cell, and those that it finds by looking out in eight directions.
    It looks past cells with no node at its level, which may be a wall to cross or a gap to jump."""
    way = search.labels[label]
    x, y, z = way.progress.at
    column, row = int((x - search.corner[0]) / SPACING), int((y - search.corner[1]) / SPACING)
    may_climb = course.flies or _can_afford_climb(course, search, way)
    _offer_cell(course, search, label, (column, row), may_climb, False)
    may_jump = allows(course, Feature.JUMP) and z > KERB
    across = THICKEST_WALL + 2 * course.body.half_length + SPACING
    across = max(across, min(course.gait.jumping.longest, 24.0)) if may_jump else across
    for east, north in _DIRECTIONS:
        other_levels = 0
        for k in range(1, int(across / SPACING / norm(east, north)) + 2):
            cell, climbs = (column + east * k, row + north * k), may_climb and other_levels < 3
            level, other = _offer_cell(course, search, label, cell, climbs, may_jump and k > 1)
            other_levels += other
            if level:
                break
    link = search.nodes[way.node].link if way.node != NOBODY else NOBODY
    if link != NOBODY:
        is_door = course.passages[search.nodes[link].opening].is_door
        _offer(course, search, label, link, Leg.PLAIN.value if is_door else Leg.WINDOW.value)


@step
def _offer_cell(
    course: Course, search: Search, label: int, at: tuple[int, int], climbs: bool, jumps: bool
) -> tuple[bool, bool]:
    """Return whether the cell has a node at the label's level, and whether it has any other."""
    if not (0 <= at[0] < search.columns and 0 <= at[1] < search.rows):
        return True, False
    way, cell = search.labels[label], at[1] * search.columns + at[0]
    first, end, z = search.cell_starts[cell], search.cell_starts[cell + 1], way.progress.at[2]
    level, no_way_on = course.gait.tallest_step + KERB, 0 if course.flies else DEAD_END | HOLD
    has_level = has_other = False
    for i in range(first, end):
        node = search.nodes[i]
        has_level |= abs(node.at[2] - z) <= level and not node.role & no_way_on
    for i in range(first, end):
        node, rise = search.nodes[i], search.nodes[i].at[2] - z
        if node.role & HOLD and not (climbs and rise > KERB):
            continue
        if abs(rise) > level and not (course.flies or node.role & STRAIGHT_UP):
            has_other, plan = True, direction(way.progress.at, node.at)[1]
            stairs = min(_STEEPEST_STAIRS * plan, 2 * level) * (not allows(course, Feature.CLIMB))
            is_above = course.ground.has_open_walls and plan < CONTACT
            if (has_level and not is_above) or not (climbs or rise <= stairs):
                continue
        for source in (way.parent, label):
            if source != NOBODY and i != way.node and (source == label or way.leg == Leg.PLAIN):
                _offer(course, search, source, i, Leg.PLAIN.value)
                if jumps and -level <= rise <= KERB:
                    _offer(course, search, source, i, Leg.JUMP.value)
    return has_level, has_other


@step
def _can_afford_climb(course: Course, search: Search, way: WayLabel) -> bool:
    has_ladders = course.ground.solid_traits & CLIMBABLE and allows(course, Feature.LADDER)
    if not (has_ladders or allows(course, Feature.CLIMB)):
        return False
    guess, what = _guess_from(search, way), Feature.LADDER if has_ladders else Feature.CLIMB
    report(course, guess, what.value, guess.along, course.gait.tallest_step)
    return _pay_guess(course, guess)


@inline
def _guess_from(search: Search, way: WayLabel) -> Progress:
    """Just enough of the way's progress to price something more."""
    guess, known = search.guess, way.progress
    copy_record(guess.tally, way.tally)
    guess.facing, guess.turns, guess.tally.may_go_on_to = known.facing, known.turns, 0.0
    guess.along, guess.length = known.along, known.length
    guess.reported, guess.paid, guess.is_barred, guess.face.is_open = 0, 0, False, False
    return guess


@inline
def _pay_guess(course: Course, guess: Progress) -> bool:
    """With no look at where its actions would end. Return whether it has the actions."""
    stops, course.stops = course.stops, 0
    pay(course, guess)
    course.stops = stops
    return actions_of(guess.tally) <= course.most_actions


@step
def _offer(course: Course, search: Search, label: int, index: int, leg: int) -> None:
    node, mark = search.nodes[index], 1 + 4 * label + leg
    if node.role & _TAKEN:
        return
    for i in range(_REMEMBERED):
        if node.tried[i] == mark:
            return
    node.tried[node.try_count % _REMEMBERED] = mark
    node.try_count += 1
    if _is_worth_trying(course, search, label, index, leg):
        push(search.heap, _key(search, cost_of(search.guess.tally), index), label, index, leg)


@inline
def _key(search: Search, cost: float, index: int) -> float:
    apart = direction(search.aim, search.nodes[index].at)[1]
    return cost + search.aim_rate * max(apart - search.aim_radius, 0.0)


@step
def _is_worth_trying(course: Course, search: Search, label: int, index: int, leg: int) -> bool:
    """Guess the leg's price as if nothing were in its way, and leave that in `search.guess`."""
    way, node, gait, tariff = search.labels[label], search.nodes[index], course.gait, course.tariff
    guess, (ahead, plan) = _guess_from(search, way), direction(way.progress.at, node.at)
    rise, is_reached = node.at[2] - way.progress.at[2], node.first_label != NOBODY
    if gait.turning.when != Turns.FREELY and plan > LIMIT:
        report_turn(course, guess, facing_to_go(course, ahead), False)
        guess.facing = facing_to_go(course, ahead)
    guess.along += plan
    stretch = report(course, guess, Feature.STRETCH.value, guess.along, plan)
    stretch.plan, stretch.ground = plan, tariff.fastest
    # What is known of its ground spares tries that are sure to be dominated.
    if is_reached and node.is_on_a_hill and abs(rise) <= STEEPEST_SLOPE * plan:
        stretch.inches, stretch.rise = norm(plan, rise), max(rise, 0.0)
    ground = node.ground & PRICED & ~tariff.belts
    if is_reached and ground:
        if node.ground != way.progress.ground:
            stretch = report(course, guess, Feature.STRETCH.value, guess.along, 0.0)
        stretch.ground = ground
    can_afford = _pay_guess(course, guess)
    # An obstacle that takes an action may be crossed for less than its width would cost.
    widest = THICKEST_WALL + 2 * course.body.half_length + 2 * gait.free_approach
    is_a_leap = leg != Leg.PLAIN and actions_of(way.tally) < course.most_actions + (label == 0)
    has_such = tariff.rates[Feature.WALL.value].kind == ACTION or tariff.minds_hatches
    is_one = (has_such or leg != Leg.PLAIN) and plan <= widest
    if guess.is_barred or not (can_afford or is_a_leap or is_one):
        return False
    return not (is_reached and _is_dominated(course, search, node, guess.tally, guess.facing))


@step
def _is_dominated(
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


@step
def _try_leg(course: Course, search: Search, source: int, index: int, leg: int) -> int:
    """Make the leg. Return a new label if it is allowed and may be of use, or else NOBODY."""
    node, way, ended = search.nodes[index], search.labels[search.label_count], search.guess
    is_reached = node.first_label != NOBODY
    if node.wasted > (_PATIENCE if is_reached else 4 * _PATIENCE) and not node.role & GOAL:
        return NOBODY
    if is_reached and not _is_worth_trying(course, search, source, index, leg):
        return NOBODY
    way.node, way.parent, way.leg = index, source, leg
    way.may_end = course.needs_history = False
    for legs in (1, search.label_count):  # All of them, if an action must end on an earlier one.
        if legs == 1 or course.needs_history:
            _take_legs(course, search, search.label_count, legs)
            copy_record(ended, way.progress)
            settle_up(course, ended)
    is_refused = ended.is_barred or actions_of(ended.tally) > course.most_actions
    if is_refused or ended.at[:2] != node.at[:2] or not is_its_floor(course, ended, node.at[2]):
        return NOBODY
    if is_reached and _is_dominated(course, search, node, ended.tally, ended.facing):
        return NOBODY
    copy_record(way.tally, ended.tally)
    way.cost = cost_of(ended.tally)
    if node.role & MAY_END and (node.best == NOBODY or way.cost < search.labels[node.best].cost):
        finish(course, ended, node.role & STANDS != 0 and abs(ended.at[2] - node.at[2]) <= CONTACT)
        gap = plan_gap(course.body, course.models[search.target]) if search.target >= 0 else 0.0
        way.may_end = gap <= search.gap and not ended.is_barred
        way.may_be_in_contact = ended.may_be_in_contact
    search.label_count += 1
    return search.label_count - 1


@step
def _take_legs(course: Course, search: Search, label: int, most: int) -> None:
    """Make the progress of a label, from that of an ancestor no more than so many legs before."""
    progress, goal, first, count = search.labels[label].progress, search.waypoint, label, 0
    while first and count < most:
        first, count = search.labels[first].parent, count + 1
    copy_record(progress, search.labels[first].progress)
    progress.tracked = progress.reported = progress.paid = 0
    advance_to(course, progress, progress.at, 0.0)
    for back in range(count - 1, -1, -1):
        way = search.labels[label]
        for _ in range(back):
            way = search.labels[way.parent]
        node = search.nodes[way.node]
        goal.at, goal.floor, goal.leg, goal.opening = node.at[:2], node.floor, way.leg, node.opening
        goal.height = goal.climbs_to = node.at[2]
        goal.makes_for, goal.may_go_straight_up = node.at, node.role & STRAIGHT_UP != 0
        goal.hangs_there = goal.may_go_straight_up
        take_leg(course, progress, goal)


@step
def _settle(course: Course, search: Search, label: int) -> bool:
    way = search.labels[label]
    node = search.nodes[way.node]
    if way.may_end and (node.best == NOBODY or way.cost < search.labels[node.best].cost):
        node.best = label
    elif _is_dominated(course, search, node, way.tally, way.progress.facing):
        return False
    support, node.ground = way.progress.support, way.progress.ground
    node.is_on_a_hill = support != NOBODY and course.ground.traits[support] & HILL != 0
    way.next, node.first_label = node.first_label, label
    return True
