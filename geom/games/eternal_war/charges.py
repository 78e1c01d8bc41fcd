"""Eternal War's charges and dive attacks."""

from collections.abc import Iterator

from geom.core.tolerances import CONTACT
from geom.games import within
from geom.games.eternal_war.rules import HEIGHT_BAND, EternalWar, height_band
from geom.jit.structs import Records
from geom.measure.body_batch import Flags
from geom.referee.answers import Caution, Reason, fact
from geom.rulings.charge import Charge
from geom.scene.models.model import Model

CROWD = 4
HOVERING = 1
"""The band from which a flyer fights those on the ground."""

CROWDED = Reason(
    "crowded", "There is no room for {source} to fight {target}.", "Size and Close Combat"
)
NO_AIRCRAFT = Reason(
    "cannot-charge", "A flying vehicle may not charge.", "Flying Models: Close Combat"
)
OTHER_BAND = Reason(
    "cannot-charge",
    "{source} must be in the band of {target}, or fly one above it.",
    "Dive Attacks",
)
DIVE = Reason("dive", "{source} dives from the band above.", "Dive Attacks")
NEEDS_WEAPON = Caution("needs-weapon", "A vehicle may charge only if it has a close combat weapon.")


@EternalWar.ruling_for(Charge)
class EternalWarCharge(Charge):
    section = "Charge"
    goes_round = False

    @fact
    def reasons(self) -> list[Reason]:
        own = Charge.reasons.compute(self)
        return [*own, self._say(DIVE)] if self._movement.flies and self._bands_above == 1 else own

    @fact
    def warnings(self) -> list[Caution]:
        own = Charge.warnings.compute(self)
        return [*own, NEEDS_WEAPON] if self._movement.is_vehicle else own

    def _may_pass_over(self, enemy: Model) -> bool:
        return bool(self._referee.engaged_with(enemy))

    def _forbids(self) -> Iterator[Reason]:
        attackers = {self._model, *self._referee.engaged_with(self._target)}
        if sum(model.size for model in attackers) > CROWD * self._target.size:
            yield CROWDED
        if self._model.propulsion == "flying":
            yield NO_AIRCRAFT
        if self._has_flyer and self._bands_above not in ((0, 1) if self._movement.flies else (0,)):
            yield OTHER_BAND

    def _touches(self, bodies: Records) -> Flags:
        """A flyer fights in plan, with those in its band. Hovering, that includes the ground."""
        if not self._has_flyer:
            return super()._touches(bodies)
        view = self._referee.view_from(bodies, self._target)
        touches: Flags = view.outward(within(view.horizontal, CONTACT))
        return touches

    @property
    def _altitude(self) -> float | None:
        return HEIGHT_BAND * self._bands[1] if self._movement.flies else None

    @property
    def _has_flyer(self) -> bool:
        return "airborne" in self._model.tags | self._target.tags

    @property
    def _bands(self) -> list[int]:
        pair = self._referee.pair(self._model.id, self._target.id)
        return [max(int(height_band(end)), HOVERING) for end in (pair.source, pair.target)]

    @property
    def _bands_above(self) -> int:
        return self._bands[0] - self._bands[1]
