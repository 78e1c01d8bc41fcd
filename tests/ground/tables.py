"""Random tables of every solid, their mirrored, turned and cut twins, and random paths on them."""

import functools
import math
import runpy
from pathlib import Path

import numpy as np
import yaml

import geom
from tests.rays.tables import soup

_EXAMPLE = Path(__file__).parents[2] / "examples" / "sixth_game" / "ruined_city.py"
GAMES = {
    name: geom.rules(name) for name in ("warzone-eternal", "warzone", "eternal-war", "warsurge")
}
GAMES["ruined-city"] = runpy.run_path(str(_EXAMPLE))["RuinedCity"]()

MIDDLE = 40
"""The table is twice this, and all that happens on it is far from its edges."""
MOVERS = {
    "trooper": {"base": 1, "height": 1.5},
    "brute": {"base": 2, "height": 2.25, "size": 3},
    "rider": {"base": {"oval": [2.5, 1.25]}, "height": 2},
    "block": {"base": {"rect": [1, 1]}, "height": 1.25},
    "tank": {"base": {"rect": [3, 1.5]}, "height": 1.5, "size": 4, "propulsion": "tracked"},
    "flyer": {"base": 1.25, "height": 1.25, "tags": ["airborne"]},
}
SOLIDS = "box slab cylinder prism wall building ruin stairs ramp bridge trees hill heightmap mesh"


class Dice:
    """With an even seed, every length is in quarters of an inch and every angle in eighths of a
    turn, so that things line up exactly. With an odd one, they are any numbers."""

    def __init__(self, seed):
        self.random, self.is_round = np.random.default_rng(seed), seed % 2 == 0

    def inches(self, low, high, size=None):
        found = self.random.uniform(low, high, size)
        return (
            np.maximum(np.round(found * 4) / 4, low).tolist()
            if self.is_round
            else np.array(found).tolist()
        )

    def degrees(self):
        return float(self.pick([0, 90, 180, 270, 45]) if self.is_round else self.inches(0, 360))

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def chance(self, share):
        return bool(self.random.random() < share)


def corners(length, width):
    return [[x * length / 2, y * width / 2] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def random_solid(kind, dice, folder):
    inches, (length, width) = dice.inches, dice.inches([5, 5], [8, 7])
    run = {"path": [[0, -length / 2], [0, length / 2]], "width": inches(1.5, 4)}
    thickness = dice.pick([0.05, 0.25, 0.25, 0.5])
    match kind:
        case "box":
            return {
                "box": inches([0.25, 1, 0.25], [4, 5, 3.5]),
                "kind": dice.pick(["hard"] * 3 + ["soft", "hill"]),
            }
        case "slab":
            return {
                "box": [*inches([2, 2], [5, 5]), thickness],
                "lift": inches(0, 3) * dice.chance(0.7),
            }
        case "cylinder":
            return {"cylinder": {"diameter": inches(0.5, 4), "height": inches(0.25, 3)}}
        case "prism":
            ell = [[0, 0], [4, 0], [4, 1.5], [1, 1.5], [1, 3], [0, 3]]
            return {"prism": {"outline": ell, "height": inches(0.25, 3)}}
        case "wall":
            path = [[-length / 2, 0], [length / 2, 0], [length / 2, 3]]
            return {"wall": {"path": path, "height": inches(0.5, 3), "thickness": thickness}}
        case "building":
            house = {
                "outline": corners(length, width),
                "floors": dice.pick([1, 2]),
                "thickness": thickness,
            }
            house |= {"floor_height": inches(2.75, 3.5), "parapet": dice.pick([0, 0.5])}
            house["doors"] = [
                {"at": [0, -width / 2], "open": dice.chance(0.8), "size": dice.pick([2, 3, 4])}
            ]
            house["windows"] = [{"at": [length / 2, 0], "width": inches(1, 2), "size": 2}]
            return {"building": house | {"hatches": [{"at": [-1, 0.5], "open": dice.chance(0.7)}]}}
        case "ruin":
            return {"ruin": {"outline": corners(length, width), "thickness": thickness}}
        case "stairs" | "ramp":
            return {kind: run | {"height": inches(0.5, 4.5)}}
        case "bridge":
            return {
                "bridge": run
                | {"height": inches(0.5, length / 3 - 0.25), "parapet": dice.pick([0, 0.5])}
            }
        case "trees":
            return {"trees": {"size": [length, width]}}
        case "hill":
            return {
                "hill": {
                    "size": [length, width],
                    "height": inches(0.5, 1.5),
                    "slope": dice.pick([35, 45, 55, 70]),
                }
            }
        case "heightmap":
            rows = (
                " ".join(map(str, row)) for row in np.pad(dice.random.integers(1, 9, (4, 4)), 1)
            )
            header = "ncols 6\nnrows 6\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
            (file := folder / "moor.asc").write_text(header + "\n".join(rows))
            return {
                "heightmap": {
                    "file": str(file),
                    "size": [length, width],
                    "height": inches(0.5, 2.5),
                }
            }
    block = geom.load(
        {
            "terrain": [
                {
                    "id": "rock",
                    "box": inches([1, 1, 0.5], [4, 4, 3]),
                    "rotation": inches(-40, 40, 3),
                }
            ]
        }
    )
    faces = block.terrain["rock"].solid.triangles() - [0, 0, 0.25]
    return soup(folder, [face[:: dice.pick([1, -1])] for face in faces])


def random_terrain(dice, folder):
    """Half of the kinds of solid, near enough to overlap, and a patch of rough ground."""
    terrain = []
    for i, kind in enumerate([*dice.random.permutation(SOLIDS.split())[:7].tolist(), "box", "box"]):
        piece = random_solid(kind, dice, folder) | {"id": f"{kind}{i}", "rotation": dice.degrees()}
        at = [*dice.inches(MIDDLE - 8, MIDDLE + 8, 2), piece.pop("lift", 0)]
        terrain.append(piece | {"at": at})
    mud = {"id": "mud", "traits": ["rough"], "area": {"outline": corners(4, 3), "height": 0}}
    return [
        *terrain,
        mud | {"at": [*dice.inches(MIDDLE - 8, MIDDLE + 8, 2), 0], "rotation": dice.degrees()},
    ]


def sculpted_terrain(dice, samples):
    """Some of the real meshes of the sample tables, drawn together."""
    meshes, terrain = _sample_meshes(samples), []
    for i in dice.random.permutation(len(meshes))[:5]:
        at = [*dice.inches(MIDDLE - 8, MIDDLE + 8, 2), 0]
        terrain.append({"id": f"mesh{i}", "mesh": meshes[i], "at": at, "rotation": dice.degrees()})
    return terrain


@functools.cache
def _sample_meshes(samples):
    files = [samples / "tables" / f"{name}.yaml" for name in ("ruins", "city")]
    pieces = [piece for file in files for piece in yaml.safe_load(file.read_text())["terrain"]]
    meshes = {piece["mesh"]["file"]: piece["mesh"] for piece in pieces}
    return [mesh | {"file": str(samples / "tables" / file)} for file, mesh in meshes.items()]


def table_of(terrain):
    return geom.load({"table": [2 * MIDDLE, 2 * MIDDLE], "terrain": terrain})


def random_model(dice, name, side="red"):
    """One of `MOVERS`, on any floor, whether or not it may stand there."""
    at = {"xy": dice.inches(MIDDLE - 10, MIDDLE + 10, 2), "near": dice.pick([0, 0, 3, 9])}
    return MOVERS[name] | {"id": name, "side": side, "at": at, "facing": dice.degrees()}


def standing_model(scene, rules, dice, name, **more):
    """Such a model where it may stand, and the scene with it."""
    while True:
        model = random_model(dice, name) | more
        if rules.stand(found := scene.add(models=[model]), model["id"]).legal:
            return model, found


def random_path(scene, name, dice):
    """Up to three waypoints of every form."""
    (x, y, _), path = scene.position(name), []
    angle = scene.models[name].facing
    for _ in range(dice.pick([1, 1, 2, 3])):
        angle += dice.pick([0, dice.degrees(), dice.pick([-45, 45])])
        east, north = np.multiply(
            dice.inches(0.25, 4), [math.cos(math.radians(angle)), math.sin(math.radians(angle))]
        )
        x, y = (
            (np.round([4 * (x + east), 4 * (y + north)]) / 4).tolist()
            if dice.is_round
            else (x + east, y + north)
        )
        floor = {"xy": [x, y], "near": dice.pick([0, 3, 9])}
        holes = [
            hole.id for hole in scene.openings.values() if math.dist(hole.centre[:2], (x, y)) < 3
        ]
        forms = [[x, y]] * 5 + [floor] * 2 + [[x, y, dice.inches(0, 4)], {"jump": floor}] + holes
        path.append(dice.pick(forms))
    return path


class Twin:
    """A table that has been mirrored east to west, or not, and then turned about its middle."""

    def __init__(self, is_mirrored, degrees):
        self.sign, self.degrees = -1 if is_mirrored else 1, degrees

    def point(self, at):
        if isinstance(at, str):
            return at
        if isinstance(at, dict):
            return at | {key: self.point(at[key]) for key in ("xy", "jump") if key in at}
        offset = complex((at[0] - MIDDLE) * self.sign, at[1] - MIDDLE) * 1j ** (self.degrees / 90)
        return [round(MIDDLE + offset.real, 12), round(MIDDLE + offset.imag, 12), *at[2:]]

    def model(self, model):
        facing = model["facing"] if self.sign > 0 else 180 - model["facing"]
        return model | {"at": self.point(model["at"]), "facing": facing + self.degrees}

    def terrain(self, terrain, folder):
        return [self._piece(piece, folder) for piece in terrain]

    def _piece(self, piece, folder):
        placed = {
            "at": self.point(piece["at"]),
            "rotation": self.sign * piece["rotation"] + self.degrees,
        }
        if self.sign > 0:
            return piece | placed
        if "heightmap" in piece:  # Its cells are split along one diagonal.
            alone = table_of([piece | {"at": [0, 0], "rotation": 0}]).terrain[piece["id"]]
            (folder := folder / "mirrored").mkdir(exist_ok=True)
            piece = soup(
                folder, alone.solid.triangles(), id=piece["id"], kind="hill", traits=["smooth"]
            )
        if "mesh" in piece:
            scale = np.multiply(piece["mesh"].get("scale", 1), [-1, 1, 1]).tolist()
            return piece | placed | {"mesh": piece["mesh"] | {"scale": scale}}
        return _mirrored(piece) | placed


def _mirrored(value, key=None):
    if key in ("outline", "path"):
        return [[-x, y] for x, y in value]
    if key == "at":
        return [-value[0], *value[1:]]
    if isinstance(value, dict):
        return {key: _mirrored(each, key) for key, each in value.items()}
    return [_mirrored(each) for each in value] if isinstance(value, list) else value


def cut_in_two(piece, dice):
    """The same shape as two pieces, if it is a box, stairs or a ramp; or else the piece."""
    kind, share = piece["id"].rstrip("0123456789"), dice.pick([0.5, 0.25, dice.inches(0.25, 0.75)])
    if kind not in ("box", "slab", "stairs", "ramp"):
        return [piece]
    halves, axis = [], dice.pick([0, 1, 2]) if "box" in piece else 0
    for name, start, part in ("a", 0, share), ("b", share, 1 - share):
        half, offset = piece | {"id": piece["id"] + name}, np.zeros(3)
        whole = piece["box"][axis] if "box" in piece else piece[kind]["width"]
        if "box" in piece:
            half["box"] = [
                whole * part if i == axis else size for i, size in enumerate(piece["box"])
            ]
        else:
            half[kind] = piece[kind] | {"width": whole * part}
        offset[axis] = whole * (start if axis == 2 else start + part / 2 - 0.5)
        turned = complex(*offset[:2]) * 1j ** (piece["rotation"] / 90)
        halves.append(
            half | {"at": np.add(piece["at"], [turned.real, turned.imag, offset[2]]).tolist()}
        )
    return halves
