"""The window: it hands clicks and keys to a State, and draws what that holds."""

import itertools
import math
from typing import Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonDataModel import vtkPlane
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkCellPicker, vtkImageMapper

from geom.core.errors import printable
from geom.scene.scene import Scene
from geom.view.evidence import Evidence
from geom.view.vtk import cameras, materials, miniatures
from geom.view.vtk.picture import add_scene
from geom.view.window.hints import words
from geom.view.window.state import State

SIZE = 1280, 800
_DRAG = 4  # Pixels. A press that travels further turns the table, and is not a click.
_UNDER = 0.1  # A cut runs this far under a ceiling, and so under its hatches.
_UNCOVERED = 0.76  # The share of the height that the words leave free.
_EYE_ANGLE = 25  # The narrowest model's-eye view, so that the target's surroundings show.


class Viewer:
    def __init__(self, scene: Scene, game: str | None = None) -> None:
        self._state = State(scene, game)
        self._plotter = pv.Plotter(
            off_screen=False, window_size=list(SIZE), lighting="none", title="geom"
        )
        materials.light(self._plotter)
        self._drawn: tuple[Scene, Evidence] | None = None
        self._in_front_of_eye: list[pv.Actor] = []
        self._overlook: pv.Camera | None = None
        """Where the camera was, for as long as it is at a model's eye."""
        self._pressed_at = 0, 0
        self._words = vtkImageMapper(color_window=255, color_level=127.5)

    def run(self) -> None:
        """Returns when the window is closed."""
        self._rebuild()
        self._frame()
        self._listen()
        self._plotter.show()

    def _listen(self) -> None:
        """The keys of VTK and pyvista are dropped, as they would clash with these."""
        assert self._plotter.iren
        self._plotter.enable_terrain_style(mouse_wheel_zooms=True, shift_pans=True)
        self._plotter.iren.clear_key_event_callbacks()
        self._interactor = self._plotter.iren.interactor
        self._interactor.RemoveObservers("CharEvent")
        self._interactor.AddObserver("KeyPressEvent", self._on_key)
        style = self._interactor.GetInteractorStyle()
        style.AddObserver("LeftButtonPressEvent", self._on_press)
        style.AddObserver("LeftButtonReleaseEvent", self._on_release)
        self._plotter.renderer.AddObserver("StartEvent", self._write)

    def _on_key(self, *_: Any) -> None:
        if (key := (self._interactor.GetKeySym() or "").lower()) == "q":
            self._interactor.TerminateApp()
            return
        if key == "f":
            self._frame()
        self._state.press(key)
        self._refresh()

    def _on_press(self, *_: Any) -> None:
        self._pressed_at = self._interactor.GetEventPosition()

    def _on_release(self, *_: Any) -> None:
        x, y = self._interactor.GetEventPosition()
        picker = vtkCellPicker(tolerance=1e-6)
        is_click = math.dist((x, y), self._pressed_at) <= _DRAG
        if is_click and picker.Pick(x, y, 0, self._plotter.renderer):
            self._state.click(picker.GetPickPosition())
            self._refresh()

    def _refresh(self) -> None:
        scene, evidence = self._state.scene, self._state.evidence
        if (scene, evidence) != self._drawn:
            self._rebuild()
        self._cut_roofs()
        self._place_camera()
        self._plotter.render()
        self._interactor.GetRenderWindow().SetWindowName(printable(f"geom: {evidence.heading}"))

    def _rebuild(self) -> None:
        plotter, self._drawn = self._plotter, (self._state.scene, self._state.evidence)
        camera = plotter.camera.copy()
        plotter.suppress_rendering = True
        plotter.renderer.RemoveAllViewProps()
        self._in_front_of_eye = add_scene(plotter, *self._drawn)
        for actor in self._actors():
            actor.pickable = actor.prop.opacity >= miniatures.GHOST_OPACITY
            if actor.texture is not None:  # A window has too few pixels for the mat's thin lines.
                actor.texture.mipmap = True
        plotter.renderer.AddViewProp(vtkActor2D(mapper=self._words))
        plotter.camera = camera
        plotter.suppress_rendering = False

    def _frame(self) -> None:
        """Look at the ruling, or with none at the whole table."""
        self._state.is_at_the_eye, self._overlook = False, None
        cameras.overlook(self._plotter, self._state.scene, self._state.evidence)
        self._plotter.camera.zoom(_UNCOVERED)

    def _cut_roofs(self) -> None:
        """A piece's solid, doors and edges are told from other actors by their centres."""
        terrain, actors = self._state.scene.terrain, self._actors()
        centres = np.array([actor.center for actor in actors])
        for actor in actors:
            actor.mapper.RemoveAllClippingPlanes()
        for name, height in self._state.cuts.items():
            piece = terrain[name]
            own = [piece.solid_bounds.mean(axis=0), *(each.centre for each in piece.openings)]
            is_own = np.abs(centres[:, None] - np.array(own)).max(axis=2).min(axis=1) < 2e-3
            for actor in itertools.compress(actors, is_own):
                cut = vtkPlane(origin=(0, 0, height - _UNDER), normal=(0, 0, -1))
                actor.mapper.AddClippingPlane(cut)

    def _place_camera(self) -> None:
        plotter, state = self._plotter, self._state
        for actor in self._in_front_of_eye:
            actor.visibility = not state.is_at_the_eye
        if state.is_at_the_eye:
            self._overlook = self._overlook or plotter.camera.copy()
            cameras.look_along(plotter, state.evidence)
            plotter.camera.view_angle = max(_EYE_ANGLE, plotter.camera.view_angle)
        elif self._overlook:
            plotter.camera, self._overlook = self._overlook, None
        plotter.reset_camera_clipping_range()

    def _write(self, *_: Any) -> None:
        """Before each frame, as labels follow the camera."""
        image = words(self._plotter, self._state)
        sheet = pv.ImageData(dimensions=(*image.size, 1))
        sheet.point_data["words"] = np.asarray(image)[::-1].reshape(-1, 4)
        self._words.SetInputData(sheet)

    def _actors(self) -> list[pv.Actor]:
        return [each for each in self._plotter.renderer.GetActors() if isinstance(each, pv.Actor)]
