"""Whether a flat template spreads to a base through a door or a window."""

import numpy as np

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import spots_at
from geom.scene.packed.packed_scene import PackedScene
from geom.sight import five_point
from geom.templates import overlap
from geom.templates.placements import turned


def spreads_to(packed: PackedScene, walls: RayCaster, starts: Floats, seats: Indices) -> Flags:
    """For (n, 3) starts and (n,) models, whether a straight line in plan joins them through an
    open door or window of their own floor. It is drawn at that opening's height."""
    reached, bases = np.zeros(len(seats), bool), packed.bodies["at"][seats]
    for hole in (hole for piece in packed.terrain.pieces for hole in piece.openings):
        if not hole.open or hole.kind == "hatch":
            continue
        rows = np.flatnonzero(~reached & _is_level(hole, starts) & _is_level(hole, bases))
        if not len(rows):
            continue
        passes, ends = _nearest_through(hole, starts[rows], bases[rows])
        passes &= overlap.gaps_to(packed, ends, seats[rows]) <= LIMIT
        if passes.any():
            rows, ends = rows[passes], ends[passes]
            raised = np.column_stack([starts[rows, :2], ends[:, 2]])
            reached[rows] = _are_clear(walls, raised, ends)
    return reached


def _are_clear(walls: RayCaster, starts: Floats, ends: Floats) -> Flags:
    """As lines of sight between spots, so that an opening which `walls` has shut stops them."""
    rows, counts = np.arange(len(starts)), np.empty((len(starts), 2), np.int8)
    pairs = np.column_stack([rows, rows + len(starts)])
    five_point.count_blocked(walls.world, spots_at(np.vstack([starts, ends])), pairs, counts)
    return np.asarray(counts[:, 0] == 0)


def _is_level(hole: Opening, points: Floats) -> Flags:
    return (points[:, 2] >= hole.floor - CONTACT) & (points[:, 2] < hole.ceiling - CONTACT)


def _nearest_through(hole: Opening, starts: Floats, ends: Floats) -> tuple[Flags, Floats]:
    """Whether any line from each start passes the opening to the end's side of the wall; and the
    point of those lines that is nearest to the end, at the height of the opening's middle."""
    start, end = (turned(each[:, :2] - hole.centre[:2], -hole.facing) for each in (starts, ends))
    away, across, side = np.abs(start[:, 0]), start[:, 1], np.sign(start[:, 0])
    to_faces = np.maximum(away[:, None] + (-hole.length / 2, hole.length / 2), LIMIT)
    jamb = hole.width / 2 - LIFT
    least = ((-jamb - across)[:, None] / to_faces).max(axis=1)
    most = ((jamb - across)[:, None] / to_faces).min(axis=1)
    ahead, aside = away - side * end[:, 0], end[:, 1] - across
    slope = np.clip(aside / np.maximum(ahead, LIMIT), least, most)
    run = (ahead + slope * aside) / (1 + slope**2)
    nearest = start + np.column_stack([-side * run, slope * run])
    points = np.full_like(starts, hole.centre)
    points[:, :2] += turned(nearest, hole.facing)
    return (least <= most) & (ahead > away) & (run > away), points
