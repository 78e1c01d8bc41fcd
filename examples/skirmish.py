"""Two sides deploy, take cover, shoot, charge and hold objectives. geom does all the measuring.

Usage: python skirmish.py old-town --game warzone --seed 1

The statistics and the dice are made up, and are the same in every game.
"""

import argparse
import random
from collections import Counter
from typing import Any

import numpy as np

import geom

MOVE, CHARGE = 5, 8
ACTIONS, LOOK_AHEAD = 2, 3  # The actions in a turn, and how many it plans for.
WATCHED = 3  # It minds only so many enemies, the nearest.
RANGES = {"short": 8, "long": 16}
HOLDS_FROM = 3  # The inches from an objective at which a model holds it.
TRIES = 20  # To find room for a unit in its zone.
TO_KILL = 6  # Or less, on a d20.

Path = list[object]


class Skirmish:
    def __init__(self, scene: geom.Scene, game: str | None = None, seed: int = 0) -> None:
        self.scene, self.rules = scene, geom.rules(game or scene.game)
        self.dice = random.Random(seed)
        self.tally: Counter[str] = Counter()
        self.score: Counter[str | None] = Counter()
        self.log: list[str] = []
        self.objectives = [each.id for each in scene.regions.values() if each.kind == "objective"]
        unused = [m.id for m in scene.models.values() if "casualty" in m.tags or m.aboard]
        self.scene = scene.remove(*unused)

    def deploy(self) -> None:
        """Each unit gathers round a random place in its zone. With no zone, it stays as it is."""
        zones = {
            each.side: each.id for each in self.scene.regions.values() if each.kind == "deployment"
        }
        units: dict[tuple[str | None, str], list[str]] = {}
        for model in self.scene.models.values():
            units.setdefault((model.side, model.unit or model.id), []).append(model.id)
        for (side, unit), names in units.items():
            if side in zones:
                tries = (self.gathered(names, zones[side]) for _ in range(TRIES))
                legal = (s for s in tries if all(self.rules.deploy(s, n).legal for n in names))
                self.scene = next(legal, before := self.scene)
                self.note("stuck" if self.scene is before else "deploys", unit)

    def gathered(self, names: list[str], zone: str) -> geom.Scene:
        scene, middle = self.scene, None
        for name in names:
            places = self.rules.places(scene, name, region=zone, cell=1.5).places
            if len(places):
                middle = self.dice.choice(places) if middle is None else middle
                scene = scene.move(name, at=places[np.abs(places - middle).sum(axis=1).argmin()])
        return scene

    def play(self, turns: int) -> None:
        for turn in range(1, turns + 1):
            for name in self.dice.sample(list(self.scene.models), len(self.scene.models)):
                if name in self.scene.models and (enemies := self.enemies_of(name)):
                    self.log.append(f"Turn {turn}: {name}")
                    self.activate(name, enemies)
            for objective in self.objectives:
                if len(sides := self.sides_at(objective)) == 1:
                    self.score[side := sides.pop()] += 1
                    self.note("scores", f"{objective} for {side}")

    def sides_at(self, objective: str) -> set[str | None]:
        near = self.rules.within(self.scene, objective, HOLDS_FROM).partly
        return {self.scene.models[name].side for name in near}

    def enemies_of(self, name: str) -> list[str]:
        """Nearest first."""
        me, models = self.scene.models[name], self.scene.models.values()
        enemies = [m.id for m in models if not me.is_friend(m)]
        return sorted(enemies, key=lambda enemy: self.rules.range(self.scene, name, enemy).distance)

    def activate(self, name: str, enemies: list[str]) -> None:
        if self.scene.models[name].pose == "prone":
            self.scene = self.scene.move(name, pose="standing")
            self.note("stands", "up")
        elif self.rules.melee(self.scene, name, enemies[0]).allowed:
            self.attack("fights", enemies[0])
        elif not (self.charge(name, enemies) or self.take_objective(name)):
            self.advance(name, enemies)

    def charge(self, name: str, enemies: list[str]) -> bool:
        for enemy in enemies[:2]:
            if self.rules.range(self.scene, name, enemy).distance > CHARGE:
                break
            charge = self.rules.charge(self.scene, name, enemy, allowance=CHARGE)
            if charge.legal and self.move(
                name, charge.waypoints, allowance=CHARGE, manner="charge"
            ):
                self.attack("charges", enemy)
                return True
        return False

    def take_objective(self, name: str) -> bool:
        """Of its side, the model nearest to an objective goes there, and then shoots from it."""
        scene, side = self.scene, self.scene.models[name].side
        for objective in self.objectives:
            near = self.rules.within(scene, objective, sum(scene.table), side=side)
            if side and near.partly[0] == name:
                if near.distances[name] <= HOLDS_FROM:
                    self.shoot(name)
                    return True
                way = self.rules.route(scene, name, objective, allowance=MOVE, actions=LOOK_AHEAD)
                if path := self.this_turn(name, way.waypoints):
                    return self.move(name, path, allowance=MOVE, actions=ACTIONS)
        return False

    def advance(self, name: str, enemies: list[str]) -> None:
        """Move and shoot. With no shot in reach, spend both actions on the way to one."""
        path, has_shot = self.best_path(name, enemies, actions=1)
        if has_shot:
            self.move(name, path, allowance=MOVE)
            self.shoot(name)
        elif path := self.march(name, enemies) or self.best_path(name, enemies, ACTIONS)[0]:
            self.move(name, path, allowance=MOVE, actions=ACTIONS)
        else:
            self.note("stuck", "with nowhere to go")

    def best_path(
        self, name: str, enemies: list[str], actions: int, cell: float = 0.5
    ) -> tuple[Path, bool]:
        """The way to the best place in reach, and whether it has a shot from there."""
        reach = self.rules.reach(self.scene, name, allowance=MOVE, actions=actions, cell=cell)
        if not len(reach.places):
            return [], False
        # One call rules on every place against every enemy, both ways.
        sight = self.rules.sight_at(self.scene, name, reach.places, others=enemies[:WATCHED])
        has_shot = (sight.visible & (sight.distance <= RANGES["long"])).any(axis=1)
        # An enemy counts 1 if its view is clear, less for each level of cover, and 0 if blocked.
        exposure = (1 - sight.incoming.level / (len(self.rules.levels) - 1)).sum(axis=1)
        best = np.lexsort([exposure + sight.distance.min(axis=1) / 2, ~has_shot])[0]
        return reach.path(best), bool(has_shot[best])

    def march(self, name: str, enemies: list[str]) -> Path:
        """Along a longer way, which may have to start by leading away."""
        path, _ = self.best_path(name, enemies, LOOK_AHEAD, cell=1)
        return self.this_turn(name, path) if path else []

    def this_turn(self, name: str, path: Path) -> Path:
        """As much of a path as it can go now."""
        move = self.rules.move(self.scene, name, path, allowance=MOVE, actions=ACTIONS)
        if move.legal:
            return path
        route = self.rules.route(self.scene, name, move.stopped_at, allowance=MOVE, actions=ACTIONS)
        return route.waypoints if route.legal and route.length else []

    def move(self, name: str, path: Path, **order: Any) -> bool:
        """The referee has the last word, and says which way the model ends up facing."""
        move = self.rules.move(self.scene, name, path, **order)
        if move.legal:
            self.scene = self.scene.move(name, at=move.path[-1], facing=move.facing)
            self.note("moves", "to ({:.1f}, {:.1f}, {:.1f})".format(*move.path[-1]))
        else:
            self.note("refused", f"{path}: {move.reasons[0].text}")
        return move.legal

    def shoot(self, name: str) -> None:
        targets = self.rules.targets(self.scene, name, ranges=RANGES).priority
        shots = {each: self.rules.shot(self.scene, name, each, ranges=RANGES) for each in targets}
        if allowed := [target for target in targets if shots[target].allowed]:
            best = max(allowed, key=lambda target: shots[target].modifier)
            self.attack("shoots", best, shots[best].modifier)

    def attack(self, verb: str, target: str, modifier: int = 0) -> None:
        self.note(verb, target)
        if self.dice.randint(1, 20) <= max(TO_KILL + modifier, 1):
            self.scene = self.scene.remove(target)
            self.note("kills", target)

    def note(self, event: str, detail: str) -> None:
        self.tally[event] += 1
        self.log.append(f"  {event} {detail}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play a game between two bots.")
    parser.add_argument("scene", help="a scene file, or the name of a bundled table")
    parser.add_argument("--game", help="any game with inches; by default, the scene's")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--turns", type=int, default=8)
    given = parser.parse_args()
    try:
        skirmish = Skirmish(geom.load(given.scene), given.game, given.seed)
        if skirmish.rules.measured_in != "in":
            parser.error(f"{skirmish.rules.title} has no inches. Name another with --game.")
        skirmish.deploy()
        skirmish.play(given.turns)
    except geom.GeomError as error:
        parser.error(str(error))
    print(*skirmish.log, sep="\n")
    for event in "deploys", "moves", "shoots", "charges", "kills", "stuck", "refused":
        print(f"{event}: {skirmish.tally[event]}")
    print("Left standing:", dict(Counter(model.side for model in skirmish.scene.models.values())))
    print("Score:", dict(skirmish.score))
