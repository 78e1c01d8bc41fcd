"""The route that finds where a squad can stand."""

from typing import Annotated, Any

from pydantic import SkipValidation

from geom.core import parsing
from geom.core.errors import inside
from geom.formats.schemas import record
from geom.games.formations import formations
from geom.games.registry import rules
from geom.scene.editing.patch import patched
from geom.scene.positions import XY_SCHEMA, read_xy
from geom.server.json_types import XYZ, FloorHeight, Json
from geom.server.routing import Endpoints
from geom.server.service import Service

routes = Endpoints()


@routes.add("POST /scenes/{id}/formation", record(places=dict[str, XYZ]), {"models": ["marine"]})
def formation(
    service: Service,
    id: str,
    /,
    models: list[parsing.Text],
    at: Annotated[Any, parsing.Field(read_xy, XY_SCHEMA)] = None,
    near: FloorHeight = None,
    patch: SkipValidation[Json | None] = None,
) -> Json:
    """Where some models can stand together, each unit in coherency. It changes nothing."""
    scene = service.store.get(id).scene
    with inside("patch"):
        scene = patched(scene, patch or {}, service.trusted)
    return {"places": formations(scene, rules(scene.game), models, at, near)}
