"""Shots from and at many positions at once, as arrays."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core.hooks import vouches
from geom.rays.shapes import Floats
from geom.referee.arrays import ArrayAnswer
from geom.referee.clauses import Attack, Riders, Shooting
from geom.referee.elsewhere import Elsewhere
from geom.referee.priority import Priority
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Scene
from geom.rulings.shot import Shot, read_speed
from geom.rulings.targets import Targets


class ShotArrays(ArrayAnswer):
    """Positions by other models, each as `shot` gives it."""

    allowed: NDArray[np.bool_]
    modifier: NDArray[np.int64]


class ShotAt(ShotArrays):
    distance: Floats
    priority: NDArray[np.bool_]
    """Whether `targets` has it among those that may be picked."""
    incoming: ShotArrays
    """Each other model's shot at the source there."""
    positions: Floats
    """(n, 3): where it would stand."""
    fits: NDArray[np.bool_]
    """(n,): whether it could be put there."""


class Exchange:
    """Between a model that is elsewhere and some others. Arrays are (places, others, 2): out, and
    back. The `rivals` are further models, which are looked at only to rule on priority."""

    def __init__(
        self,
        elsewhere: Elsewhere,
        others: list[Model],
        attack: Attack,
        rivals: Iterable[Model] = (),
    ) -> None:
        referee, named = elsewhere.referee, set(others)
        self._elsewhere, self._others, self._attack = elsewhere, others, attack
        self._columns = [*others, *(model for model in rivals if model not in named)]
        models, self._rules = [*map(referee.on_the_table, self._columns)], referee.rules
        view, count = elsewhere.view(models), partial(elsewhere.count, models)
        self._shooting = shots = self._rules.class_for(Shooting)(referee, view, attack, count)
        if len(models) > len(others):
            is_asked = np.tile(np.arange(len(models)) < len(others), len(elsewhere))
            shots.look_only_at(is_asked | view.outward(shots.is_in_range))
        facts, shape = (*shots.outcome(), shots.distance), (len(elsewhere), len(models), 2)
        self.allowed, self.modifier, self.distance = (
            view.each_way(fact).reshape(shape)[:, : len(others)].copy() for fact in facts
        )
        kind = self._rules.class_for(Shot)
        is_whole = vouches(kind, "_adds_terms", "_terms") and not kind._adds_terms(shots)
        self._is_wreck = referee.packed.stance.is_wreck(elsewhere.model)
        self._asked_alone = [
            not is_whole or self._is_wreck or bool(model.aboard) or model is elsewhere.model
            for model in others
        ]

    def complete(self) -> None:
        """Mend the arrays for the shots that the clauses do not settle. A wreck's are among them,
        since it is terrain, which does not go with its stand-ins."""
        for other in np.flatnonzero(self._asked_alone).tolist():
            for place, way in np.ndindex(len(self._elsewhere), 2):
                shot, at = self.shot(place, other, way), (place, other, way)
                self.allowed[at], self.modifier[at] = shot.allowed, shot.modifier
                self.distance[at] = shot.distance

    def allows(self, *at: int) -> bool:
        """For a place, an other and a way, with no need to `complete` the rest."""
        return self.shot(*at).allowed if self._asked_alone[at[1]] else bool(self.allowed[at])

    def shot(self, place: int, other: int, way: int) -> Shot:
        """One of them, as a whole ruling."""
        referee, attack = self._elsewhere.referee_at(place), self._attack
        names = [self._elsewhere.model.id, self._others[other].id][:: -1 if way else 1]
        weapon = attack.return_fire if way and attack.return_fire else attack.weapon
        attack = Attack(weapon, attack.target_speed, Riders.named(referee, *names))
        return self._rules.class_for(Shot)(referee, referee.pair(*names), attack)

    def priority(self, enemies: list[Model]) -> NDArray[np.bool_]:
        """(places, others). Each of the living `enemies` must be among the others or the rivals."""
        elsewhere, columns = self._elsewhere, {model: i for i, model in enumerate(self._columns)}
        found = np.zeros((len(elsewhere), len(self._columns)), bool)
        kind = self._rules.class_for(Targets)
        if self._is_wreck or not vouches(kind, "_goes_by_priority", "_choose", "_is_in_reach"):
            for place, referee in enumerate(map(elsewhere.referee_at, range(len(elsewhere)))):
                shooter = referee.packed.by_id[elsewhere.model.id]
                picks = kind(referee, shooter, self._attack.weapon).priority
                found[place] = [model.id in picks for model in self._columns]
        else:
            chosen = np.array([columns[enemy] for enemy in enemies], np.int64)
            pairs = np.arange(found.size).reshape(found.shape)[:, chosen]
            rule = self._rules.class_for(Priority)(self._shooting, elsewhere.model, enemies, pairs)
            for holds, _ in rule.picks(targets := rule.targets):
                found[:, chosen] |= holds & targets
        return found[:, [columns[model] for model in self._others]]


def ask_shot_at(
    rules: Game,
    scene: Scene,
    source: object,
    positions: ArrayLike,
    *,
    others: Iterable[str] | None,
    facings: object,
    ranges: object,
    incoming_ranges: object,
    min_range: object,
    weapon: object,
    arc: object,
    target_speed: object,
    threads: int | None,
) -> ShotAt:
    referee, gun = Referee(rules, scene), rules.weapon(ranges, min_range, weapon).with_arc(arc)
    theirs = (
        None if incoming_ranges is None else gun.with_ranges(incoming_ranges, "incoming_ranges")
    )
    attack = Attack(gun, read_speed(target_speed), return_fire=theirs)
    elsewhere = Elsewhere.read(referee, source, positions, facings, threads)
    models, enemies = elsewhere.read_others(others), living(referee.enemies_of(elsewhere.model))
    shots, ids = Exchange(elsewhere, models, attack, enemies), tuple(model.id for model in models)
    shots.complete()
    return ShotAt(
        ids=ids,
        allowed=shots.allowed[..., 0],
        modifier=shots.modifier[..., 0],
        distance=shots.distance[..., 0],
        priority=shots.priority(enemies),
        incoming=ShotArrays(
            ids=ids, allowed=shots.allowed[..., 1], modifier=shots.modifier[..., 1]
        ),
        positions=elsewhere.positions,
        fits=elsewhere.fits,
    )
