"""Shows a table or a ruling in a pyvista window of the user's own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyvista as pv

from geom.core.errors import BadValue, printable, quote
from geom.formats.asking import put
from geom.scene.scene import Scene, packed_scene
from geom.view.evidence import Evidence
from geom.view.marks import STYLES
from geom.view.naming import named
from geom.view.palette import Theme
from geom.view.picture_options import PictureOptions
from geom.view.renderers import to_draw
from geom.view.vtk import materials
from geom.view.vtk.picture import add_scene, frame_ruling

_UNDER_THE_KEY = "#8a9099"
"""Each entry is written in its own colour, which may be light or dark."""


def plot(
    scene: Scene,
    question: Mapping[str, Any] | None = None,
    plotter: pv.Plotter | None = None,
    *,
    size: Sequence[int] | None = None,
    labels: str | None = None,
    theme: str | None = None,
    camera: str | Sequence[float] | None = None,
) -> pv.Plotter:
    """Add a table, or the answer to a question as `geom.ask` takes it, to a plotter, and return it.

    `size`, `labels`, `theme` and `camera` are as for `geom.draw`. But for those, a plotter that is
    given keeps its size, background and lights, and its camera if that has been set.
    """
    packed_scene(scene)
    if not isinstance(plotter, pv.BasePlotter | None):
        raise BadValue(f"{quote(plotter)} is not a pyvista.Plotter. Give one, or none.", "plotter")
    options = PictureOptions.read(size=size, labels=labels, theme=theme, camera=camera)
    scene, evidence = to_draw(scene if question is None else put(scene, question))
    evidence = named(scene, evidence, options.labels)
    if plotter is None:
        materials.light(plotter := pv.Plotter(lighting="none"))
    if theme is not None:
        plotter.background_color = pv.Color(options.theme.backdrop)
    if options.size:
        plotter.window_size = [*options.size]
    own_camera = plotter.camera.copy() if plotter.camera_set and not options.camera else None
    add_scene(plotter, scene, evidence)
    frame_ruling(plotter, scene, evidence, camera=options.camera)
    if own_camera:
        plotter.camera = own_camera
        plotter.reset_camera_clipping_range()
    _add_words(plotter, evidence, options.theme)
    return plotter


def _add_words(plotter: pv.Plotter, evidence: Evidence, theme: Theme) -> None:
    if labels := evidence.labels:
        look: Any = {"text_color": theme.ink, "shape_color": theme.backdrop, "show_points": False}
        places, texts = np.array([each.at for each in labels]), [_plain(e.text) for e in labels]
        plotter.add_point_labels(places, texts, font_size=14, always_visible=True, **look)
    heading = plotter.add_text(_plain(evidence.heading), font_size=10, color=theme.ink)
    heading.prop.background_color, heading.prop.background_opacity = theme.backdrop, 0.8
    key = [(evidence.meaning(role), STYLES[role].colour) for role in evidence.key]
    key += [(each.name, each.colour) for each in (evidence.drape.legend if evidence.drape else ())]
    if rows := [(_plain(name), colour[:7]) for name, colour in key]:
        size = 0.2, 0.035 * len(rows)
        legend = plotter.add_legend(rows, bcolor=_UNDER_THE_KEY, size=size, face="rectangle")
        legend.SetPosition(0.79, 0.01)


def _plain(text: str) -> str:
    """VTK would read $ as the start of a formula, and | as the edge of a column."""
    return printable(text).replace("$", r"\$").replace("|", "\u00a6")
