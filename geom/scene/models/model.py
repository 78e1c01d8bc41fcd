"""A model: a base, a body raised on it, and what the games need to know of it."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
import pydantic
import shapely

from geom.core import parsing, units
from geom.core.errors import BadValue, MissingValue, inside, quote
from geom.core.lazy import lazy
from geom.core.parsing import Angle, Count, Distance, Field, Origin, Text
from geom.jit.structs import Records, address
from geom.meshes import frames, primitives
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats, Shape, Solid
from geom.scene import game_words
from geom.scene.item import Item, ItemForm
from geom.scene.models import figures
from geom.scene.models.bases import Base, BaseField, Height
from geom.scene.packed.plan_index import Rectangle
from geom.scene.positions import XY, At, Position
from geom.scene.terrain import read_label

POSES = ("standing", "crouched", "prone")
TAGS = tuple(dict.fromkeys(["airborne", "leader", "vehicle", "casualty", *game_words.TAGS]))
PROPULSIONS = ("wheeled", "tracked", "walker", "hover", "bike", "flying")

_USUAL_BASE = Base("round", units.inches("30mm"), units.inches("30mm"))
_USUAL_HEIGHT = 1.4
_USUAL_BASE_HEIGHT = units.inches("3mm")
_EYE_LEVEL = 0.9


def _read_tags(value: object, origin: Origin) -> tuple[str, ...]:
    names = parsing.one_or_more(value, "[leader, hidden]")
    return parsing.each(names, parsing.one_of("tag", TAGS, custom=True), origin)


def _read_ignores(value: object, origin: Origin) -> tuple[str, ...]:
    return parsing.each(parsing.one_or_more(value, "[woods, rough]"), read_label, origin)


def read_arc(value: object, origin: Origin = parsing.IN_PYTHON) -> float:
    if not 0 < (arc := units.degrees(value)) <= 360:
        raise BadValue(f"{quote(value)} is not an arc. Give degrees above 0, up to 360.")
    return arc


Arc = Annotated[float, Field(read_arc, {"type": "number"}, parsing.whole)]
Pose = Annotated[str, parsing.choice("pose", POSES)]
Propulsion = Annotated[str, parsing.choice("propulsion", PROPULSIONS)]
_WORDS = parsing.array_schema({"type": "string"})
Tags = Annotated[tuple[str, ...], Field(_read_tags, _WORDS, list)]
Ignores = Annotated[tuple[str, ...], Field(_read_ignores, _WORDS, list)]


class ModelForm(ItemForm):
    side: Text | None = None
    unit: Text | None = None
    at: At | None = None
    rests_on: Text | None = None
    aboard: Text | None = None
    facing: Angle | None = None
    base: BaseField | None = None
    height: Height | None = None
    base_height: Distance | None = None
    eye: Height | None = None
    arc: Arc | None = None
    size: Count = 2
    pose: Pose = "standing"
    tags: Tags = ()
    propulsion: Propulsion | None = None
    ignores: Ignores = ()
    figure: figures.Figure | None = None

    @pydantic.model_validator(mode="after")
    def _one_place(self) -> Self:
        if self.at is not None and self.aboard is not None:
            raise BadValue("it has both at and aboard. A passenger has no at: take one out.")
        if self.rests_on is not None and self.aboard is not None:
            raise BadValue("it has both rests_on and aboard. Give rests_on to its transport.")
        if self.at is None and self.aboard is None:
            raise MissingValue("it has no place. Say where it is at, or which model it is aboard.")
        return self


class Model(Item[ModelForm]):
    """`height` and `eye` are those of the model standing, whatever its pose."""

    at: Position
    """With the floor that `rests_on` chose, as `near`. It means nothing for a passenger."""
    rests_on: str | None
    aboard: str | None
    side: str | None
    unit: str | None
    facing: float
    base: Base
    height: float
    base_height: float
    eye: float
    arc: float | None
    """Its firing arc in degrees, where its profile differs from the game's."""
    size: int
    pose: str
    tags: frozenset[str]
    propulsion: str | None
    ignores: frozenset[str]
    """The kinds and traits of ground that do not slow it."""
    figure: Shape | None
    _heading: XY
    _given: ModelForm
    _moves: dict[str, object]
    """The fields that have changed since the form was given."""

    def __init__(
        self, form: ModelForm, figure: Shape | None = None, at: Position | None = None
    ) -> None:
        """Pass the `figure` of a model that is only moving, so that no file is read again."""
        with inside("figure"):
            figure = figure or (form.figure.shape() if form.figure else None)
        height = form.height or (figures.extent_of(figure)[1] if figure else _USUAL_HEIGHT)
        usual_base_height = min(_USUAL_BASE_HEIGHT, height / 2)
        self._set(form=form, id=form.id, side=form.side, unit=form.unit, figure=figure)
        self._set(
            at=at or form.at or Position(0.0, 0.0), rests_on=form.rests_on, aboard=form.aboard
        )
        self._set(facing=form.facing or 0.0, size=form.size, pose=form.pose, height=height)
        self._set(base=form.base or (figures.base_of(figure) if figure else _USUAL_BASE))
        self._set(base_height=usual_base_height if form.base_height is None else form.base_height)
        self._set(eye=form.eye or _EYE_LEVEL * height, arc=form.arc)
        self._set(_given=form, _moves={}, _heading=frames.heading(self.facing))
        self._set(propulsion=form.propulsion, ignores=frozenset(form.ignores))
        self._set(tags=frozenset([*form.tags, "vehicle"] if form.propulsion else form.tags))
        for name in "base_height", "eye":
            if (inches := getattr(self, name)) > height:
                raise BadValue(
                    f"{inches:.4g} inches is more than the model's height of {height:.4g}. "
                    "Give less, or add a unit such as mm.",
                    name,
                )

    @lazy
    def form(self) -> ModelForm:
        return self._given.model_copy(update=self._moves)

    @lazy
    def squad(self) -> tuple[str | None, ...]:
        """A key that squadmates share. A model with no unit is a squad of one."""
        return (self.side, self.unit) if self.unit else (self.id,)

    def is_friend(self, other: "Model") -> bool:
        """With no side given, a model is friends only with itself and its squadmates."""
        return self.side == other.side if self.side else self.squad == other.squad

    @lazy
    def footprint(self) -> shapely.Polygon:
        """The base in plan. A curved one is a polygon here, though rulings use the exact curve."""
        turn = frames.rotation(0, 0, self.facing)[:2, :2]
        return shapely.transform(self.base.outline(), lambda points: points @ turn.T + self.at[:2])

    @lazy
    def bounds(self) -> Rectangle:
        x, y, reach = self.at.x, self.at.y, float(self.body["reach"][0])
        return x - reach, y - reach, x + reach, y + reach

    @lazy
    def posed_height(self) -> float:
        return self.height if self.pose == "standing" else self.height / 2

    @lazy
    def posed_figure(self) -> Shape | None:
        if self.figure and self.pose != "standing":
            return figures.lower_half(self.figure, self.posed_height)
        return self.figure

    @lazy
    def laid_flat(self) -> "Model":
        """A copy lying on its side. Gaps are still measured from its base."""
        flat = Model(self.form, self.figure, self.at)
        figure = figures.on_its_side(self.figure or self._plain_body(self.height))
        flat._set(posed_figure=figure, posed_height=figures.extent_of(figure)[1])
        return flat

    @lazy
    def _hull(self) -> Floats | None:
        return figures.hull_of(self.figure) if self.figure and not self.form.base else None

    def _plain_body(self, height: float) -> Shape:
        return Shape(primitives.prism(self.base.outline(), height))

    def mesh(self) -> Shape:
        """Its body as triangles, about the origin and facing +x."""
        return self.posed_figure or self._plain_body(self.posed_height)

    def moved(self, at: Position, facing: float | None = None) -> "Model":
        """A copy elsewhere on the table. It shares all that does not depend on where."""
        _ = self._record, self.squad
        state = vars(self).copy()
        for name in _BY_PLACE.intersection(state):
            del state[name]
        state["at"], state["_moves"] = at, {**self._moves, "at": at}
        if facing is not None:
            state["facing"] = state["_moves"]["facing"] = facing
            state["_heading"] = frames.heading(facing)
        model = object.__new__(Model)
        object.__setattr__(model, "__dict__", state)
        return model

    @lazy
    def body(self) -> Records:
        """One `Body` record, not yet stood on anything, and valid while the model lives."""
        return unstood_bodies([self])

    @lazy
    def _record(self) -> bytes:
        """A `Body` with no place or heading."""
        length, width, height = self.base.length / 2, self.base.width / 2, self.posed_height
        is_square = self.base.shape == "rect"
        reach = float(np.hypot(length, width)) if is_square else max(length, width)
        body = np.zeros(1, Body.dtype)
        body["half_length"], body["half_width"], body["height"] = length, width, height
        body["base_height"], body["is_square"] = min(self.base_height, height), is_square
        body["eye"] = self.eye if self.pose == "standing" else height
        body["reach"], body["top"], body["seat"] = reach, height, NOBODY
        if self._hull is not None:
            body["hull"], body["hull_count"] = address(self._hull), len(self._hull)
        if figure := self.posed_figure:
            radius, top = figures.extent_of(figure)
            body["reach"], body["top"], body["has_figure"] = max(reach, radius), max(height, top), 1
            body["figure"] = np.frombuffer(figure.solid, Solid.dtype)
        return body.tobytes()


_BY_PLACE = {name for name, member in vars(Model).items() if isinstance(member, lazy)}
_BY_PLACE -= {"squad", "posed_height", "posed_figure", "_hull", "_record"}
"""The lazy attributes that a moved model works out anew."""


def unstood_bodies(models: Sequence[Model]) -> Records:
    """A `Body` record for each, valid while the models live."""
    bodies = np.frombuffer(bytearray().join([model._record for model in models]), Body.dtype)
    numbers: list[float] = []
    for model in models:
        x, y, z, _ = model.at
        numbers += x, y, z or 0.0, *model._heading
    places = np.array(numbers, float).reshape(-1, 5)
    bodies["at"], bodies["heading"] = places[:, :3], places[:, 3:]
    if figured := [row for row, model in enumerate(models) if model.posed_figure]:
        bodies["figure"]["origin"][figured] = places[figured, :3]
        turns = [frames.rotation(0, 0, models[row].facing).T for row in figured]
        bodies["figure"]["axes"][figured] = turns
    return bodies
