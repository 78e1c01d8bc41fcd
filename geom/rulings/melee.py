"""Rulings on whether one model may strike another, and with what help."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, NamedTuple

from geom.core import parsing
from geom.core.errors import inside
from geom.core.tolerances import CONTACT
from geom.measure.dividers import dividers
from geom.measure.footing import Fault
from geom.measure.thresholds import within
from geom.referee.answers import Reason, fact
from geom.referee.arguments import Length, ModelId, Traits, about
from geom.referee.attempts import Attempt, Term
from geom.referee.question import no_rule
from geom.referee.referee import living
from geom.referee.weapons import Weapon
from geom.rulings import Game, Model, Pair, Referee, Scene, lazy, question

_NEARBY = 6
"""No game lets a model strike from further off than this, without reach."""
_OPPOSITE = 0.25
"""A base this near to opposite another, across a wall, is as close as it can get."""

_NOT_AN_ENEMY = Reason("not-an-enemy", "A blow needs a living enemy, and {target} is not one.", "")
_OUT_OF_REACH = Reason("out-of-reach", "{source} is not in contact with {target}.", "")
_IN_CONTACT = Reason("base-contact", "{source} is in contact with {target}.", "")


class Blow(NamedTuple):
    """A way in which one model can strike another."""

    reason: Reason
    across: str | None = None
    """The id of the piece or opening between them."""


class Obstruction(NamedTuple):
    """A piece that two bases touch, one on each side."""

    id: str
    """That of a window, if both touch one; or else the piece's."""
    width: float
    is_closest: bool
    """Whether the attacker is opposite its target, or has no room to slide nearer."""


class Melee(Attempt):
    """As it stands, a model strikes an enemy that it touches. A game adds blows and terms."""

    section: ClassVar[str] = ""
    weapon_traits: ClassVar[tuple[str, ...]] = ()
    has_reach: ClassVar[bool] = False

    def __init__(
        self, referee: Referee, attacker: Model, victim: Model, reach: float, weapon: Weapon
    ) -> None:
        super().__init__(referee, referee.pair(attacker.id, victim.id))
        self._attacker, self._victim, self._reach, self._weapon = attacker, victim, reach, weapon

    @fact
    def across(self) -> str | None:
        """The piece or opening that the blow goes over or through."""
        return self._blow.across if self._blow else None

    @fact
    def attackers(self) -> list[str]:
        """The target's enemies that can strike it. Only the source is given any reach."""
        return [model.id for model in self._blows]

    @fact
    def from_rear(self) -> bool:
        """Whether all the source's base is in the target's rear half."""
        return not within(self._pair.off_target_facing, 90)

    def __str__(self) -> str:
        outcome = f"may strike, {self.modifier:+} to hit" if self.allowed else "may not strike"
        return f"{self._heading()}: {outcome}"

    # What a game says.

    def _find_blow(self, attacker: Model, reach: float) -> Blow | None:
        """How a model could strike the target, if at all."""
        return Blow(_IN_CONTACT) if attacker in self._in_contact else None

    def _terms(self) -> Iterator[Term]:
        if self._attacker.is_friend(self._victim) or "casualty" in self._victim.tags:
            yield self._bar(_NOT_AN_ENEMY)
        elif blow := self._blow:
            yield self._note(blow.reason, across=blow.across)
        else:
            yield self._bar(self._why_not())

    def _why_not(self) -> Reason:
        return _OUT_OF_REACH

    def _who_might_strike(self) -> Iterable[Model]:
        return self._nearby

    # What it may use.

    @lazy
    def _in_contact(self) -> list[Model]:
        """The target's living enemies that touch it, as a charge must."""
        referee, nearby = self._referee, self._nearby
        touches = referee.touch(referee.bodies_of(nearby), self._victim).tolist() if nearby else []
        return [model for model, does in zip(nearby, touches, strict=True) if does]

    @property
    def _friends_in_contact(self) -> list[Model]:
        """The source's other friends that touch the target."""
        attacker = self._attacker
        return [m for m in self._in_contact if m is not attacker and attacker.is_friend(m)]

    @lazy
    def _blows(self) -> dict[Model, Blow]:
        """Of each enemy that can strike the target, in the scene's order."""
        models, victim = {*self._who_might_strike(), self._attacker}, self._victim
        found = {
            model: self._find_blow(model, self._reach if model is self._attacker else 0.0)
            for model in self._referee.packed.models
            if model in models and not (model.is_friend(victim) or "casualty" in model.tags)
        }
        return {model: blow for model, blow in found.items() if blow}

    def _pair_from(self, attacker: Model) -> Pair:
        return self._referee.pair(attacker.id, self._victim.id)

    def _walls_between(self, attacker: Model) -> Iterator[Obstruction]:
        referee, pair = self._referee, self._pair_from(attacker)
        shared = [p for p in pair.source.touched_by_base if p in pair.target.touched_by_base]
        bodies = referee.body_of(attacker), referee.body_of(self._victim)
        for piece, width, offset in dividers(referee.packed.terrain, shared, *bodies):
            windows = (
                hole.id
                for i, hole in enumerate(pair.openings.each)
                if hole.piece == piece.id and pair.source.openings.touches[i]
                if pair.target.openings.touches[i]
            )
            yield Obstruction(next(windows, piece.id), width, self._is_closest(attacker, offset))

    # The rest.

    @property
    def _section(self) -> str:
        return self.section

    @property
    def _blow(self) -> Blow | None:
        return self._blows.get(self._attacker)

    @lazy
    def _nearby(self) -> list[Model]:
        near = self._referee.models_near(self._victim, _NEARBY)
        return [model for model in living(near) if not model.is_friend(self._victim)]

    def _is_closest(self, attacker: Model, offset: tuple[float, float]) -> bool:
        apart = (offset[0] ** 2 + offset[1] ** 2) ** 0.5
        if apart <= _OPPOSITE + CONTACT:
            return True
        slid = self._referee.bodies_of([attacker])
        slid["at"][0, :2] += [each / apart * _OPPOSITE for each in offset]
        return bool(self._referee.faults(attacker, slid)[0, 0] != Fault.NONE)


@question(example={"source": "marine", "target": "legionnaire", "game": "warzone"})
def ask_melee(
    rules: Game,
    scene: Scene,
    source: ModelId,
    target: ModelId,
    *,
    reach: Annotated[Length, about("How far it strikes without contact, if its game says.")] = 0,
    weapon: Traits = (),
) -> Melee:
    """Whether the source may strike the target, and at what modifier."""
    ruling, referee = rules.required(Melee, "melee"), Referee(rules, scene)
    with inside("reach"):
        if (inches := parsing.distance(reach)) and not ruling.has_reach:
            raise no_rule(rules.title, "reach")
    blade = Weapon.read({}, 0, weapon, ruling.weapon_traits)
    attacker, victim = referee.model(source, "source"), referee.model(target, "target")
    return ruling(referee, attacker, victim, inches, blade)
