"""Rulings on each model's chance of being hit by a template."""

from typing import NamedTuple

import numpy as np

from geom.core import parsing
from geom.core.errors import MissingValue, inside
from geom.rays.shapes import Floats
from geom.referee.answers import Caution, Reason, fact
from geom.rulings import Game, Pair, PairRuling, Referee, Scene
from geom.rulings.scatter import Deviation, Given
from geom.rulings.template import Effect, Template
from geom.templates.covered import Covered
from geom.templates.placements import Placements, centred_on

BEARINGS = 1024
"""Directions tried for a miss that may go any way. An arc of hits is right to 1 part in 1024."""


class TemplateAttack(NamedTuple):
    """A template, with the roll to hit and what comes of a miss."""

    effect: Effect
    deviation: type[Deviation]
    hit_chance: float
    given: Given

    @staticmethod
    def read(
        effect: Effect, deviation: type[Deviation], hit_chance: object, distance: object
    ) -> "TemplateAttack":
        is_rolled = effect.rolls_to_hit and effect.deviates
        if hit_chance is None and is_rolled:
            raise MissingValue('"hit_chance" is missing. Give a number from 0 to 1.')
        with inside("hit_chance"):
            chance = 1.0 if hit_chance is None else parsing.share(hit_chance)
        given = Given(distance=distance)
        return TemplateAttack(effect, deviation, chance if is_rolled else 1.0, given)

    @property
    def strays(self) -> bool:
        return self.hit_chance < 1 and not self.effect.shape.is_direct

    def miss(self, pair: Pair) -> Deviation:
        return self.deviation(self.effect.referee, pair, self.effect.traits, self.given)

    def chances(self, pair: Pair, bearings: int = BEARINGS) -> Floats:
        """Each model's chance of being hit, by seat."""
        target, miss = pair.target.position, self.miss(pair)
        victim, effect = pair.target.model, self.effect
        chances = np.zeros(len(effect.referee.packed.models))
        for model, share in effect.takes_the_hit(victim).items() if victim else [(None, 1.0)]:
            at = effect.referee.position_of(model) if model else target
            chances += self._over(effect.placed_at(at), np.array([self.hit_chance * share]))
        if self.strays and (outcomes := miss.outcomes(bearings)):
            placed = centred_on(outcomes[0], self.effect.bearing_to(target))
            chances += self._over(placed, outcomes[1] * (1 - self.hit_chance))
        return np.minimum(chances.round(12), 1)

    def unsaved(self, hit: Covered) -> Floats:
        return np.full(len(hit.rows), 1 - self.effect.saves(hit))

    def _over(self, placed: Placements, chances: Floats) -> Floats:
        hit = self.effect.strike(placed).hit
        return hit.each_model(chances[hit.rows] * self.unsaved(hit))


class Odds(PairRuling):
    def __init__(self, attack: TemplateAttack, pair: Pair) -> None:
        super().__init__(attack.effect.referee, pair)
        self._attack = attack
        self._miss = attack.miss(pair)

    @fact
    def chance(self) -> dict[str, float]:
        """For every model that could be hit, likeliest first."""
        chances, models = self._attack.chances(self._pair), self._referee.packed.models
        order = np.argsort(-chances, kind="stable")
        return {models[seat].id: float(chances[seat]) for seat in order if chances[seat]}

    @fact
    def hit_chance(self) -> float:
        """1 where the game makes no roll, or the roll does not move the template."""
        return self._attack.hit_chance

    @fact
    def reasons(self) -> list[Reason]:
        rule = self._attack.effect.rule
        return [rule, self._miss.rule] if self._attack.strays else [rule]

    @fact
    def warnings(self) -> list[Caution]:
        return Template(self._attack.effect, self._pair)._of_its_placement

    def __str__(self) -> str:
        return f"{self._heading()}: {sum(self.chance.values()):.2f} hits expected"


def ask_odds(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    shape: object,
    *,
    hit_chance: object,
    distance: object,
    weapon: object,
    cluster: object,
) -> Odds:
    effect = rules.required(Effect, "odds")(Referee(rules, scene), source, shape, weapon, cluster)
    attack = TemplateAttack.read(effect, rules.class_for(Deviation), hit_chance, distance)
    return Odds(attack, effect.referee.pair(source, target))
