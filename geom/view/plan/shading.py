"""Where, round a point, a model would have a shot, and where it could be shot or charged."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import NoRule
from geom.games.rules import Rules
from geom.rays.shapes import Floats
from geom.referee.referee import Referee, living
from geom.scene.positions import XY
from geom.scene.scene import Scene, packed_scene
from geom.view.page.data import Json
from geom.view.plan.plan_marks import rows_shown, smooth_area

CELL = 0.5
_ALL_ROUND = 360  # A model turns before it shoots.


class Threat(NamedTuple):
    """What some enemies can do. With no `others`, it is all of them."""

    others: object = None
    ranges: object = None
    charge: object = None


class Shading:
    """Over the places within `radius` of a point at which the model may stand, on one floor."""

    def __init__(
        self, scene: Scene, rules: Rules, source: object, around: XY, radius: float, floor: float
    ) -> None:
        self._scene, self._rules, referee = scene, rules, Referee(rules, scene)
        self._model = referee.model(source, "source")
        self._enemies = [each.id for each in living(referee.enemies_of(self._model))]
        places = self._standing_room()
        places = places[np.hypot(*(places[:, :2] - around).T) <= radius]
        self._places = places[rows_shown(scene, places, floor)]

    def areas(self, weapon: Mapping[str, Any], threats: Iterable[Threat]) -> Json:
        """`weapon` is the model's own, as `shot` takes it."""
        shoots = np.zeros(len(self._places), bool)
        is_shot, is_charged = shoots.copy(), shoots.copy()
        for others, ranges, charge in threats if len(self._places) and self._enemies else ():
            names = self._enemies if others is None else others
            own, theirs = self._shots(names, weapon, ranges)
            shoots |= own
            is_shot |= theirs
            if charge is not None:
                is_charged |= self._charges(names, charge)
        found = {"shoots": shoots, "shot": is_shot, "charged": is_charged}
        return {name: smooth_area(self._places[rows], CELL) for name, rows in found.items()}

    def _standing_room(self) -> Floats:
        """The scene keeps the last, since a drag asks again and again."""
        kept = packed_scene(self._scene).keep(Shading, dict[object, Floats])
        if (places := kept.get(key := (self._rules, self._model.id))) is None:
            kept.clear()
            places = kept[key] = self._rules.places(self._scene, self._model.id, cell=CELL).places
        return places

    def _shots(
        self, others: Any, weapon: Mapping[str, Any], their_ranges: Any
    ) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The weapon of `shot_at` serves both ways, so one with more than ranges is asked alone."""

        def shots(**given: Any) -> Any:
            ends = self._scene, self._model.id, self._places
            return self._rules.shot_at(*ends, others=others, arc=_ALL_ROUND, threads=1, **given)

        is_plain = weapon.keys() <= {"ranges"} and not (weapon and their_ranges is None)
        own = shots(**weapon, incoming_ranges=their_ranges)
        theirs = own if is_plain else shots(ranges=their_ranges)
        return (own.allowed & own.priority).any(axis=1), theirs.incoming.allowed.any(axis=1)

    def _charges(self, others: Any, allowance: Any) -> NDArray[np.bool_]:
        with suppress(NoRule):
            ends = self._scene, self._model.id, self._places
            threat = self._rules.threat_at(*ends, others=others, allowance=allowance, threads=1)
            return np.asarray(threat.charged.any(axis=1))
        return np.zeros(len(self._places), bool)
