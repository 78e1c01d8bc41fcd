"""A plain line across the terrain, under no game."""

from geom.core.errors import inside
from geom.core.tolerances import LIFT, LIMIT
from geom.rays.world import RayCaster
from geom.referee.answers import Answer, fact
from geom.rulings import Game, Scene, lazy
from geom.scene.packed.blockers import Blockers
from geom.scene.positions import XYZ, read_point
from geom.scene.scene import packed_scene
from geom.sight import lines


class Line(Answer):
    def __init__(self, scene: Scene, source: object, target: object) -> None:
        self._packed = packed_scene(scene)
        with inside("source"):
            self._start = self._point(source)
        with inside("target"):
            self._end = self._point(target)

    @fact
    def blocked(self) -> bool:
        return bool(self.crossings)

    @fact
    def blockers(self) -> list[str]:
        """Piece ids, in order from the start."""
        return lines.once(hit.id for hit in self.crossings)

    @fact
    def depth(self) -> dict[str, float]:
        """Inches through each area that the line enters."""
        pieces, depths = self._packed.terrain.area_pieces, self._caster.depths(self.start, self.end)
        return {p.id: depth for p, depth in zip(pieces, depths, strict=True) if depth > LIMIT}

    @fact
    def start(self) -> XYZ:
        return self._start

    @fact
    def end(self) -> XYZ:
        return self._end

    @fact
    def crossings(self) -> list[lines.Hit]:
        """Every surface that the line meets, in order."""
        return lines.hits(self._packed, self._caster, self.start, self.end)

    def __str__(self) -> str:
        outcome = f"blocked by {', '.join(self.blockers)}" if self.blocked else "clear"
        return f"the line is {outcome}"

    @lazy
    def _caster(self) -> RayCaster:
        return self._packed.caster(Blockers(models=False))

    def _point(self, value: object) -> XYZ:
        """Three numbers are taken exactly. Two are a spot, just off its surface."""
        position = read_point(value)
        if position.z is not None:
            return position.x, position.y, position.z
        x, y, z = self._packed.terrain.surface(position)
        return x, y, z + LIFT


def ask_line(rules: Game, scene: Scene, source: object, target: object) -> Line:
    return Line(scene, source, target)
