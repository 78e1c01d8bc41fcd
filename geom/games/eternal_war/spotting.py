"""Eternal War's Spot action, who may hide, and effects that need sight."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from geom.games import (
    Attempt,
    Caution,
    Model,
    Reason,
    Referee,
    Rules,
    Scene,
    Term,
    Within,
    fact,
    lazy,
    living,
    named,
    sight_between,
    within,
)
from geom.games.eternal_war.murk import is_shrouded, murk_on, unknown_smoke
from geom.games.eternal_war.rules import MINDLESS, EternalWar, is_climbing
from geom.games.eternal_war.shooting import CLIMBING, SENSED, fire_arc

IN_COVER, FAR_OFF, CROUCHING = -4, -4, -2
DARKNESS = 2
NEAR, NO_HIDING = 12, 6
CAMOUFLAGE, CHAMELEON = -2, -8
SENSE_BONUS, SENSE_SHARED = 4, 4
AFTER_A_SILENCED_SHOT = {8: 6, 16: 4, 24: 2}
"""By the greatest distance for each."""

NOT_AN_ENEMY = Reason("not-an-enemy", "{target} is not a living enemy of {source}.", "")
COVER = Reason("in-cover", "{target} has cover: {modifier}.", "Spot")
RANGE = Reason("far-off", "{target} is over 12 in away: {modifier}.", "Spot")
TARGET_LOW = Reason("minimal-presence", "{target} is in Minimal Presence: {modifier}.", "Spot")
SPOTTER_LOW = Reason("minimal-presence", "{source} is in Minimal Presence: {modifier}.", "Spot")
SMOKE = Reason("smoke", "It looks through smoke: {modifier}.", "Special Rule Functions, Smoke")
DARK = Reason("darkness", "{target} is in darkness: {modifier}.", "Darkness")
HELPLESS = Reason("shooter-prone", "{source} is prone, and helpless.", "Prone")
BLENDS_IN = Reason("camouflage", "{target} blends in: {modifier}.", "Camouflage; Chameleon")
HEARD = Reason("silenced", "{target} has fired a silenced shot: {modifier:+}.", "Silencer")
GUIDED = Reason("sense-presence", "{others} senses it: {modifier:+}.", "Sense Presence")


class Spotting(Attempt):
    _rules: EternalWar

    def __init__(self, referee: Referee, spotter: Model, sought: Model) -> None:
        super().__init__(referee, referee.pair(spotter.id, sought.id))
        self._spotter, self._sought = spotter, sought
        self._sight = sight_between(referee, self._pair)

    @fact
    def warnings(self) -> list[Caution]:
        own = *self._rules.needs(self._spotter), *self._near_misses, *unknown_smoke(self._pair)
        return [*self._sight.warnings, *own]

    def __str__(self) -> str:
        outcome = f"may try to spot, at {self.modifier:+}" if self.allowed else "may not spot"
        return f"{self._heading()}: {outcome}"

    def _nudges(self) -> Iterable[Any]:
        return () if self.allowed else self._into_arc()

    def _changes(self, again: Self) -> Iterable[str]:
        return ["let it try to spot"] if again.allowed else []

    def _terms(self) -> Iterator[Term]:
        spotter, sought, distance = self._spotter, self._sought, self._rules.distance(self._pair)
        sight = Term(self._sight.reasons[0], "sight" if self._sight.visible else None)
        is_sensed = "sense-presence" in spotter.tags and not self._sight.visible
        yield self._note(SENSED) if is_sensed else sight
        if spotter.is_friend(sought) or "casualty" in sought.tags:
            yield self._bar(NOT_AN_ENEMY)
        if "vehicle" not in spotter.tags:  # Chassis Configuration.
            yield from self._within_arc(fire_arc(spotter))
        if "necroorganic" in spotter.tags:
            yield self._bar(MINDLESS)
        if spotter.pose == "prone":
            yield self._bar(HELPLESS)
        if is_climbing(self._pair.source):
            yield self._bar(CLIMBING)
        if is_sensed or self._sight.level in ("soft", "hard"):
            yield from self._add("cover", IN_COVER, COVER)
        if not within(distance, NEAR):
            yield from self._add("range", FAR_OFF, RANGE)
        if sought.pose == "crouched":
            yield from self._add("minimal-presence", CROUCHING, TARGET_LOW)
        if spotter.pose == "crouched":
            yield from self._add("own-minimal-presence", CROUCHING, SPOTTER_LOW)
        murk = murk_on(self._rules, self._pair, DARKNESS)
        yield from self._add("smoke", int(murk.smoke), SMOKE)
        yield from self._add("darkness", int(murk.darkness), DARK)
        if sought.tags & {"camouflage", "chameleon"} or is_shrouded(self._pair):
            penalty = CHAMELEON if "chameleon" in sought.tags else CAMOUFLAGE
            yield from self._add("camouflage", penalty, BLENDS_IN)
        if "silenced" in sought.tags:
            bonuses = (b for limit, b in AFTER_A_SILENCED_SHOT.items() if within(distance, limit))
            yield from self._add("silenced", next(bonuses, 0), HEARD)
        if guides := self._guides:
            yield from self._add("sense-presence", SENSE_BONUS, GUIDED, others=named(guides[:1]))

    @property
    def _section(self) -> str:
        return "Spot"

    @property
    def _guides(self) -> list[Model]:
        """Its friends with Sense Presence that are near enough to help."""
        spotter, referee, distance = self._spotter, self._referee, self._rules.distance
        near = living(referee.models_near(spotter, SENSE_SHARED))
        sensers = [m for m in near if "sense-presence" in m.tags and spotter.is_friend(m)]
        return referee.those(lambda view: within(distance(view), SENSE_SHARED), spotter, sensers)

    @lazy
    def may_hide(self) -> bool:
        """Not if an enemy within 6 in has it in sight (Hide). The nearest is the likeliest to."""
        sought, referee, distance = self._sought, self._referee, self._rules.distance
        near = [
            m for m in living(referee.models_near(sought, NO_HIDING)) if not sought.is_friend(m)
        ]
        apart = referee.measure(distance, sought, near)
        near = sorted((m for m in near if within(apart[m], NO_HIDING)), key=apart.__getitem__)
        return not any("sense-presence" in m.tags or referee.sees(m, sought) for m in near)


def ask_spotting(rules: Rules, scene: Scene, source: object, target: object) -> Spotting:
    referee = Referee(rules, scene)
    return Spotting(referee, referee.model(source, "source"), referee.model(target, "target"))


@EternalWar.ruling_for(Within)
class EternalWarWithin(Within):
    def _seen(self, looker: Model, models: list[Model]) -> list[Model]:
        """A model with Sense Presence has sight of everyone, and suffers what needs it."""
        seen = models if "sense-presence" in looker.tags else super()._seen(looker, models)
        return [model for model in models if model in seen or "sense-presence" in model.tags]
