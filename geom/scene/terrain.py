"""A piece of terrain: a solid, an area or both, with its kind and traits."""

import functools
import weakref
from collections.abc import Mapping
from typing import Annotated, NamedTuple, Self, get_args, get_type_hints

import numpy as np
import pydantic
import shapely

from geom.core import parsing, units
from geom.core.errors import BadValue, MissingValue, as_word, inside
from geom.core.lazy import lazy
from geom.core.parsing import Count, Distance, Field, Form, Origin, Text
from geom.core.vocabulary import Trait
from geom.meshes import frames
from geom.meshes.footprints import footprint, without_holes
from geom.rays.shapes import Floats, Placed, Shape, bounds_of
from geom.scene import game_words
from geom.scene.item import Item, ItemForm
from geom.scene.openings import Opening
from geom.scene.positions import XYZ, Outline, PieceAt, Position
from geom.scene.solids.box import BoxField
from geom.scene.solids.bridge import Bridge
from geom.scene.solids.building import Building
from geom.scene.solids.cylinder import Cylinder
from geom.scene.solids.heightmap import Heightmap
from geom.scene.solids.hill import Hill
from geom.scene.solids.mesh_file import MeshFile
from geom.scene.solids.prism import Prism
from geom.scene.solids.ramp import Ramp
from geom.scene.solids.ruin import Ruin
from geom.scene.solids.solid_form import SolidForm
from geom.scene.solids.stairs import Stairs
from geom.scene.solids.structure import Storeyed, Structure
from geom.scene.solids.trees import Trees
from geom.scene.solids.wall import Wall

KINDS = {
    "hard": {"cover"},
    "soft": set(),
    "building": {"cover"},
    "hill": {"cover"},
    "ruins": {"cover", "rough"},
    "woods": {"cover", "rough", "dense"},
    "water": {"rough"},
    "smoke": set(),
} | {kind: set(marker.traits) for kind, marker in game_words.MARKERS.items()}
MARKERS = ("smoke", *game_words.MARKERS)
"""The kinds that only mark out a space. A solid gives one its shape, and stops nothing."""
_GENERAL_TRAITS = (
    "cover",
    "dense",
    "rough",
    "dangerous",
    "impassable",
    "climbable",
    "enclosed",
    "smooth",
    "transparent",
    "passable",
    "stairs",
)
TRAITS = tuple(dict.fromkeys([*_GENERAL_TRAITS, *game_words.TRAITS]))

_AREA_KINDS = ("woods", "ruins", "water", *MARKERS)
_LABELS = dict.fromkeys([*KINDS, *TRAITS])
read_label = parsing.one_of("kind or trait", _LABELS, custom=True)
_read_trait = parsing.one_of("trait", TRAITS, custom=True)


def _read_traits(value: object, origin: Origin) -> dict[str, bool]:
    if not isinstance(value, Mapping):
        names = parsing.one_or_more(value, "[cover, rough]")
        return dict.fromkeys(parsing.each(names, _read_trait, origin), True)
    traits = {}
    for name, wanted in value.items():
        with inside(as_word(name)):
            traits[_read_trait(name)] = parsing.flag(wanted)
    return traits


def _read_rotation(value: object, origin: Origin) -> XYZ:
    if parsing.is_single(value):
        return 0.0, 0.0, units.degrees(value)
    angles = parsing.listed(value, "one angle, or [about x, about y, about z]", 3)
    x, y, z = map(units.degrees, angles)
    return x, y, z


def _written_rotation(angles: XYZ) -> object:
    return [*map(parsing.whole, angles)] if any(angles[:2]) else parsing.whole(angles[2])


_TRAITS_SCHEMA = {
    "anyOf": [
        parsing.array_schema({"type": "string"}),
        {"type": "object", "additionalProperties": {"type": "boolean"}},
    ]
}
_ROTATION_SCHEMA = {"anyOf": [{"type": "number"}, parsing.array_schema({"type": "number"}, 3, 3)]}
Traits = Annotated[
    dict[str, bool],
    Field(_read_traits, _TRAITS_SCHEMA, lambda t: list(t) if all(t.values()) else t),
]
Rotation = Annotated[XYZ, Field(_read_rotation, _ROTATION_SCHEMA, _written_rotation)]


class AreaForm(Form):
    outline: Outline
    height: Distance


class TerrainForm(ItemForm):
    kind: Annotated[str, parsing.choice("kind", KINDS)] | None = None
    traits: Traits | None = None
    level: Count | None = None
    box: BoxField | None = None
    cylinder: Cylinder | None = None
    prism: Prism | None = None
    wall: Wall | None = None
    building: Building | None = None
    ruin: Ruin | None = None
    stairs: Stairs | None = None
    ramp: Ramp | None = None
    bridge: Bridge | None = None
    trees: Trees | None = None
    hill: Hill | None = None
    heightmap: Heightmap | None = None
    mesh: MeshFile | None = None
    area: AreaForm | None = None
    at: PieceAt = pydantic.Field(Position(0.0, 0.0), json_schema_extra={"default": [0.0, 0.0, 0.0]})
    rests_on: Text | None = None
    rotation: Rotation = (0.0, 0.0, 0.0)

    @pydantic.model_validator(mode="after")
    def _one_solid(self) -> Self:
        given = [*filter(vars(self).get, self.solid_keys())]
        if len(given) > 1:
            raise BadValue(f"it has both {given[0]} and {given[1]}. Make them two pieces.")
        if not given and not self.area:
            keys = ", ".join(self.solid_keys())
            raise MissingValue(f"it has no shape. Give it one of {keys}, or an area.")
        return self

    @pydantic.model_validator(mode="after")
    def _has_what_its_traits_need(self) -> Self:
        for name, trait in self.shaping.items():
            if trait.needs == "area" and not self.area:
                raise MissingValue(f"a {name} needs an area, for its inside. Give it one.")
            if trait.needs == "solid" and not self.solid_key:
                raise MissingValue(f"the trait {name} needs a solid. Give the piece a box.")
        return self

    @property
    def shaping(self) -> dict[str, Trait]:
        """Those of its own traits that have a bearing on its shape or look."""
        given = self.traits or {}
        return game_words.shaping(frozenset(filter(given.get, given)))

    @classmethod
    @functools.cache
    def solid_keys(cls) -> tuple[str, ...]:
        """The names of the fields that hold a `SolidForm`."""
        hints = get_type_hints(cls)
        return tuple(key for key in cls.model_fields if _is_solid(hints[key]))

    @property
    def solid_key(self) -> str:
        """The name of its solid's field, or "" if it has only an area."""
        return next(filter(vars(self).get, self.solid_keys()), "")

    @property
    def structure(self) -> Structure | None:
        solid = getattr(self, key) if (key := self.solid_key) else None
        return solid if isinstance(solid, Structure) else None


_NO_SOLID = SolidForm.model_construct()  # Gives a piece that is only an area its defaults.


def _is_solid(hint: object) -> bool:
    return any(isinstance(part, type) and issubclass(part, SolidForm) for part in get_args(hint))


class Area(NamedTuple):
    """An outline on the table, raised from one height to another."""

    outline: shapely.Geometry
    bottom: float
    top: float


class Rest(NamedTuple):
    """What a piece's support makes of its height."""

    z: float
    lowest_ground: float
    """Its area reaches down to here, so that it holds the models on a slope."""


class Terrain(Item[TerrainForm]):
    kind: str
    traits: frozenset[str]
    at: XYZ
    rests_on: str | None
    rest: Rest | None
    rotation: XYZ
    level: int | None
    """How thick a cloud of smoke is."""
    solid_form: SolidForm
    placed: Placed | None
    """Its shape on the table. A marker has one too, although it is not `solid`."""

    def __init__(
        self, form: TerrainForm, shape: Shape | None = None, rest: Rest | None = None
    ) -> None:
        """Pass the `shape` of a piece that is only moving, so that no file is read again."""
        if form.at.near is not None and not form.rests_on:
            remedy = "Give [x, y, z], or name the piece under it in rests_on."
            raise BadValue(f"near chooses among the floors of a support. {remedy}", "at")
        at = form.at.x, form.at.y, rest.z if rest else form.at.z or 0.0
        solid: SolidForm = getattr(form, key) if (key := form.solid_key) else _NO_SOLID
        if key and not shape:
            with inside(key):
                shape = solid.shape()
        usual_kinds = (trait.usual_kind for trait in form.shaping.values() if trait.usual_kind)
        kind = form.kind or next(usual_kinds, solid.usual_kind)
        wanted = dict.fromkeys((*KINDS[kind], *solid.usual_traits), True)
        wanted |= {"stairs": bool(form.stairs) and kind == "building"} | (form.traits or {})
        self._set(form=form, id=form.id, kind=kind, level=form.level, solid_form=solid)
        self._set(traits=frozenset(trait for trait in wanted if wanted[trait]))
        placed = shape and Placed(shape, frames.rotation(*form.rotation), np.array(at))
        self._set(at=at, rests_on=form.rests_on, rest=rest, rotation=form.rotation, placed=placed)
        if any(form.rotation[:2]) and self.openings:
            raise BadValue("a piece with openings cannot be tilted. Give one angle.", "rotation")

    @lazy
    def openings(self) -> tuple[Opening, ...]:
        """Its doors, then its windows, then its hatches."""
        holes = self.solid_form.holes()
        return tuple(hole.on_table(self.id, self.at, self.rotation[2]) for hole in holes)

    @lazy
    def floor_heights(self) -> list[float]:
        """Of the floors that it was built with, above its `at`. A tilted piece has only one."""
        return [0.0] if any(self.rotation[:2]) else self.solid_form.floor_heights()

    @lazy
    def rooms(self) -> tuple[Area, ...]:
        """Its roofed rooms, each reaching to the middle of its walls. A tilted piece has none."""
        if any(self.rotation[:2]):
            return ()
        return tuple(
            Area(self.on_table(outline), self.at[2] + bottom, self.at[2] + top)
            for outline, bottom, top in self.solid_form.rooms()
        )

    def with_open(self, opening: Opening, is_open: bool) -> "Terrain":
        """A copy with one of its openings opened or closed."""
        structure = self.form.structure
        assert structure
        changed = structure.with_open(structure.holes()[self.openings.index(opening)], is_open)
        return Terrain(self.form.model_copy(update={self.form.solid_key: changed}))

    @property
    def labels(self) -> frozenset[str]:
        """Its kind and its traits."""
        return self.traits | {self.kind}

    def is_a(self, label: str) -> bool:
        """Whether it is of this kind, or has this trait."""
        if label not in _LABELS:
            label = read_label(label)
        return label == self.kind or label in self.traits

    @property
    def is_obstacle(self) -> bool:
        """Whether its solid stops a base. Players move the trees of a wood aside."""
        return self.kind != "woods" and "passable" not in self.traits

    @property
    def is_floor(self) -> bool:
        """Whether a base may rest on its solid."""
        return self.is_obstacle and self.kind != "soft"

    @property
    def is_storeyed(self) -> bool:
        """Whether it is a building or a ruin, whose ground floor is what it stands on."""
        return isinstance(self.solid_form, Storeyed)

    @property
    def is_opaque(self) -> bool:
        """Whether its solid stops sight."""
        return "transparent" not in self.traits

    @property
    def is_hard(self) -> bool:
        """Whether its solid stops a bullet."""
        return self.kind != "woods" and "cover" in self.traits

    @lazy
    def walled_traits(self) -> frozenset[str]:
        """Those by which its solid is an emplacement's wall, and its area the inside."""
        return frozenset(name for name, trait in self.form.shaping.items() if trait.is_walled)

    @property
    def is_marker(self) -> bool:
        """Whether it only marks out a space, as smoke does."""
        return self.kind in MARKERS

    @property
    def solid(self) -> Placed | None:
        return None if self.is_marker else self.placed

    @lazy
    def area(self) -> Area | None:
        """Its own area, or the one that its kind implies. It turns about z, but never tilts."""
        if (area := self._level_area()) and self.rest:
            return area._replace(bottom=min(area.bottom, self.rest.lowest_ground))
        return area

    def _level_area(self) -> Area | None:
        if given := self.form.area:
            outline = self.on_table(shapely.Polygon(given.outline))
            return Area(outline, self.at[2], self.at[2] + given.height)
        if self.placed and any(trait.has_area for trait in self.form.shaping.values()):
            return Area(self.shadow, *self.solid_bounds[:, 2].tolist())
        if self.kind not in _AREA_KINDS:
            return None
        own = None if any(self.rotation[:2]) else self.solid_form.area_outline()
        outline = self.on_table(own) if own else without_holes(self.shadow)
        return Area(outline, *self.solid_bounds[:, 2].tolist())

    @lazy
    def shadow(self) -> shapely.Geometry:
        """The outline of the solid, seen from above."""
        if not self.placed:
            return shapely.Polygon()
        if any(self.rotation[:2]):
            return footprint(self.placed.triangles())
        if (shape := self.placed.shape) not in _SHADOWS:
            _SHADOWS[shape] = footprint(shape.shadow_faces)
        return self.on_table(_SHADOWS[shape])

    @lazy
    def footprint(self) -> shapely.Geometry:
        """The outline of the solid and the area together, seen from above."""
        return shapely.union(self.shadow, self.area.outline) if self.area else self.shadow

    @lazy
    def solid_bounds(self) -> Floats:
        assert self.placed
        return self.placed.shape.bounds_when(self.placed.rotation) + self.placed.origin

    @lazy
    def bounds(self) -> Floats:
        """(2, 3): the low and high corners of the solid and the area together."""
        corners = [*self.solid_bounds] if self.placed else []
        if self.form.area and self.area:
            west, south, east, north = self.area.outline.bounds
            corners += [(west, south, self.area.bottom), (east, north, self.area.top)]
        return bounds_of(np.array(corners))

    def on_table(self, outline: shapely.Geometry) -> shapely.Geometry:
        """An outline that is relative to the piece, turned and moved with it."""
        turn = frames.rotation(0, 0, self.rotation[2])[:2, :2]
        moved = shapely.transform(outline, lambda points: points @ turn.T + self.at[:2])
        return shapely.make_valid(moved, method="structure", keep_collapsed=False)


_SHADOWS: weakref.WeakKeyDictionary[Shape, shapely.Geometry] = weakref.WeakKeyDictionary()
