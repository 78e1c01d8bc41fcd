"""Rulings on where a template does most good."""

import itertools
from collections.abc import Iterator

import numpy as np

from geom.rays.shapes import Floats
from geom.referee.answers import Caution, Reason, fact
from geom.referee.clauses import Attack
from geom.referee.referee import living
from geom.rulings import Game, Model, Pair, Referee, Ruling, Scene, Weapon, lazy
from geom.rulings.indirect import INDIRECT, Indirect, Lob
from geom.rulings.odds import Odds, TemplateAttack
from geom.rulings.scatter import Deviation
from geom.rulings.shot import Shot
from geom.rulings.targets import Targets
from geom.rulings.template import Effect, Template
from geom.scene.positions import XYZ
from geom.templates.placements import ring

_DIRECTIONS = 1440
_ROUGH_BEARINGS, _SHORTLIST = 32, 4
"""Targets are ranked with a few bearings of scatter, and the best are then worked out in full."""

_NO_TARGET = Reason("no-placement", "{source} has no legal placement that hits an enemy.", "")


class Aim(Ruling):
    def __init__(self, attack: TemplateAttack, weapon: Weapon) -> None:
        super().__init__(attack.effect.referee)
        self._attack = attack
        self._weapon = weapon._replace(traits=attack.effect.traits)
        self._effect = attack.effect
        self._shooter = attack.effect.shooter
        self._name = self._shooter.id

    @fact
    def target(self) -> str | XYZ | None:
        """An enemy's id, or a spot to point at. None if there is no legal placement."""
        if self._effect.aims_freely:
            return self._best_direction()
        shortlist = [*itertools.islice(self._legal_targets(), _SHORTLIST)]
        return max(shortlist, key=lambda name: self._net(self._chances(name)), default=None)

    @fact
    def hits(self) -> list[str]:
        """The models that are hit, if the shot is on target."""
        return [] if self._template is None else self._template.hits

    @fact
    def expected(self) -> float:
        """Hits on enemies, less hits on friends."""
        seats = self._referee.packed.seats
        return round(float(sum(p * self._worth[seats[n]] for n, p in self.chance.items())), 12)

    @fact
    def chance(self) -> dict[str, float]:
        return {} if self.target is None else Odds(self._attack, self._pair(self.target)).chance

    @fact
    def reasons(self) -> list[Reason]:
        if self._template is not None:
            return self._template.reasons
        return [_NO_TARGET._replace(section=self._effect.rule.section).saying(source=self._name)]

    @fact
    def warnings(self) -> list[Caution]:
        own = [] if self._template is None else self._template.warnings
        return [*own, *self._rules.needs(self._shooter)]

    def __str__(self) -> str:
        if self.target is None:
            return f"{self._name} has nothing to aim at"
        target = self._pair(self.target).target.name
        return f"{self._name} aims at {target}: {self.expected:.2f} net hits expected"

    def _may_point_at(self, enemy: Model) -> bool:
        """Whether the game lets a template that points any way have this enemy as its target."""
        return True

    def _legal_targets(self) -> Iterator[str]:
        """The enemies that it may pick and shoot, most promising first."""
        referee = self._referee
        picks = self._rules.class_for(Targets)(referee, self._shooter, self._weapon).priority
        if self._is_lobbed and not picks:  # Whether it may fire blind is for `indirect` to say.
            picks = [enemy.id for enemy in living(referee.enemies_of(self._shooter))]
        chances = {name: self._chances(name, _ROUGH_BEARINGS) for name in picks}
        for name in sorted(picks, key=lambda name: -self._net(chances[name])):
            can_hit = chances[name][self._worth > 0].any()
            if can_hit and self._shot_at(name).allowed:
                yield name

    def _shot_at(self, name: str) -> Shot:
        shot = self._referee, self._pair(name), Attack(self._weapon)
        if self._is_lobbed:
            return self._rules.required(Indirect, "indirect")(*shot, Lob())
        return self._rules.class_for(Shot)(*shot)

    @property
    def _is_lobbed(self) -> bool:
        return INDIRECT in self._effect.traits and self._rules.class_for(Indirect) is not Indirect

    def _best_direction(self) -> str | XYZ | None:
        """An enemy, if pointing at one is as good as any; or the middle of the widest best arc."""
        effect = self._effect
        enemies = [
            m.id for m in living(self._referee.enemies_of(self._shooter)) if self._may_point_at(m)
        ]
        spots = ring(effect.position, effect.shape.reach + self._shooter.base.length, _DIRECTIONS)
        placed = effect.pointed_at([*(self._pair(n).target.position for n in enemies), *spots])
        hit = effect.strike(placed).hit
        worth = self._worth[hit.seats]
        scores = hit.each_placement(worth * self._attack.unsaved(hit))
        is_legal = hit.each_placement(worth > 0) > 0
        for holds, _ in effect.forbids(hit):
            is_legal &= np.logical_not(holds)
        if not is_legal.any():
            return None
        is_best = (is_legal & (scores == scores[is_legal].max())).tolist()
        for row in itertools.compress(range(len(enemies)), is_best):
            if self._referee.packed.seats[enemies[row]] in hit.seats[hit.rows == row]:
                return enemies[row]
        if not any(arcs := is_best[len(enemies) :]):
            return next(itertools.compress(enemies, is_best))
        return spots[_amid_longest_run(arcs)]

    def _pair(self, target: object) -> Pair:
        return self._referee.pair(self._name, target)

    def _chances(self, name: str, *bearings: int) -> Floats:
        return self._attack.chances(self._pair(name), *bearings)

    def _net(self, chances: Floats) -> float:
        return round(float(chances @ self._worth), 9)

    @lazy
    def _worth(self) -> Floats:
        """What a hit on each model is worth: 1 for an enemy, and -1 for a friend."""
        models = self._referee.packed.models
        return np.array([-1.0 if self._shooter.is_friend(model) else 1.0 for model in models])

    @lazy
    def _template(self) -> Template | None:
        return None if self.target is None else Template(self._effect, self._pair(self.target))


def _amid_longest_run(flags: list[bool]) -> int:
    """The index of the middle of the longest run of True. The last flag adjoins the first."""
    runs = itertools.groupby(range(2 * len(flags)), lambda i: flags[i % len(flags)])
    longest = max(([*run] for holds, run in runs if holds), key=len)
    return longest[len(longest) // 2] % len(flags)


def ask_aim(
    rules: Game,
    scene: Scene,
    source: object,
    shape: object,
    *,
    ranges: object,
    hit_chance: object,
    distance: object,
    weapon: object,
    cluster: object,
) -> Aim:
    effect = rules.required(Effect, "aim")(Referee(rules, scene), source, shape, weapon, cluster)
    attack = TemplateAttack.read(effect, rules.class_for(Deviation), hit_chance, distance)
    return rules.class_for(Aim)(attack, rules.weapon(ranges))
