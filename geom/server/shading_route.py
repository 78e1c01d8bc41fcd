"""The route that shades the ground round a model in hand."""

from typing import Annotated, Any

from geom.core import limits, parsing
from geom.core.parsing import Text
from geom.formats.messages import json_bytes
from geom.games.registry import rules_with
from geom.questions.arguments import MinRange, Ranges, Traits
from geom.scene.positions import XY_SCHEMA, read_xy
from geom.scene.scene import Scene
from geom.server.drawing_types import SHADING
from geom.server.json_types import FloorHeight, GameName, GameOptions, GivenMapping
from geom.server.routing import Endpoints
from geom.view.plan.drag_shading import Enemies, Shading, weapon_of

routes = Endpoints()

_EXAMPLE = {"scene": "crossroads", "source": "marine", "around": [9, 9]}


def _read_threat(value: object, origin: parsing.Origin) -> Enemies:
    return Enemies(**parsing.keyed(value, Enemies._fields))


def _read_threats(value: object, origin: parsing.Origin) -> tuple[Enemies, ...]:
    listed = parsing.listed(value, '[{"others": "red", "ranges": {"rifle": 24}, "charge": 8}]')
    limits.check(len(listed), limits.MODELS, "threats", "Give those that are alike as one.")
    return parsing.each(listed, _read_threat, origin)


Threats = Annotated[Any, parsing.Field(_read_threats, parsing.array_schema({"type": "object"}))]


@routes.add("POST /shading", SHADING, _EXAMPLE)
def shading(
    scene: Scene,
    source: Text,
    around: Annotated[Any, parsing.Field(read_xy, XY_SCHEMA)],
    radius: parsing.Size = 5,
    floor: FloorHeight = None,
    ranges: Ranges = None,
    min_range: MinRange = 0,
    weapon: Traits = (),
    threats: Threats = None,
    place: GivenMapping = None,
    game: GameName = None,
    options: GameOptions = None,
) -> bytes:
    """Where, round a point, a model would have a shot, and where it could be shot or charged."""
    rules = rules_with(game or scene.game, options or {})
    own, groups = weapon_of(ranges, min_range, weapon), [Enemies()] if threats is None else threats
    found = Shading.of(scene, place, rules, source, floor or 0.0, own, groups)
    return json_bytes(found.areas(around, radius))
