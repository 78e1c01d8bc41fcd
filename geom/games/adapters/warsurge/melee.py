"""Who is in play, and who is in melee, in Warsurge."""

from typing import TYPE_CHECKING, cast

from geom.games.table import Table, living
from geom.scene.model import Model

if TYPE_CHECKING:
    from geom.games.adapters.warsurge.rules import Warsurge


def keeps_casualties(table: Table) -> bool:
    """Casualties stay until the Attack Phase ends, but in Advanced games go at once (5.15)."""
    return not cast("Warsurge", table.rules).advanced


def in_play(table: Table, models: list[Model]) -> list[Model]:
    return models if keeps_casualties(table) else living(models)


def engaged_squads(table: Table, model: Model) -> set[object]:
    """The enemy units that any of a model's unit touches (4.3). A melee outlasts its casualties
    for as long as they are in play (5.14)."""
    return {
        other.squad
        for mate in in_play(table, table.squad_of(model))
        for other in in_play(table, table.touching(mate))
        if not mate.is_friend(other)
    }
