"""A free-standing wall along a path."""

import shapely

from geom.core.errors import BadValue
from geom.core.parsing import Size
from geom.meshes.carving import Block, carved, uncut
from geom.rays.shapes import Floats
from geom.scene.solids import holes
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.structure import Path, Structure, wall_outline


class Wall(Structure):
    path: Path
    height: Size

    def storeys(self) -> list[Storey]:
        return [Storey(0.0, self.height, self.height, holes.stretches(self.path), self.thickness)]

    def holes(self) -> tuple[Hole, ...]:
        return super().holes() if self.doors or self.windows else ()

    def foot(self) -> shapely.Geometry:
        return wall_outline(self.path, self.thickness, "flat")

    def triangles(self) -> Floats:
        whole = Block(self.foot(), 0, self.height)
        cuts = [hole.cut() for hole in self.holes()]
        if not len(left := carved([whole], cuts) if cuts else uncut(whole)):
            raise BadValue("its openings leave no wall. Make the wall longer or higher.")
        return left if len(opened := self._cuts()) == len(cuts) else carved([whole], opened)
