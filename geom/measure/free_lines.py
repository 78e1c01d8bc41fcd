"""Searches in plan for a line between two bases that misses some obstacles.

A free line can be turned until it is stopped by two things, each a base that it is about to leave
or an obstacle that it is about to meet. So if any line is free, a common tangent of two things is.
The search starts with just the bases in play, and brings in an obstacle when it stops a tangent.
Once every tangent of those in play is stopped, so is every line.

Each thing is a `Body`, of which only the outline and the heights count. An edge is a thin one.
"""

from geom.core.tolerances import LIMIT
from geom.ground.plane import NO_WAY, bearing, direction, leftward, moved
from geom.jit.decorators import inline, step
from geom.jit.structs import Byte, Pointer, Struct, copy_record, on_stack
from geom.rays.bodies import Body, Interval, Plan, clip_to_outline, clip_to_range, extent, outermost
from geom.rays.vectors import Vec, between, norm

SPECK = 4 * LIMIT
"""The least half-width of a base. A tangent passes LIMIT inside a base, or outside an obstacle."""

_TRUE = LIMIT / 100
_MOST_TURNS = 40


class LineSearch(Struct):
    things: Pointer[Body]
    """The two bases, then the obstacles in play, then the rest."""
    count: int
    in_play: int
    newest: int
    tried: int
    """How many of the tangents between the newest and those before it."""
    ahead: Plan
    along: Interval
    half_breadth: float
    """A box round both bases, measured from the first's centre."""
    is_flat: Byte
    """Whether every obstacle stops all that it meets. If so, none may reach into a base."""
    near: tuple[Vec, Vec]
    far: tuple[Vec, Vec]
    """Where the latest line is on each base: nearest to the other, and farthest from it."""
    crossed: int
    """An obstacle on that line which may not stop it, or 0."""


new_search = on_stack(LineSearch, 1)
_new_thing = on_stack(Body, 1)


@inline
def set_outline(thing: Body, body: Body, grow: float, whole: bool) -> None:
    """A body's grown base; or for a `whole` figure, a circle that holds it."""
    length, width = max(body.half_length + grow, SPECK), max(body.half_width + grow, SPECK)
    thing.at, thing.top, thing.heading = body.at, body.top, body.heading
    thing.half_length, thing.half_width, thing.is_square = length, width, body.is_square
    thing.reach = norm(length, width) if body.is_square else max(length, width)
    if whole and body.has_figure:
        thing.half_length = thing.half_width = thing.reach = body.reach + abs(grow)
        thing.is_square = 0


@inline
def begin(
    search: LineSearch, things: Pointer[Body], a: Body, b: Body, grow: float, whole: bool
) -> None:
    """Between two grown bases, with no obstacles yet. There must be room for all that are added."""
    set_outline(things[0], a, grow, whole)
    set_outline(things[1], b, grow, whole)
    search.things, search.count, search.ahead = things, 2, bearing(a.at, b)
    (x, y), apart = search.ahead, direction(a.at, b.at)[1]
    one, other = extent(things[0], (x, y), LIMIT), extent(things[1], (x, y), LIMIT)
    search.along = min(-one, apart - other), max(one, apart + other)
    search.half_breadth = max(extent(things[0], (-y, x), LIMIT), extent(things[1], (-y, x), LIMIT))


@inline
def restart(search: LineSearch) -> None:
    search.in_play, search.newest, search.tried = 2, 0, 0


@inline
def part_near(search: LineSearch, start: Plan, end: Plan, margin: float) -> Interval:
    """The part of an edge that is within a margin of the box round both bases."""
    (x, y, _), (cos, sin), half = search.things[0].at, search.ahead, search.half_breadth + margin
    p, q = (start[0] - x, start[1] - y), (end[0] - x, end[1] - y)
    one, other = leftward(search.ahead, p), leftward(search.ahead, q)
    if min(one, other) > half or max(one, other) < -half:
        return 1.0, 0.0
    part, (low, high) = clip_to_range(one, other, -half, half, (0.0, 1.0)), search.along
    one, other = p[0] * cos + p[1] * sin, q[0] * cos + q[1] * sin
    return clip_to_range(one, other, low - margin, high + margin, part)


@inline
def add_edge(search: LineSearch, start: Plan, end: Plan, part: Interval, grow: float) -> Body:
    """Add a part of an edge, grown on every side, with no height."""
    thing, (way, length) = search.things[search.count], direction(start, end)
    x, y = moved(start, way, length * (part[0] + part[1]) / 2)
    thing.at, thing.top, thing.heading = (x, y, 0.0), 0.0, way if length else (1.0, 0.0)
    thing.half_length, thing.half_width = length * (part[1] - part[0]) / 2 + grow, grow
    thing.is_square = 1
    search.count += 1
    return thing


@step
def next_line(search: LineSearch) -> bool:
    """Find another line that no obstacle is sure to stop. The line of centres is tried first.

    If it finds none at all, and the bases are apart, there is none.
    """
    while search.newest < search.in_play:
        point, way = _next_tangent(search)
        if way != NO_WAY and _join_bases(search, point, way):
            stopper = _stopper(search, way)
            if not stopper:
                return True
            bring_in(search, stopper)
    return False


@inline
def bring_in(search: LineSearch, index: int) -> None:
    """Put an obstacle in play, if it is not."""
    if index >= search.in_play:
        things, spare = search.things, _new_thing()[0]
        copy_record(spare, things[index])
        copy_record(things[index], things[search.in_play])
        copy_record(things[search.in_play], spare)
        search.in_play += 1


@inline
def _next_tangent(search: LineSearch) -> tuple[Plan, Plan]:
    """A point and a direction. Each two things have one for each way that a line may turn."""
    things, newest, older = search.things, search.newest, search.tried >> 1
    side = 1.0 if search.tried & 1 else -1.0
    search.tried += 1
    if search.tried >= 2 * newest:
        search.newest, search.tried = newest + 1, 0
    if newest == 0:
        return (things[0].at[0], things[0].at[1]), bearing(things[0].at, things[1])
    first, last = (newest, older) if older == 1 else (older, newest)
    one, other = -1.0 if first == 0 else 1.0, -1.0 if last == 1 else 1.0
    sides, grows = (side * one, -side * other), (LIMIT * one, LIMIT * other)
    point, _, way = tangent(things[first], things[last], sides, grows)
    return point, way


@step
def tangent(a: Body, b: Body, sides: Plan, grows: Plan) -> tuple[Plan, Plan, Plan]:
    """Where a line from one grown outline to another touches each, and its direction, or NO_WAY if
    there is none. It is on the left of one whose side is 1, and on the right for -1.

    This is Newton's method, which halves the range of directions if a step would leave that.
    """
    way = bearing(a.at, b)
    rightmost = leftmost = -way[0], -way[1]
    on_a = on_b = NO_WAY
    for _ in range(_MOST_TURNS):
        on_a = outermost(a, (-way[1] * sides[0], way[0] * sides[0]), grows[0])
        on_b = outermost(b, (-way[1] * sides[1], way[0] * sides[1]), grows[1])
        off = leftward(way, (on_b[0] - on_a[0], on_b[1] - on_a[1]))
        if abs(off) <= _TRUE:
            return on_a, on_b, way
        rightmost, leftmost = (way, leftmost) if off > 0 else (rightmost, way)
        way = direction(on_a, on_b)[0]
        if not (leftward(rightmost, way) > 0 and leftward(way, leftmost) > 0):
            (x, y), room = direction(rightmost, leftmost)
            if sides[0] != sides[1] or not room:
                break
            way = y, -x
    return on_a, on_b, NO_WAY


@inline
def _join_bases(search: LineSearch, point: Plan, way: Plan) -> bool:
    """Whether an unbounded line meets both bases. If so, set `near` and `far`."""
    a, b = search.things[0], search.things[1]
    if _is_beside(a, point, way) or _is_beside(b, point, way):
        return False
    middle = (a.at[0] - point[0]) * way[0] + (a.at[1] - point[1]) * way[1]
    length = search.along[1] - search.along[0] + 2 * search.half_breadth
    p, q = moved(point, way, middle - length), moved(point, way, middle + length)
    start, end = (p[0], p[1], 0.0), (q[0], q[1], 0.0)
    in_a, in_b = clip_to_outline(a, start, end, 0.0), clip_to_outline(b, start, end, 0.0)
    on_a = min(max((in_b[0] + in_b[1]) / 2, in_a[0]), in_a[1])
    on_b = min(max(on_a, in_b[0]), in_b[1])
    search.near = between(start, end, on_a), between(start, end, on_b)
    on_a, on_b = in_a[0] + in_a[1] - on_a, in_b[0] + in_b[1] - on_b
    search.far = between(start, end, on_a), between(start, end, on_b)
    return in_a[0] <= in_a[1] and in_b[0] <= in_b[1]


@inline
def _stopper(search: LineSearch, way: Plan) -> int:
    """The first obstacle that is sure to stop the latest line, or 0. It also sets `crossed`."""
    (start, end), search.crossed = search.near, 0
    for index in range(2, search.count):
        thing = search.things[index]
        if not _is_beside(thing, (start[0], start[1]), way):
            enter, leave = clip_to_outline(thing, start, end, 0.0)
            if enter <= leave:
                if search.is_flat or _is_sure(search, thing):
                    return index
                search.crossed = index
    return 0


@inline
def _is_beside(thing: Body, point: Plan, way: Plan) -> bool:
    """Whether an unbounded line misses the rectangle round it."""
    (cos, sin), off = thing.heading, leftward(way, (thing.at[0] - point[0], thing.at[1] - point[1]))
    half = thing.half_length * abs(leftward(way, thing.heading))
    return abs(off) > half + thing.half_width * abs(way[0] * cos + way[1] * sin)


@step
def _is_sure(search: LineSearch, thing: Body) -> bool:
    """Whether it is clear of both bases, and no line between the bodies goes over or under it."""
    a, b = search.things[0], search.things[1]
    for t in (0.0, 1.0):
        if not _spans(a, b, thing, t) and not _spans(a, b, thing, _fraction(search, thing, t)):
            return False
    return are_apart(a, thing) and are_apart(b, thing)


@inline
def _spans(a: Body, b: Body, thing: Body, t: float) -> bool:
    """Whether it is as low and as high as any line is, at a fraction of that line's length."""
    low, top = a.at[2] + (b.at[2] - a.at[2]) * t, a.top + (b.top - a.top) * t
    return thing.at[2] <= low + LIMIT and thing.at[2] + thing.top >= low + top - LIMIT


@inline
def _fraction(search: LineSearch, thing: Body, end: float) -> float:
    """A bound on how near to one end, 0 or 1, a line between the bases can meet an obstacle."""
    a, b, (x, y), side = search.things[0], search.things[1], search.ahead, 2 * end - 1
    start = a.at[0] * x + a.at[1] * y - side * extent(a, (x, y), 0.0)
    stop = b.at[0] * x + b.at[1] * y - side * extent(b, (x, y), 0.0)
    met = thing.at[0] * x + thing.at[1] * y + side * extent(thing, (x, y), 0.0)
    is_in_order = (b.at[0] - a.at[0]) * x + (b.at[1] - a.at[1]) * y > a.reach + b.reach
    return min(max((met - start) / (stop - start), 0.0), 1.0) if is_in_order else end


@inline
def are_apart(base: Body, thing: Body) -> bool:
    x, y, (cos, sin) = base.at[0] - thing.at[0], base.at[1] - thing.at[1], thing.heading
    along, across = abs(x * cos + y * sin), abs(y * cos - x * sin)
    if max(along - thing.half_length, across - thing.half_width) > base.reach + SPECK:
        return True
    return tangent(base, thing, (1.0, -1.0), (SPECK, SPECK))[2] != NO_WAY
