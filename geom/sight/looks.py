"""Runs the hidden-share kernel over pairs of bodies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT
from geom.jit.decorators import kernel
from geom.jit.structs import Records, address, records
from geom.jit.threads import scratch, spread
from geom.measure.gaps import Indices
from geom.rays import plating
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster, bodies_beside, path_of
from geom.sight.canvas import Canvas
from geom.sight.hidden import measure_hidden
from geom.sight.in_the_way import Look
from geom.sight.pattern import PATTERNS

_CHUNK = 16

Flags = NDArray[np.bool_]


class Looks(NamedTuple):
    """Holds every array that the kernel's record points at. See `Look`."""

    caster: RayCaster
    batch: Records
    pairs: Indices
    touched_first: bool
    overlooks: Flags | None
    screens: Records
    drawn: Flags
    """(pairs, screens)."""

    def only(self, rows: Indices) -> "Looks":
        return self._replace(pairs=self.pairs[rows], drawn=self.drawn[rows])

    def reversed(self) -> "Looks":
        """From the second of each pair to the first, past the same screens."""
        return self._replace(pairs=np.ascontiguousarray(self.pairs[:, ::-1]))

    def shares(
        self, threads: int | None, points: Floats | None = None, *, is_hasty: bool = False
    ) -> Floats:
        """(pairs, 4), as `measure_hidden` gives them. In haste, only BY_ALL and SEEN are sure to
        be measured, and the others may be NaN."""
        found = np.empty((len(self.pairs), 4))
        plating.earn(self.caster.solids, plating.LOOK * len(self.pairs), threads)

        def work(part: slice) -> None:
            look = self._record(None, points, is_hasty)
            measure_hidden(look, scratch(Canvas), self.pairs, part.start, part.stop, found)

        spread(work, len(self.pairs), _CHUNK, threads)
        return found

    def points(self, threads: int | None) -> Floats:
        """(pairs, 4, 3): as `Look.points`, with NaN where nothing is seen."""
        self.shares(threads, points := np.full((len(self.pairs), 4, 3), np.nan), is_hasty=True)
        return points

    def evidence(self) -> tuple[Floats, Floats]:
        """For the first pair, the share that each blocker hides alone, and its `points`."""
        alone = np.zeros(len(self.caster.blocks) + len(self.screens))
        look = self._record(alone, points := np.full((4, 3), np.nan))
        measure_hidden(look, scratch(Canvas), self.pairs, 0, 1, np.empty((1, 4)))
        return alone, points

    def _record(
        self, alone: Floats | None, points: Floats | None = None, is_hasty: bool = False
    ) -> Records:
        look = Look.record(
            world=self.caster.record,
            bodies=address(self.batch),
            patterns=PATTERNS.address,
            touched_first=self.touched_first,
            is_hasty=is_hasty,
            overlooks=0 if self.overlooks is None else address(self.overlooks),
            has_overlooks=self.overlooks is not None,
            screens=address(self.screens) if len(self.screens) else 0,
            screen_count=len(self.screens),
            drawn=address(self.drawn) if len(self.screens) else 0,
            wants_evidence=alone is not None,
            alone=0 if alone is None else address(alone),
            wants_points=points is not None,
            points=0 if points is None else address(points),
            pair=0,
            source_row=0,
            target_row=0,
        )
        return np.array([look], Look.dtype)


def bystanders(caster: RayCaster, bodies: Records, pairs: Indices) -> Flags:
    """(bodies, models): whether the model may be in the way of some pair that the body is in."""
    found = np.zeros((len(bodies), len(caster.blocks) - caster.first_body), np.bool_)
    _mark_bystanders(caster.world, bodies, pairs, found)
    return found


@kernel
def _mark_bystanders(worlds: Records, bodies: Records, pairs: Indices, found: Flags) -> None:
    for i in range(len(pairs)):
        a, b = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        path = path_of(a.at, b.at, max(a.reach, b.reach) + CONTACT)
        for seat in bodies_beside(records(worlds)[0], path):
            found[pairs[i, 0], seat] = found[pairs[i, 1], seat] = True
