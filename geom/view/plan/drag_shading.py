"""Where, round a point, a model would have a shot, and where it could be shot or charged."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from geom.core import limits, parsing, stopping
from geom.core.errors import NoRule, inside, no_rule
from geom.games.rules import Rules
from geom.measure.body_batch import Flags
from geom.rays.shapes import Floats
from geom.referee.referee import Referee, living
from geom.scene.positions import XY
from geom.scene.scene import Scene, packed_scene
from geom.view.page.data import Json
from geom.view.plan.plan_marks import rows_shown, smooth_area

CELL = 0.5
AREAS = "shoots", "shot", "charged"
_AHEAD = 0.75  # Inches. Places are ruled on this far beyond the radius, since a batch is quicker.
_ALL_ROUND = 360  # A model turns before it shoots.
_MOST_KEPT = 4


class Enemies(NamedTuple):
    """What some enemies can do. With no `others`, it is all of them."""

    others: Any = None
    ranges: Any = None
    min_range: Any = None
    weapon: Any = None
    charge: Any = None


class Shading:
    """Over the places on one floor at which a model may stand, or for one that hovers, at its
    height. Each is ruled on when it is first wanted, since a drag asks again and again."""

    def __init__(
        self,
        scene: Scene,
        rules: Rules,
        source: str,
        floor: float,
        weapon: Mapping[str, Any],
        threats: Sequence[Enemies],
    ) -> None:
        """`weapon` is the model's own, as `shot` takes it."""
        if rules.stance.is_abstract:
            raise no_rule(rules.title, "shading")
        self._scene, self._rules, self._weapon, self._threats = scene, rules, weapon, threats
        referee = Referee(rules, scene)
        self._source = (model := referee.model(source, "source")).id
        self._enemies = [each.id for each in living(referee.enemies_of(model))]
        places = rules.places(scene, model.id, cell=CELL).places
        self._places = places[rows_shown(scene, places, floor)]
        if rules.leeway.hovers and "airborne" in model.tags:
            self._places[:, 2] = self._places[:, 2].clip(min=scene.position(model.id)[2])
        self._is_known = np.zeros(len(self._places), bool)
        self._found = np.zeros((len(self._places), len(AREAS)), bool)

    @classmethod
    def of(cls, scene: Scene, place: Any, *given: Any) -> "Shading":
        """With some models put elsewhere. The scene keeps the last few."""
        kept, key = packed_scene(scene).keep(cls, dict[str, Shading]), repr((place, given))
        if not (shading := kept.get(key)):
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            with inside("place"):
                scene = scene.place(place) if place else scene
            shading = kept[key] = cls(scene, *given)
        return shading

    def areas(self, around: XY, radius: float) -> Json:
        distances = np.hypot(*(self._places[:, :2] - around).T)
        if not self._is_known[is_wanted := distances <= radius].all():
            rows = np.flatnonzero(~self._is_known & (distances <= radius + _AHEAD))
            self._found[rows] = self._rule_on(self._places[rows])
            self._is_known[rows] = True
        places, found = self._places[is_wanted], self._found[is_wanted]
        return {name: smooth_area(places[found[:, i]], CELL) for i, name in enumerate(AREAS)}

    def _rule_on(self, places: Floats) -> Flags:
        """(places, areas)."""
        count = len(places) * len(self._enemies)
        limits.check(count, limits.SIGHTINGS, "places times enemies", "Give less.", "radius")
        found, charges = np.zeros((len(places), len(AREAS)), bool), dict[str, Any]()
        if not self._enemies:
            return found
        own = self._shots(places, self._enemies, self._weapon)
        found[:, 0] = (own.allowed & own.priority).any(axis=1)
        for i, (others, *gun, charge) in enumerate(self._threats):
            names, weapon = others or self._enemies, weapon_of(*gun)
            with inside("threats", i):
                is_known = names == self._enemies and weapon == self._weapon
                theirs = own if is_known else self._shots(places, names, weapon)
                if charge is not None:
                    with inside("charge"):
                        charges |= dict.fromkeys(theirs.ids, parsing.size(charge))
            found[:, 1] |= theirs.incoming.allowed.any(axis=1)
        with suppress(NoRule):
            found[:, 2] = self._charged(places, charges)
        return found

    def _shots(self, places: Floats, others: Any, weapon: Mapping[str, Any]) -> Any:
        """The weapon serves both ways."""
        ends = self._scene, self._source, places
        return self._rules.shot_at(*ends, others=others, arc=_ALL_ROUND, threads=1, **weapon)

    def _charged(self, places: Floats, allowances: Mapping[str, Any]) -> Flags:
        """The nearest chargers come first, and leave the rest few places to search for."""
        scene, middle = self._scene, places.mean(axis=0)
        is_charged = np.zeros(len(places), bool)
        for name in sorted(allowances, key=lambda each: math.dist(scene.position(each), middle)):
            stopping.check()
            if len(rows := np.flatnonzero(~is_charged)):
                ends, allowance = (scene, self._source, places[rows]), allowances[name]
                threat = self._rules.threat_at(*ends, others=[name], allowance=allowance, threads=1)
                is_charged[rows] = threat.charged[:, 0]
        return is_charged


def weapon_of(ranges: object, min_range: object, traits: object) -> dict[str, Any]:
    """As `shot` takes it, with only what is given."""
    given = {"ranges": ranges, "min_range": min_range, "weapon": traits}
    return {key: value for key, value in given.items() if value}
