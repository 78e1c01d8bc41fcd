"""What an adapter says of its game."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import BadValue, quote
from geom.core.lazy import lazy, without_lazy
from geom.core.parsing import Flag
from geom.referee.answers import Answer, Caution, Reason
from geom.referee.referee import Referee
from geom.referee.weapons import Ranges
from geom.rulings.charge import Charge
from geom.rulings.coherency import Coherency
from geom.rulings.indirect import Indirect
from geom.rulings.range import Range
from geom.rulings.scatter import Deviation
from geom.rulings.shot import Shot
from geom.rulings.sight import Sight, TrueSight, Verdict
from geom.rulings.targets import Targets
from geom.rulings.template import Effect
from geom.rulings.watch import Watch
from geom.scene.models.model import Model
from geom.scene.models.stances import AS_PLACED, Stance
from geom.scene.packed.blockers import Blockers
from geom.sight.ends import Fact
from geom.sight.facts import Optics, View


@dataclass(frozen=True, kw_only=True)
class Game:
    """What an adapter says of its game. The dataclass fields are the game's options."""

    title: ClassVar[str]
    levels: ClassVar[tuple[str, ...]]
    """The levels of sight, from clear to blocked."""
    modifiers: ClassVar[Mapping[str, int]] = {}
    """To hit, at each level that has one."""
    bands: ClassVar[Ranges] = {}
    """Range bands, if the game has the same ones for every weapon."""
    contact_band: ClassVar[str | None] = None
    weapon_traits: ClassVar[tuple[str, ...]] = ()
    stance: ClassVar[Stance] = AS_PLACED
    terrain_advice: ClassVar[tuple[float, float] | None] = None
    """The share of the table that the book would have under obstructing terrain."""
    measured_in: ClassVar[str] = "in"
    measuring: ClassVar[Reason] = Reason(
        "base-to-base", "Measured between the nearest base edges.", ""
    )
    shooting_section: ClassVar[str] = ""

    sight_ruling: ClassVar[type[Sight]] = TrueSight
    range_ruling: ClassVar[type[Range]] = Range
    shot_ruling: ClassVar[type[Shot]] = Shot
    targets_ruling: ClassVar[type[Targets]] = Targets
    indirect_ruling: ClassVar[type[Indirect] | None] = None
    template_effect: ClassVar[type[Effect] | None] = None
    deviation: ClassVar[type[Deviation] | None] = None
    coherency_ruling: ClassVar[type[Coherency] | None] = None
    unit_sight_ruling: ClassVar[Callable[..., Answer] | None] = None
    move_ruling: ClassVar[type[Any] | None] = None
    charge_ruling: ClassVar[type[Charge] | None] = None
    watch_ruling: ClassVar[type[Watch] | None] = Watch
    closing_ruling: ClassVar[Callable[..., Answer] | None] = None

    models_block: Flag = True

    __getstate__ = without_lazy

    def blockers(self) -> Blockers:
        """Which things block sight. The option `models_block` is applied afterwards."""
        return Blockers()

    def optics(self) -> Optics:
        return Optics(self.blockers())

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        """Conditions and their verdicts, in order. The first that holds decides; end with True."""
        raise NotImplementedError

    def distance(self, view: View) -> Fact:
        """The range from source to target."""
        return view.straight

    def in_contact(self, view: View) -> Fact:
        return view.bases_touch

    def dead_ground(self, view: View) -> Fact:
        """Whether the shot is too steep, in a game that has that rule."""
        return False

    def arrays(self, view: View) -> dict[str, Fact]:
        """The game's own arrays for `sight_matrix` and `sight_at`."""
        return {}

    def needs(self, model: Model) -> Iterable[Caution]:
        """What the game needs to know of a shooter, that this one leaves out."""
        return ()

    def cautions(self, referee: Referee) -> Iterable[Caution]:
        """What the game needs that the scene leaves out, for `geom check`."""
        return [caution for model in referee.packed.models for caution in self.needs(model)]

    @lazy
    def _optics(self) -> Optics:
        optics = self.optics()
        given = optics.blockers
        blockers = given._replace(
            models=self.models_block and given.models,
            ignored_kinds=_names(given.ignored_kinds),
            ignored_tags=_names(given.ignored_tags),
        )
        return optics._replace(blockers=blockers)

    def _modifier(self, verdict: Verdict) -> int:
        return (
            self.modifiers.get(verdict.level, 0) if verdict.modifier is None else verdict.modifier
        )

    def _judged(self, view: View) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        """(pairs, 2), there and back: the index of each level, and each modifier."""
        levels, modifiers = np.full((2, *view.pairs.shape), -1, np.int8)
        for holds, verdict in reversed(list(self.judge(view))):
            # Arithmetic, since numpy's masked copy is several times slower.
            holds = np.broadcast_to(holds, levels.shape).astype(bool)
            levels += holds * (self._level(verdict) - levels)
            modifiers += holds * (self._modifier(verdict) - modifiers)
        if (levels < 0).any():
            raise self._undecided()
        return levels, modifiers

    def _verdict(self, pair: View) -> Verdict:
        for holds, verdict in self.judge(pair):
            if holds:
                self._level(verdict)
                return verdict
        raise self._undecided()

    def _level(self, verdict: Verdict) -> int:
        if verdict.level not in self.levels:
            problem = f"{self.title} gave the level {quote(verdict.level)}"
            raise BadValue(f"{problem}, which is not one of its levels. Add it to them.")
        return self.levels.index(verdict.level)

    def _undecided(self) -> BadValue:
        return BadValue(f"no verdict of {self.title} holds. End its judge with one for True.")


def _names(given: Iterable[str]) -> frozenset[str]:
    """A game's author may give a set, a list or one name."""
    return frozenset([given] if isinstance(given, str) else given)
