"""The scene: an immutable table with its terrain, models and regions."""

import copy
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from geom.core import limits, parsing
from geom.core.errors import BadValue, GeomError, UnknownId, as_word, inside, quote, suggest
from geom.core.held_files import AnyFile
from geom.core.parsing import Field, Form, Many, Origin, Text
from geom.core.tolerances import LIMIT
from geom.rays import batches
from geom.scene import exporting
from geom.scene.adding import SPLIT, added
from geom.scene.contents import are_same_file, content_of, frozen
from geom.scene.item import Extra, F, Frozen, Item
from geom.scene.models.model import Model, ModelForm
from geom.scene.models.transports import transports_of
from geom.scene.moving import changed_model, in_order_of_resting, read_changes
from geom.scene.openings import Opening
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XY, XYZ, Position, read_outline, read_position
from geom.scene.region import Region, RegionForm
from geom.scene.resting.settling import Given, let_down, settled
from geom.scene.solids.mesh_file import File, Unit
from geom.scene.terrain import Terrain, TerrainForm
from geom.scene.unread import refuse_partly_read

if TYPE_CHECKING:
    import pyvista
    import trimesh

FORMAT = 1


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
    mat: File | None = None
    terrain: Annotated[tuple[TerrainForm, ...], Many(limits.PIECES, "pieces", SPLIT)] = ()
    models: Annotated[tuple[ModelForm, ...], Many(limits.MODELS, "models", SPLIT)] = ()
    regions: Annotated[tuple[RegionForm, ...], Many(limits.REGIONS, "regions", SPLIT)] = ()
    extra: Extra | None = None


class Scene(Frozen):
    """A table and what is on it, as users see it. It holds no rules. Get one from `geom.load`.

    It never changes, so it can be pickled and shared between threads. `move`, `place`, `add` and
    `remove` give a new scene, which shares the unchanged parts with this one.
    """

    name: str | None
    game: str
    table: XY
    """Its size along x and along y."""
    mat: AnyFile | None
    """A picture that is drawn over the whole tabletop. It changes no ruling."""
    _extra: dict[str, Any] | None
    _packed: PackedScene

    def __init__(self, form: SceneForm) -> None:
        self._set(name=form.name, game=form.game, table=form.table, mat=form.mat)
        self._set(_extra=form.extra)
        self._set(_packed=PackedScene(PackedTerrain(()), (), {}))
        self._set(**vars(self._adding(form)))

    @property
    def terrain(self) -> Mapping[str, Terrain]:
        """The pieces by id, in order."""
        return MappingProxyType(self._packed.terrain.by_id)

    @property
    def models(self) -> Mapping[str, Model]:
        """The models by id, in order."""
        return MappingProxyType(self._packed.by_id)

    @property
    def regions(self) -> Mapping[str, Region]:
        """The regions by id, in order."""
        return MappingProxyType(self._packed.regions)

    @property
    def openings(self) -> Mapping[str, Opening]:
        """The doors, windows and hatches of every piece by id, in order."""
        return MappingProxyType(self._packed.terrain.openings)

    @property
    def extra(self) -> dict[str, Any]:
        """A copy of what the scene file keeps for other tools."""
        return copy.deepcopy(self._extra or {})

    def position(self, what: object, /) -> XYZ:
        """Where a model stands, or the point on a surface that a spot means."""
        if parsing.is_single(what):
            x, y, z = self._packed.bodies["at"][self._packed.seat(what)].tolist()
            return x, y, z
        return self._packed.terrain.surface(read_position(what))

    def footprint(self, id: str, /) -> shapely.Geometry:
        """The outline in plan of a piece, a model's base, a region or an opening. A passenger's
        is its transport's."""
        if opening := self.openings.get(name := parsing.text(id)):
            return opening.footprint()
        if name in self.models:
            return self._packed.models[self._packed.seat(name)].footprint
        return self._item(name).footprint

    def to_trimesh(self) -> "trimesh.Scene":
        """A copy of each piece's solid and each model's body, in place and by id."""
        return exporting.as_trimesh(self._packed)

    def to_pyvista(self) -> "pyvista.MultiBlock":
        """The same, as blocks of `PolyData`."""
        return exporting.as_pyvista(self._packed)

    def blocked(
        self, starts: ArrayLike, ends: ArrayLike, *, threads: int | None = None
    ) -> NDArray[np.bool_]:
        """(n,): whether terrain blocks each line from (n, 3) `starts` to (n, 3) `ends`.

        No game is involved: every solid blocks unless it is `transparent`, and areas and models do
        not. `threads=None` uses every core.
        """
        refuse_partly_read(self._packed)
        return batches.blocked(self._packed.terrain.opaque, starts, ends, threads)

    def near(self, place: object, /, *, within: float | str = 0) -> list[str]:
        """The ids of the pieces, then the models, whose footprints are `within` of a place.

        `place` is an id, a spot, an outline or a shapely geometry. An id is not near itself.
        """
        with inside("within"):
            reach = parsing.distance(within) + LIMIT
        own = self._item(place) if parsing.is_single(place) else None
        shape = own.footprint if own else _in_plan(place)
        indexes = () if shape.is_empty else (self._packed.terrain.index, self._packed.index)
        found = [thing for index in indexes for thing in index.near(shape.bounds, reach)]
        return [t.id for t in found if t is not own and shapely.dwithin(t.footprint, shape, reach)]

    def move(
        self,
        id: str,
        at: object = None,
        *,
        facing: float | None = None,
        pose: str | None = None,
        rotation: float | Sequence[float] | None = None,
    ) -> "Scene":
        """A copy with a model or piece moved. Only a piece has `rotation`; only a model, `facing`
        and `pose`. To give a passenger an `at` puts it on the table.

        What rests on a piece goes with it. What is moved off its support rests on it no more.
        """
        changes = {"at": at, "facing": facing, "pose": pose, "rotation": rotation}
        return self.place({self._item(id).id: {k: v for k, v in changes.items() if v is not None}})

    def place(self, places: Mapping[str, Any], /) -> "Scene":
        """A copy with many things moved, by id, as in a question's `place`.

        Each value is an `at`, or a mapping of what `move` takes. A model's may also have `tags`,
        which replace its own. An opening's is `{"open": True}` or `{"open": False}`.
        """
        places = parsing.mapping(places, '{"id": [x, y]}')
        scene, models, given = self, dict[str, Model](), dict[str, Any]()
        for name, place in in_order_of_resting(self._packed, places):
            changes = read_changes(name, place)
            item = None if "open" in changes else scene._packed.by_id.get(name) or scene._item(name)
            if isinstance(item, Model):
                models[item.id] = changed_model(models.get(item.id, item), changes)
                if item.rests_on:
                    given[item.id] = _keys_given(changes)
                continue
            scene, models, given = scene._with_models(models, given), {}, {}
            scene = scene._moving(item.id, changes) if item else opened(scene, name, changes)
        return scene._with_models(models, given)

    def _with_models(self, models: Mapping[str, Model], given: Given) -> "Scene":
        """`given` has those of them that rest on a piece."""
        packed = self._packed.replacing(*models.values()) if models else self._packed
        return self._becoming(packed, given) if given else self._with(_packed=packed)

    def _moving(self, id: str, changes: Mapping[str, Any]) -> "Scene":
        if not (piece := self.terrain.get(id)):
            remedy = "Remove it and add another."
            raise BadValue(f"{quote(id)} is a region, which cannot move. {remedy}")
        with inside(id):
            piece = Terrain(piece.form.changed(changes), piece.placed and piece.placed.shape)
        return self._becoming(self._with_piece(piece), {id: _keys_given(changes)})

    def open(self, id: str) -> "Scene":
        """A copy with a door, a window or a hatch open."""
        return self._with_open(id, True)

    def close(self, id: str) -> "Scene":
        """A copy with a door, a window or a hatch closed."""
        return self._with_open(id, False)

    def _with_open(self, id: str, is_open: bool) -> "Scene":
        if not (opening := self.openings.get(name := parsing.text(id))):
            remedy = suggest(name, self.openings)
            raise UnknownId(f"there is no door, window or hatch {quote(name)}. {remedy}")
        with inside(name):
            piece = self.terrain[opening.piece].with_open(opening, is_open)
        scene = self._becoming(self._with_piece(piece), {})
        return scene if is_open else scene._with_models_as_in(self)

    def _with_models_as_in(self, before: "Scene") -> "Scene":
        """A door that closes moves nobody. One who would find another floor is given its height."""
        packed, places = self._packed, before._packed.bodies["at"]
        for seat in np.flatnonzero(packed.bodies["at"][:, 2] != places[:, 2]).tolist():
            model = packed.models[seat]
            form = model.form.model_copy(update={"at": Position(*places[seat].tolist())})
            packed = packed.replacing(Model(form, model.figure))
        return self._with(_packed=packed)

    def _with_piece(self, piece: Terrain) -> PackedScene:
        """A copy in which this piece replaces the one with the same id."""
        packed = self._packed
        pieces = [piece if each.id == piece.id else each for each in packed.terrain.pieces]
        return PackedScene(PackedTerrain(pieces), packed.listed, packed.regions)

    def _becoming(self, packed: PackedScene, given: Given) -> "Scene":
        """A copy with other contents, once each thing in them rests on its support."""
        return self._with(_packed=settled(self._packed, packed, given))

    def add(
        self,
        *,
        terrain: Iterable[Mapping[str, Any]] = (),
        models: Iterable[Mapping[str, Any]] = (),
        regions: Iterable[Mapping[str, Any]] = (),
    ) -> "Scene":
        """A copy with more items. Each is a mapping as in a scene file, in inches."""
        form = SceneForm.read({"terrain": terrain, "models": models, "regions": regions})
        return self._adding(form)

    def remove(self, *ids: str) -> "Scene":
        """A copy without these pieces, models or regions. No passenger may be left stranded.

        What rested on a removed piece comes down onto what that rested on.
        """
        scene = self._with(_packed=let_down(self._packed, self._without(ids)._packed))
        for model in scene.models.values():
            transports_of(model, scene.models)
        return scene

    def _without(self, ids: Iterable[str]) -> "Scene":
        gone, terrain = {self._item(each).id for each in ids}, self._packed.terrain
        if gone & terrain.by_id.keys():
            terrain = PackedTerrain([piece for piece in terrain.pieces if piece.id not in gone])
        models = [model for model in self._packed.listed if model.id not in gone]
        regions = {name: region for name, region in self.regions.items() if name not in gone}
        return self._with(_packed=PackedScene(terrain, models, regions))

    def __eq__(self, other: object) -> bool:
        """Whether both have the same settings and items, in the same order. Meshes are compared
        by their triangles, and mats by their bytes."""
        if not isinstance(other, Scene):
            return NotImplemented
        is_alike = self is other or self._content() == other._content()
        return is_alike and are_same_file(self.mat, other.mat)

    def __hash__(self) -> int:
        return hash(self._content())

    def _content(self) -> Hashable:
        lists = self.terrain, self.models, self.regions
        items = tuple(tuple(map(content_of, each.values())) for each in lists)
        return self.name, self.game, self.table, frozen(self._extra or None), items

    def __repr__(self) -> str:
        contents = f"{len(self.terrain)} pieces, {len(self.models)} models"
        width, depth = self.table
        return f"<Scene {self.name or 'unnamed'!r}: {width:g} x {depth:g}, {contents}>"

    def _repr_svg_(self) -> str:
        """For notebooks."""
        from geom.view import notebook

        return notebook.of_scene(self)

    def _item(self, id: object) -> Terrain | Model | Region:
        name = parsing.text(id)
        if item := self.models.get(name) or self.terrain.get(name) or self.regions.get(name):
            return item
        if opening := self.openings.get(name):
            raise BadValue(
                f"{quote(name)} is a {opening.kind}, which can only open and close. "
                f"Name its piece, {quote(opening.piece)}."
            )
        known = [*self.models, *self.terrain, *self.regions]
        raise UnknownId(f"nothing has the id {quote(name)}. {suggest(name, known)}")

    def _with(self, **changes: object) -> "Scene":
        scene = object.__new__(Scene)
        scene._set(**vars(self) | changes)
        return scene

    def _ordered_as(self, other: "Scene") -> "Scene":
        """A copy with its pieces and models in the other scene's order. New ones come last."""
        pieces = [self.terrain[name] for name in {**other.terrain, **self.terrain}]
        models = [self.models[name] for name in {**other.models, **self.models}]
        is_same = tuple(pieces) == other._packed.terrain.pieces
        terrain = other._packed.terrain if is_same else PackedTerrain(pieces)
        return self._with(_packed=PackedScene(terrain, models, self._packed.regions))

    def _adding(self, form: SceneForm) -> "Scene":
        packed = added(self._packed, form.terrain, form.models, form.regions)
        try:
            return self._becoming(packed, {})
        except GeomError as error:  # A file's line is found by the item's number, not its id.
            match error.steps:
                case (str(key), str(name), *rest):
                    error.steps = key, [item.id for item in getattr(form, key)].index(name), *rest
            raise


def packed_scene(scene: Scene) -> PackedScene:
    """The packed form of a scene, for the layers above. It is not public."""
    try:
        return scene._packed
    except AttributeError:
        raise BadValue(f"{quote(scene)} is not a scene. Get one from geom.load.") from None


def on_table(scene: Scene) -> dict[str, Model]:
    """Its models by id, without the passengers."""
    return {model.id: model for model in scene._packed.models}


def counts_of(scene: Scene) -> dict[str, int]:
    return {key: len(getattr(scene, key)) for key in ("terrain", "models", "regions")}


def form_of(scene: Scene) -> SceneForm:
    """The scene as the contents of a scene file, in inches."""

    def listing(items: Mapping[str, Item[F]]) -> tuple[F, ...]:
        return tuple(item.form for item in items.values())

    return SceneForm.model_construct(
        name=scene.name,
        game=scene.game,
        table=scene.table,
        mat=scene.mat,
        terrain=listing(scene.terrain),
        models=listing(scene.models),
        regions=listing(scene.regions),
        extra=scene._extra,
    )


def with_forms(scene: Scene, changed: Callable[[Any], Any]) -> Scene:
    """With each item's form changed, in a way that moves and reshapes nothing."""
    packed = scene._packed
    pieces = [
        Terrain(changed(piece.form), piece.placed and piece.placed.shape, piece.rest)
        for piece in packed.terrain.pieces
    ]
    models = [Model(changed(model.form), model.figure, model.at) for model in packed.listed]
    regions = (Region(changed(region.form)) for region in packed.regions.values())
    by_id = {region.id: region for region in regions}
    return scene._with(_packed=PackedScene(PackedTerrain(pieces), models, by_id))


def opened(scene: Scene, name: str, fields: Mapping[str, Any]) -> Scene:
    """Open or close an opening, given `{"open": true}` or `{"open": false}`."""
    with inside(as_word(name)):
        wanted = parsing.keyed(fields, ("open",)).get("open")
        with inside("open"):
            is_open = parsing.flag(wanted)
    return scene._with_open(name, is_open)


def _keys_given(changes: Mapping[str, Any]) -> list[str]:
    return [key for key, value in changes.items() if value is not None]


def _in_plan(place: Any) -> shapely.Geometry:
    if isinstance(place, shapely.Geometry):
        return place
    if not isinstance(place, Mapping) and not all(map(parsing.is_single, place)):
        return shapely.Polygon(read_outline(place))
    return shapely.Point(read_position(place)[:2])
