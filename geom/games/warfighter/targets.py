"""Warfighter's targets, and what else follows from the cards that the two sides are on."""

from typing import Any

from geom.games import Caution, Model, Targets, fact
from geom.games.warfighter.attacks import bars
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.rules import Warfighter
from geom.games.warfighter.track import Track


@Warfighter.ruling_for(Targets)
class WarfighterTargets(Targets):
    """Its own fields take the source's side to be the soldiers."""

    _rules: Warfighter

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._track = track = Track(self._referee)
        track.location(self._shooter, "source")
        self._path = MissionPath(track, self._rules.mission)
        self._soldiers = set(track.friends_of(self._shooter).values())
        self._hostiles = track.enemies_of(self._shooter)

    @fact
    def search(self) -> dict[str, int]:
        """What each hostile that has Search values adds to the Noise (Adjust Noise Counter)."""
        ratings = {self._track.named("search", name): each for name, each in self._rules.search}
        return {
            hostile.id: search_value(ratings[hostile], {abs(at - own) for own in self._soldiers})
            for hostile, at in self._hostiles.items()
            if hostile in ratings
        }

    @fact
    def noise(self) -> int:
        """All their Search, less the Activity of the right-most card in play."""
        return sum(self.search.values()) - (self._track.cards[self._path.right_most].activity or 0)

    @fact
    def reinforced(self) -> list[int]:
        """The cards for which a hostile is drawn (Reinforcement Draw)."""
        return [*filter(self._is_reinforced, self._track.cards)]

    @fact
    def overrun(self) -> list[int]:
        """The cards whose hostiles lose the Mission, if the Soldier Turn ends now."""
        held = sorted(set(self._hostiles.values()))
        if self._rules.mission == "holding-action":
            return [at for at in held if at == self._path.objective]
        return held if self._rules.mission == "hold-the-line" else []

    @fact
    def warnings(self) -> list[Caution]:
        """The warnings from its sight of each enemy, and of what the scene leaves out."""
        rules, scene = self._rules, self._referee.scene
        sights = [rules.sight(scene, self._shooter.id, enemy.id) for enemy in self._enemies]
        found = [caution for sight in sights for caution in sight.warnings]
        if rules.search and (card := self._track.cards[self._path.right_most]).activity is None:
            found.append(Caution("no-activity", f"{card.id} has no activity, and counts as 0."))
        if rules.mission == "holding-action":
            found += self._path.assumptions()
        return list(dict.fromkeys(found))

    def _is_reinforced(self, location: int) -> bool:
        path, mission, card = self._path, self._rules.mission, self._track.cards[location]
        is_goal = mission == "escape" and location == path.mission
        if is_goal or not path.is_in_play(location) or card.reinforce == "never":
            return False
        is_always = card.reinforce == "always" or mission == "hold-the-line"
        return is_always or location in self._soldiers

    def _is_in_reach(self, enemy: Model) -> bool:
        traits = self._weapon.traits
        is_too_far = traits and self._distance[enemy]
        is_barred = any(bars(self._rules, self._track, self._shooter, enemy, traits))
        return not is_too_far and not is_barred and super()._is_in_reach(enemy)


def search_value(ratings: tuple[int, ...], ranges: set[int]) -> int:
    """The highest rating at a range that has a soldier; or the lowest, if that is negative."""
    values = [rating for at, rating in enumerate(ratings) if at in ranges] or [0]
    return min(values) if min(values) < 0 else max(values)
