"""Warsurge's deployment, and getting out of a transport."""

from collections.abc import Iterator
from dataclasses import replace

from geom.games import Breach, Deploy, Model, Reason, living
from geom.games.warsurge.rules import Warsurge

_LEAVING, _WRECKS = "6.3 Disembarking Passengers", "6.6 Transport Casualty and Passengers"
_BOARDING = "6.2 Transport Movement and Embarking"
STRANDED = Reason("not-coherent", "Out of coherency: {models}.", "4.2 Coherency")
TOO_FAR = Reason("far-from-transport", "No move from {transport} gets so far: {models}.", _LEAVING)
NO_CONTACT = Reason(
    "far-from-transport",
    "None of the unit of {models} is in contact with {transport}.",
    _BOARDING,
)
IMMOBILE = Reason("immobile", "Immobile, and may leave only a wreck: {models}.", _LEAVING)
NO_MOVE = Reason("immobile", "Immobile, and it takes Movement to embark: {models}.", _BOARDING)
ASTRAY = Reason(
    "far-from-transport",
    "Neither where {transport} stood, nor packed round that once it is full: {models}.",
    _WRECKS,
)


@Warsurge.ruling_for(Deploy)
class WarsurgeDeploy(Deploy):
    _rules: Warsurge
    section = "3.6 Deployment"
    manners = ("wrecked", "embark")
    transport_section = f"{_BOARDING}; {_LEAVING}"
    removes_wrecks = True

    def _breaches(self) -> Iterator[Breach]:
        if self._transport and self._manner == "embark":
            yield from self._into(self._transport)
            return
        if not self._transport:
            yield from super()._breaches()
        elif self._manner == "wrecked":
            yield self._still_aboard
            yield self._astray_from(self._transport), ASTRAY
        else:
            yield self._still_aboard
            yield [model for model in self._formation.models if "immobile" in model.tags], IMMOBILE
            rules = self._rules_out_of(self._transport)
            yield self._cannot_walk_out(self._transport, rules), TOO_FAR
        yield self._stranded(), STRANDED

    def _rules_out_of(self, transport: Model) -> Warsurge:
        """Troops may land from a boat, though they could not stand in the water round it."""
        hull = self._referee.pair(transport.id, transport.id).source
        agreed = [each for each in self._rules.impassable_to if not hull.partly_within(each[1])]
        return replace(self._rules, impassable_to=tuple(agreed))

    def _into(self, transport: Model) -> Iterator[Breach]:
        """One model in contact takes all its unit aboard."""
        referee, models = self._referee, self._formation.models
        squads = {model.squad for model in living(referee.touching(transport))}
        yield [model for model in models if model.squad not in squads], NO_CONTACT
        yield [model for model in models if "immobile" in model.tags], NO_MOVE
        yield from self._kept_out_of(transport)

    def _is_held(self, model: Model, transport: Model) -> bool:
        return bool(self._rules.engaged_squads(self._referee, model) - {transport.squad})
