"""Rulings on everywhere that a model may stand."""

import math

import numpy as np

from geom.core import parsing
from geom.core.errors import UnknownId, inside, quote, suggest
from geom.measure.body_batch import wholly_within
from geom.measure.footing import Fault
from geom.moves.grid import places_for
from geom.rays.shapes import Floats
from geom.referee.answers import fact
from geom.referee.standing import Standing
from geom.rulings import Game, Model, Referee, Ruling, Scene
from geom.scene.packed.packed_terrain import Zones
from geom.scene.terrain import Area


class Places(Ruling):
    def __init__(self, referee: Referee, model: Model, region: object, cell: object) -> None:
        super().__init__(referee)
        packed, self._model, outline, bounds = referee.packed, model, None, None
        with inside("cell"):
            self._cell = parsing.size(cell)
        if region is not None:
            with inside("region"):
                if (name := parsing.text(region)) not in packed.regions:
                    raise UnknownId(
                        f"there is no region {quote(name)}. {suggest(name, packed.regions)}"
                    )
            outline = packed.regions[name].footprint
            bounds = np.reshape(outline.bounds, (2, 2))
        seat, standing = packed.seats[model.id], Standing(referee, model)
        places = places_for(standing.ground, referee.body_of(model), self._cell, None, bounds)
        bodies = places.bodies(packed, seat)
        is_legal = standing.faults(bodies)[:, 0] == Fault.NONE
        if outline is not None:
            is_legal &= wholly_within(Zones([Area(outline, 0, math.inf)]), bodies)
        self._places: Floats = bodies["at"][is_legal]

    @fact
    def cell(self) -> float:
        return self._cell

    @fact
    def places(self) -> Floats:
        """(n, 3): the centres of cells, by row from the south, by column, and then upward."""
        return self._places

    def __str__(self) -> str:
        return f"{self._model.id} may stand in {len(self.places):,} places"


def ask_places(
    rules: Game, scene: Scene, source: object, *, region: object, cell: object
) -> Places:
    referee = Referee(rules, scene)
    return Places(referee, referee.model(source, "source"), region, cell)
