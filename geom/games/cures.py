"""Offers a cure for a slip, but only one that has been tried: it ends that slip and makes none."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable

from geom.core import stopping
from geom.core.errors import GeomError
from geom.games.check import cautions, of_game
from geom.games.model_slips import about_figures, about_models
from geom.games.piece_slips import about_pieces
from geom.games.rules import Rules
from geom.referee.slips import Cure, Slip
from geom.scene.editing.patch import patched
from geom.scene.scene import Scene, packed_scene
from geom.scene.trusted_files import files_of

_MOST_OF_PIECES, _MOST_OF_OTHERS = 12, 100
"""The slips that get a cure. To try one on a piece takes as long as to check the whole scene."""
_MOST_TRIES = 12
_LOCAL = 3.0
"""A cure that moves a model no further than this holds until something as near to it changes."""


def with_cures(
    scene: Scene, rules: Rules, about: str | None = None
) -> list[tuple[Slip, Cure | None]]:
    """The slips of the scene, or only those `about` one thing."""
    slips = cautions(scene, rules)
    trials, wanted = _Trials(scene, rules, slips), [s for s in slips if about in (None, s.id)]
    of_pieces = [slip for slip in wanted if slip.id in scene.terrain][:_MOST_OF_PIECES]
    of_others = [slip for slip in wanted if slip.id not in scene.terrain][:_MOST_OF_OTHERS]
    cures = {slip: trials.cure_of(slip) for slip in (*of_pieces, *of_others)}
    if about is None:
        trials.keep()
    return [(slip, cures.get(slip)) for slip in wanted]


class _Trials:
    """Each takes milliseconds, so the terrain keeps what will hold while other models move."""

    def __init__(self, scene: Scene, rules: Rules, slips: list[Slip]) -> None:
        self._scene, self._rules, self._before = scene, rules, _tally(slips)
        self._packed = packed_scene(scene)
        self._kept = self._packed.terrain.kept
        self._setting = rules, scene.table, *scene.regions.values()
        self._local: dict[Hashable, Cure] = {}

    def keep(self) -> None:
        self._kept[_Trials] = self._local

    def cure_of(self, slip: Slip) -> Cure | None:
        model = self._scene.models.get(slip.id or "")
        company = model and (*self._packed.index.near(model.bounds, _LOCAL),)
        key = slip, model, company, self._setting
        if known := self._kept.get(_Trials, {}).get(key):
            return self._local.setdefault(key, known)
        try:
            for cure in itertools.islice(slip.cures, _MOST_TRIES):
                stopping.check()
                after = patched(self._scene, cure.patch, files_of(self._scene))
                left, own = _tally(self._slips_left(after, cure)), (slip.code, slip.id)
                if left <= self._before and left[own] < self._before[own]:
                    now = model and after.models.get(model.id)
                    if model and now and math.dist(model.at[:2], now.at[:2]) <= _LOCAL:
                        self._local[key] = cure
                    return cure
        except GeomError:  # The scene refuses it, or a file that it needs has gone.
            pass
        return None

    def _slips_left(self, after: Scene, cure: Cure) -> list[Slip]:
        """Those that the cure could have changed. A new overlap is a slip of what has moved."""
        rules = self._rules
        if cure.patch.keys() == {"models"}:
            names = cure.patch["models"]
            figures = about_figures(after.models[name] for name in names)
            return [*figures, *about_models(after, rules, names), *of_game(after, rules)]
        if cure.patch.keys() == {"terrain"}:
            if (key := (_Trials, after.table, repr(cure.patch))) not in self._kept:
                self._kept[key] = [Slip(slip.code, "", slip.id) for slip in about_pieces(after)]
            return [*self._kept[key], *about_models(after, rules), *of_game(after, rules)]
        return cautions(after, rules)


def _tally(slips: Iterable[Slip]) -> Counter[tuple[str, str | None]]:
    return Counter((slip.code, slip.id) for slip in slips)
