"""Many solids under one tree, whose leaves hold each solid's own turned box, eight at a time."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from geom.rays.build import build_tree
from geom.rays.jit import inline
from geom.rays.lanes import LANES, Float8, least, lowest_bit, most, splat, with_sign
from geom.rays.loops import DONE, State, loop
from geom.rays.shapes import Placed, Solid
from geom.rays.structs import Int32, Pointer, Struct, address
from geom.rays.tree import LEAST_STEP, Node, Probe, next_leaf, probe, slack
from geom.rays.vectors import Vec, Vec8, in_lanes, minus, turned


class Frames(Struct):
    """Up to eight turned boxes. Empty lanes are NaN, which fails every comparison."""

    axes: tuple[Vec8, Vec8, Vec8]
    centre: Vec8
    half: Vec8
    solid: Annotated[Pointer[Int32], LANES]


class Solids(Struct):
    nodes: Pointer[Node]
    frames: Pointer[Frames]
    solid: Pointer[Solid]
    size: float


class SolidSet:
    """Owns the arrays behind a `Solids` record. Building one reads no triangles."""

    def __init__(self, placed: Sequence[Placed]) -> None:
        self.placed = tuple(placed)
        self._solids = np.array([each.record() for each in placed], Solid.dtype)
        axes = self._solids["axes"]
        bounds = np.array([each.shape.bounds for each in placed]).reshape(-1, 2, 3)
        half = (bounds[:, 1] - bounds[:, 0]) / 2
        centre = np.einsum("na,naw->nw", bounds.mean(axis=1), axes) + self._solids["origin"]
        reach = np.einsum("na,naw->nw", half, np.abs(axes))
        self._nodes, members = build_tree(centre - reach, centre + reach)

        self._frames = Frames.zeros(len(members))
        self._frames["solid"] = members
        for name, values in ("axes", axes), ("centre", centre), ("half", half):
            padded = np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])
            self._frames[name] = np.moveaxis(padded[members], 1, -1)
        size = (np.abs(centre) + reach).sum(axis=1).max(initial=0.0)
        self.record = (address(self._nodes), address(self._frames), address(self._solids), size)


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
def _slab(offset: Float8, span: Float8, half: Float8) -> tuple[Float8, Float8]:
    scale = 1.0 / most(abs(span), LEAST_STEP)
    middle, width = offset * with_sign(scale, span), half * scale
    return middle - width, middle + width


@inline
def _frames_met(frames: Frames, line: Sweep) -> int:
    """The lanes whose box the sweep may touch."""
    offset = turned(frames.axes, minus(frames.centre, line.start))
    span, half = turned(frames.axes, line.span), frames.half
    enter_x, leave_x = _slab(offset[0], span[0], half[0] + line.radius)
    enter_y, leave_y = _slab(offset[1], span[1], half[1] + line.radius)
    enter_z, leave_z = _slab(offset[2], span[2], half[2] + line.radius)
    enter = most(most(0.0, enter_x), most(enter_y, enter_z))
    return enter <= least(least(1.0, leave_x), least(leave_y, leave_z))


@inline
def _next_solid(
    solids: Solids, line: Sweep, stack: Pointer[int], state: State
) -> tuple[int, State]:
    while not state[1]:
        leaf, state = next_leaf(solids.nodes, line.boxes, stack, state)
        if leaf == DONE:
            return DONE, state
        state = state[0], _frames_met(solids.frames[leaf], line), leaf
    top, lanes, leaf = state
    return solids.frames[leaf].solid[lowest_bit(lanes)], (top, lanes & (lanes - 1), leaf)


solids_met = loop(_next_solid)
"""In compiled code, the index of each solid whose box a sweep may touch."""
