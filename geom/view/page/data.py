"""A table, and a ruling's marks, as plain JSON for viewer.js. types.js describes both."""

import base64
import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.core import stopping
from geom.core.errors import printable
from geom.core.held_files import AnyFile, version_of
from geom.games.rules import Rules
from geom.meshes import primitives
from geom.rays import batches
from geom.rays.shapes import Floats, Shape
from geom.referee.referee import Referee
from geom.scene.models.model import Model
from geom.scene.positions import XYZ
from geom.scene.scene import Scene, packed_scene
from geom.view import drapes, meshes, palette
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, WEIGHTS, Drape, Label, Outline, Swatch
from geom.view.mat_picture import mat_jpeg
from geom.view.naming import names_on_table

Json = dict[str, Any]

_PLACES = 3  # Of decimals, in inches.
_FINEST = 10.0**-_PLACES
_MOST_TRIANGLES = 200_000  # Of one mesh. A finer one is coarsened to about this many.
_LIFT = 0.04  # Marks are raised this far off a surface, to avoid z-fighting.
_RING = 0.1  # How far outside a base its ring is.
_FOOTING = 0.25  # A piece that is cut away stays solid to this height above what is under its roof.
_MAT_PIXELS = 1600


def table_data(scene: Scene, rules: Rules) -> Json:
    """What the viewer's `show` takes. Models are posed as the game poses them."""
    packed = Referee(rules, scene).packed
    parts, models = [*meshes.of_table(scene)], []
    labels = {each.of: printable(each.text) for each in names_on_table(scene)}
    for model, foot in zip(packed.models, packed.bodies["at"].tolist(), strict=True):
        colour = palette.of_side(scene, model.side)
        parts += meshes.of_model(model, foot, colour)
        models.append(_model(model, foot, colour) | {"label": labels.get(model.id)})
    shapes = {shape: i for i, shape in enumerate(dict.fromkeys(part.shape for part in parts))}
    has_stand_in = any(map(palette.is_stand_in, scene.terrain.values()))
    return {
        "size": [*scene.table],
        "mat": mat_url(scene),
        "colours": {
            "backdrop": palette.BACKDROP,
            "ink": palette.INK,
            "mat": palette.MAT,
            "ghost": palette.GHOST,
            "edge": meshes.EDGE,
        },
        "sun": meshes.SUN.tolist(),
        "styles": {r: s._asdict() | {"weight": WEIGHTS.get(r, 1)} for r, s in STYLES.items()},
        "meshes": [_mesh(shape.triangles, _grain(shape)) for shape in shapes],
        "parts": [_part(part, shapes) for part in parts],
        "models": models,
        "labels": [*map(_label, _card_numbers(scene))],
        "key": [Swatch(palette.STAND_IN_MEANING, palette.STAND_IN)._asdict()] * has_stand_in,
    }


def marks_data(scene: Scene, evidence: Evidence) -> Json:
    """What the viewer's `mark` takes."""
    lines = [(each.points, each.role) for each in evidence.strokes]
    lines += [(_rim(each), each.role) for each in evidence.outlines]
    ends = [end.name for end in (evidence.source, evidence.target) if end and end.height]
    cuts, lit = cuts_over(scene, _places_to_show(scene, evidence)), {e.id for e in evidence.lit}
    labels = [each for each in evidence.labels if evidence.drape or not _is_id(scene, each)]
    return {
        "strokes": [{"points": rounded(points), "role": role} for points, role in lines],
        "stops": [{"at": rounded(stop.at), "role": stop.role} for stop in evidence.stops],
        "sheets": [*_shading(evidence.drape), *map(_sheet, evidence.outlines)],
        "lit": [each._asdict() for each in evidence.lit],
        "labels": [_label(label) for label in labels],
        "ends": ends,
        "ghosts": sorted(evidence.ghosts.ids),
        "cuts": [cut for cut in cuts if cut["id"] not in lit],
    }


def rounded(points: ArrayLike) -> list[Any]:
    values: list[Any] = np.asarray(points, float).round(_PLACES).tolist()
    return values


def cuts_over(scene: Scene, places: Sequence[XYZ] | Floats) -> list[Json]:
    """Each piece that is over any of these places, with the height above which it would hide
    them. A hill is never cut away."""
    starts = np.reshape(places, (-1, 3)) + np.array([0, 0, _FOOTING])
    terrain = packed_scene(scene).terrain
    up = np.array([0, 0, max((p.solid_bounds[1, 2] for p in terrain.solid_pieces), default=0) + 1])
    starts = starts[batches.blocked(terrain.opaque, starts, starts + up, None)]
    heights: dict[str, float] = {}
    for x, y, z in starts[np.unique(starts.round(), axis=0, return_index=True)[1]].tolist():
        for _, i in terrain.opaque.crossings((x, y, z), (x, y, z + up[2])):
            if (piece := terrain.solid_pieces[i]).kind != "hill":
                heights[piece.id] = min(z, heights.get(piece.id, z))
    return [{"id": name, "above": round(z, _PLACES)} for name, z in heights.items()]


def _places_to_show(scene: Scene, evidence: Evidence) -> Floats:
    about = {each.id for each in evidence.lit} | {label.of for label in evidence.labels}
    models = [name for name in scene.models if name in about or evidence.is_whole_table]
    places = [*map(scene.position, models), *(at for s in evidence.strokes for at in s.points)]
    cells = evidence.drape.places if evidence.drape else np.zeros((0, 3))
    return np.vstack([np.reshape(places, (-1, 3)), cells])


def _is_id(scene: Scene, label: Label) -> bool:
    """The viewer gives every model that label itself. A drape's sources keep theirs."""
    return label.role == "name" and label.text == label.of and label.of in scene.models


def _label(label: Label) -> Json:
    return label._asdict() | {"at": rounded(label.at), "text": printable(label.text)}


def _model(model: Model, foot: XYZ, colour: str) -> Json:
    ring = model.footprint.buffer(_RING, quad_segs=2).simplify(0.01)
    return {
        "id": model.id,
        "name": printable(model.id),
        "colour": colour,
        "foot": rounded(foot),
        "height": round(model.posed_height, _PLACES),
        "ring": rounded(primitives.at_height(shapely.get_coordinates(ring), foot[2] + _LIFT)),
    }


def _part(part: meshes.Part, shapes: dict[Shape, int]) -> Json:
    frame = np.append(part.matrix.T, part.origin).round(6).tolist()
    looks = {"colour": part.colour, "opacity": part.opacity, "look": part.look}
    return {"id": part.id, "mesh": shapes[part.shape], "frame": frame, **looks}


def _grain(shape: Shape) -> float:
    """A surface that is snapped to cubes keeps about two triangles for each square of it."""
    if shape.count <= _MOST_TRIANGLES:
        return _FINEST
    a, b, c = shape.triangles.transpose(1, 0, 2)
    return float(np.sqrt(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / _MOST_TRIANGLES))


def _mesh(triangles: Floats, grain: float = _FINEST) -> Json:
    stopping.check()
    points, corners = meshes.indexed(triangles, grain)
    return {"points": rounded(points.ravel()), "triangles": corners.ravel().tolist()}


def mat_url(scene: Scene) -> str | None:
    if not scene.mat:
        return None
    return _jpeg_url(scene.mat, version_of(scene.mat))


@functools.lru_cache(maxsize=4)
def _jpeg_url(file: AnyFile, version: object) -> str:
    """`version` is only part of the cache's key, so that a changed file is read again."""
    return f"data:image/jpeg;base64,{base64.b64encode(mat_jpeg(file, _MAT_PIXELS)).decode()}"


def _card_numbers(scene: Scene) -> Iterator[Label]:
    for region in scene.regions.values():
        if region.location is not None:
            foot = region.footprint.centroid.x, region.footprint.bounds[1], 0.0
            yield Label(foot, f"card {region.location}", of=region.id)


def _rim(outline: Outline) -> tuple[XYZ, ...]:
    return tuple((x, y, outline.z + _LIFT) for x, y in (*outline.corners, outline.corners[0]))


def _sheet(outline: Outline) -> Json:
    tiles = primitives.fill(shapely.Polygon(outline.corners))
    mesh = _mesh(primitives.at_height(tiles, outline.z + _LIFT))
    return {"mesh": mesh, "colour": STYLES[outline.role].colour, "opacity": 0.25}


def _shading(drape: Drape | None) -> Iterator[Json]:
    """A sheet for each of its colours. They are opaque, so that they match the key."""
    if not drape or not len(drape.places):
        return
    quads = drapes.quads(drape) + np.array([0, 0, _LIFT])
    for i in np.unique(drape.classes).tolist():
        mesh = _mesh(quads[drape.classes == i][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3))
        yield {"mesh": mesh, "colour": drape.legend[i].colour, "opacity": 1}
