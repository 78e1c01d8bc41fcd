"""`Game`: what each game's class must say, and the defaults for the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import BadValue, no_rule, quote
from geom.core.lazy import lazy, without_lazy
from geom.core.parsing import Flag
from geom.core.tolerances import CONTACT
from geom.measure.footing import Leeway
from geom.referee.answers import Caution, Reason
from geom.referee.slips import Cure, Slip
from geom.referee.weapons import Weapon
from geom.scene.models.model import Model
from geom.scene.models.stances import AS_PLACED, Stance
from geom.scene.packed.blockers import Blockers
from geom.scene.scene import Scene
from geom.sight.ends import Fact
from geom.sight.facts import Optics, View

T = TypeVar("T")
_WIDEST_CONTACT = 12.0
_BASE_TO_BASE = Reason("base-to-base", "Measured between the nearest base edges.", "")


class Verdict(NamedTuple):
    """A level of sight, and the reason for it. `{source}` and `{target}` in the text are filled."""

    level: str
    code: str
    text: str
    section: str
    modifier: int | None = None
    """To hit, if it is not the level's usual one."""


class FirstTurn(NamedTuple):
    """What a survey assumes of a trooper's first turn: some actions of moving, and then a shot."""

    allowance: float = 6
    actions: int = 1
    range: float = 24

    @property
    def move(self) -> float:
        return self.allowance * self.actions


@dataclass(frozen=True, kw_only=True)
class Game:
    """What a game says: its levels, its sight and its own rulings. Its fields are its options.

    Rulings are written against this class. `Rules` adds the questions, which import the rulings.
    """

    title: ClassVar[str]
    levels: ClassVar[tuple[str, ...]]
    """The levels of sight, from clear to blocked."""
    modifiers: ClassVar[Mapping[str, int]] = {}
    """To hit, at each level that has one."""
    bands: ClassVar[Mapping[str, float]] = {}
    """Range bands, if the game has the same ones for every weapon."""
    widest_contact: ClassVar[float] = CONTACT
    """Models further apart in plan are not asked whether they are `in_contact`."""
    widest_wall: ClassVar[float] = 0.0
    """The widest that `fights_across` allows between two models, which must both touch terrain."""
    contact_band: ClassVar[str | None] = None
    weapon_traits: ClassVar[tuple[str, ...]] = ()
    stance: ClassVar[Stance] = AS_PLACED
    leeway: ClassVar[Leeway] = Leeway()
    terrain_advice: ClassVar[tuple[float, float] | None] = None
    """The share of the table that the book would have under obstructing terrain."""
    first_turn: ClassVar[FirstTurn] = FirstTurn()
    measured_in: ClassVar[str] = "in"
    measuring: ClassVar[Reason] = _BASE_TO_BASE
    shooting_section: ClassVar[str] = ""
    no_rule_for: ClassVar[tuple[str, ...]] = ()
    """The questions that make no sense in this game."""
    _own_rulings: ClassVar[dict[type, type]] = {}

    models_block: Flag = True

    __getstate__ = without_lazy

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        owner = next(vars(c) for c in cls.__mro__ if {"in_contact", "widest_contact"} & {*vars(c)})
        if "widest_contact" not in owner:
            cls.widest_contact = _WIDEST_CONTACT

    @classmethod
    def ruling_for(cls, general: type) -> Callable[[type[T]], type[T]]:
        """Decorates the class that this game uses in place of a general one, such as `Shot`.

        It is refused if its `_lacking` lists any required member.
        """

        def register(own: type[T]) -> type[T]:
            if lacking := list(getattr(own, "_lacking", tuple)()):
                problem = f"{own.__name__} cannot be the {general.__name__} of {cls.__name__} yet"
                raise BadValue(f"{problem}. Give it {'; and '.join(lacking)}.")
            cls._own_rulings = cls._own_rulings | {general: own}
            return own

        return register

    @classmethod
    def class_for(cls, general: type[T], default: type[T] | None = None) -> type[T]:
        """This game's own class; or else the default, or the general class itself."""
        return cls._own_rulings.get(general) or default or general

    def required(self, general: type[T], question: str) -> type[T]:
        """This game's own class, for a question that has no answer without one."""
        if general not in self._own_rulings:
            raise no_rule(self.title, question)
        return self._own_rulings[general]

    def weapon(
        self, ranges: object, min_range: object = 0, traits: object = (), more: Iterable[str] = ()
    ) -> Weapon:
        """The weapon that a question describes. With no `ranges`, it has the game's own bands.
        `more` are traits that only this question takes."""
        bands = self.bands if ranges is None else ranges
        return Weapon.read(bands, min_range, traits, (*self.weapon_traits, *more))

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
        """Every question goes by this."""
        return view.bases_touch

    def fights_across(self, referee: Any, model: Model) -> Iterable[Model]:
        """The enemies that it is in close combat with, though they are not in contact."""
        return ()

    def stand_for_unit(self, referee: Any, source: object, target: object) -> list[Model]:
        """If the target is a unit that has its cover as a whole, the models that give it that."""
        return []

    def dead_ground(self, view: View) -> Fact:
        """Whether the shot is too steep, in a game that has that rule."""
        return False

    def arrays(self, view: View) -> dict[str, Fact]:
        """The game's own arrays for `sight_matrix` and `sight_at`."""
        return {}

    def needs(self, model: Model) -> Iterable[Caution]:
        """Warnings of what the game needs to know about a shooter, but this model leaves out."""
        return ()

    @staticmethod
    def needs_facing(model: Model) -> list[Caution]:
        """For `needs`, in the games that have firing arcs."""
        if model.form.facing is not None or model.arc == 360:
            return []
        problem = "has no facing, so it faces east."
        cure = Cure.setting("Keep it facing east", "models", model.id, facing=0)
        return [
            Slip("no-facing", f"{model.id} {problem}", model.id, f"This model {problem}", [cure])
        ]

    def cautions(self, scene: Scene) -> Iterable[Caution]:
        """What the game needs that the scene leaves out, for `geom check`."""
        return [caution for model in scene.models.values() for caution in self.needs(model)]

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
        usual = self.modifiers.get(verdict.level, 0)
        return usual if verdict.modifier is None else verdict.modifier

    def _judged(self, view: View) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        """(pairs, 2), there and back: the index of each level, and each modifier."""
        levels, modifiers = np.full((2, *view.pairs.shape), -1, np.int8)
        for holds, verdict in reversed(list(self.judge(view))):
            # Arithmetic, since numpy's masked copy is several times slower.
            holds = np.asarray(holds, bool).view(np.int8)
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
