"""Whether a model is part of the way up a wall."""

from geom.jit.structs import Records
from geom.measure.footing import Fault, Leeway, faults_of
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY


def is_hanging(packed: PackedScene, table: XY, body: Records) -> bool:
    """Whether one body has nothing to stand on, but has a wall to hold."""

    def fault(hangs: bool) -> int:
        return int(faults_of(packed, table, body, Leeway(False, hangs, True))[0, 0])

    return fault(False) == Fault.IN_THE_AIR and fault(True) == Fault.NONE
