"""Finds the models, units and waypoints that a question names."""

from collections.abc import Mapping

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.moves.paths import Jump, Via
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import Position, read_position


class Lookup:
    def __init__(self, packed: PackedScene) -> None:
        self.packed = packed

    def model(self, name: object, key: str) -> Model:
        """The model that a question names under a key."""
        with inside(key):
            if not parsing.is_single(name):
                raise BadValue(f"{quote(name)} is a spot. Name a model.")
            return self.packed.models[self.packed.seat(name)]

    def unit(self, name: object, key: str) -> list[Model]:
        """The models of a unit, casualties too. A model's id stands for its unit."""
        models = self.packed.models
        with inside(key):
            name = parsing.text(name)
            found = [m for m in models if m.unit == name] or [m for m in models if m.id == name]
            if not found:
                known = dict.fromkeys(model.unit or model.id for model in models)
                raise UnknownId(f"there is no unit {quote(name)}. {suggest(name, known)}")
            if len({model.side for model in found}) > 1:
                raise BadValue(f"two sides have a unit {quote(name)}. Name one of its models.")
        return self.squad_of(found[0])

    def squad_of(self, model: Model) -> list[Model]:
        return [other for other in self.packed.models if other.squad == model.squad]

    def enemies_of(self, model: Model) -> list[Model]:
        return [other for other in self.packed.models if not model.is_friend(other)]

    def path(self, path: object) -> list[Via]:
        """One waypoint alone will do. A model's id stands for where that model is."""

        def read(point: object, origin: parsing.Origin) -> Via:
            if isinstance(point, Mapping) and "jump" in map(parsing.folded, point):
                with inside("jump"):
                    return Jump(read_position(parsing.keyed(point, ["jump"]).get("jump")))
            if not parsing.is_single(point):
                return read_position(point)
            opening = self._opening(point)
            return opening or Position(*self.packed.models[self.packed.seat(point)].at[:2])

        def is_a_number(point: object) -> bool:
            return (
                parsing.is_single(point)
                and point not in self.packed.seats
                and not self._opening(point)
            )

        with inside("path"):
            is_one = parsing.is_single(path) or isinstance(path, Mapping)
            points = [path] if is_one else parsing.listed(path, "[[x, y], [x, y], ...]")
            if not points:
                raise BadValue("it has no waypoints. Give at least one, such as [[12, 20]].")
            if len(points) > 1 and all(map(is_a_number, points)):
                points = [points]
            return list(parsing.each(points, read, parsing.IN_PYTHON))

    def waypoints(self, path: object) -> list[Position]:
        """The same as plain positions. An opening stands for its middle."""
        return [
            Position(*via.centre[:2])
            if isinstance(via, Opening)
            else via.to
            if isinstance(via, Jump)
            else via
            for via in self.path(path)
        ]

    def _opening(self, name: object) -> Opening | None:
        if name in self.packed.seats:
            return None
        openings = (each for piece in self.packed.terrain.pieces for each in piece.openings)
        return next((each for each in openings if each.id == str(name)), None)
