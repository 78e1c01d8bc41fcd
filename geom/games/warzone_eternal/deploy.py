"""Warzone Eternal's deployment."""

from collections.abc import Iterator

from geom.games import Breach, Deploy, Reason
from geom.games.warzone_eternal.rules import WarzoneEternal

TOUCHES_ENEMY = Reason("touches-enemy", "In base contact with an enemy: {models}.", "")
TOUCHES_OBJECTIVE = Reason("touches-objective", "In base contact with an objective: {models}.", "")
MID_CLIMB = Reason(
    "cannot-stand", "Only a climb may end part of the way up a wall: {models}.", "Unit Placement"
)


@WarzoneEternal.ruling_for(Deploy)
class WarzoneEternalDeploy(Deploy):
    section = "Deploy Forces"
    manners = ("alternative",)

    def _breaches(self) -> Iterator[Breach]:
        if self._manner is None:  # An ability may free it of its zone (Alternative Deployment).
            yield from super()._breaches()
        yield self._formation.hanging(), MID_CLIMB
        yield self._formation.for_any_enemy(self._rules.in_contact), TOUCHES_ENEMY
        yield self._formation.touching_an_objective(), TOUCHES_OBJECTIVE
