"""Nothing gets into or out of a closed room, whatever stands in it or beside it."""

import numpy as np
import pytest
import shapely

from tests.ground.tables import GAMES, MIDDLE, MOVERS, Dice, corners, random_path, table_of


def closed_house(dice):
    """Its roof may be as thin as a kerb, and its furniture may reach the ceiling."""
    (length, width), height = dice.inches([6, 6], [8, 8]), dice.inches(2.75, 4)
    house = {"outline": corners(length, width), "floor_height": height}
    house |= {"thickness": dice.pick([0.02, 0.1, 0.25, 0.5]), "doors": [[0, -width / 2]]}
    house |= {"windows": [{"at": [length / 2, 0], "open": False}], "hatches": [[1, 1]]}
    steps = {"path": [[-1.5, -2], [-1.5, 2]], "height": dice.inches(1, 3.5), "width": 1.5}
    pieces = {
        "house": {"building": house},
        "steps": {dice.pick(["stairs", "ramp"]): steps},
        "porch": {"ramp": {"path": [[0, width / 2 + 5], [0, width / 2]], "height": height}},
    }
    rotation = dice.degrees()
    terrain = [{"id": k, "at": [MIDDLE] * 2, "rotation": rotation} | v for k, v in pieces.items()]
    for i in range(3):
        at = dice.inches(MIDDLE - 4, MIDDLE + 4, 2)
        terrain.append({"id": f"crate{i}", "box": dice.inches([1, 1, 0.25], [2, 2, 2.5]), "at": at})
    return table_of(terrain), height


def crossings(seed, rules):
    """For each place where a legal move ends, whether that is on the other side of the walls."""
    dice = Dice(seed)
    empty, height = closed_house(dice)
    outline = empty.terrain["house"].footprint

    def is_inside(places):
        x, y, z = np.reshape(places, (-1, 3)).T
        return shapely.contains_xy(outline, x, y) & (z < height - 0.1)

    for is_in in True, False:
        name = dice.pick(list(MOVERS))
        while True:
            at = {"xy": dice.inches(MIDDLE - 6, MIDDLE + 6, 2), "near": dice.pick([0, 2, 9])}
            scene = empty.add(models=[MOVERS[name] | {"id": name, "at": at}])
            if is_inside(scene.position(name)) == is_in and rules.stand(scene, name).legal:
                break
            name = dice.pick(list(MOVERS))
        order = {"allowance": 5, "actions": 2}
        ends = rules.reach(scene, name, **order).places.tolist()
        moves = [rules.route(scene, name, [MIDDLE + 1, MIDDLE - 1, height * is_in], **order)]
        moves += [
            rules.move(scene, name, random_path(scene, name, dice), **order) for _ in range(20)
        ]
        ends += [move.path[-1] for move in moves if move.legal]
        yield from (is_inside(ends) != is_in).tolist()


@pytest.mark.parametrize("game", GAMES)
def test_no_move_ends_on_the_other_side_of_the_walls(game):
    found = [crossed for seed in range(4) for crossed in crossings(seed, GAMES[game])]
    assert len(found) > 200
    assert not any(found)
