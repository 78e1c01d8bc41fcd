"""Rulings on range."""

from geom.referee.answers import Caution, Reason, fact
from geom.referee.arguments import ModelOrSpot, Ranges
from geom.rulings import Game, Pair, PairRuling, Referee, Scene, Weapon, question


class Range(PairRuling):
    def __init__(self, referee: Referee, pair: Pair, weapon: Weapon) -> None:
        super().__init__(referee, pair)
        self._weapon = weapon

    @fact
    def distance(self) -> float:
        """By the game's own way of measuring."""
        return float(self._rules.distance(self._pair))

    @fact
    def horizontal(self) -> float:
        """The gap between the bases in plan."""
        return float(self._pair.horizontal)

    @fact
    def vertical(self) -> float:
        """The difference in height between the bases."""
        return float(self._pair.vertical)

    @fact
    def contact(self) -> bool:
        return bool(self._rules.in_contact(self._pair))

    @fact
    def range_band(self) -> str | None:
        """The nearest band that reaches. None if none does, or if no bands are known."""
        if self._rules.contact_band and self.contact:
            return self._rules.contact_band
        return self._weapon.band_at(self.distance)

    @fact
    def reasons(self) -> list[Reason]:
        return [self._say(self._rules.measuring)]

    @fact
    def warnings(self) -> list[Caution]:
        return []

    def __str__(self) -> str:
        band = f", {self.range_band or 'out of'} range" if self._weapon.bands else ""
        measure = f"{self.distance:.4g} {self._rules.measured_in}"
        return f"{self._heading()}: {measure}{', in contact' if self.contact else band}"


@question(example={"source": "marine", "target": "legionnaire"}, is_quick=True)
def ask_range(
    rules: Game, scene: Scene, source: ModelOrSpot, target: ModelOrSpot, *, ranges: Ranges = None
) -> Range:
    """How far it is from the source to the target, and in which band."""
    referee = Referee(rules, scene)
    return rules.class_for(Range)(referee, referee.pair(source, target), rules.weapon(ranges))
