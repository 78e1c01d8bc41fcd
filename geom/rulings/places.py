"""Rulings on everywhere that a model may stand."""

import math

import numpy as np

from geom.core import limits, parsing, stopping
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.measure.body_batch import Flags, wholly_within
from geom.measure.footing import Fault
from geom.moves.grid import places_for
from geom.rays.shapes import Floats
from geom.referee.answers import fact
from geom.referee.standing import Standing
from geom.rulings import Game, Model, Referee, Scene
from geom.rulings.areas import AreaRuling
from geom.rulings.deploy import EMBARK, WRECKED, Deploy, may_deploy_at, read_manner
from geom.scene.packed.packed_terrain import Zones
from geom.scene.terrain import Area

_AT_ONCE = 8192
"""So many places are judged together, which bounds the memory."""


class Places(AreaRuling):
    def __init__(
        self, referee: Referee, model: Model, region: object, manner: object, cell: object
    ) -> None:
        super().__init__(referee)
        packed, self._model, outline, bounds = referee.packed, model, None, None
        with inside("cell"):
            self._cell = parsing.size(cell)
        how = None if manner is None else _read_manner(referee.rules, manner)
        if region is not None:
            with inside("region"):
                if (name := parsing.text(region)) not in packed.regions:
                    raise UnknownId(
                        f"there is no region {quote(name)}. {suggest(name, packed.regions)}"
                    )
            outline = packed.regions[name].footprint
            bounds = np.reshape(outline.bounds, (2, 2))
        seat, standing = packed.seats[model.id], Standing(referee, model)
        self._body = referee.body_of(model)
        places = places_for(standing.ground, self._body, self._cell, None, bounds)
        bodies = places.bodies(packed, seat)
        is_legal = standing.faults(bodies)[:, 0] == Fault.NONE
        if outline is not None:
            is_legal &= wholly_within(Zones([Area(outline, 0, math.inf)]), bodies)
        self._places: Floats = bodies["at"][is_legal]
        if how:
            self._places = self._places[_may_deploy(referee, model, how, self._places)]
        self._verb = f"deploy ({how})" if how else "stand"

    @fact
    def cell(self) -> float:
        return self._cell

    @fact
    def places(self) -> Floats:
        """(n, 3): the centres of cells, by row from the south, by column, and then upward."""
        return self._places

    def __str__(self) -> str:
        return f"{self._model.id} may {self._verb} in {len(self.places):,} places"


def _read_manner(rules: Game, manner: object) -> str:
    if (how := read_manner(rules.required(Deploy, "deploy"), manner)) in (WRECKED, EMBARK):
        raise BadValue(f"{quote(how)} needs a transport. Ask deploy about each place.", "manner")
    return how


def _may_deploy(referee: Referee, model: Model, manner: str, places: Floats) -> Flags:
    count, remedy = len(places) * len(referee.enemies_of(model)), "Give a larger cell, or a region."
    limits.check(count, limits.SIGHTINGS, "places times enemies", remedy, "cell")
    found = np.empty(len(places), bool)
    for start in range(0, len(places), _AT_ONCE):
        stopping.check()
        part = slice(start, start + _AT_ONCE)
        found[part] = may_deploy_at(referee, model, manner, places[part])
    return found


def ask_places(
    rules: Game, scene: Scene, source: object, *, region: object, manner: object, cell: object
) -> Places:
    referee = Referee(rules, scene)
    return Places(referee, referee.model(source, "source"), region, manner, cell)
