"""Rulings on whether one model may strike another, and with what help."""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import ClassVar, NamedTuple

import numpy as np

from geom.core import parsing
from geom.core.errors import inside, no_rule
from geom.measure.access import access_to
from geom.measure.body_batch import BodyBatch
from geom.measure.thresholds import within
from geom.referee.answers import Reason, fact
from geom.referee.attempts import Attempt, Term
from geom.referee.referee import living
from geom.referee.weapons import Weapon
from geom.rulings import Game, Model, Pair, Referee, Scene, lazy
from geom.scene.openings import Opening
from geom.scene.positions import XYZ, read_position

_NEARBY = 6
"""No game lets a model strike from further off than this, without reach."""

_NOT_AN_ENEMY = Reason("not-an-enemy", "A blow needs a living enemy, and {target} is not one.", "")
_OUT_OF_REACH = Reason("out-of-reach", "{source} is not in contact with {target}.", "")
_OPEN = Reason("not-closed", "{target} is open, so there is nothing to strike.", "")
_IN_CONTACT = Reason("base-contact", "{source} is in contact with {target}.", "")


class Blow(NamedTuple):
    """A way in which one model can strike another."""

    reason: Reason
    across: str | None = None
    """The id of the piece or opening between them."""


class Melee(Attempt):
    """As it stands, a model strikes an enemy that it touches. A game adds blows and terms."""

    section: ClassVar[str] = ""
    battering_section: ClassVar[str] = ""
    """Given only by a game in which a closed door, window or hatch may be struck."""
    weapon_traits: ClassVar[tuple[str, ...]] = ()
    has_reach: ClassVar[bool] = False
    _charged_from: XYZ | None = None
    """Where the source began, if the blow ends a charge."""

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

    @staticmethod
    def _forbids_battering(opening: Opening, attackers: list[Model]) -> Iterator[Reason]:
        """The rules that bar these models, who touch one side of it, from striking an opening."""
        yield from ()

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


class Battering(Melee):
    """A blow at a closed door, window or hatch. Its pair ends at the middle of the opening."""

    def __init__(
        self, game: type[Melee], referee: Referee, attacker: Model, opening: Opening
    ) -> None:
        Attempt.__init__(self, referee, referee.pair(attacker.id, opening.centre))
        self._game, self._attacker, self._opening = game, attacker, opening

    @fact
    def from_rear(self) -> bool:
        return False

    def _terms(self) -> Iterator[Term]:
        if self._opening.open:
            yield self._bar(_OPEN)
        elif self._blow:
            yield self._note(_IN_CONTACT)
            yield from map(self._bar, self._game._forbids_battering(self._opening, [*self._blows]))
        else:
            yield self._bar(_OUT_OF_REACH)

    @lazy
    def _blows(self) -> dict[Model, Blow]:
        """Of the source and its friends on the ground that touch it, on the source's side of it."""
        attacker, packed = self._attacker, self._referee.packed
        rows = np.arange(len(packed.models))
        access = access_to([self._opening], BodyBatch.of(packed), rows)
        is_beside = access.is_in_front == access.is_in_front[packed.seats[attacker.id]]
        can_strike = (access.touches & is_beside)[:, 0] & (not self._opening.open)
        return {
            model: Blow(_IN_CONTACT)
            for model in living(compress(packed.models, can_strike))
            if attacker.is_friend(model) and "airborne" not in model.tags
        }

    @property
    def _section(self) -> str:
        return self._game.battering_section

    def _say(self, reason: Reason, **values: object) -> Reason:
        return reason.saying(source=self._attacker.id, target=self._opening.id, **values)

    def _heading(self) -> str:
        return f"{self._attacker.id} to {self._opening.id}"


def ask_melee(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    reach: object,
    weapon: object,
    charged_from: object,
) -> Melee:
    ruling, referee = rules.required(Melee, "melee"), Referee(rules, scene)
    with inside("reach"):
        if (inches := parsing.distance(reach)) and not ruling.has_reach:
            raise no_rule(rules.title, "reach")
    blade = Weapon.read({}, 0, weapon, ruling.weapon_traits)
    attacker = referee.model(source, "source")
    may_be_an_opening = ruling.battering_section and parsing.is_single(target)
    if may_be_an_opening and (opening := referee._opening(target)):
        return Battering(ruling, referee, attacker, opening)
    blow = ruling(referee, attacker, referee.model(target, "target"), inches, blade)
    if charged_from is not None:
        with inside("charged_from"):
            blow._charged_from = scene.position(read_position(charged_from))
    return blow
