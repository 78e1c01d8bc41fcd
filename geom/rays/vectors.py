"""Three-vectors as tuples, for compiled code. Components are numbers or `Float8` lanes."""

import math
from typing import Any, TypeAlias

from geom.jit.decorators import inline
from geom.jit.lanes import Float8, splat, with_lane

Vec = tuple[float, float, float]
Vec8 = tuple[Float8, Float8, Float8]
AnyVec: TypeAlias = tuple[Any, Any, Any]


@inline
def plus(a: AnyVec, b: AnyVec) -> AnyVec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def minus(a: AnyVec, b: AnyVec) -> AnyVec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scaled(a: AnyVec, factor: Any) -> AnyVec:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def times(a: AnyVec, b: AnyVec) -> AnyVec:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inline
def dot(a: AnyVec, b: AnyVec) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: AnyVec, b: AnyVec) -> AnyVec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def between(a: Vec, b: Vec, t: float) -> Vec:
    """The point a fraction `t` of the way from `a` to `b`."""
    return a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t


@inline
def turned(rows: AnyVec, a: AnyVec) -> AnyVec:
    """A matrix, given by its rows, times a vector."""
    return dot(rows[0], a), dot(rows[1], a), dot(rows[2], a)


@inline
def norm(x: float, y: float) -> float:
    """As `math.hypot`, which guards against overflow and is several times slower for that."""
    return math.sqrt(x * x + y * y)


@inline
def taxicab(a: AnyVec) -> Any:
    """A cheap upper bound on a vector's length."""
    return abs(a[0]) + abs(a[1]) + abs(a[2])


@inline
def in_lanes(a: AnyVec) -> Vec8:
    return splat(a[0]), splat(a[1]), splat(a[2])


@inline
def one_lane(a: Vec8, lane: int) -> Vec:
    return a[0][lane], a[1][lane], a[2][lane]


@inline
def copies(a: Vec8, lane: int) -> Vec8:
    """One lane, in every lane."""
    return splat(a[0][lane]), splat(a[1][lane]), splat(a[2][lane])


@inline
def with_point(a: Vec8, lane: int, point: Vec) -> Vec8:
    x, y, z = point
    return with_lane(a[0], lane, x), with_lane(a[1], lane, y), with_lane(a[2], lane, z)


@inline
def comes_first(a: Vec, b: Vec) -> bool:
    """Dictionary order. Starting from the first end makes a test the same from both ends."""
    if a[0] != b[0]:
        return a[0] < b[0]
    return a[1] < b[1] if a[1] != b[1] else a[2] <= b[2]
