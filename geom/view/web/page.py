"""One HTML file that shows the table in 3D in a browser, offline.

The table is set up as for a PNG but never rendered, so no OpenGL is needed. Its meshes are packed
for the viewer in page.js.
"""

import base64
import html
import io
import json
import math
from collections.abc import Iterator
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np
import pyvista as pv
from numpy.typing import ArrayLike, DTypeLike
from PIL import Image

from geom.core.errors import printable
from geom.scene.scene import Scene
from geom.view.evidence import Evidence
from geom.view.marks import STYLES, Label
from geom.view.palette import BACKDROP, FAINT_INK, INK
from geom.view.vtk.picture import add_scene, frame_ruling, unseen_plotter

Packed = dict[str, Any]


def page(scene: Scene, evidence: Evidence) -> str:
    assets = files("geom.view.web")
    return Template((assets / "page.html").read_text("utf-8")).substitute(
        title=_text(" · ".join(filter(None, (scene.name, evidence.game))) or evidence.heading),
        heading=_text(evidence.heading),
        notes="".join(f"<p>{_text(note)}</p>" for note in evidence.notes),
        legend="".join(_legend(evidence)),
        # With no "<" in it, no name can end the script that holds it.
        table=json.dumps(_table(scene, evidence)).replace("<", r"\u003c"),
        viewer=(assets / "page.js").read_text("utf-8"),
        backdrop=BACKDROP,
        ink=INK,
        faint_ink=FAINT_INK,
    )


def _text(words: str) -> str:
    return html.escape(printable(words))


def _legend(evidence: Evidence) -> Iterator[str]:
    for colour, dashed, meaning in (STYLES[role] for role in evidence.key):
        yield f'<p><i style="border-top: 3px {"dashed" if dashed else "solid"} {colour}"></i>'
        yield f"{_text(meaning)}</p>"
    for name, colour in evidence.drape.legend if evidence.drape else ():
        yield f'<p><i style="border-top: 12px solid {colour}"></i>{_text(name)}</p>'


def _table(scene: Scene, evidence: Evidence) -> Packed:
    plotter = unseen_plotter([1600, 1000])
    add_scene(plotter, scene, evidence)
    frame_ruling(plotter, scene, evidence)
    actors = [each for each in plotter.actors.values() if isinstance(each, pv.Actor)]
    parts = [part for actor in actors for part in _parts(actor)]
    table = {
        "parts": sorted(parts, key=lambda part: part["translucent"]),
        "lights": [_light(light) for light in plotter.renderer.lights],
        "camera": _camera(plotter.camera),
        "backdrop": pv.Color(BACKDROP).float_rgb,
        "labels": [_label(scene, label) for label in evidence.labels],
    }
    plotter.close()
    return table


def _parts(actor: pv.Actor) -> Iterator[Packed]:
    """An actor's faces, then its lines."""
    mesh = pv.wrap(actor.mapper.dataset).extract_surface(algorithm="dataset_surface")
    mesh = mesh.triangulate(pass_lines=True)
    for mode, cells, corners in ("TRIANGLES", mesh.faces, 3), ("LINES", mesh.lines, 2):
        if len(cells):
            yield {"mode": mode, **_material(actor), **_vertex_arrays(actor, mesh, cells, corners)}


def _material(actor: pv.Actor) -> Packed:
    paint = actor.prop
    colour = (1, 1, 1) if actor.mapper.scalar_visibility else paint.color.float_rgb
    return {
        "colour": [*colour, paint.opacity],
        "finish": [paint.ambient, paint.diffuse] if paint.lighting else [1, 0],
        "translucent": bool(actor.HasTranslucentPolygonalGeometry()),
        "texture": None if actor.texture is None else _image(actor.texture),
    }


def _vertex_arrays(actor: pv.Actor, mesh: pv.PolyData, cells: ArrayLike, per_cell: int) -> Packed:
    order = np.reshape(cells, (-1, per_cell + 1))[:, 1:].ravel()
    arrays: dict[str, tuple[Any, DTypeLike]] = {"points": (mesh.points, "<f4")}
    if actor.prop.lighting and (normals := mesh.point_data.active_normals) is not None:
        arrays["normals"] = np.round(127 * normals), "i1"
    if actor.texture is not None:
        arrays["places"] = mesh.active_texture_coordinates, "<f4"
    if actor.mapper.scalar_visibility and (tints := actor.mapper.MapScalars(mesh, 1.0)):
        colours = pv.convert_array(tints)
        if mesh.active_scalars_info.association == pv.FieldAssociation.CELL:
            arrays = {name: (values[order], kind) for name, (values, kind) in arrays.items()}
            colours, order = np.repeat(colours, per_cell, axis=0), np.arange(len(order))
        arrays["tints"] = colours, "u1"
    arrays["corners"] = order, "<u4"
    packed = {name: _base64(np.asarray(*array).tobytes()) for name, array in arrays.items()}
    return {"count": len(order), **packed}


def _image(texture: pv.Texture) -> str:
    file = io.BytesIO()
    Image.fromarray(texture.to_array()).save(file, "WEBP", quality=90, method=0)
    return f"data:image/webp;base64,{_base64(file.getvalue())}"


def _label(scene: Scene, label: Label) -> Packed:
    """A piece's label hangs below it, clear of the models that it hides."""
    return {
        "at": list(map(float, label.at)),
        "text": printable(label.text),
        "colour": STYLES[label.role].colour,
        "way": 1 if label.of in scene.terrain else -1,
    }


def _light(light: pv.Light) -> Packed:
    towards = np.subtract(light.position, light.focal_point)
    glow = [light.intensity * share for share in light.diffuse_color.float_rgb]
    return {"towards": (towards / np.linalg.norm(towards)).tolist(), "glow": glow}


def _camera(camera: pv.Camera) -> Packed:
    """Angles are in radians."""
    x, y, z = np.subtract(camera.position, camera.focal_point)
    return {
        "focus": camera.focal_point,
        "reach": camera.distance,
        "bearing": math.atan2(y, x),
        "rise": math.atan2(z, math.hypot(x, y)),
        "angle": math.radians(camera.view_angle),
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
