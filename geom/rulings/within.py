"""Rulings on who is within a distance: objectives, command, fear, auras and control."""

from collections.abc import Mapping

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.measure import thresholds
from geom.measure.gaps import seats_near
from geom.measure.landmarks import EDGES, Landmark
from geom.referee.answers import Reason, fact
from geom.referee.radii import Origin, to_far_sides, to_near_sides
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy
from geom.scene.positions import Position, read_position
from geom.scene.region import Region

_IN_SIGHT = Reason("in-sight", "Only those that {source} sees are counted.", "")


class Within(Ruling):
    def __init__(
        self, referee: Referee, source: object, distance: object, side: object, sight: object
    ) -> None:
        super().__init__(referee)
        with inside("source"):
            self._name, self._source = _read_source(referee, source)
        with inside("distance"):
            self._limit = parsing.distance(distance)
        with inside("side"):
            self._side = None if side is None else _read_side(referee, side)
        with inside("sight"):
            self._needs_sight = parsing.flag(sight)
            if self._needs_sight and isinstance(self._source, Landmark):
                raise BadValue(f"{self._name} sees nothing. Give a model, a unit or a spot.")

    @fact
    def partly(self) -> list[str]:
        """The models with any of their base within the distance, nearest first."""
        return [model.id for model in self._found]

    @fact
    def wholly(self) -> list[str]:
        """Those with all of it."""
        if self._is_in_cards:  # A model is all on the card that holds its centre.
            return self.partly
        models = list(self._found)
        are_in = thresholds.within(to_far_sides(self._referee, self._origin, models), self._limit)
        return [model.id for model, is_in in zip(models, are_in.tolist(), strict=True) if is_in]

    @fact
    def distances(self) -> dict[str, float]:
        """To the nearest part of each."""
        return {model.id: distance for model, distance in self._found.items()}

    @fact
    def reasons(self) -> list[Reason]:
        seen = _IN_SIGHT.saying(source=self._name)._replace(section=self._rules.measuring.section)
        return [self._rules.measuring, seen] if self._needs_sight else [self._rules.measuring]

    def __str__(self) -> str:
        reach = f"within {self._limit:g} {self._rules.measured_in} of {self._name}"
        return f"{len(self.partly)} {reach}, {len(self.wholly)} of them wholly"

    def _seen(self, looker: Model, models: list[Model]) -> list[Model]:
        """Those to which the looker has sight, for an effect that needs it."""
        levels = self._referee.levels(looker, models)
        return [model for model in models if levels[model] != self._rules.levels[-1]]

    @property
    def _is_in_cards(self) -> bool:
        return self._rules.measured_in != "in"

    @lazy
    def _origin(self) -> Origin:
        source, referee = self._source, self._referee
        if isinstance(source, Landmark) and self._is_in_cards:
            # Its middle: the nearest point of one card may be on the next.
            middle = source.outline.representative_point()
            source = Position(middle.x, middle.y)
        if isinstance(source, Position):
            return referee.packed.terrain.spot(source)
        return source if isinstance(source, Landmark) else referee.bodies_of(source)

    @lazy
    def _found(self) -> dict[Model, float]:
        models = self._candidates()
        distances = to_near_sides(self._referee, self._origin, models)
        order = np.argsort(distances.round(6), kind="stable")
        order = order[thresholds.within(distances[order], self._limit)]
        found = {models[i]: float(distances[i]) for i in order.tolist()}
        return self._in_sight(found) if self._needs_sight else found

    def _candidates(self) -> list[Model]:
        packed, source = self._referee.packed, self._source
        models = list(packed.models)
        if isinstance(source, Landmark) and not self._is_in_cards:
            bounds = np.reshape(source.outline.bounds, (2, 2))
            models = [
                models[i] for i in seats_near(packed.bodies, bounds, self._limit + 1).tolist()
            ]
        own = source if isinstance(source, list) else ()
        return [m for m in living(models) if m not in own and self._side in (None, m.side)]

    def _in_sight(self, found: dict[Model, float]) -> dict[Model, float]:
        """Of a unit, one model must both see it and be near enough."""
        source, referee, rules = self._source, self._referee, self._rules
        if isinstance(source, list):
            seen = set()
            for looker in source:
                near = referee.those(
                    lambda view: thresholds.within(rules.distance(view), self._limit),
                    looker,
                    [*found],
                )
                seen.update(self._seen(looker, near))
        else:
            verdicts = {m: rules._verdict(referee.pair(source, m.id)) for m in found}
            seen = {model for model in found if verdicts[model].level != rules.levels[-1]}
        return {model: distance for model, distance in found.items() if model in seen}


def _read_source(referee: Referee, source: object) -> tuple[str, list[Model] | Position | Landmark]:
    """What to call it, and what it is."""
    if isinstance(source, Mapping) and "edge" in map(parsing.folded, source):
        with inside("edge"):
            edge = parsing.one_of("table edge", EDGES)(parsing.keyed(source, ["edge"]).get("edge"))
        if referee.rules.measured_in != "in":
            raise BadValue("an edge of the table is on no card. Name a card, or a model.")
        landmark = Landmark.beyond([edge], referee.scene.table)
        return landmark.name, landmark
    if not parsing.is_single(source):
        spot = read_position(source)
        return f"the spot ({spot.x:g}, {spot.y:g})", spot
    name, packed = parsing.text(source), referee.packed
    if name in packed.by_id:
        return name, [packed.models[packed.seat(name)]]
    if found := referee.landmark(name):
        return name, found
    if name not in (units := dict.fromkeys(model.unit for model in packed.listed if model.unit)):
        known = [*packed.by_id, *units, *packed.terrain.by_id, *packed.regions]
        raise UnknownId(f"nothing is called {quote(name)}. {suggest(name, known)}")
    if not (members := living(referee.unit(name, "unit"))):
        raise BadValue(f"all of {quote(name)} are casualties. Name one of its models, or a spot.")
    return name, members


def _read_side(referee: Referee, side: object) -> str:
    """One that no model or region has is taken for a slip."""
    name, packed = parsing.text(side), referee.packed
    sided: list[Model | Region] = [*packed.listed, *packed.regions.values()]
    sides = {each.side for each in sided if each.side}
    if name not in sides:
        raise UnknownId(f"there is no side {quote(name)}. {suggest(name, sorted(sides))}")
    return name


def ask_within(
    rules: Game, scene: Scene, source: object, distance: object, *, side: object, sight: object
) -> Within:
    return rules.class_for(Within)(Referee(rules, scene), source, distance, side, sight)
