"""Warzone's command distance."""

from geom.games import (
    Coherency,
    Fact,
    Model,
    Reason,
    View,
    either,
    within,
)
from geom.games.warzone import buildings
from geom.games.warzone.rules import Warzone

COMMAND_DISTANCE = 6


@Warzone.ruling_for(Coherency)
class CommandDistance(Coherency):
    _rules: Warzone
    rule = Reason(
        "command-distance",
        "Each model must be within 6 in of the leader; across an opening, both within 3 in of it.",
        "Squad Leaders and Command Distance",
    )

    def _together(self) -> list[Model]:
        return self._referee.those(self._link, self._leader, self._members)

    def _deputy(self) -> Model:
        """The model nearest to where the leader fell."""
        fallen = next((model for model in self._unit if "leader" in model.tags), None)
        if fallen is None:
            return super()._deputy()
        apart = self._referee.measure(self._rules.distance, fallen, self._members)
        return min(self._members, key=apart.__getitem__)

    @property
    def _goes_by_links(self) -> bool:
        has_lost_its_leader = any({"leader", "casualty"} <= model.tags for model in self._unit)
        return super()._goes_by_links and not has_lost_its_leader

    def _anchors(self) -> list[Model]:
        return [self._leader]

    def _link(self, view: View) -> Fact:
        is_near = within(self._rules.distance(view), COMMAND_DISTANCE)
        if not self._rules.buildings:
            return is_near
        return either(view.source.room == view.target.room, is_near, buildings.in_command(view))
