"""A game's choice of what blocks sight."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from geom.jit.structs import Records
from geom.rays.world import FOREMOST, RayCaster
from geom.scene.models.model import Model
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain


class Blockers(NamedTuple):
    """Which things block lines of sight in a game."""

    models: bool = True
    ignored_kinds: frozenset[str] = frozenset()
    """The solids of these kinds of terrain do not block."""
    ignored_tags: frozenset[str] = frozenset()
    """Nor do models with one of these tags."""
    squadmates: bool = True
    """Whether the rest of the source's unit and of the target's block."""
    opaque_trait: str | None = None
    """An area with this trait blocks a line that goes `opaque_depth` through it."""
    opaque_depth: float = math.inf
    footprints: str | None = None
    """The footprint of each piece of this kind or trait stops lines, at any height."""
    sees_past: Callable[[Any], Any] | None = None
    """Given a `View`, says for each of those pieces whether its footprint lets this pair by."""

    def include(self, piece: Terrain) -> bool:
        """Whether a piece's solid blocks."""
        return piece.is_opaque and piece.kind not in self.ignored_kinds


def caster_for(
    blockers: Blockers, terrain: PackedTerrain, models: Sequence[Model], bodies: Records
) -> RayCaster:
    """A `RayCaster` in which just these things block. `bodies` has a record for each model."""

    def by_piece() -> list[int]:
        solids = terrain.solid_pieces
        ranks = [(FOREMOST if p.is_hard else 1) if blockers.include(p) else 0 for p in solids]
        return ranks + [blockers.opaque_trait in piece.traits for piece in terrain.area_pieces]

    by_model = [blockers.models and m.tags.isdisjoint(blockers.ignored_tags) for m in models]
    blocks = [*terrain.keep((caster_for, blockers._replace(sees_past=None)), by_piece), *by_model]
    return RayCaster(
        terrain.solids,
        terrain.volumes,
        bodies,
        blocks,
        opaque_depth=blockers.opaque_depth,
        groups_clear=not blockers.squadmates,
    )
