"""The cheapest ways from a model to the nodes of a lattice, by any-angle search.

It is Lazy Theta* (Nash, Koenig and Tovey, 2010), with labels in place of costs. A label is a whole
`Progress`, and each try is a real leg, by the steps that `move` uses. So whatever it finds is legal
at the cost that it says.
"""

from geom.core.tolerances import CONTACT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, copy_record, records
from geom.measure.gaps import plan_gap
from geom.measure.underfoot import HILL
from geom.moves.legs import finish, set_out, settle_up, take_leg
from geom.moves.pricing.tally import actions_of, cost_of
from geom.moves.search.heap import pop, push
from geom.moves.search.labels import (
    DEAD_END,
    FINAL,
    GOAL,
    HOLD,
    MAY_END,
    STANDS,
    STRAIGHT_UP,
    TAKEN,
    Search,
    is_dominated,
)
from geom.moves.search.offers import expand, heap_key, is_worth_trying, offer
from geom.moves.sweep.course import BLOCKS, Course, Leg, allows
from geom.moves.sweep.features import Feature
from geom.moves.sweep.recording import advance_to
from geom.moves.sweep.walking import is_its_floor
from geom.rays.bodies import NOBODY
from geom.rays.vectors import Vec

_PATIENCE = 60
"""The effort that may be wasted on a node that has been reached. Sculpted ground is slow to try."""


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
            true_key = heap_key(search, search.labels[label].cost, node)
            if true_key > key + 1e-3:
                push(search.heap, true_key, label, NOBODY, 0)
                continue
        way = search.labels[label]
        if _settle(course, search, label):
            if way.may_end and search.nodes[way.node].role & FINAL:
                return label
            if not (search.goes_straight or search.nodes[way.node].role & DEAD_END):
                expand(course, search, label)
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
        node.role |= TAKEN if _is_taken(course, node.at) else 0
        rise = node.at[2] - first.progress.at[2]
        if node.role & HOLD:
            continue
        if course.flies or node.role & (GOAL | STRAIGHT_UP) or abs(rise) <= gait.tallest_step:
            offer(course, search, 0, i, Leg.PLAIN.value)
        if gait.jumping.leap or (node.role & GOAL and allows(course, Feature.JUMP)):
            offer(course, search, 0, i, Leg.JUMP.value)
    if not search.goes_straight:
        expand(course, search, 0)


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
def _try_leg(course: Course, search: Search, source: int, index: int, leg: int) -> int:
    """Make the leg. Return a new label if it is allowed and may be of use, or else NOBODY."""
    node, way, ended = search.nodes[index], search.labels[search.label_count], search.guess
    is_reached = node.first_label != NOBODY
    if node.wasted > (_PATIENCE if is_reached else 4 * _PATIENCE) and not node.role & GOAL:
        return NOBODY
    if is_reached and not is_worth_trying(course, search, source, index, leg):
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
    if is_reached and is_dominated(course, search, node, ended.tally, ended.facing):
        return NOBODY
    copy_record(way.tally, ended.tally)
    way.cost = cost_of(ended.tally)
    if node.role & MAY_END and (node.best == NOBODY or way.cost < search.labels[node.best].cost):
        finish(course, ended, node.role & STANDS != 0 and abs(ended.at[2] - node.at[2]) <= CONTACT)
        gap = plan_gap(course.body, course.models[search.target]) if search.target >= 0 else 0.0
        way.may_end = gap <= search.gap and not ended.is_barred
        way.may_be_in_contact, way.is_endangered = ended.may_be_in_contact, ended.is_endangered
        way.deepest_jump = ended.deepest_jump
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
    elif is_dominated(course, search, node, way.tally, way.progress.facing):
        return False
    support, node.ground = way.progress.support, way.progress.ground
    node.is_on_a_hill = support != NOBODY and course.ground.traits[support] & HILL != 0
    way.next, node.first_label = node.first_label, label
    return True
