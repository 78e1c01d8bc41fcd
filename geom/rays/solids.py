"""Many solids under one tree, whose leaves hold each solid's own turned box, eight at a time."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.jit.decorators import inline
from geom.jit.lanes import LANES, Float8, lowest_bit, most, root, splat
from geom.jit.loops import DONE, State, loop
from geom.jit.structs import Int32, Pointer, Records, Struct, address
from geom.rays.boxes import sift_boxes
from geom.rays.build import build_tree
from geom.rays.drums import drums_round
from geom.rays.plates import NO_PLATES, Plates
from geom.rays.shapes import Floats, Placed, Shape, Solid, build_trees, pack_solids
from geom.rays.tree import Node, Probe, next_leaf, probe, slack
from geom.rays.vectors import Vec, Vec8, in_lanes, minus, plus, scaled, turned

_FEW = 64


class Frames(Struct):
    """Up to eight turned boxes. Empty lanes are NaN, which fails every comparison."""

    axes: tuple[Vec8, Vec8, Vec8]
    centre: Vec8
    half: Vec8
    solid: Annotated[Pointer[Int32], LANES]


class Solids(Struct):
    nodes: Pointer[Node]
    frames: Pointer[Frames]
    few: Pointer[Frames]
    """If there are at most _FEW solids, an upright box round each solid, the largest first."""
    few_count: int
    solid: Pointer[Solid]
    plates: Pointer[Pointer[Plates]]
    """Each solid's. They may be set while a kernel runs, by one write of an address."""
    size: float


class SolidSet:
    """Owns the arrays behind a `Solids` record. Each shape's own tree is reused."""

    def __init__(self, placed: Sequence[Placed]) -> None:
        self.placed = tuple(placed)
        self.shapes: dict[Shape, list[int]] = {}
        """The indices of each shape's solids."""
        for index, each in enumerate(placed):
            self.shapes.setdefault(each.shape, []).append(index)
        build_trees(self.shapes)
        self._plates = np.full(len(placed), address(NO_PLATES), np.uintp)
        self._kept_plates: list[Records] = []
        self._solids = pack_solids(placed)
        axes = self._solids["axes"]
        bounds = np.array([each.shape.bounds for each in placed]).reshape(-1, 2, 3)
        half = (bounds[:, 1] - bounds[:, 0]) / 2
        centre = np.einsum("na,naw->nw", bounds.mean(axis=1), axes) + self._solids["origin"]
        reach = np.einsum("na,naw->nw", half, np.abs(axes))
        self._nodes, members = build_tree(centre - reach, centre + reach)

        # The largest first, since they block most often. Empty lanes pick the last value.
        faces = np.append((half * np.roll(half, 1, axis=1)).sum(axis=1), -1)
        members = np.take_along_axis(members, np.argsort(-faces[members], axis=1), axis=1)
        self._frames = _framed(members, axes, centre, half)

        is_tilted = axes[:, 2, 2:] != 1
        self._centres, self._upright_halves = centre, np.where(is_tilted, reach, half)
        few = np.argsort(-faces[:-1] if len(placed) <= _FEW else [])
        few = np.append(few, np.full(-len(few) % LANES, -1)).reshape(-1, LANES)
        upright_axes = np.where(is_tilted[..., None], np.eye(3), axes)
        self._few = _framed(few, upright_axes, centre, self._upright_halves)
        size = (np.abs(centre) + reach).sum(axis=1).max(initial=0.0)
        self.record = Solids.record(
            nodes=address(self._nodes),
            frames=address(self._frames),
            few=address(self._few),
            few_count=len(few),
            solid=address(self._solids),
            plates=address(self._plates),
            size=size,
        )

    @lazy
    def drums(self) -> Records:
        x, y, z = self._upright_halves.T
        return drums_round(self._centres, np.hypot(x, y), z)

    def set_plates(self, shape: Shape, plates: Records) -> None:
        self._kept_plates.append(plates)
        self._plates[self.shapes[shape]] = address(plates)


def _framed(members: NDArray[np.integer], axes: Floats, centre: Floats, half: Floats) -> Records:
    """`Frames` for (n, 8) indices, where -1 is an empty lane."""
    frames = Frames.zeros(len(members))
    frames["solid"] = members
    for name, values in ("axes", axes), ("centre", centre), ("half", half):
        padded = np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])
        frames[name] = np.moveaxis(padded[members], 1, -1)
    return frames


class Sweep(NamedTuple):
    """A line in the world, thickened to a radius."""

    boxes: Probe
    start: Vec8
    span: Vec8
    radius: Float8


@inline
def sweep(solids: Solids, start: Vec, end: Vec, radius: float) -> Sweep:
    span = minus(end, start)
    radius += slack(start, span, solids.size)
    return Sweep(
        probe(start, span, (radius, radius, radius)), in_lanes(start), in_lanes(span), splat(radius)
    )


@inline
def _next_solid(
    solids: Solids, line: Sweep, stack: Pointer[int], state: State
) -> tuple[int, State]:
    while not state[1]:
        leaf, state = next_leaf(solids.nodes, line.boxes, stack, state)
        if leaf == DONE:
            return DONE, state
        frames = solids.frames[leaf]
        offset = turned(frames.axes, minus(frames.centre, line.start))
        met = sift_boxes(offset, turned(frames.axes, line.span), frames.half, line.radius)[1]
        state = state[0], met, leaf
    top, lanes, leaf = state
    return solids.frames[leaf].solid[lowest_bit(lanes)], (top, lanes & (lanes - 1), leaf)


solids_met = loop(_next_solid)
"""In compiled code, the index of each solid whose box a sweep may touch."""


@inline
def _next_beside(
    solids: Solids, line: Sweep, stack: Pointer[int], state: State
) -> tuple[int, State]:
    if not solids.few_count:
        return _next_solid(solids, line, stack, state)
    near = state[1]
    for i in range(solids.few_count if state[0] < 0 else 0):
        near |= _upright_boxes_met(solids.few[i], line) << LANES * i
    if not near:
        return DONE, state
    bit = lowest_bit(near)
    return solids.few[bit >> 3].solid[bit & 7], (0, near & (near - 1), 0)


@inline
def _upright_boxes_met(frames: Frames, line: Sweep) -> int:
    """By separating axes: the box's three, and the one across the line in plan."""
    (cos, sin, _), (dx, dy, dz) = frames.axes[0], scaled(line.span, 0.5)
    x, y, z = minus(frames.centre, plus(line.start, (dx, dy, dz)))
    along, across, half = abs(dx * cos + dy * sin), abs(dy * cos - dx * sin), frames.half
    gap = most(abs(x * cos + y * sin) - half[0] - along, abs(y * cos - x * sin) - half[1] - across)
    aside = abs(x * dy - y * dx) - half[0] * across - half[1] * along
    is_near: int = aside <= line.radius * root(dx * dx + dy * dy)
    return is_near & (most(gap, abs(z) - half[2] - abs(dz)) <= line.radius)


solids_beside = loop(_next_beside)
"""As `solids_met`, in another order. It is quicker for a level sweep among few solids."""
