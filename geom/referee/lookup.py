"""Finds the models, units and waypoints that a question names."""

from collections.abc import Mapping

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.scene.models.model import Model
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

    def waypoints(self, path: object) -> list[Position]:
        """One waypoint alone will do, and a model's id stands for where it is."""

        def read(point: object, origin: parsing.Origin) -> Position:
            if not parsing.is_single(point):
                return read_position(point)
            return Position(*self.packed.models[self.packed.seat(point)].at[:2])

        with inside("path"):
            is_one = parsing.is_single(path) or isinstance(path, Mapping)
            points = [path] if is_one else parsing.listed(path, "[[x, y], [x, y], ...]")
            if not points:
                raise BadValue("it has no waypoints. Give at least one, such as [[12, 20]].")
            if len(points) > 1 and all(
                parsing.is_single(p) and p not in self.packed.seats for p in points
            ):
                points = [points]
            return list(parsing.each(points, read, parsing.IN_PYTHON))
