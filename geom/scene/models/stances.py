"""How a game reads a pose, an altitude, a wreck or a counter, where the games differ."""

from typing import NamedTuple

import numpy as np

from geom.core.tolerances import LIMIT
from geom.rays.shapes import Floats
from geom.scene.models.model import Model


class Stance(NamedTuple):
    prone_lies_flat: bool = False
    """Whether a prone model lies on its side. If not, it stands at half height."""
    upright_tag: str | None = None
    """A model with this tag counts as standing, whatever its pose."""
    flight_step: float = 0.0
    """An airborne model is at the next multiple of this height."""
    wreck_tags: frozenset[str] = frozenset()
    """If any, a model on the ground that has them all is a hard, impassable piece as well."""
    counters_block: bool = False
    """Whether an objective that is small enough to be a counter is impassable."""
    is_abstract: bool = False
    """Whether the table is only a diagram: it has no terrain or heights, and bases take no room."""

    def is_wreck(self, model: Model) -> bool:
        return (
            bool(self.wreck_tags) and self.wreck_tags <= model.tags and "airborne" not in model.tags
        )

    def read(self, model: Model) -> Model:
        if self.upright_tag in model.tags and model.pose != "standing":
            return Model(model.form.changed({"pose": "standing"}), model.figure, model.at)
        return model.laid_flat if self.prone_lies_flat and model.pose == "prone" else model

    def altitude(self, model: Model, z: Floats) -> Floats:
        if not self.flight_step or "airborne" not in model.tags:
            return z
        return np.ceil(z / self.flight_step - LIMIT) * self.flight_step + 0.0

    def changes(self, model: Model) -> bool:
        is_lifted = bool(self.flight_step) and "airborne" in model.tags
        return self.read(model) is not model or is_lifted


AS_PLACED = Stance()
