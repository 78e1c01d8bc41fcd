"""Warsurge leaves templates to its book of Perks, so every size comes from the caller."""

from geom.games import Deviation, Effect, Reason
from geom.games.warsurge.rules import Warsurge


@Warsurge.ruling_for(Effect)
class PlainTemplate(Effect):
    rules: Warsurge
    rule = Reason("touched", "It hits each base that it touches, at any height.", "")

    @property
    def counts_casualties(self) -> bool:
        """Until they are removed, they count towards the Attack Dice (5.15)."""
        return not self.rules.advanced


@Warsurge.ruling_for(Deviation)
class ScatterArrow(Deviation):
    rule = Reason(
        "scatter",
        "It goes the way of the arrow, if it is given a distance to go.",
        "1.4 Dice Terminology",
    )
