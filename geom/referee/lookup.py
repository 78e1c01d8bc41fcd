"""Finds the models, units and waypoints that a question names."""

from collections.abc import Iterable, Mapping

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.measure.landmarks import Landmark
from geom.moves.paths import Jump, Via
from geom.scene.models.model import Model
from geom.scene.models.stances import Stance
from geom.scene.models.transports import transports_of
from geom.scene.openings import Opening
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import Position, read_position


class Lookup:
    def __init__(self, placed: PackedScene, stance: Stance) -> None:
        self._placed, self.packed = placed, placed.under(stance)

    def model(self, name: object, key: str) -> Model:
        """The model that a question names under a key."""
        with inside(key):
            if not parsing.is_single(name):
                raise BadValue(f"{quote(name)} is a spot. Name a model.")
            if passenger := self.passenger(name):
                raise _aboard(passenger)
            return self.packed.models[self.packed.seat(name)]

    def passenger(self, name: object) -> Model | None:
        """The model with this id, if there is one and it is aboard another."""
        model = self.packed.by_id.get(parsing.text(name)) if parsing.is_single(name) else None
        return model if model and model.aboard else None

    def transports_of(self, model: Model) -> list[Model]:
        """The one that it is aboard, then any that this is aboard. The last is on the table."""
        return transports_of(model, self.packed.by_id)

    def unit(self, name: object, *key: str) -> list[Model]:
        """The models of a unit that are on the table, casualties too."""
        whole = self.whole_unit(name, *key)
        if not (found := self.squad_of(whole[0])):
            with inside(*key):
                raise _aboard(whole[0])
        return found

    def whole_unit(self, name: object, *key: str) -> list[Model]:
        """With its casualties and its passengers. A model's id stands for its unit."""
        models = self.packed.listed
        with inside(*key):
            name = parsing.text(name)
            found = [m for m in models if m.unit == name] or [m for m in models if m.id == name]
            if not found:
                known = dict.fromkeys(model.unit or model.id for model in models)
                raise UnknownId(f"there is no unit {quote(name)}. {suggest(name, known)}")
            if len({model.side for model in found}) > 1:
                raise BadValue(f"two sides have a unit {quote(name)}. Name one of its models.")
        return [model for model in models if model.squad == found[0].squad]

    def group(self, names: object, key: str, *, or_region: bool = False) -> list[Model]:
        """The models that a name, or a list of names, stands for: in that order, and each once.

        A name is a model's; or else a unit's or a side's, and then it stands for those that are
        alive and on the table. `or_region` says that the caller would also take a region's.
        """
        with inside(key):
            given = map(parsing.text, parsing.one_or_more(names, '"id" or ["id", "id"]'))
            found = [self._called(name, or_region) for name in dict.fromkeys(given)]
        return [*dict.fromkeys(model for models in found for model in models)]

    def _called(self, name: str, or_region: bool) -> list[Model]:
        packed = self.packed
        if model := packed.by_id.get(name):
            if model.aboard:
                problem = f"{quote(name)} is aboard {quote(model.aboard)}"
                raise BadValue(f"{problem}. Name that, or place it on the table.")
            return [model]
        if name in (units := [model.unit for model in packed.listed if model.unit]):
            members = self.unit(name)
        elif name in (sides := [model.side for model in packed.listed if model.side]):
            members = [model for model in packed.models if model.side == name]
        elif or_region and name in packed.regions:
            raise BadValue(f"{quote(name)} is a region, which cannot be in a list. Ask it alone.")
        else:
            known = [*packed.by_id, *units, *sides, *(packed.regions if or_region else ())]
            what = "model, unit, side or region" if or_region else "model, unit or side"
            remedy = suggest(name, dict.fromkeys(known))
            raise UnknownId(f"there is no {what} {quote(name)}. {remedy}")
        return [model for model in members if "casualty" not in model.tags]

    def landmark(self, name: object) -> Landmark | None:
        """The piece, region or opening with this id, if there is one."""
        packed = self._placed
        if not parsing.is_single(name) or (key := parsing.text(name)) in packed.by_id:
            return None
        thing = packed.terrain.by_id.get(key) or packed.regions.get(key) or self._opening(key)
        if not thing:
            return None
        return packed.keep((Landmark, key), lambda: Landmark.of(thing, packed.terrain))

    def table_has(self, label: str) -> bool:
        """Whether any piece is of this kind, or has this trait."""
        return label in self.packed.terrain.labels

    def check_pieces(self, names: Iterable[str], *steps: str) -> None:
        """Refuse any id that is not a piece's."""
        pieces = self.packed.terrain.by_id
        for name in names:
            if name not in pieces:
                raise UnknownId(f"there is no piece {quote(name)}. {suggest(name, pieces)}", *steps)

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
        return None if name in self.packed.seats else self.packed.terrain.openings.get(str(name))


def _aboard(model: Model) -> BadValue:
    return BadValue(f"{quote(model.id)} is aboard {quote(model.aboard)}. Place it on the table.")
