"""Warsurge's moves. A charge is only a move into contact."""

from collections.abc import Iterator

from geom.games import (
    Action,
    Ban,
    Caution,
    Charge,
    Cost,
    Model,
    Movement,
    Pace,
    PriceList,
    Reason,
    Slows,
    Trace,
    living,
)
from geom.games.warsurge.rules import Warsurge, linked

DIFFICULT_SHARE, LEAST_LOSS = 1 / 3, 1

DIFFICULT = Reason(
    "rough", "Difficult ground takes a third off its whole move.", "4.5 Difficult Ground"
)
BOGGED = Reason("too-far", "Difficult ground leaves {source} no move.", "4.5 Difficult Ground")
CONNECTED = Reason(
    "hatch", "Going to a connected floor takes a whole movement.", "10 Special Terrain"
)
LOCKED = Reason(
    "engaged",
    "{source} is the last of its unit in contact with {by}, and may not leave the melee.",
    "4.4 Melee: Effects on Movement",
)
IMMOBILE = Reason("immobile", "{source} is Immobile, and makes no move.", "4.1 Moving Units")
APART = Reason(
    "not-coherent",
    "That leaves the unit of {source} out of coherency, unless others of it move too.",
    "4.2 Coherency",
)


@Warsurge.ruling_for(Movement)
class WarsurgeMovement(Movement):
    section = "4.1 Moving Units; 4.7 Impassable Ground"
    forbids_by_melee_alone = True
    manners = ("charge", "close-up")
    rules: Warsurge

    def ground_barred(self) -> list[str]:
        """4.8 Determining Terrain for Your Battlefield."""
        names = self.model.id, self.model.unit, self.model.side
        return [label for name, label in self.rules.impassable_to if name in names]

    def cautions(self) -> Iterator[Caution]:
        if self.rules.impassable_to:
            yield from (
                c for c in self.rules.cautions(self.referee.scene) if c.code == "unknown-id"
            )

    def prices(self) -> PriceList:
        share = max(1 - max(DIFFICULT_SHARE, LEAST_LOSS / self.allowance), 0)
        difficult = Pace(share, Slows.FLAT, DIFFICULT if share else BOGGED)
        return PriceList(
            ground={"rough": difficult},  # 4.5 Difficult Ground.
            free_step=self.model.posed_height / 2,
            step=difficult,
            ladder=Cost(per_inch=1),  # Tall terrain is impassable, unless the players agree (4.8).
            hatch=Action(CONNECTED),  # 10 Special Terrain.
        )

    def may_pass(self, other: Model) -> bool:
        return self.model.squad == other.squad

    def forbids(self) -> Iterator[Ban]:
        if "immobile" in self.model.tags:
            yield Ban(IMMOBILE)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        """Coherency is no bar, since a unit's models move one at a time."""
        referee, apart = self.referee, self._mates
        for mate in self._mates:
            if mate in apart and linked(referee.view_from(trace.end, mate)).any():
                group = referee.chain(linked, mate, apart)
                apart = [other for other in apart if other not in group]
        if apart:
            yield APART

    @property
    def _mates(self) -> list[Model]:
        return [m for m in living(self.referee.squad_of(self.model)) if m is not self.model]

    @property
    def has_rules_for_endings(self) -> bool:
        """Whether it alone keeps its unit in a melee."""
        return bool(self.engaged_with) and not any(map(self.referee.engaged_with, self._mates))

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        foes = {enemy.squad for enemy in self.engaged_with}
        if not any(enemy.squad in foes for enemy in self.enemies_touched(trace)):
            yield Ban(LOCKED, self.engaged_with[0])


@Warsurge.ruling_for(Charge)
class WarsurgeCharge(Charge):
    section = "4.3 Melee: Engaging in Close Combat"
    needs_nearest_seen = False
    forbids_by_melee_alone = True
