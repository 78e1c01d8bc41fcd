"""Who is in play, and who is in melee, in Warsurge."""

from typing import TYPE_CHECKING, cast

from geom.referee.referee import Referee, living
from geom.scene.models.model import Model

if TYPE_CHECKING:
    from geom.games.warsurge.rules import Warsurge


def keeps_casualties(referee: Referee) -> bool:
    """Casualties stay until the Attack Phase ends, but in Advanced games go at once (5.15)."""
    return not cast("Warsurge", referee.rules).advanced


def in_play(referee: Referee, models: list[Model]) -> list[Model]:
    return models if keeps_casualties(referee) else living(models)


def engaged_squads(referee: Referee, model: Model) -> set[object]:
    """The enemy units that any of a model's unit touches (4.3). A melee outlasts its casualties
    for as long as they are in play (5.14)."""
    return {
        other.squad
        for mate in in_play(referee, referee.squad_of(model))
        for other in in_play(referee, referee.touching(mate))
        if not mate.is_friend(other)
    }
