"""The top level of a scene file."""

from typing import Annotated

from geom.core import limits, parsing
from geom.core.errors import BadValue
from geom.core.parsing import Field, Form, Many, Origin, Text
from geom.scene.extra import Extra
from geom.scene.models.model import ModelForm
from geom.scene.positions import XY
from geom.scene.region import RegionForm
from geom.scene.solids.mesh_file import Unit
from geom.scene.terrain import TerrainForm

FORMAT = 1
SPLIT = "Split the scene."


def read_format(value: object, origin: Origin) -> int:
    if (version := parsing.count(value)) != FORMAT:
        remedy = "Upgrade geom." if version > FORMAT else f"Write format: {FORMAT}."
        raise BadValue(f"this geom reads format {FORMAT}, not {version}. {remedy}")
    return version


class SceneForm(Form):
    format: Annotated[int, Field(read_format, {"const": FORMAT})] = FORMAT
    name: Text | None = None
    game: Text = "warzone-eternal"
    units: Unit = "in"
    table: Annotated[XY, parsing.sizes("[width, depth]", 2)] = (36.0, 36.0)
    terrain: Annotated[tuple[TerrainForm, ...], Many(limits.PIECES, "pieces", SPLIT)] = ()
    models: Annotated[tuple[ModelForm, ...], Many(limits.MODELS, "models", SPLIT)] = ()
    regions: Annotated[tuple[RegionForm, ...], Many(limits.REGIONS, "regions", SPLIT)] = ()
    extra: Extra | None = None
