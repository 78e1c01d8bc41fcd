"""Where one model may stand in one game: wherever an ordinary move of its could end."""

from geom.jit.structs import Records
from geom.measure.footing import faults_of
from geom.measure.gaps import Indices
from geom.measure.underfoot import PackedGround
from geom.referee.movement import Movement, Order
from geom.referee.referee import Referee
from geom.scene.models.model import Model


class Standing:
    def __init__(self, referee: Referee, model: Model) -> None:
        rules, self._packed = referee.rules, referee.packed
        movement = rules.class_for(Movement)(referee, model, Order(rules.first_turn.allowance))
        self._leeway, going = movement.leeway, movement.standing_by(movement.prices())
        self.ground = PackedGround.of(self._packed.terrain, referee.scene.table, going)

    def faults(self, bodies: Records) -> Indices:
        """Why it may not stand as each of these bodies does. See `footing.faults_of`."""
        return faults_of(self._packed, self.ground, bodies, self._leeway)
