"""What must hold on any table. Each yields None for a trial that passes, or else the fault."""

import math

import numpy as np

from tests.ground.oracle import Oracle
from tests.ground.tables import (
    GAMES,
    MOVERS,
    Twin,
    cut_in_two,
    random_model,
    random_path,
    standing_model,
    table_of,
)


def _models(scene, dice, count):
    """For every game, so many kinds of mover."""
    for game, rules in GAMES.items():
        for name in dice.random.permutation(list(MOVERS))[:count].tolist():
            yield game, rules, name, *standing_model(scene, rules, dice, name)


def _order(dice):
    return {"allowance": dice.pick([6, 12]), "actions": dice.pick([1, 2, 4])}


def nothing_goes_through_a_solid(terrain, dice, folder, tries=20):
    """For each legal move: at random, and along the ways that `reach` finds."""
    empty = table_of(terrain)
    oracle, for_infantry = Oracle(empty), Oracle(empty, ignored={"ruins"})
    for game, rules, name, model, scene in _models(empty, dice, 2):
        if (game, name) == ("warzone-eternal", "flyer"):  # It ignores terrain between its ends.
            continue
        judge = for_infantry if game == "ruined-city" and name != "tank" else oracle
        height = MOVERS[name]["height"]
        if game == "eternal-war" and name != "tank":  # Troops stoop to half an inch for each Size.
            height = min(height, scene.models[name].size / 2)
        reach = rules.reach(scene, name, **(order := {"allowance": 4, "actions": 2}))
        dearest = np.argsort(-reach.cost * dice.random.uniform(0.5, 1, len(reach.cost)))
        trials = [(model, scene, reach.path(i), order) for i in dearest[: tries // 3]]
        for start, there in (standing_model(empty, rules, dice, name) for _ in range(tries // 10)):
            trials += [
                (start, there, random_path(there, name, dice), _order(dice)) for _ in range(10)
            ]
        for start, there, path, order in trials:
            move = rules.move(there, name, path, **order)
            if move.legal:
                leak = judge.leak(move, height, any("window" in str(step) for step in path))
                yield leak and (game, start, path, order, leak)


def a_twin_gets_the_same_rulings(terrain, dice, folder, tries=10):
    """One that is mirrored, one that is turned, and one whose solids are cut in two."""
    mirrored, turned = Twin(True, 0), Twin(False, dice.degrees() or 90)
    halves = [half for piece in terrain for half in cut_in_two(piece, dice)]
    twins = {
        "mirrored": (mirrored, table_of(mirrored.terrain(terrain, folder))),
        f"turned {turned.degrees}": (turned, table_of(turned.terrain(terrain, folder))),
        "cut": (Twin(False, 0), table_of(halves)),
    }
    empty = table_of(terrain)
    for game, rules, name, model, scene in _models(empty, dice, 2):
        others = [random_model(dice, name) for _ in range(tries // 2)]
        stands = [rules.stand(empty.add(models=[other]), name) for other in others]
        trials = [(random_path(scene, name, dice), _order(dice)) for _ in range(tries)]
        moves = [rules.move(scene, name, path, **order) for path, order in trials]
        for how, (twin, twin_table) in twins.items():
            for other, stand in zip(others, stands, strict=True):
                again = rules.stand(twin_table.add(models=[twin.model(other)]), name)
                is_as_high = abs(again.at[2] - stand.at[2]) < 0.02 or not stand.legal
                is_same = again.legal == stand.legal and is_as_high
                yield None if is_same else (how, game, other, _gist(stand), _gist(again))
            twin_scene = twin_table.add(models=[twin.model(model)])
            for (path, order), move in zip(trials, moves, strict=True):
                again = rules.move(twin_scene, name, [*map(twin.point, path)], **order)
                is_same = again.legal == move.legal and (not move.legal or _are_alike(move, again))
                yield (
                    None if is_same else (how, game, model, path, order, _gist(move), _gist(again))
                )


def _are_alike(one, other):
    """A slope is looked at every 0.1 inches, from wherever a level triangle happens to end."""
    is_as_dear = one.actions == other.actions and abs(one.cost - other.cost) < 0.1
    is_as_high = abs(one.path[-1][2] - other.path[-1][2]) < 0.02
    return is_as_dear and is_as_high and one.fall_damage == other.fall_damage


def _gist(ruling):
    cost = (round(ruling.cost, 3), ruling.actions) if hasattr(ruling, "cost") else ()
    at = ruling.path[-1] if cost else ruling.at
    return ruling.legal, *cost, round(at[2], 3), ruling.stopped_by, [r.code for r in ruling.reasons]


def a_charge_ends_in_a_fight(terrain, dice, folder):
    """Made by `move`, it costs the same, and ends where `stand` and `melee` allow."""
    for game, rules, name, model, scene in _models(table_of(terrain), dice, 2):
        kind = dice.pick([each for each in MOVERS if each != "flyer"])
        for _ in range(20):
            near = np.add(scene.position(name)[:2], dice.inches(-5, 5, 2)).tolist()
            foe = random_model(dice, kind, "blue") | {"id": "foe"}
            foe["at"]["xy"] = near
            if rules.stand(both := scene.add(models=[foe]), "foe").legal:
                break
        charge = rules.charge(both, name, "foe", allowance=9)
        if rules.stand(both, "foe").legal and charge.legal:
            move = rules.move(both, name, charge.waypoints, allowance=9, manner="charge")
            after = both.move(name, at=move.path[-1], facing=move.facing)
            stand, melee = rules.stand(after, name), rules.melee(after, name, "foe")
            is_right = move.legal and math.isclose(move.cost, charge.cost) and stand.legal
            why = _gist(move), _gist(stand), [reason.code for reason in melee.reasons]
            yield None if is_right and melee.allowed else (game, model, foe, charge.waypoints, why)


def a_route_is_as_cheap_as_reach_says(terrain, dice, folder, tries=3):
    """To within 3%. The way that `reach` gives is legal, at the cost that it says."""
    for game, rules, name, model, scene in _models(table_of(terrain), dice, 1):
        order = {"allowance": 5, "actions": dice.pick([1, 2])}
        reach = rules.reach(scene, name, **order)
        detours = reach.cost - np.hypot(*(reach.places - scene.position(name))[:, :2].T)
        chosen = np.argsort(-detours * dice.random.random(len(detours)))
        for i in chosen[: 20 * tries]:
            move = rules.move(scene, name, path := reach.path(i), **order)
            is_right = move.legal and abs(move.cost - reach.cost[i]) < 0.02
            yield None if is_right else (game, model, path, order, reach.cost[i], _gist(move))
        for i in chosen[:tries]:
            route = rules.route(scene, name, spot := reach.places[i].tolist(), **order)
            is_right = route.legal and route.cost <= 1.03 * reach.cost[i]
            yield None if is_right else (game, model, spot, order, reach.cost[i], _gist(route))
