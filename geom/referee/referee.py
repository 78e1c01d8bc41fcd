"""Applies a game's sight, distance and contact to the models of a scene."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from geom.core.tolerances import CONTACT, KERB, LIMIT
from geom.jit.structs import Records
from geom.measure.access import Openings
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.footing import Fault, Leeway, faults_of
from geom.measure.gaps import Indices, seats_near
from geom.measure.shelter import pieces_round
from geom.measure.underfoot import PackedGround
from geom.referee.game import Game
from geom.referee.lookup import Lookup
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.positions import XY, XYZ
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.sight.ends import End, Fact
from geom.sight.facts import Outward, View, every_pair
from geom.sight.pair import Pair

Measure = Callable[[View], Fact]

_PROBES = 121


class Referee(Lookup):
    """A scene under one game's rules. It answers the small questions that rulings are made of."""

    def __init__(self, rules: Game, scene: Scene) -> None:
        super().__init__(packed_scene(scene), rules.stance)
        self.rules = rules
        self.scene = scene
        self._touching: dict[Model, list[Model]] = {}
        self._engaged: dict[Model, list[Model]] = {}

    def pair(self, source: object, target: object) -> Pair:
        return Pair(self.packed, self.rules._optics, source, target)

    def view(self, batch: BodyBatch, pairs: Indices, threads: int | None) -> View:
        """From the first of each pair to the second."""
        return Outward(batch, self.rules._optics, pairs, threads)

    def both_ways(self, batch: BodyBatch, pairs: Indices, threads: int | None) -> View:
        return View(batch, self.rules._optics, pairs, threads)

    def view_of(self, source: Model, targets: Sequence[Model]) -> View:
        """From one model to each of some others."""
        seats = self.packed.seats
        pairs = every_pair([seats[source.id]], [seats[target.id] for target in targets])
        return self.view(BodyBatch.of(self.packed), pairs, 1)

    def measure(self, fact: Measure, source: Model, targets: Sequence[Model]) -> dict[Model, Any]:
        """A fact from one model to each of some others."""
        view = self.view_of(source, targets)
        return dict(zip(targets, view.outward(fact(view)).tolist(), strict=True))

    def those(self, holds: Measure, source: Model, targets: Sequence[Model]) -> list[Model]:
        """The targets for which a condition holds."""
        return [model for model, held in self.measure(holds, source, targets).items() if held]

    def levels(self, source: Model, targets: Sequence[Model]) -> dict[Model, str]:
        """The level of sight of each."""
        found = self.measure(lambda view: self.rules._judged(view)[0], source, targets)
        return {model: self.rules.levels[level] for model, level in found.items()}

    def sees(self, source: Model, target: Model) -> bool:
        return self.rules._verdict(self.pair(source.id, target.id)).level != self.rules.levels[-1]

    def touching(self, model: Model) -> list[Model]:
        """The other models that are in contact with one."""
        if model not in self._touching:
            near = self.models_near(model, self.rules.widest_contact + 2 * LIMIT)
            self._touching[model] = near and self.those(self.rules.in_contact, model, near)
        return [*self._touching[model]]

    def models_near(self, model: Model, inches: float) -> list[Model]:
        """The others whose bases may be so near to its own in plan. Some may prove further."""
        packed, body = self.packed, self.body_of(model)
        seats = seats_near(packed.bodies, body["at"][[0, 0], :2], body["reach"][0] + inches)
        return [other for seat in seats.tolist() if (other := packed.models[seat]) is not model]

    def touching_from(self, stand_in: Records) -> list[Model]:
        """The same, for one body that stands in for a model elsewhere."""
        models, batch = self.packed.models, BodyBatch.of(self.packed).joined_by(stand_in)
        view = self.view(batch, every_pair([len(models)], range(len(models))), 1)
        touches = view.outward(self.rules.in_contact(view))
        return [m for seat, m in enumerate(models) if touches[seat] and seat != batch.seats[-1]]

    def view_from(self, stand_ins: Records, other: Model) -> View:
        """From each of some bodies to a model."""
        first, batch = len(self.packed.models), BodyBatch.of(self.packed).joined_by(stand_ins)
        rows = range(first, first + len(stand_ins))
        return self.view(batch, every_pair(rows, [self.packed.seats[other.id]]), 1)

    def touch(self, stand_ins: Records, other: Model) -> Flags:
        """Whether each of some bodies is in contact with a model."""
        view = self.view_from(stand_ins, other)
        touches: Flags = view.outward(self.rules.in_contact(view))
        return touches

    def contact_range(self, model: Model, other: Model) -> XY:
        """The widest gap at which the game has two models in contact, side by side; and a height
        from which it does not. Both are 0 if they must touch."""
        if (widest := self.rules.widest_contact) <= CONTACT:
            return 0.0, 0.0
        low, high, theirs = 0.0, widest, self.body_of(other)
        bodies = taken(self.body_of(model), np.zeros(_PROBES, np.intp))
        bodies["at"], bodies["heading"] = theirs["at"], theirs["heading"]
        for _ in range(3):
            gaps = np.linspace(low, high, _PROBES)
            apart = theirs["half_length"] + bodies["half_length"] + gaps
            bodies["at"][:, :2] = theirs["at"][:, :2] + theirs["heading"] * apart[:, None]
            view = self.view_from(bodies, other)
            last = np.flatnonzero(view.outward(self.rules.in_contact(view))[:-1]).max(initial=0)
            low, high = gaps[last : last + 2]
        gap = float(view.outward(view.horizontal)[last])
        rises = np.linspace(0, widest, _PROBES)
        bodies["at"] = theirs["at"] + rises[:, None] * (0, 0, 1)
        last = np.flatnonzero(self.touch(bodies, other)[:-1]).max(initial=0)
        return gap if gap > CONTACT + LIMIT else 0.0, float(rises[last + 1])

    def on_the_table(self, model: Model) -> Model:
        """Itself, or for a passenger, the transport that stands for it."""
        return self.packed.models[self.packed.seat(model.id)] if model.aboard else model

    def end_of(self, model: Model) -> End:
        return End(BodyBatch.of(self.packed), self.packed.seats[model.id])

    def has_back_to_a_wall(self, model: Model) -> bool:
        """Whether its base touches something over a kerb high, within 60 degrees of behind it."""
        body = self.bodies_of([model])
        body["at"][0] += (*(-2 * CONTACT * body["heading"][0]), KERB)
        body["height"] = max(model.posed_height - KERB, CONTACT)
        ground = PackedGround.of(self.packed.terrain)
        return bool(faults_of(self.packed, ground, body, Leeway())[0, 0] == Fault.CUTS_SOLID)

    @property
    def openings(self) -> Openings:
        return Openings.of(self.packed)

    def body_of(self, model: Model) -> Records:
        seat = self.packed.seats[model.id]
        return self.packed.bodies[seat : seat + 1]

    def position_of(self, model: Model) -> XYZ:
        x, y, z = self.body_of(model)["at"][0].tolist()
        return x, y, z

    def moved(self, model: Model, at: XYZ, facing: float | None = None) -> "Referee":
        """For the same table, with one model elsewhere."""
        return Referee(self.rules, self.scene.move(model.id, at=at, facing=facing))

    def bodies_of(self, models: Sequence[Model]) -> Records:
        """A copy of each one's body."""
        seats = self.packed.seats
        return taken(self.packed.bodies, np.array([seats[model.id] for model in models], np.intp))

    def pieces_round(self, body: Records, label: str) -> list[Terrain]:
        """Those of this kind or trait in whose area one body stands, or under whose roof."""
        return [piece for piece in pieces_round(self.packed, body) if piece.is_a(label)]

    def engaged_with(self, model: Model) -> list[Model]:
        """The living enemies that it is in close combat with."""
        if model not in self._engaged:
            others = dict.fromkeys([*self.touching(model), *self.rules.fights_across(self, model)])
            self._engaged[model] = [each for each in living(others) if not model.is_friend(each)]
        return [*self._engaged[model]]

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
