"""The sample points of a hidden share, grouped so that a blocker visits only those near it.

They are Sobol's first two dimensions under a fixed Owen scramble, so every cell of a square grid
holds exactly eight: one tile, one `Float8`. Eight tiles of a row make a block, whose 64 samples
are the bits of one word. A grid would be worse: a level wall would cross a whole row at once.
"""

import numpy as np
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.jit.lanes import LANES, Float8
from geom.jit.structs import Pointer, Records, Struct, address

Plan8 = tuple[Float8, Float8]

SIDES = (16, 32, 64)
"""Tiles along each side of the patterns, which have 2,048, 8,192 and 32,768 samples."""


class Pattern(Struct):
    """Points in the unit square, eight at a time: samples and tile centres."""

    samples: Pointer[Plan8]
    tiles: Pointer[Plan8]
    side: int
    block_count: int


class _Patterns:
    """Uses `lazy`, so that two threads which build them at once both get the copy that is kept."""

    @lazy
    def _points(self) -> list[list[NDArray[np.float32]]]:
        return [_grouped(side) for side in SIDES]

    @lazy
    def _records(self) -> Records:
        rows = [
            Pattern.record(
                samples=address(samples),
                tiles=address(tiles),
                side=side,
                block_count=side * side // LANES,
            )
            for side, (samples, tiles) in zip(SIDES, self._points, strict=True)
        ]
        return np.array(rows, Pattern.dtype)

    @lazy
    def address(self) -> int:
        """The address of an array with one `Pattern` for each of SIDES."""
        return address(self._records)


def _grouped(side: int) -> list[NDArray[np.float32]]:
    samples = sobol(side * side * LANES)
    x, y = (samples * side).astype(int).T
    order = np.lexsort((x, y))
    tiles = (np.column_stack([x, y])[order][::LANES] + 0.5) / side
    groups = (points.reshape(-1, LANES, 2).swapaxes(1, 2) for points in (samples[order], tiles))
    return [np.ascontiguousarray(group, np.float32) for group in groups]


def sobol(count: int) -> NDArray[np.float64]:
    """(count, 2), for a power of two. See Owen, "Randomly permuted (t,m,s)-nets" (1995)."""
    bits, index = count.bit_length() - 1, np.arange(count)
    second, direction = np.zeros(count, int), count >> 1
    for bit in range(bits):
        second ^= (index >> (bits - 1 - bit) & 1) * direction
        direction ^= direction >> 1
    # Flip each bit by a coin that depends on the bits above it. Raw bits never change by release.
    coins, points = np.random.PCG64(0), np.column_stack([index, second])
    flips = np.zeros_like(points)
    for bit in range(bits):
        tosses = (coins.random_raw((count >> bit + 1, 2)) & 1).astype(int)
        flips |= np.take_along_axis(tosses, points >> bit + 1, axis=0) << bit
    return np.asarray(((points ^ flips) + 0.5) / count)


PATTERNS = _Patterns()
