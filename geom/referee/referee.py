"""Applies a game's sight, distance and contact to the models of a scene."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from geom.core.tolerances import CONTACT, FARTHEST, LIMIT
from geom.jit.structs import Records
from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.referee.game import Game
from geom.referee.lookup import Lookup
from geom.scene.models.model import Model
from geom.scene.packed.blockers import Blockers
from geom.scene.scene import Scene, packed_scene
from geom.sight.ends import Fact
from geom.sight.facts import Outward, View, every_pair
from geom.sight.lines import hits
from geom.sight.pair import Pair

Measure = Callable[[View], Fact]


class Referee(Lookup):
    """A scene under one game's rules. It answers the small questions that rulings are made of."""

    def __init__(self, rules: Game, scene: Scene) -> None:
        super().__init__(packed_scene(scene).under(rules.stance))
        self.rules = rules
        self.scene = scene

    def pair(self, source: object, target: object) -> Pair:
        return Pair(self.packed, self.rules._optics, source, target)

    def view(self, batch: BodyBatch, pairs: Indices, threads: int | None) -> View:
        """From the first of each pair to the second."""
        return Outward(batch, self.rules._optics, pairs, threads)

    def both_ways(self, batch: BodyBatch, pairs: Indices, threads: int | None) -> View:
        return View(batch, self.rules._optics, pairs, threads)

    def measure(self, fact: Measure, source: Model, targets: Sequence[Model]) -> dict[Model, Any]:
        """A fact from one model to each of some others."""
        seats = self.packed.seats
        pairs = every_pair([seats[source.id]], [seats[target.id] for target in targets])
        view = self.view(BodyBatch.of(self.packed), pairs, 1)
        return dict(zip(targets, view.outward(fact(view)).tolist(), strict=True))

    def those(self, holds: Measure, source: Model, targets: Sequence[Model]) -> list[Model]:
        """The targets for which a condition holds."""
        return [model for model, held in self.measure(holds, source, targets).items() if held]

    def levels(self, source: Model, targets: Sequence[Model]) -> dict[Model, str]:
        """The level of sight of each."""
        found = self.measure(lambda view: self.rules._judged(view)[0], source, targets)
        return {model: self.rules.levels[level] for model, level in found.items()}

    def touching(self, model: Model) -> list[Model]:
        """The other models that are in contact with one."""
        near = self.packed.index.near(model.bounds, CONTACT + LIMIT)
        return self.those(self.rules.in_contact, model, [m for m in near if m is not model])

    def touching_from(self, stand_in: Records) -> list[Model]:
        """The same, for one body that stands in for a model elsewhere."""
        models, batch = self.packed.models, BodyBatch.of(self.packed).joined_by(stand_in)
        view = self.view(batch, every_pair([len(models)], range(len(models))), 1)
        touches = view.outward(self.rules.in_contact(view))
        return [m for seat, m in enumerate(models) if touches[seat] and seat != batch.seats[-1]]

    def is_inside(self, model: Model, label: str) -> bool:
        """Whether it stands in the area of a piece of this kind or trait, or under its roof."""
        who = self.pair(model.id, model.id).source
        x, y, _ = who.middle
        above = hits(
            self.packed, self.packed.caster(Blockers(models=False)), who.middle, (x, y, FARTHEST)
        )
        return bool(who.stands_in(label)) or any(
            self.scene.terrain[hit.id].is_a(label) for hit in above
        )

    def engaged_with(self, model: Model) -> list[Model]:
        """The living enemies that it touches."""
        return [other for other in living(self.touching(model)) if not model.is_friend(other)]

    def chain(self, link: Measure, first: Model, models: Sequence[Model]) -> list[Model]:
        """The models that one is linked to, directly or through others; itself first."""
        chain = [first]
        for model in chain:
            chain += self.those(link, model, [other for other in models if other not in chain])
        return chain


def living(models: Iterable[Model]) -> list[Model]:
    return [model for model in models if "casualty" not in model.tags]


def named(things: Iterable[Any]) -> str:
    return ", ".join(thing.id for thing in things)
