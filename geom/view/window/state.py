"""What the window shows, and what each click and key does to it. It knows nothing of VTK."""

import numpy as np
import shapely

from geom.core.errors import GeomError
from geom.formats.asking import put
from geom.games.registry import games, known_game, rules
from geom.scene.positions import XYZ
from geom.scene.scene import Scene, on_table
from geom.scene.terrain import Terrain
from geom.view.evidence import Evidence
from geom.view.naming import named

KEYS = {
    "m": "move a model",
    "g": "next game",
    "e": "model's-eye view",
    "r": "hide roofs",
    "f": "frame the ruling",
    "c": "clear",
    "q": "quit",
}

_NEAR_MISS = 0.15  # A click this close to a model's body is on it.
_LOWEST_CEILING, _LEAST_CEILING = 1.0, 0.2  # Its height, and its share of the piece's plan.


class State:
    def __init__(self, scene: Scene, game: str | None = None) -> None:
        self.scene, self.game = scene, known_game(game or scene.game)
        self.chosen: list[str] = []
        """The source, then the target."""
        self.is_moving = self.is_at_the_eye = False
        self.in_hand: str | None = None
        self.refusal = ""
        self.evidence = named(scene, Evidence.of_scene(scene, self.game))
        self._ceilings = {piece.id: _ceilings(piece) for piece in scene.terrain.values()}
        self._lifted = 0

    @property
    def title(self) -> str:
        return f"Game: {rules(self.game).title}"

    @property
    def prompt(self) -> str:
        if self.refusal:
            return self.refusal
        if self.is_moving:
            return f"Click where {self.in_hand} goes." if self.in_hand else "Click a model to move."
        if len(self.chosen) == 1:
            return f"Click the model that {self.chosen[0]} looks at."
        return "Click a model, then another."

    @property
    def cuts(self) -> dict[str, float]:
        """The height above which each piece is hidden. Rulings still use the whole piece."""
        storeys = 0 if self.is_at_the_eye else self._lifted
        ceilings = self._ceilings.items() if storeys else ()
        return {name: heights[-min(storeys, len(heights))] for name, heights in ceilings if heights}

    def click(self, point: XYZ) -> None:
        """Handle a click on the table, a piece or a model."""
        self.refusal, model = "", self._model_at(point)
        if self.in_hand:
            self._put_down(self.in_hand, point)
        elif self.is_moving:
            self.in_hand = model
        elif model and self.chosen != [model]:
            self.chosen = [*self.chosen, model] if len(self.chosen) == 1 else [model]
            self._rule()

    def press(self, key: str) -> None:
        actions = {
            "m": self._toggle_moving,
            "g": self._next_game,
            "e": self._toggle_eye,
            "r": self._lift_roofs,
            "c": self._clear,
        }
        if key in actions:
            self.refusal = ""
            actions[key]()

    def _toggle_moving(self) -> None:
        self.is_moving, self.in_hand = not self.is_moving, None

    def _next_game(self) -> None:
        names = list(games())
        self.game = names[(names.index(self.game) + 1) % len(names)]
        self._rule()

    def _toggle_eye(self) -> None:
        if self.evidence.rays:
            self.is_at_the_eye = not self.is_at_the_eye
        else:
            self.refusal = "There is no line to look along. Click a model, then another."

    def _lift_roofs(self) -> None:
        """One more storey each time, and then all are put back."""
        most = max(map(len, self._ceilings.values()), default=0)
        self._lifted = (self._lifted + 1) % (most + 1)
        if not most:
            self.refusal = "No building or ruin on this table has a roof."

    def _clear(self) -> None:
        self.chosen, self.is_moving, self.in_hand = [], False, None
        self._rule()

    def _put_down(self, name: str, point: XYZ) -> None:
        x, y, z = point
        if not shapely.intersects_xy(shapely.box(0, 0, *self.scene.table), x, y):
            self.refusal = f"That is off the table. Click where {name} goes."
            return
        try:
            self.scene = self.scene.move(name, at={"xy": [x, y], "near": max(z, 0)})
        except GeomError as error:
            self.refusal = str(error)
            return
        self._toggle_moving()
        self._rule()

    def _rule(self) -> None:
        self.evidence = named(self.scene, Evidence.of_scene(self.scene, self.game))
        if len(self.chosen) == 2:
            source, target = self.chosen
            question = {"ask": "sight", "game": self.game, "source": source, "target": target}
            try:
                self.evidence = Evidence.of(put(self.scene, question))
            except GeomError as error:
                self.refusal = str(error)
        self.is_at_the_eye &= bool(self.evidence.rays)

    def _model_at(self, point: XYZ) -> str | None:
        x, y, z = point
        misses = {}
        for name, model in on_table(self.scene).items():
            foot = self.scene.position(name)[2]
            aside = shapely.distance(model.footprint, shapely.Point(x, y))
            misses[name] = max(aside, foot - z, z - foot - model.posed_height)
        nearest = min(misses, key=misses.__getitem__, default=None)
        return nearest if nearest is not None and misses[nearest] <= _NEAR_MISS else None


def _ceilings(piece: Terrain) -> list[float]:
    """The heights of the broad, level undersides of a building or a ruin, lowest first."""
    if not piece.solid or piece.kind not in ("building", "ruins"):
        return []
    corners = piece.solid.triangles()
    level = corners[np.ptp(corners[..., 2], axis=1) < 1e-3]
    areas = -np.cross(level[:, 1] - level[:, 0], level[:, 2] - level[:, 0])[:, 2] / 2
    heights = level[:, 0, 2].round(2)
    least = _LEAST_CEILING * np.prod(np.ptp(piece.solid_bounds, axis=0)[:2])
    candidates = np.unique(heights[heights >= _LOWEST_CEILING])
    return [float(z) for z in candidates if areas[heights == z].clip(0).sum() >= least]
