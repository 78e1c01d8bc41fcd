"""Rulings on whether a model may stand where it is."""

from geom.core.tolerances import CONTACT
from geom.measure.footing import Fault, supports_of
from geom.moves.sweep.features import Bar
from geom.rays.bodies import NOBODY
from geom.referee.answers import Reason, fact
from geom.referee.movement import Movement
from geom.referee.standing import Standing
from geom.referee.stops import BARS
from geom.rulings import Game, Model, Referee, Ruling, Scene
from geom.scene.positions import XYZ

_STANDS = Reason("stands", "{source} may stand there.", "")


class Stand(Ruling):
    def __init__(self, referee: Referee, model: Model) -> None:
        super().__init__(referee)
        self._model, self._body = model, referee.body_of(model)
        self._fault, self._thing = Standing(referee, model).faults(self._body)[0].tolist()

    @fact
    def legal(self) -> bool:
        return bool(self._fault == Fault.NONE)

    @fact
    def at(self) -> XYZ:
        x, y, z = self._body["at"][0].tolist()
        return x, y, z

    @fact
    def rests_on(self) -> str | None:
        """The piece under it. None if that is the table, or if it is in the air."""
        terrain = self._referee.packed.terrain
        solid = supports_of(terrain, self._body)[0] if self.at[2] > CONTACT else NOBODY
        return None if solid == NOBODY else terrain.solid_pieces[solid].id

    @fact
    def stopped_by(self) -> str | None:
        return None if self._thing == NOBODY else self._referee.packed.things[self._thing].id

    @fact
    def reasons(self) -> list[Reason]:
        reason = _STANDS if self.legal else BARS[Bar(self._fault)]
        said = reason.saying(source=self._model.id, by=self.stopped_by)
        return [said._replace(section=self._rules.class_for(Movement).section)]

    def __str__(self) -> str:
        (x, y, z), outcome = self.at, "may" if self.legal else "may not"
        return f"{self._model.id} {outcome} stand at ({x:.4g}, {y:.4g}, {z:.4g})"


def ask_stand(rules: Game, scene: Scene, source: object) -> Stand:
    referee = Referee(rules, scene)
    return rules.class_for(Stand)(referee, referee.model(source, "source"))
