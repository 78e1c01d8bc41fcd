"""The cheapest ways from a model to the nodes of a lattice, by any-angle search.

It is Lazy Theta* (Nash, Koenig and Tovey, 2010), with labels in place of costs. A label is a whole
`Progress`, and each try is a real leg, by the steps that `move` uses. So whatever it finds is legal
at the cost that it says. A node keeps a few labels where none outdoes the rest: one may be cheaper
but slowed by rough ground, or have used more actions, or face another way.
"""

import math
from typing import Annotated

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, Struct, copy_record, records
from geom.measure.footing import STEEPEST_SLOPE
from geom.measure.ground import CLIMBABLE, HILL, KERB
from geom.measure.surfaces import NO_WAY
from geom.moves.course import BLOCKS, Course, Leg, Progress, Waypoint
from geom.moves.faces import THICKEST_WALL, close_face
from geom.moves.heap import Heap, pop, push
from geom.moves.legs import degrees_between, finish, set_out, take_leg, turn
from geom.moves.prices import Measured, Pay, Prices, Slows, Turns
from geom.moves.tally import Tally, actions_of, cost_of, pay_for_climb, pay_for_walk
from geom.moves.tiles import SPACING
from geom.moves.walking import same_floor
from geom.rays.bodies import NOBODY, Plan, is_round
from geom.rays.vectors import Vec, norm

MAY_END, STANDS, GOAL, DEAD_END, BY_HATCH, _TAKEN = (1 << bit for bit in range(6))
"""The bits of a node's role. A move may end there; the terrain is known to hold the base there; to
end there ends the search; no way goes on from it; it may be reached straight up or down; a model
that the mover cannot pass is on it."""

NO_FLOOR = -1.0
"""The floor of a waypoint that is in the air, or in a hatch."""
UNCOUNTED = 10_000
"""With so many actions to spend, only cost is compared."""

_MOST_LABELS, _MOST_TURNING_LABELS = 4, 12
_REMEMBERED = 6
_PATIENCE = 60
"""The effort that may be wasted on a node that has been reached. Sculpted ground is slow to try."""
_STEEPEST_STAIRS = 1.5
"""Rise over run. A model that cannot climb still tries a higher place that may be up stairs."""
_SAME_WAY = 22.0
"""Degrees between two facings that are as good as each other."""
_DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


class LatticeNode(Struct):
    at: Vec
    role: int
    link: int
    opening: int
    """The node on the other side of a door or window, and that opening; or NOBODY."""
    first_label: int
    best: int
    """Its settled labels, as a list; and the cheapest that may end there."""
    pace: float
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
    height: float
    """Where the base comes to rest if it does."""
    cost: float
    actions: int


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
    goes_straight: bool
    """Whether only one leg is allowed."""
    guess: Progress
    waypoint: Waypoint


@kernel
def run_search(courses: Records, searches: Records) -> int:
    """Settle labels, cheapest first. Return the first to end at a goal, or NOBODY."""
    course: Course = records(courses)[0]
    search: Search = records(searches)[0]
    course.is_hasty = True
    _start(course, search)
    while search.heap.count and search.label_count < search.label_room:
        key, label, node, leg = pop(search.heap)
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
            if way.may_end and search.nodes[way.node].role & GOAL:
                return label
            if not (search.goes_straight or search.nodes[way.node].role & DEAD_END):
                _expand(course, search, label)
    return NOBODY


@step
def _start(course: Course, search: Search) -> None:
    """Label 0 is the model where it is. Offer it a straight leg to every node near its level."""
    first, prices = search.labels[0], course.prices[0]
    set_out(course, first.progress)
    copy_record(first.tally, first.progress.tally)
    first.node, first.parent, search.label_count = NOBODY, NOBODY, 1
    for i in range(search.node_count):
        node = search.nodes[i]
        node.first_label, node.best, node.pace = NOBODY, NOBODY, prices.pace
        node.role |= _TAKEN if _is_taken(course, node.at) else 0
    for i in range(search.node_count):
        rise, role = search.nodes[i].at[2] - first.progress.at[2], search.nodes[i].role
        if prices.flies or role & (GOAL | BY_HATCH) or abs(rise) <= prices.tallest_step:
            _offer(course, search, 0, i, Leg.PLAIN.value)
        if prices.leap or (role & GOAL and prices.jumping_across != Pay.BARRED):
            _offer(course, search, 0, i, Leg.JUMP.value)
    if not search.goes_straight:
        _expand(course, search, 0)


@inline
def _is_taken(course: Course, at: Vec) -> bool:
    for i in range(course.model_count):
        other = course.models[course.seats[i]]
        reach = course.body.half_width + min(other.half_width, other.half_length) - 2 * CONTACT
        is_near = (other.at[0] - at[0]) ** 2 + (other.at[1] - at[1]) ** 2 < reach**2
        if (
            is_near
            and course.roles[i] & BLOCKS
            and abs(other.at[2] - at[2]) < min(other.height, course.body.height) / 2
        ):
            return True
    return False


@step
def _expand(course: Course, search: Search, label: int) -> None:
    """Offer the nodes in its own cell, and those that it finds by looking out in eight directions.
    It looks past cells with no node at its level, which may be a wall to cross or a gap to jump."""
    way, prices = search.labels[label], course.prices[0]
    x, y, z = way.progress.at
    column, row = int((x - search.corner[0]) / SPACING), int((y - search.corner[1]) / SPACING)
    may_climb = prices.flies or _can_afford_climb(course, search, way)
    _offer_cell(course, search, label, column, row, may_climb, False)
    may_jump = prices.jumping_across != Pay.BARRED and z > KERB
    across = THICKEST_WALL + 2 * course.body.half_length + SPACING
    across = max(across, min(prices.longest_jump, 24.0)) if may_jump else across
    for east, north in _DIRECTIONS:
        other_levels = 0
        for k in range(1, int(across / SPACING / norm(east, north)) + 2):
            to_column, to_row = column + east * k, row + north * k
            may_change = may_climb and other_levels < 3
            level, other = _offer_cell(
                course, search, label, to_column, to_row, may_change, may_jump and k > 1
            )
            other_levels += other
            if level:
                break
    link = search.nodes[way.node].link
    if way.node != NOBODY and link != NOBODY:
        is_door = course.passages[search.nodes[link].opening].is_door
        _offer(course, search, label, link, Leg.PLAIN.value if is_door else Leg.WINDOW.value)


@step
def _offer_cell(
    course: Course,
    search: Search,
    label: int,
    column: int,
    row: int,
    may_climb: bool,
    may_jump: bool,
) -> tuple[bool, bool]:
    """Return whether the cell has a node at the label's level, and whether it has any other."""
    if not (0 <= column < search.columns and 0 <= row < search.rows):
        return True, False
    way, prices, cell = search.labels[label], course.prices[0], row * search.columns + column
    first, end, z = search.cell_starts[cell], search.cell_starts[cell + 1], way.progress.at[2]
    level, has_level, has_other = prices.tallest_step + KERB, False, False
    for i in range(first, end):
        node = search.nodes[i]
        has_level |= abs(node.at[2] - z) <= level and (prices.flies or not node.role & DEAD_END)
    for i in range(first, end):
        node = search.nodes[i]
        rise = node.at[2] - z
        if abs(rise) > level and not (prices.flies or node.role & BY_HATCH):
            has_other = True
            plan = norm(node.at[0] - way.progress.at[0], node.at[1] - way.progress.at[1])
            tallest = min(_STEEPEST_STAIRS * plan, 2 * level) if prices.climb_pace <= 0 else 0.0
            if has_level or not (may_climb or rise <= tallest):
                continue
        for source in (way.parent, label):
            if source != NOBODY and i != way.node and (source == label or way.leg == Leg.PLAIN):
                _offer(course, search, source, i, Leg.PLAIN.value)
                if may_jump and -level <= rise <= KERB:
                    _offer(course, search, source, i, Leg.JUMP.value)
    return has_level, has_other


@step
def _can_afford_climb(course: Course, search: Search, way: WayLabel) -> bool:
    prices, tally = course.prices[0], search.guess.tally
    has_ladders = course.ground[0].solid_traits & CLIMBABLE
    pace = max(prices.climb_pace, prices.ladder_pace if has_ladders else 0.0)
    if pace <= 0:
        return False
    copy_record(tally, way.tally)
    pay_for_climb(tally, prices, prices.tallest_step, pace, 0.0)
    return actions_of(tally) <= prices.actions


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
    x, y, _ = search.nodes[index].at
    apart = math.sqrt((x - search.aim[0]) ** 2 + (y - search.aim[1]) ** 2)
    return cost + search.aim_rate * max(apart - search.aim_radius, 0.0)


@step
def _is_worth_trying(course: Course, search: Search, label: int, index: int, leg: int) -> bool:
    """Guess the leg's price as if nothing were in its way, and leave that in `search.guess`."""
    way, node, guess, prices = (
        search.labels[label],
        search.nodes[index],
        search.guess,
        course.prices[0],
    )
    x, y, z = way.progress.at
    east, north, rise = node.at[0] - x, node.at[1] - y, node.at[2] - z
    plan, tally = math.sqrt(east * east + north * north), guess.tally
    copy_record(tally, way.tally)
    guess.facing, guess.turns = way.progress.facing, way.progress.turns
    guess.is_barred = guess.face.is_open = False
    if prices.turns != Turns.FREELY and plan > LIMIT:
        sign = -1.0 if prices.reverses else 1.0
        turn(course, guess, (east / plan * sign, north / plan * sign), False)
    # An obstacle that takes an action may be crossed for less than its width would cost.
    spare = prices.wall_takes_action or prices.hatches == Pay.OWN_ACTION or leg != Leg.PLAIN
    pace = max(prices.pace, prices.water_pace)
    pay_for_walk(tally, prices, plan, plan, 0.0, pace)
    is_a_leap = leg != Leg.PLAIN and way.tally.done + way.tally.is_begun < prices.actions + (
        label == 0
    )
    is_short = spare and plan <= THICKEST_WALL + 2 * course.body.half_length + 2 * prices.shuffle
    if guess.is_barred or (actions_of(tally) > prices.actions and not (is_a_leap or is_short)):
        return False
    if node.first_label == NOBODY:
        return True
    # What is known of its ground spares tries that are sure to be outdone.
    if node.pace < pace and prices.slows != Slows.ALL_OF_IT:
        slow = plan if way.progress.ground_pace == node.pace and tally.pace > node.pace else 0.0
        pay_for_walk(tally, prices, 0.0, slow * (1 - node.pace / pace), 0.0, node.pace)
    elif node.pace < pace:
        pay_for_walk(tally, prices, 0.0, 0.0, 0.0, node.pace)
    if node.is_on_a_hill and abs(rise) <= STEEPEST_SLOPE * plan:
        is_by_ground = prices.measured == Measured.ALONG_THE_GROUND
        pay_for_walk(
            tally,
            prices,
            0.0,
            norm(plan, rise) - plan if is_by_ground else max(rise, 0.0),
            0.0,
            pace,
        )
    return not _is_outdone(course, search, node, tally, guess.facing)


@step
def _is_outdone(
    course: Course, search: Search, node: LatticeNode, tally: Tally, facing: Plan
) -> bool:
    prices, label, count = course.prices[0], node.first_label, 0
    needs_an_end = node.role & MAY_END and node.best == NOBODY and not is_round(course.body)
    while label != NOBODY:
        way = search.labels[label]
        if not needs_an_end and _outdoes(prices, way.tally, tally):
            if prices.turns == Turns.FREELY or node.role & DEAD_END:
                return True
            is_as_free = way.tally.has_turned <= tally.has_turned or way.tally.done < tally.done
            if is_as_free and degrees_between(way.progress.facing, facing) <= _SAME_WAY:
                return True
        label, count = way.next, count + 1
    return count >= (_MOST_LABELS if prices.turns == Turns.FREELY else _MOST_TURNING_LABELS)


@inline
def _outdoes(prices: Prices, one: Tally, other: Tally) -> bool:
    """Whether every way on from the other does about as well from the one."""
    margin = 0.01 + 0.003 * cost_of(other)
    if cost_of(one) > cost_of(other) + margin:
        return False
    if prices.actions >= UNCOUNTED:
        return True
    if one.is_prone > other.is_prone and one.done + 1 >= other.done:
        return False
    if one.done != other.done or other.is_full:
        return one.done < other.done or (
            (one.done == other.done and one.landing >= other.landing - margin)
            or (not one.is_full and one.done == other.done)
        )
    is_as_short = prices.slows != Slows.ALL_OF_IT or one.length <= other.length + 5 * margin
    is_as_fast = prices.slows == Slows.THAT_STRETCH or min(one.pace, prices.pace) >= min(
        other.pace, prices.pace
    )
    return not one.is_full and one.spent <= other.spent + 5 * margin and is_as_short and is_as_fast


@step
def _try_leg(course: Course, search: Search, source: int, index: int, leg: int) -> int:
    """Make the leg. Return a new label if it is allowed and may be of use, or else NOBODY."""
    node, prices, goal = search.nodes[index], course.prices[0], search.waypoint
    is_reached = node.first_label != NOBODY
    if node.wasted > (_PATIENCE if is_reached else 4 * _PATIENCE) and not node.role & GOAL:
        return NOBODY
    if is_reached and not _is_worth_trying(course, search, source, index, leg):
        return NOBODY
    way = search.labels[search.label_count]
    progress, ended = way.progress, search.guess
    copy_record(progress, search.labels[source].progress)
    goal.at, goal.height, goal.floor, goal.climbs_to = (
        node.at[:2],
        node.at[2],
        node.at[2],
        node.at[2],
    )
    goal.leg, goal.opening, goal.may_go_straight_up = leg, node.opening, node.role & BY_HATCH != 0
    if node.role & BY_HATCH or (prices.flies and not node.role & DEAD_END):
        goal.floor = NO_FLOOR
    take_leg(course, progress, goal)
    is_there = progress.at[:2] == goal.at and abs(progress.at[2] - node.at[2]) <= same_floor(
        course, progress
    )
    if progress.is_barred or not is_there:
        return NOBODY
    copy_record(ended, progress)
    close_face(course, ended)
    if ended.is_barred or actions_of(ended.tally) > prices.actions:
        return NOBODY
    if node.first_label != NOBODY and _is_outdone(course, search, node, ended.tally, ended.facing):
        return NOBODY
    copy_record(way.tally, ended.tally)
    way.cost, way.actions = cost_of(ended.tally), actions_of(ended.tally)
    way.node, way.parent, way.leg, way.may_end = index, source, leg, False
    if node.role & MAY_END and (node.best == NOBODY or way.cost < search.labels[node.best].cost):
        is_known = node.role & STANDS and abs(ended.at[2] - node.at[2]) <= CONTACT
        ended.at = node.at if is_known else ended.at
        finish(course, ended, NO_WAY, bool(is_known))
        way.may_end, way.height = not ended.is_barred, ended.at[2]
    search.label_count += 1
    return search.label_count - 1


@step
def _settle(course: Course, search: Search, label: int) -> bool:
    way = search.labels[label]
    node = search.nodes[way.node]
    if way.may_end and (node.best == NOBODY or way.cost < search.labels[node.best].cost):
        node.best = label
    elif _is_outdone(course, search, node, way.tally, way.progress.facing):
        return False
    support = way.progress.support
    node.pace = way.progress.ground_pace
    node.is_on_a_hill = support != NOBODY and course.ground[0].traits[support] & HILL != 0
    way.next, node.first_label = node.first_label, label
    return True
