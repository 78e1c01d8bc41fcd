"""Who is in close combat with whom in Warzone."""

from itertools import compress

from geom.games import Model, Opening, Pair, Referee, living, walls_between, within
from geom.games.warzone import buildings

WIDEST_WALL = 1.02
"""That models may fight over: an inch, and what contact allows."""


def across_walls(referee: Referee, model: Model) -> list[Model]:
    """The enemies that can strike it over a wall."""
    near = [m for m in referee.models_near(model, WIDEST_WALL) if not model.is_friend(m)]
    return [enemy for enemy in near if wall_fought_over(referee, enemy, model)]


def wall_fought_over(referee: Referee, attacker: Model, target: Model) -> str | None:
    """The id of the piece or window (Close Combat Over Terrain Obstructions)."""
    if "airborne" in attacker.tags | target.tags:
        return None
    for wall in walls_between(referee, attacker, target):
        is_in_reach = within(wall.width, WIDEST_WALL) and wall.is_closest and not wall.is_glazed
        if is_in_reach and referee.pair(attacker.id, target.id).seen:
            return wall.id
    return None


def hatches_between(pair: Pair) -> list[Opening]:
    """Those that both touch, one above and one below."""
    if not len(pair.openings):
        return []
    return list(compress(pair.openings.each, buildings.at_one_hatch(pair)))


def milling_about(referee: Referee, target: Model | None) -> list[Model]:
    """A target in close combat, and each model that touches it (Firing into Close Combat), but
    for stalkers, whom no weapon affects."""
    if not (target and (enemies := referee.engaged_with(target))):
        return []
    others = dict.fromkeys([*living(referee.touching(target)), *enemies])
    return [target, *(model for model in others if "hidden" not in model.tags)]
