"""A plain line across the terrain, under no game."""

from geom.errors import inside
from geom.games.answers import Answer, fact
from geom.lazy import lazy
from geom.rays.world import Stage
from geom.scene.board import Blockers
from geom.scene.places import XYZ, read_point
from geom.scene.scene import Scene, board_of
from geom.sight import lines
from geom.tolerances import LIFT, LIMIT


class Line(Answer):
    def __init__(self, scene: Scene, source: object, target: object) -> None:
        self._board = board_of(scene)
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
        depths = zip(
            self._board.ground.area_pieces, self._stage.depths(self.start, self.end), strict=True
        )
        return {piece.id: depth for piece, depth in depths if depth > LIMIT}

    @fact
    def start(self) -> XYZ:
        return self._start

    @fact
    def end(self) -> XYZ:
        return self._end

    @fact
    def crossings(self) -> list[lines.Hit]:
        """Every surface that the line meets, in order."""
        return lines.hits(self._board, self._stage, self.start, self.end)

    def __str__(self) -> str:
        return (
            f"the line is blocked by {', '.join(self.blockers)}"
            if self.blocked
            else "the line is clear"
        )

    @lazy
    def _stage(self) -> Stage:
        return self._board.stage(Blockers(models=False))

    def _point(self, value: object) -> XYZ:
        """Three numbers are taken exactly. Two are a spot, just off its surface."""
        position = read_point(value)
        if position.z is not None:
            return position.x, position.y, position.z
        x, y, z = self._board.ground.surface(position)
        return x, y, z + LIFT
