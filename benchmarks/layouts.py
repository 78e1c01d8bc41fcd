"""Sight between 50 models on tournament layouts, whose ruins block by their footprints; and a
survey of each."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely

import geom
from benchmarks.race import best_of
from examples.sixth_game.ruined_city import CLEAR, IN_COVER, UNSEEN, RuinedCity, either_is_inside
from geom.formats.scene_file import as_mapping
from geom.games import Blockers, Fact, Rules, Verdict, View

TABLE = 60, 44
TROOPS = [("32mm", 1.5)] * 7 + [("40mm", 2), ({"oval": [3, 1.7]}, 2.5), ({"rect": [4, 2.5]}, 3)]
"""The base and the height of each model in ten."""


@dataclass(frozen=True, kw_only=True)
class ByFootprints(Rules):
    title = "By footprints"
    levels = ("clear", "cover", "blocked")

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        ruins, is_between = view.pieces("ruins"), ~either_is_inside(view)
        yield ruins.any(ruins.cuts_every_line & is_between), UNSEEN
        yield ruins.any(ruins.cuts_any_line), IN_COVER
        yield True, CLEAR


@dataclass(frozen=True, kw_only=True)
class ByAnyPart(Rules):
    title = "By any part"
    levels = ("clear", "cover", "blocked")

    def blockers(self) -> Blockers:
        return Blockers(footprints="ruins", sees_past=either_is_inside)

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield ~view.any_part_seen, UNSEEN
        yield ~view.wholly_seen, IN_COVER
        yield True, CLEAR


def rows(files: list[Path], folder: Path) -> Iterator[tuple[str, str, float]]:
    """A matrix's figure is the mean over the layouts."""
    bare = layouts(files)
    tables = {
        "layouts": bare,
        "with walls": [with_walls(scene) for scene in bare],
        "with windows": [with_walls(scene, windows=True) for scene in bare],
    }
    for table, scenes in tables.items():
        scenes = [with_models(scene, seed) for seed, scene in enumerate(scenes)]
        for rules in ByFootprints(), ByAnyPart(), RuinedCity():
            each = [_seconds(rules, scene) for scene in scenes]
            yield table, f"{rules.title}: a matrix of 50, ms", 1000 * float(np.mean(each))
        for base in None, "32mm", "100mm":
            slowest = max(_survey_seconds(scene, base) for scene in scenes)
            yield table, f"Ruined City: the slowest survey, base {base or 'not given'}, s", slowest


def _survey_seconds(scene: geom.Scene, base: str | None) -> float:
    """From the table's plain data, so that nothing is kept from an earlier run."""
    data = as_mapping(scene, None)
    return best_of(lambda: geom.survey(data, game=RuinedCity(), base=base)[0]["score"], 2)


def _seconds(rules: Rules, scene: geom.Scene) -> float:
    return best_of(lambda: rules.sight_matrix(scene, threads=1), 4)


def layouts(files: list[Path]) -> list[geom.Scene]:
    """Three of those in `layouts`, beside the tables' own folder; or else a generated one."""
    found = sorted((files[0].parent.parent / "layouts").glob("*.yaml"))
    return [geom.load(file) for file in found[::2]] or [_generated()]


def _generated() -> geom.Scene:
    random, ruins = np.random.default_rng(0), []
    ring = np.array([[-1, -1], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0]])
    for i, at in enumerate(itertools.product(range(9, 60, 14), range(7, 44, 10))):
        outline = ring * random.uniform([2, 1], [5.5, 3.5]) + random.uniform(-0.4, 0.4, (8, 2)) + at
        ruins.append({"id": f"ruin{i}", "kind": "ruins", "area": {"height": 5, "outline": outline}})
    return geom.load({"table": TABLE, "terrain": ruins})


def with_walls(scene: geom.Scene, windows: bool = False) -> geom.Scene:
    """An L of wall stands in each ruin, along two of its sides. One in four is low."""
    walls = []
    for i, ruin in enumerate(scene.terrain.values()):
        corners = shapely.get_coordinates(ruin.footprint.oriented_envelope.buffer(-0.7))
        wall = {"path": corners[:3], "height": 4 if i % 4 else 1.2, "thickness": 0.2}
        if windows and i % 4:
            sides = itertools.pairwise(corners[:3])
            wall["windows"] = [(p + q) / 2 for p, q in sides if math.dist(p, q) > 2]
        walls.append({"id": f"{ruin.id}-wall", "wall": wall})
    return scene.add(terrain=walls)


def with_models(scene: geom.Scene, seed: int) -> geom.Scene:
    """Anywhere that they touch neither a wall nor each other."""
    random, models = np.random.default_rng(seed), list[dict[str, object]]()
    taken = [piece.footprint for piece in scene.terrain.values() if piece.kind != "ruins"]
    while (count := len(models)) < 50:
        base, height = TROOPS[count % len(TROOPS)]
        model = {"id": f"m{count}", "side": str(count % 2), "base": base, "height": height}
        model |= {"at": random.uniform(2.5, np.subtract(TABLE, 2.5)), "facing": 37 * count}
        (placed,) = geom.load({"table": TABLE, "models": [model]}).models.values()
        if not shapely.intersects(placed.footprint, taken).any():
            models.append(model)
            taken.append(placed.footprint)
    return scene.add(models=models)
