"""Rulings on whether a model or a unit may be set up where it is."""

import math
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import ClassVar, NamedTuple, NoReturn, cast

import numpy as np

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue, inside, no_rule, quote
from geom.measure.body_batch import Flags
from geom.measure.footing import Fault
from geom.moves.sweep.features import Bar
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.referee import disembarking
from geom.referee.answers import Caution, Reason, fact
from geom.referee.formation import Formation
from geom.referee.referee import living, named
from geom.referee.standing import Standing
from geom.referee.stops import BARS
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy
from geom.rulings.coherency import Coherency
from geom.scene.editing.patch import patched
from geom.scene.packed.floor_finding import EXACT
from geom.scene.positions import XYZ, Position, read_position

WRECKED = "wrecked"
"""The manner of passengers whose transport has been destroyed."""
EMBARK = "embark"
"""The manner of models that get into a transport from where they are."""

OUTSIDE_ZONE = Reason("outside-zone", "Not wholly in the deployment zone: {models}.", "")
_DEPLOYS = Reason("deploys", "{source} may be set up there.", "")
_STILL_ABOARD = Reason("still-aboard", "Still aboard, and not placed: {models}.", "")
_EMBARKS = Reason("embarks", "{source} may get into {transport}.", "")
_NO_SEATS = Reason("over-capacity", "{transport} has no room left for {models}.", "")
_FOREIGN = Reason("enemy-transport", "{transport} is an enemy of {models}.", "")
_HELD = Reason("engaged", "Held in a melee: {models}.", "")

Breach = tuple[Iterable[Model], Reason]
"""The models that break a rule, if any, and its reason. `{models}` in the text is filled."""


class Arrival(NamedTuple):
    """How the models come onto the table."""

    manner: str | None = None
    transport: Model | None = None
    allowance: float | None = None
    exits: tuple[XYZ, ...] = ()
    capacity: int | None = None
    minds_coherency: bool = True


class Deploy(Ruling):
    """Every model must be able to stand where it is. A game's subclass adds its `_breaches`."""

    section: ClassVar[str] = ""
    manners: ClassVar[tuple[str, ...]] = ()
    transport_section: ClassVar[str] = ""
    """Given only by a game that has transports."""
    has_exits: ClassVar[bool] = False
    removes_wrecks: ClassVar[bool] = False
    """Whether a destroyed transport leaves the table, so that its passengers may stand there."""

    def __init__(self, referee: Referee, name: str, models: list[Model], arrival: Arrival) -> None:
        super().__init__(referee)
        self._name, self._manner, self._transport = name, arrival.manner, arrival.transport
        self._allowance, self._listed = arrival.allowance, living(models)
        self._exits, self._capacity = arrival.exits, arrival.capacity
        self._minds_coherency = arrival.minds_coherency
        placed = [model for model in self._listed if model.aboard is None]
        self._formation = Formation(referee, placed, models[0].side)

    @fact
    def legal(self) -> bool:
        return not self._found

    @fact
    def misplaced(self) -> list[str]:
        """The models that break a rule, in the scene's order."""
        culprits = {model for models, _ in self._found for model in models}
        return [model.id for model in self._listed if model in culprits]

    @fact
    def reasons(self) -> list[Reason]:
        leave = _EMBARKS if self._manner == EMBARK else _DEPLOYS
        said = leave.saying(source=self._name, transport=self._transport and self._transport.id)
        found = [reason for _, reason in self._found] or [said]
        section = self.transport_section if self._transport else self.section
        return [reason._replace(section=reason.section or section) for reason in found]

    @fact
    def warnings(self) -> list[Caution]:
        return list(self._cautions())

    def __str__(self) -> str:
        what = "embark" if self._manner == EMBARK else "be set up there"
        return f"{self._name} {'may' if self.legal else 'may not'} {what}"

    # What a game says.

    def _breaches(self) -> Iterator[Breach]:
        yield self._formation.outside_its_zone(), OUTSIDE_ZONE

    @property
    def _needs_a_zone(self) -> bool:
        """Whether this way of arriving is judged by the side's own zone."""
        return self._manner is None and self._transport is None

    def _cautions(self) -> Iterator[Caution]:
        if self._needs_a_zone and not self._formation.zones:
            remedy = "Add a region of kind deployment."
            yield Caution("no-zone", f"{self._name} has no zone, so none is checked. {remedy}")

    def _seats(self, passenger: Model) -> float:
        """How much of a transport's capacity it takes."""
        return 1

    def _is_held(self, model: Model, transport: Model) -> bool:
        """Whether a melee keeps it from embarking."""
        return bool({*self._referee.engaged_with(model)} - {transport})

    # What it may use.

    @property
    def _still_aboard(self) -> Breach:
        return [model for model in self._listed if model.aboard], _STILL_ABOARD

    def _kept_out_of(self, transport: Model) -> Iterator[Breach]:
        """What bars embarking in any game: a full transport, an enemy's, a wreck or a melee."""
        referee, models = self._referee, self._formation.models
        elsewhere = [m for m in self._listed if m.aboard not in (None, transport.id)]
        yield elsewhere if models else self._listed, _STILL_ABOARD
        aboard = [m for m in living(referee.packed.listed) if m.aboard == transport.id]
        capacity = math.inf if self._capacity is None else self._capacity
        room = capacity - sum(map(self._seats, aboard))
        taken = zip(models, accumulate(map(self._seats, models)), strict=True)
        yield [m for m, seats in taken if seats > room or "casualty" in transport.tags], _NO_SEATS
        yield [m for m in models if transport.side and not m.is_friend(transport)], _FOREIGN
        yield [m for m in models if self._is_held(m, transport)], _HELD

    def _stranded(self) -> list[Model]:
        """Those that are out of coherency with their unit."""
        if not (self._minds_coherency and (models := self._formation.models)):
            return []
        ruling = self._rules.required(Coherency, "coherency")
        stranded = ruling(self._referee, self._referee.squad_of(models[0])).stranded
        return [model for model in models if model.id in stranded]

    def _cannot_walk_out(self, transport: Model, rules: Game) -> list[Model]:
        """Those that no legal move of the allowance gets from the hull to where they are."""
        if (inches := self._allowance) is None:
            raise MissingValue('"allowance" is missing. Give how far the passengers may move.')
        models, referee = self._formation.models, Referee(rules, self._referee.scene)
        return [m for m in models if not disembarking.can_walk_out(referee, m, transport, inches)]

    def _astray_from(self, wreck: Model) -> list[Model]:
        """Those neither in its footprint, nor packed round that once it is full."""
        return disembarking.astray_from_wreck(self._referee, self._formation.models, wreck)

    # The rest.

    @lazy
    def _found(self) -> list[tuple[list[Model], Reason]]:
        breaches = [(list(models), reason) for models, reason in self._breaches()]
        transport = self._transport and self._transport.id
        said = [(m, why.saying(models=named(m), transport=transport)) for m, why in breaches if m]
        return [*self._cannot_stand(), *said]

    def _cannot_stand(self) -> Iterator[tuple[list[Model], Reason]]:
        referee = self._referee
        for model in self._formation.models:
            fault, thing = Standing(referee, model).faults(referee.body_of(model))[0].tolist()
            if fault != Fault.NONE:
                by = None if thing == NOBODY else referee.packed.things[thing].id
                yield [model], BARS[Bar(fault)].saying(source=model.id, by=by)


class _ReadsTheScene(Exception):
    """A rule has asked the referee, who knows only where the model is now."""


class _NoReferee:
    def __getattr__(self, name: str) -> NoReturn:
        raise _ReadsTheScene


def read_manner(ruling: type[Deploy], manner: object) -> str:
    with inside("manner"):
        return parsing.one_of("manner of deploying", ruling.manners)(manner)


def may_deploy_at(referee: Referee, model: Model, manner: str, places: Floats) -> Flags:
    """(n,): whether `deploy` would accept a model at each of (n, 3) places, coherency aside.

    The game's rules judge a formation of stand-ins, one at each place. If a rule goes beyond that
    formation to the referee, each place needs a scene of its own.
    """
    kind, arrival = referee.rules.class_for(Deploy), Arrival(manner, minds_coherency=False)
    if not (living([model]) and len(places)):
        return np.ones(len(places), bool)
    bodies = referee.packed.at_each(referee.packed.seats[model.id], places, EXACT)
    copies = [model.moved(Position(*at)) for at in places.tolist()]
    ruling = kind(referee, model.id, [model], arrival)
    ruling._formation = Formation(referee, copies, model.side, bodies)
    ruling._referee = cast(Referee, _NoReferee())
    try:
        caught = {each for models, _ in ruling._breaches() for each in models}
    except _ReadsTheScene:
        referees = (referee.moved(model, at) for at in places.tolist())
        rulings = (kind(r, model.id, [r.packed.by_id[model.id]], arrival) for r in referees)
        return np.array([each.legal for each in rulings])
    can_stand = Standing(referee, model).faults(bodies)[:, 0] == Fault.NONE
    return np.asarray(can_stand & [model not in caught and each not in caught for each in copies])


def _read_arrival(
    ruling: type[Deploy], referee: Referee, manner: object, transport: object, allowance: object
) -> Arrival:
    how = None if manner is None else read_manner(ruling, manner)
    with inside("allowance"):
        inches = None if allowance is None else parsing.size(allowance)
    if transport is None:
        if how in (WRECKED, EMBARK) or inches:
            raise MissingValue('"transport" is missing. Name the model that carries them.')
        return Arrival(how)
    if not ruling.transport_section:
        raise no_rule(referee.rules.title, "transport")
    if how not in (None, WRECKED, EMBARK):
        raise BadValue(f"{quote(how)} is no way out of a transport. Leave one out.", "manner")
    return Arrival(how, referee.model(transport, "transport"), inches)


def ask_deploy(
    rules: Game,
    scene: Scene,
    source: object,
    *,
    manner: object,
    transport: object,
    allowance: object,
    exits: object,
    capacity: object,
) -> Deploy:
    ruling, referee = rules.required(Deploy, "deploy"), Referee(rules, scene)
    arrival = _read_arrival(ruling, referee, manner, transport, allowance)
    with inside("capacity"):
        if capacity is not None and arrival.manner != EMBARK:
            raise BadValue("that is for getting in. Give manner: embark, or leave it out.")
        arrival = arrival._replace(capacity=None if capacity is None else parsing.count(capacity))
    if exits is not None and not ruling.has_exits:
        raise no_rule(rules.title, "exits")
    with inside("exits"):
        spots = () if exits is None else parsing.listed(exits, "[[x, y], [x, y], ...]")
        spots = [spots] if spots and parsing.is_single(spots[0]) else spots
        arrival = arrival._replace(exits=tuple(scene.position(read_position(s)) for s in spots))
    if (wreck := arrival.transport) and arrival.manner == WRECKED and ruling.removes_wrecks:
        gone = {wreck.id: {"tags": [*wreck.tags, "casualty"]}}
        referee = Referee(rules, patched(scene, {"models": gone}))
        arrival = arrival._replace(transport=referee.packed.by_id[wreck.id])
    unit = referee.whole_unit(source, "source")
    name = parsing.text(source)
    models = [model for model in unit if model.id == name] or unit
    if arrival.transport in models:
        raise BadValue(f"{quote(transport)} cannot get out of itself. Name another.", "transport")
    return ruling(referee, name, models, arrival)
