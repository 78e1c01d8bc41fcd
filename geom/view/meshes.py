"""The table as plain meshes, each placed with a colour and an id. Copies share one mesh."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from geom.meshes import frames, primitives
from geom.rays.shapes import Floats, Placed, Shape, bounds_of
from geom.scene.models.model import Model
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.view import palette, tokens

Look = Literal["terrain", "stand-in", "model", "space", "body", "paint"]
"""Solid terrain, a box for a missing mesh, or a miniature; the space that an area fills; the plain
body that rulings use, round a token; or flat paint on the tabletop."""

FRAME, GUNMETAL, DOOR, EDGE = "#3a2f28", "#25282d", "#8a4b2a", "#2b2620"
SUN = np.array([-0.42, -0.56, 0.71])
"""Towards the sun."""

FLAT = 0.25  # An area lower than this is only painted on the mat.
_PLATE = 0.04  # The height of the base under a figure. It is thin, since it hides nothing.
_DOOR_OVERLAP = 0.04  # How much larger than its hole a closed door is drawn.
_TREE_SPACING, _TREE_RADIUS, _TREE_TRIES = 1.6, 1.0, 300
_RIM = 0.6
_MOST_CUBES = 1 << 20  # Along each axis, so that one integer can number them all.


class Part(NamedTuple):
    """A shape whose point p is at `matrix @ p + origin`."""

    id: str | None
    """The piece or model that it is part of."""
    shape: Shape
    matrix: Floats
    origin: Floats
    colour: str
    look: Look
    opacity: float = 1.0

    def triangles(self) -> Floats:
        return Placed(self.shape, self.matrix, self.origin).triangles()


def of_table(scene: Scene) -> Iterator[Part]:
    """Its rim, its terrain and its regions. Paint comes in the order in which it is laid on."""
    width, depth = scene.table
    rim = _placed(
        tokens.cube(), (width / 2, depth / 2, -1.2), size=(width + 2 * _RIM, depth + 2 * _RIM, 1.17)
    )
    yield Part(None, *rim, FRAME, "terrain")
    for piece in scene.terrain.values():
        yield from _solid(piece)
        yield from _area(scene, piece)
    for region in scene.regions.values():
        colour = palette.of_region(scene, region)
        yield from _paint(region.footprint, colour, 0.14)
        yield from _paint(shapely.buffer(region.footprint.boundary, 0.06, quad_segs=1), colour, 0.7)


def of_model(model: Model, foot: XYZ, colour: str) -> Iterator[Part]:
    """Its own figure on its base, or else a token trooper or vehicle."""

    def part(
        shape: Shape, paint: str, size: ArrayLike, rise: float = 0, look: Look = "model"
    ) -> Part:
        placed = _placed(shape, np.add(foot, (0, 0, rise)), model.facing, size)
        return Part(model.id, *placed, paint, look, 0.12 if look == "body" else 1.0)

    length, width, height = model.base.length, model.base.width, model.posed_height
    base = tokens.cube() if model.base.shape == "rect" else tokens.disc()
    floor = float(np.clip(model.base_height, height / 50, height / 2))
    if "airborne" in model.tags and foot[2] > 0:
        yield part(tokens.disc(), palette.FAINT_INK, (0.1, 0.1, foot[2]), -foot[2])
    if model.posed_figure:
        yield part(model.posed_figure, colour, 1)
        yield part(base, colour, (1.005 * length, 1.005 * width, 0.8 * _PLATE))
        yield part(base, GUNMETAL, (0.9 * length, 0.9 * width, _PLATE))
        return
    yield part(base, palette.INK, (length, width, height), look="body")
    if "vehicle" in model.tags:
        skin, kit = tokens.aircraft() if "airborne" in model.tags else tokens.tank()
        yield part(skin, colour, (length, width, height))
        yield part(kit, GUNMETAL, (length, width, height))
        return
    yield part(base, colour, (length, width, 0.8 * floor))
    yield part(base, GUNMETAL, (0.86 * length, 0.86 * width, floor))
    girth = min(length, width, model.height)
    for shape, paint in zip(tokens.trooper(), (colour, GUNMETAL, palette.INK), strict=True):
        yield part(shape, paint, (girth, girth, height - floor), floor)


def _solid(piece: Terrain) -> Iterator[Part]:
    if piece.solid:
        look: Look = "stand-in" if palette.is_stand_in(piece) else "terrain"
        yield Part(piece.id, *piece.solid, palette.of_piece(piece), look)
    yield from closed_openings(piece)


def closed_openings(piece: Terrain) -> Iterator[Part]:
    for opening in piece.openings:
        if not opening.open:  # In the solid, it is merged with its wall.
            size = np.array([opening.length, opening.width, opening.height]) + _DOOR_OVERLAP
            foot = np.subtract(opening.centre, (0, 0, size[2] / 2))
            door = _placed(tokens.cube(), foot, opening.facing, size)
            yield Part(piece.id, *door, DOOR, "terrain")


def _area(scene: Scene, piece: Terrain) -> Iterator[Part]:
    if not piece.area or piece.area.outline.is_empty:
        return
    (outline, bottom, top), colour = piece.area, palette.of_piece(piece)
    if not piece.is_marker:
        yield from _paint(outline, colour, 0.35 if scene.mat else 1.0, piece.id)
    if top < FLAT or (piece.solid and not piece.form.area and piece.kind != "woods"):
        return
    space = _placed(
        Shape(primitives.prism(outline, max(top - bottom, 0.01))), (0, 0, bottom + 0.01)
    )
    yield Part(piece.id, *space, colour, "space", 0.3 if piece.is_marker else 0.1)
    if piece.kind == "woods" and not piece.solid:
        yield from token_trees(piece, shapely.Polygon())


def token_trees(piece: Terrain, keep_clear: shapely.Geometry) -> Iterator[Part]:
    """Firs that mark a wood given as an area alone. They stay inside its volume."""
    assert piece.area
    outline, bottom, top = piece.area
    room = outline.buffer(-0.7 * _TREE_RADIUS) - keep_clear.buffer(_TREE_RADIUS)
    if room.is_empty or top - bottom < FLAT:
        return
    random = np.random.default_rng(0)
    spots = random.uniform(room.bounds[:2], room.bounds[2:], (_TREE_TRIES, 2))
    spots = spots[shapely.contains_xy(room, *spots.T)]
    while len(spots):
        size = 2 * _TREE_RADIUS, 2 * _TREE_RADIUS, (top - bottom) * random.uniform(0.65, 1)
        fir = _placed(tokens.fir(), (*spots[0], bottom), size=size)
        yield Part(piece.id, *fir, palette.of_piece(piece), "terrain")
        spots = spots[np.hypot(*(spots - spots[0]).T) > _TREE_SPACING]


def _paint(
    outline: shapely.Geometry, colour: str, opacity: float, id: str | None = None
) -> Iterator[Part]:
    if len(tiles := primitives.fill(outline)):
        flat = _placed(Shape(primitives.at_height(tiles, 0.0)), (0, 0, 0))
        yield Part(id, *flat, colour, "paint", opacity)


def _placed(shape: Shape, at: ArrayLike, facing: float = 0, size: ArrayLike = 1) -> Placed:
    """Stretched along its own axes, and then turned."""
    return Placed(shape, frames.rotation(0, 0, facing) * np.asarray(size), np.asarray(at, float))


def indexed(triangles: Floats, grain: float) -> tuple[Floats, NDArray[np.intp]]:
    """(n, 3) points and (m, 3) indices of them. Corners in one cube of side `grain` become one
    point at their mean, and a triangle that this leaves with no area is dropped."""
    corners = triangles.reshape(-1, 3)
    if not len(corners):
        return corners, np.zeros((0, 3), np.intp)
    low, high = bounds_of(corners)
    grain = max(grain, (high - low).max() / (_MOST_CUBES - 1))
    cubes = np.rint((corners - low) / grain).astype(np.int64)
    _, which = np.unique(cubes @ [_MOST_CUBES**2, _MOST_CUBES, 1], return_inverse=True)
    points = np.column_stack([np.bincount(which, axis) for axis in corners.T])
    faces = which.reshape(-1, 3)
    has_area = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    return points / np.bincount(which)[:, None], faces[has_area]
