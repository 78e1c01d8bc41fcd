"""Which legs a search tries next from a label, and a guess at the price of each."""

from geom.core.tolerances import CONTACT, KERB, LIMIT, STEEPEST_SLOPE
from geom.ground.plane import direction
from geom.ground.steps import THICKEST_WALL
from geom.jit.decorators import inline, step
from geom.jit.structs import copy_record
from geom.measure.underfoot import CLIMBABLE, CLOSED, PRICED
from geom.moves.gait import Turns
from geom.moves.pricing.paying import pay
from geom.moves.pricing.tally import ACTION, actions_of, cost_of
from geom.moves.search.heap import push
from geom.moves.search.labels import (
    DEAD_END,
    HOLD,
    REMEMBERED,
    STRAIGHT_UP,
    TAKEN,
    Search,
    WayLabel,
    is_dominated,
)
from geom.moves.search.tiles import SPACING
from geom.moves.sweep.course import Course, Leg, Progress, allows
from geom.moves.sweep.features import Feature
from geom.moves.sweep.recording import report
from geom.moves.sweep.turning import facing_to_go, report_turn
from geom.rays.bodies import NOBODY
from geom.rays.vectors import norm

_STEEPEST_STAIRS = 1.5
"""Rise over run. A model that cannot climb still tries a higher place that may be up stairs."""
_DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


@step
def expand(course: Course, search: Search, label: int) -> None:
    """Offer the nodes in its own cell, and those that it finds by looking out in eight directions.
    It looks past cells with no node at its level, which may be a wall to cross or a gap to jump."""
    way = search.labels[label]
    x, y, z = way.progress.at
    column, row = int((x - search.corner[0]) / SPACING), int((y - search.corner[1]) / SPACING)
    may_climb = course.flies or _can_afford_climb(course, search, way)
    _offer_cell(course, search, label, (column, row), may_climb, False)
    has_chasms = (course.ground.solid_traits | course.ground.area_traits) & CLOSED != 0
    may_jump = allows(course, Feature.JUMP) and (z > KERB or has_chasms)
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
        is_door = course.ground.passages[search.nodes[link].opening].is_door
        offer(course, search, label, link, Leg.PLAIN.value if is_door else Leg.WINDOW.value)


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
                offer(course, search, source, i, Leg.PLAIN.value)
                if jumps and -level <= rise <= KERB:
                    offer(course, search, source, i, Leg.JUMP.value)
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
def offer(course: Course, search: Search, label: int, index: int, leg: int) -> None:
    node, mark = search.nodes[index], 1 + 4 * label + leg
    if node.role & TAKEN:
        return
    for i in range(REMEMBERED):
        if node.tried[i] == mark:
            return
    node.tried[node.try_count % REMEMBERED] = mark
    node.try_count += 1
    if is_worth_trying(course, search, label, index, leg):
        push(search.heap, heap_key(search, cost_of(search.guess.tally), index), label, index, leg)


@inline
def heap_key(search: Search, cost: float, index: int) -> float:
    apart = direction(search.aim, search.nodes[index].at)[1]
    return cost + search.aim_rate * max(apart - search.aim_radius, 0.0)


@step
def is_worth_trying(course: Course, search: Search, label: int, index: int, leg: int) -> bool:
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
    return not (is_reached and is_dominated(course, search, node, guess.tally, guess.facing))
