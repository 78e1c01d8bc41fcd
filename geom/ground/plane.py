"""Points and directions in plan, for compiled code."""

import math

from geom.core.tolerances import LIMIT
from geom.jit.decorators import inline, step
from geom.rays.bodies import Body, Interval, Plan
from geom.rays.vectors import Vec, norm
from geom.rays.volumes import Volume, covers

NEVER = (math.inf, -math.inf)
NO_WAY = (0.0, 0.0)


@inline
def moved(start: Plan | Vec, way: Plan, distance: float) -> Plan:
    return start[0] + way[0] * distance, start[1] + way[1] * distance


@inline
def direction(start: Plan | Vec, end: Plan | Vec) -> tuple[Plan, float]:
    """And the distance. It is NO_WAY if they are at one place."""
    apart = norm(end[0] - start[0], end[1] - start[1])
    way = (end[0] - start[0]) / apart, (end[1] - start[1]) / apart
    return (way, apart) if apart > 1e-9 else (NO_WAY, 0.0)


@inline
def bearing(start: Vec, body: Body) -> Plan:
    """The direction to a body's centre; or from right above it, its own heading."""
    way, apart = direction(start, body.at)
    return way if apart else body.heading


@inline
def rotated(way: Plan, radians: float) -> Plan:
    cos, sin = math.cos(radians), math.sin(radians)
    return way[0] * cos - way[1] * sin, way[0] * sin + way[1] * cos


@inline
def leftward(one: Plan, other: Plan) -> float:
    """The cross product, which is positive if the other points to the left of the one."""
    return one[0] * other[1] - one[1] * other[0]


@inline
def radians_between(one: Plan, other: Plan) -> float:
    """Anticlockwise."""
    return math.atan2(leftward(one, other), one[0] * other[0] + one[1] * other[1])


@inline
def offset_to_edge(point: Plan, a: Plan | Vec, b: Plan | Vec) -> Plan:
    """From a point to the nearest point of an edge."""
    x, y, dx, dy = a[0] - point[0], a[1] - point[1], b[0] - a[0], b[1] - a[1]
    size = dx * dx + dy * dy
    t = min(max(-(x * dx + y * dy) / size, 0.0), 1.0) if size > 0 else 0.0
    return x + t * dx, y + t * dy


@inline
def keeps_off_line(path: tuple[Plan, Plan], line: tuple[Plan, Plan], radius: float) -> bool:
    """Whether a disc stays clear of the endless line through two points, all along a path."""
    (start, end), (x, y) = path, line[0]
    dx, dy = line[1][0] - x, line[1][1] - y
    one, other = dx * (start[1] - y) - dy * (start[0] - x), dx * (end[1] - y) - dy * (end[0] - x)
    least = (radius + LIMIT) ** 2 * (dx * dx + dy * dy)
    return (one * other > 0) & (min(one * one, other * other) > least)


@step
def offset_to_outline(point: Plan, volume: Volume) -> Plan:
    """From a point to the nearest point of a volume's outline; or NO_WAY, from inside it."""
    least, nearest = math.inf, NO_WAY
    for i in range(0 if covers(volume, point[0], point[1]) else volume.edge_count):
        x, y = offset_to_edge(point, volume.edges[i][0], volume.edges[i][1])
        if x * x + y * y < least:
            least, nearest = x * x + y * y, (x, y)
    return nearest


@inline
def near_point(point: Plan, speed: Plan, radius: float) -> Interval:
    """The times at which something that leaves the origin is within a radius of a point."""
    size = speed[0] ** 2 + speed[1] ** 2
    spare = size * radius**2 - (point[0] * speed[1] - point[1] * speed[0]) ** 2
    if spare < 0:
        return NEVER
    middle, half = (point[0] * speed[0] + point[1] * speed[1]) / size, math.sqrt(spare) / size
    return middle - half, middle + half
