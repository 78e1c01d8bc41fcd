"""Warsurge's moves. A charge is only a move into contact."""

from collections.abc import Iterator

from geom.games import (
    Action,
    BadValue,
    Ban,
    Charge,
    Cost,
    Model,
    Movement,
    Pace,
    PriceList,
    Reason,
    Slows,
    Trace,
    lazy,
    living,
    quote,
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
_CLOSING_UP = "4.2 Coherency; 4.4 Melee: Effects on Movement"
NO_GAP = Reason("no-gap", "Casualties have left {source} no gap to close.", _CLOSING_UP)
STILL_APART = Reason("not-coherent", "{source} must end in coherency with its unit.", _CLOSING_UP)
OUT_OF_CONTACT = Reason("no-contact", "{source} must end in contact with an enemy.", _CLOSING_UP)


@Warsurge.ruling_for(Movement)
class WarsurgeMovement(Movement):
    section = "4.1 Moving Units; 4.7 Impassable Ground"
    manners = ("charge", "close-up")
    rules: Warsurge

    def ground_barred(self) -> list[str]:
        """4.8 Determining Terrain for Your Battlefield."""
        agreed, models = self.rules.impassable_to, self.referee.packed.listed
        for name, _ in agreed:
            if not any(name in (model.id, model.unit, model.side) for model in models):
                problem = f"there is no side, unit or model {quote(name)}. Name one that is here."
                raise BadValue(problem, "options", "impassable_to")
        model = self.model
        return [label for name, label in agreed if name in (model.id, model.unit, model.side)]

    def prices(self) -> PriceList:
        if self._closes_up:  # It is placed, and does not move.
            return PriceList(ladder=Cost(per_inch=1))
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
        if self._closes_up and not (self.model.id in self._stranded or self._has_lost_contact):
            yield Ban(NO_GAP)
        elif "immobile" in self.model.tags and not self._closes_up:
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
        return self._closes_up or self._holds_the_melee

    @property
    def _closes_up(self) -> bool:
        return self.manner == "close-up"

    @lazy
    def _stranded(self) -> list[str]:
        return self.rules.coherency(self.referee.scene, self.model.id).stranded

    @lazy
    def _has_lost_contact(self) -> bool:
        """Whether its unit is in a melee only by way of casualties, on either side."""
        referee, squad = self.referee, self.referee.squad_of(self.model)
        was_in_contact = any(self.is_enemy(m) for mate in squad for m in referee.touching(mate))
        return was_in_contact and not any(map(referee.engaged_with, living(squad)))

    @lazy
    def _holds_the_melee(self) -> bool:
        """Whether it alone keeps its unit in one."""
        return bool(self.engaged_with) and not any(map(self.referee.engaged_with, self._mates))

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        if self._closes_up:
            yield from self._unless_closed_up(trace)
        if self._holds_the_melee:
            yield from self._unless_still_in_contact(trace)

    def _unless_closed_up(self, trace: Trace) -> Iterator[Ban]:
        mates = [mate for mate in self._mates if mate.id not in self._stranded]
        if mates and not any(linked(self.referee.view_from(trace.end, m)).any() for m in mates):
            yield Ban(STILL_APART)
        if self.model.id not in self._stranded and not self.enemies_touched(trace):
            yield Ban(OUT_OF_CONTACT)

    def _unless_still_in_contact(self, trace: Trace) -> Iterator[Ban]:
        foes = {enemy.squad for enemy in self.engaged_with}
        if not any(enemy.squad in foes for enemy in self.enemies_touched(trace)):
            yield Ban(LOCKED, self.engaged_with[0])


@Warsurge.ruling_for(Charge)
class WarsurgeCharge(Charge):
    section = "4.3 Melee: Engaging in Close Combat"
    needs_nearest_seen = False
