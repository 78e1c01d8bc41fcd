"""How a Warsurge unit closes the gaps that its casualties leave."""

import math
from collections.abc import Iterator
from typing import Any

from geom.games import (
    Ban,
    Flying,
    Leeway,
    Model,
    PriceList,
    Reach,
    Reason,
    Referee,
    Route,
    Trace,
    lazy,
    living,
    within,
)
from geom.games.warsurge.moves import WarsurgeMovement
from geom.games.warsurge.rules import linked

CELL, LEEWAY = 0.5, 0.25
"""The least distance is looked for on this grid, and a placing may be so much longer."""
PAST_A_MODEL = 4

NO_GAP = Reason("no-gap", "Casualties have left {source} no gap to close.", "")
STILL_APART = Reason("not-coherent", "{source} must end in coherency with its unit.", "")
OUT_OF_CONTACT = Reason("no-contact", "{source} must end in contact with an enemy.", "")
NOT_LEAST = Reason("not-least", "{source} could close the gap in a shorter distance.", "")


class ClosingUp(WarsurgeMovement):
    """After casualties, a model is put the least distance that closes the gap. It does not move,
    so neither walls, models nor the ground hinder it."""

    section = "4.2 Coherency; 4.4 Melee: Effects on Movement"
    _is_least = True

    def __init__(self, referee: Referee, model: Model, order: Any) -> None:
        """No distance is too far, so its allowance takes it past any of its unit."""
        apart = referee.measure(lambda view: view.straight, model, referee.squad_of(model))
        inches = max(apart.values()) + PAST_A_MODEL
        super().__init__(referee, model, order._replace(allowance=inches, actions=1))

    @lazy
    def flies(self) -> bool:
        return True

    @property
    def leeway(self) -> Leeway:
        return super().leeway._replace(hovers="airborne" in self.model.tags)

    def prices(self) -> PriceList:
        return PriceList(flying=Flying(through=True))

    def may_pass(self, other: Model) -> bool:
        return True

    def forbids(self) -> Iterator[Ban]:
        if not (self.model.id in self._stranded or self._has_lost_contact):
            yield Ban(NO_GAP)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        yield from ()

    @property
    def has_rules_for_endings(self) -> bool:
        return True

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        mates = [mate for mate in self._mates if mate.id not in self._stranded]
        if mates and not any(linked(self.referee.view_from(trace.end, m)).any() for m in mates):
            yield Ban(STILL_APART)
        elif self.model.id not in self._stranded and not self.enemies_touched(trace):
            yield Ban(OUT_OF_CONTACT)
        elif self._is_least and not within(trace.cost, self._least + LEEWAY):
            yield Ban(NOT_LEAST)

    @lazy
    def _least(self) -> float:
        """The distance to the nearest place that would do."""
        free = ClosingUp(self.referee, self.model, self.order)
        free._is_least = False
        if self.model.id in self._stranded:
            return float(min(Reach(free, CELL).cost, default=math.inf))
        near = self.referee.models_near(self.model, self.allowance)
        routes = [Route.to(free, enemy.id) for enemy in self.enemies if enemy in near]
        return min((route.cost for route in routes if route.legal), default=math.inf)

    @lazy
    def _stranded(self) -> list[str]:
        return self.rules.coherency(self.referee.scene, self.model.id).stranded

    @lazy
    def _has_lost_contact(self) -> bool:
        """Whether its unit is in a melee only by way of casualties, on either side."""
        referee, squad = self.referee, self.referee.squad_of(self.model)
        was_in_contact = any(self.is_enemy(m) for mate in squad for m in referee.touching(mate))
        return was_in_contact and not any(map(referee.engaged_with, living(squad)))


WarsurgeMovement.by_manner = {"close-up": ClosingUp}
