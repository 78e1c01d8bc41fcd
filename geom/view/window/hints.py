"""The words over the window: the keys, what to do next, labels, and the ruling."""

import functools
import textwrap
from collections.abc import Callable

import numpy as np
import pyvista as pv
import shapely
from PIL import Image

from geom.scene.positions import XYZ
from geom.view import tags
from geom.view.lettering import Box, Lettering, Point, tag_font_size
from geom.view.marks import STYLES, Label
from geom.view.palette import FAINT_INK, INK
from geom.view.vtk import cameras
from geom.view.window.state import KEYS, State

_MARGIN, _ROW, _LETTER = 20, 24, 9  # Pixels. `_LETTER` is the width of a wide letter of a note.
_TOP = 64
_HELP = "      ".join([*(f"{key.upper()} {does}" for key, does in KEYS.items()), "drag to turn"])


def words(plotter: pv.Plotter, state: State) -> Image.Image:
    """An image the size of the window, transparent wherever nothing is written."""
    width, height = plotter.window_size
    image = Image.new("RGBA", (width, height))
    lettering = Lettering(image, 1)
    project = functools.partial(cameras.on_screen, plotter, (width, height))
    room = max(1, width - 2 * _MARGIN)
    lettering.panel(0, 0, width, _TOP)
    lettering.write((_MARGIN, 20), state.prompt, 18, INK, room=room, bold=True)
    lettering.write((_MARGIN, 46), _HELP, 15, FAINT_INK, room=room)
    bottom = _caption(lettering, state, width, height, room)
    if state.is_at_the_eye:
        for ray in state.evidence.rays:
            lettering.mark(project(ray.points[1]), blocked=ray.role == "blocked")
    else:
        _label(lettering, plotter.camera, project, state, (0, _TOP, width, bottom))
    return image


def _caption(lettering: Lettering, state: State, width: int, height: int, room: int) -> int:
    """Write the ruling along the bottom of the window, and return the y of its top edge."""
    ghosts = ", ".join(each.name for each in state.evidence.ghosts.legend(state.scene))
    notes = [*state.evidence.notes, state.title + f". Faint: {ghosts}" * bool(ghosts)]
    rows = [row for note in notes for row in textwrap.wrap(note, max(20, room // _LETTER))]
    top = height - 58 - _ROW * len(rows)
    lettering.panel(0, top, width, height)
    heading = state.evidence.heading
    lettering.write((_MARGIN, top + 26), heading, 24, INK, room=room, bold=True)
    for i, row in enumerate(rows):
        lettering.write((_MARGIN, top + 58 + _ROW * i), row, 16, FAINT_INK, room=room)
    return top


def _label(
    lettering: Lettering,
    camera: pv.Camera,
    project: Callable[[XYZ], Point],
    state: State,
    frame: Box,
) -> None:
    """Only what is in view is named, and labels keep off lines and models."""
    within, eye = shapely.box(*frame), np.array(camera.position)
    ahead = {x: project(x.at) for x in _labels(state) if np.dot(x.at - eye, camera.direction) > 0}
    anchors = {label: at for label, at in ahead.items() if shapely.contains_xy(within, *at)}
    avoided = tags.to_avoid(state.scene, state.evidence.strokes, project)
    size = tag_font_size(len(anchors))
    wanted = [(at, lettering.tag_size(label.text, size)) for label, at in anchors.items()]
    for label, box in zip(anchors, tags.arrange(wanted, frame, marks=avoided), strict=True):
        if box:
            lettering.leader(anchors[label], box, STYLES[label.role].colour)
            lettering.tag(box, label.text, STYLES[label.role].colour, size)


def _labels(state: State) -> tuple[Label, ...]:
    """The model that was last picked, until there is a ruling to label."""
    picked = state.in_hand or (state.chosen[0] if len(state.chosen) == 1 else None)
    if picked is None:
        return state.evidence.labels
    x, y, z = state.scene.position(picked)
    return (Label((x, y, z + state.scene.models[picked].posed_height), picked, "clear"),)
