"""Two sides deploy, take cover, shoot, charge and hold objectives. geom does all the measuring.

Usage: python skirmish.py old-town --game warzone --seed 1

The statistics and the dice are made up, and are the same in every game.
"""

import argparse
import random
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

import geom

MOVE, CHARGE, ACTIONS = 5, 8, 2
RANGES = {"short": 8, "long": 16}
HOLDS_FROM = 3  # The inches from an objective at which a model holds it.
TRIES = 20  # To find room for a unit in its zone.
TO_KILL = 6  # Or less, on a d20.
CAUTION, FEAR_OF_A_CHARGE = 0.2, 0.1  # Against a sure kill, which is worth 1.


class Decision(NamedTuple):
    at: Any
    has_a_shot: bool


def chance(modifier: Any) -> Any:
    return np.maximum(TO_KILL + modifier, 1) / 20


def decide(rules: Any, scene: geom.Scene, name: str, threads: int | None = None) -> Decision:
    """Look one move ahead: at every place that it can reach, whom it could shoot, and who could
    shoot or charge it. These are the very rulings that it would get there."""
    me, reach = scene.models[name], rules.reach(scene, name, allowance=MOVE, avoid=["falls"])
    near = rules.within(scene, name, MOVE + RANGES["long"]).partly
    enemies = [other for other in near if scene.models[other].side != me.side]
    if not (enemies and len(reach.places)):
        return Decision(None, False)
    there = {"others": enemies, "facings": reach.facing, "threads": threads}
    shots = rules.shot_at(scene, name, reach.places, ranges=RANGES, **there)
    threats = rules.threat_at(scene, name, reach.places, allowance=CHARGE, **there)
    gain = (chance(shots.modifier) * (shots.allowed & shots.priority)).max(axis=1)
    risk = CAUTION * (chance(shots.incoming.modifier) * shots.incoming.allowed).sum(axis=1)
    risk += FEAR_OF_A_CHARGE * threats.charged.any(axis=1) + reach.dangerous
    best = np.lexsort([reach.cost, risk - gain, gain == 0])[0]
    return Decision(reach.places[best], bool(gain[best]))


class Skirmish:
    def __init__(self, scene: geom.Scene, game: Any = None, seed: int = 0) -> None:
        """`game` is a name, or a rules object."""
        game = game or scene.game
        self.rules = geom.rules(game) if isinstance(game, str) else game
        self.dice = random.Random(seed)
        self.tally: Counter[str] = Counter()
        self.score: Counter[str | None] = Counter()
        self.log: list[str] = []
        self.objectives = [each.id for each in scene.regions.values() if each.kind == "objective"]
        unused = [m.id for m in scene.models.values() if "casualty" in m.tags or m.aboard]
        self.scene = scene.remove(*unused)

    def squads(self) -> dict[tuple[str | None, str], list[str]]:
        """By side and unit, each with its leader first."""
        squads: dict[tuple[str | None, str], list[str]] = {}
        for model in sorted(self.scene.models.values(), key=lambda m: "leader" not in m.tags):
            squads.setdefault((model.side, model.unit or model.id), []).append(model.id)
        return squads

    def deploy(self) -> None:
        """Each squad gathers round a random place in its zone. With no zone, it stays as it is."""
        regions = self.scene.regions.values()
        zones = {each.side: each.id for each in regions if each.kind == "deployment"}
        for (side, unit), names in self.squads().items():
            if side in zones:
                tries = (self.gathered(names, zones[side]) for _ in range(TRIES))
                legal = (s for s in tries if all(self.rules.deploy(s, n).legal for n in names))
                self.scene = next(legal, before := self.scene)
                self.note("stuck" if self.scene is before else "deploys", unit)

    def gathered(self, names: list[str], zone: str) -> geom.Scene:
        scene, leader = self.scene, names[0]
        for name in names:
            places = self.rules.places(scene, name, region=zone, cell=1.5).places
            if len(places) and name == leader:
                scene = scene.place({name: self.dice.choice(places)})
            elif len(places):
                apart = self.rules.sight_at(scene, name, places, others=[leader]).distance
                scene = scene.place({name: places[apart.argmin()]})
        return scene

    def play(self, turns: int) -> None:
        for turn in range(1, turns + 1):
            for key in self.dice.sample(order := list(self.squads()), len(order)):
                if (names := self.squads().get(key)) and self.enemies_of(names[0]):
                    self.log.append(f"Turn {turn}: {key[1]}")
                    self.activate(names)
            for objective in self.objectives:
                if len(sides := self.sides_at(objective)) == 1:
                    self.score[side := sides.pop()] += 1
                    self.note("scores", f"{objective} for {side}")

    def sides_at(self, objective: str) -> set[str | None]:
        near = self.rules.within(self.scene, objective, HOLDS_FROM).partly
        return {self.scene.models[name].side for name in near}

    def enemies_of(self, name: str) -> list[str]:
        """Nearest first."""
        everyone = self.rules.within(self.scene, name, 2 * sum(self.scene.table)).partly
        side = self.scene.models[name].side
        return [other for other in everyone if self.scene.models[other].side != side]

    def activate(self, names: list[str]) -> None:
        if prone := [name for name in names if self.scene.models[name].pose == "prone"]:
            self.scene = self.scene.place({name: {"pose": "standing"} for name in prone})
            self.note("stands", ", ".join(prone))
        elif not sum(map(self.fight, names)):
            self.advance(names)

    def fight(self, name: str) -> bool:
        """Strike the nearest enemy, if need be by a charge."""
        for enemy in self.enemies_of(name)[:1]:
            if self.rules.melee(self.scene, name, enemy).allowed:
                self.attack("fights", enemy)
                return True
            charge = self.rules.charge(self.scene, name, enemy, allowance=CHARGE)
            if charge.legal and self.move(
                name, charge.waypoints, allowance=CHARGE, manner="charge"
            ):
                self.attack("charges", enemy)
                return True
        return False

    def advance(self, names: list[str]) -> None:
        """Follow the leader to its best shot. With none in reach, spend both actions on the way to
        an objective that its side lacks, or else to the enemy."""
        leader = names[0]
        at, has_a_shot = decide(self.rules, self.scene, leader)
        self.note("decides", "to shoot" if has_a_shot else "to march")
        if has_a_shot:
            self.move_squad(leader, at, actions=1)
            for name in names:
                self.shoot(name)
        else:
            self.move_squad(leader, self.goal_for(leader), actions=ACTIONS)

    def goal_for(self, leader: str) -> str:
        side = self.scene.models[leader].side
        wanted = [each for each in self.objectives if side not in self.sides_at(each)]
        goals = wanted or self.enemies_of(leader)
        return min(goals, key=lambda goal: self.rules.range(self.scene, leader, goal).distance)

    def move_squad(self, leader: str, goal: object, actions: int) -> None:
        order = {"allowance": MOVE, "actions": actions}
        squad = self.rules.move_unit(self.scene, leader, goal, avoid=["falls"], **order)
        for each in squad.moves:
            self.move(each.id, each.waypoints, **order)

    def move(self, name: str, path: list[Any], **order: Any) -> bool:
        """The referee has the last word, and says which way the model ends up facing."""
        move = self.rules.move(self.scene, name, path, **order)
        if move.legal:
            self.scene = self.scene.place({name: {"at": move.path[-1], "facing": move.facing}})
            self.note("moves", "{} to ({:.1f}, {:.1f}, {:.1f})".format(name, *move.path[-1]))
        else:
            self.note("refused", f"{path}: {move.reasons[0].text}")
        return bool(move.legal)

    def shoot(self, name: str) -> None:
        targets = self.rules.targets(self.scene, name, ranges=RANGES).priority
        shots = {each: self.rules.shot(self.scene, name, each, ranges=RANGES) for each in targets}
        if allowed := [target for target in targets if shots[target].allowed]:
            best = max(allowed, key=lambda target: shots[target].modifier)
            self.attack("shoots", best, shots[best].modifier)

    def attack(self, verb: str, target: str, modifier: int = 0) -> None:
        self.note(verb, target)
        if self.dice.random() < chance(modifier):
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
