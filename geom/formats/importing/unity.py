"""Unity's frame, in which Tabletop Simulator works: x right, y up, z forward, so left-handed."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from geom.core import units
from geom.core.errors import BadValue, inside
from geom.core.tolerances import FARTHEST
from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.angles import angles_of

SWAP = np.eye(3)[[0, 2, 1]]
"""From Unity's axes to ours, and back."""

FROM_MESH = np.diag([-1.0, 1.0, 1.0]) @ frames.upright("+y").T
"""From an OBJ as geom reads it to the object's own axes. The game mirrors x as it loads."""

_SKEW = 1e-3  # The cosine between two axes that still count as square.
_LEVEL = 0.02  # Degrees. Objects at rest lean by about half as much.


class Pose(NamedTuple):
    """What a scene file needs: scale along the axes, and then turn about x, y and z."""

    scale: list[float]
    rotation: list[float]


class Transform(NamedTuple):
    """From an object's own axes to those of its parent, both Unity's."""

    matrix: Floats
    position: Floats

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        def triple(stem: str, default: float) -> list[float]:
            with inside(stem):
                return [units.inches(units.number(fields.get(stem + a, default))) for a in "XYZ"]

        x, y, z = triple("rot", 0)
        turn = frames.rotation(0, y, 0) @ frames.rotation(x, 0, 0) @ frames.rotation(0, 0, z)
        return cls(turn * triple("scale", 1), np.array(triple("pos", 0)))

    def of(self, child: "Transform") -> "Transform":
        return Transform(self.matrix @ child.matrix, self.position + self.matrix @ child.position)

    def placed(self, points: Floats) -> Floats:
        """(..., 3) points of its mesh, along our axes but from the game's origin."""
        return np.asarray((points @ (self.matrix @ FROM_MESH).T + self.position) @ SWAP)

    def pose(self) -> Pose:
        matrix = SWAP @ self.matrix @ FROM_MESH
        scale = np.linalg.norm(matrix, axis=0)
        if scale.min() < 1 / FARTHEST:
            raise BadValue("a scale of 0 leaves nothing of it.")
        scale[0] *= np.sign(np.linalg.det(matrix)) or 1
        turn = matrix / scale
        if not np.allclose(turn.T @ turn, np.eye(3), atol=_SKEW):
            raise BadValue("skewed by the uneven scale of what it is attached to. Detach it.")
        return Pose([float(f"{factor:.6g}") for factor in scale], _angles(turn))


def _angles(turn: Floats) -> list[float]:
    x, y, z = angles_of(turn)
    return [*(round(tilt, 4) if abs(tilt) > _LEVEL else 0.0 for tilt in (x, y)), round(z, 4) % 360]
