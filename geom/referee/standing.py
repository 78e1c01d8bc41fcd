"""Where one model may stand in one game: wherever an ordinary move of its could end."""

import numpy as np

from geom.core.lazy import lazy
from geom.jit.structs import Records
from geom.measure.footing import Fault, Leeway, faults_of
from geom.measure.gaps import Indices
from geom.measure.underfoot import Going, PackedGround
from geom.rays.bodies import NOBODY
from geom.referee.movement import Movement, Order
from geom.referee.price_list import PriceList
from geom.referee.referee import Referee
from geom.scene.models.model import Model

_NO_LEEWAY = Leeway(hovers=False)


class Standing:
    def __init__(self, referee: Referee, model: Model) -> None:
        self._referee, self._model, self._packed = referee, model, referee.packed

    @lazy
    def prices(self) -> PriceList:
        return self._movement.prices()

    @lazy
    def ground(self) -> PackedGround:
        return self._ground_for(self._movement.standing_by(self.prices))

    def faults(self, bodies: Records) -> Indices:
        """Why it may not stand as each of these bodies does. See `footing.faults_of`."""
        stance = self._packed.stance
        if stance.is_abstract or stance.is_wreck(self._model):  # A wreck lies where it stopped.
            return np.full((len(bodies), 2), (Fault.NONE, NOBODY))
        if len(bodies) == 1:  # A base that is on no piece, and needs no leeway, suits any game.
            all_barred = self._ground_for(Going(barred=self._packed.terrain.labels))
            found = faults_of(self._packed, all_barred, bodies, _NO_LEEWAY)
            if found.item(0) == Fault.NONE:
                return found
        return faults_of(self._packed, self.ground, bodies, self._movement.leeway)

    @lazy
    def _movement(self) -> Movement:
        rules = self._referee.rules
        order = Order(rules.first_turn.allowance)
        return rules.class_for(Movement)(self._referee, self._model, order)

    def _ground_for(self, going: Going) -> PackedGround:
        return PackedGround.of(self._packed.terrain, self._referee.scene.table, going)
