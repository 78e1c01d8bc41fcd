"""Seeded random tables on which neither side has an edge, and one wall that gives it one."""

import numpy as np

SYMMETRIES = {
    "mirrored north to south": np.diag([1, -1]),
    "mirrored east to west": np.diag([-1, 1]),
    "turned": np.diag([-1, -1]),
    "mirrored across a diagonal": np.array([[0, -1], [-1, 0]]),
}


def even_table(seed, symmetry):
    """Half of the seeds give round numbers, which put places on the very edges of things."""
    rng, matrix = np.random.default_rng(seed), SYMMETRIES[symmetry]
    size = rng.uniform(22, 62, 2).round(2 * (seed % 2))
    size = size if matrix[0, 0] else size[[0, 0]]

    def image(points):
        return ((np.subtract(points, size / 2)) @ matrix + size / 2).tolist()

    terrain = []
    for i in range(rng.integers(3, 8)):
        at = (rng.uniform(0.1, 0.9, 2) * size).round(2 * (seed % 2))
        turn = np.radians(rng.uniform(0, 360) if seed % 2 else 90 * rng.integers(4))
        frame = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]).round(12)
        make = _piece(rng)
        for name, own in (f"a{i}", frame), (f"b{i}", frame @ matrix):
            where = at.tolist() if name[0] == "a" else image(at)
            terrain.append({"id": name, "at": where} | make(lambda p, own=own: (p @ own).tolist()))
    zone = _zone(rng, symmetry) * size
    regions = [
        {"id": side, "kind": "deployment", "side": side, "outline": outline}
        for side, outline in (("red", zone.tolist()), ("blue", image(zone)))
    ]
    marker = (rng.uniform(0.25, 0.75, 2) * size).round(1) + _corners(1, 1)
    for name, outline in ("one", marker.tolist()), ("other", image(marker)):
        regions.append({"id": name, "kind": "objective", "outline": outline})
    return {"table": size.tolist(), "terrain": terrain, "regions": regions}


def walled_table(seed):
    """Red deploys behind a wall that is chest-high to a trooper of 1.4 in, and blue in the open."""
    rng = np.random.default_rng(seed)
    width, depth = rng.uniform(30, 72), rng.uniform(30, 48)
    deep, height = rng.uniform(4, depth / 4), rng.uniform(0.95, 1.1)
    terrain = [{"id": "wall", "box": [width, 0.3, height], "at": [width / 2, deep + 0.15]}]
    for i in range(rng.integers(3)):
        at, box = rng.uniform(0.4, 0.6, 2) * (width, depth), rng.uniform(1, 4, 3).tolist()
        terrain.append({"id": f"a{i}", "box": box, "at": at.tolist()})
        terrain.append({"id": f"b{i}", "box": box, "at": ((width, depth) - at).tolist()})
    regions = [
        {"id": side, "kind": "deployment", "outline": (_corners(width, deep) + middle).tolist()}
        for side, middle in (
            ("red", np.array([width / 2, deep / 2])),
            ("blue", np.array([width / 2, depth - deep / 2])),
        )
    ]
    return {"table": [width, depth], "terrain": terrain, "regions": regions}


def _corners(length, width):
    return np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (length / 2, width / 2)


def _piece(rng):
    """A function that gives a piece's keys, from one that places its points."""
    length, width = rng.integers(4, 9, 2)
    outline, height = _corners(length, width), rng.choice([0.5, 1, 1.5, 2.5])
    doors, windows = np.array([[0, -width / 2]]), np.array([[length / 2, 0], [1, width / 2]])
    kinds = [
        lambda put: {"prism": {"outline": put(outline / 2), "height": height}},
        lambda put: {"wall": {"path": put(outline[:3]), "height": height}},
        lambda put: {"hill": {"outline": put(outline * 1.5), "height": min(height, 1.5)}},
        lambda put: {"kind": "woods", "area": {"outline": put(outline), "height": 3}},
        lambda put: {
            "building": {
                "outline": put(outline),
                "doors": [{"at": at, "open": True} for at in put(doors)],
                "windows": put(windows),
                "parapet": 0.75,
            }
        },
    ]
    return kinds[rng.choice(5, p=[0.15, 0.2, 0.2, 0.1, 0.35])]


def _zone(rng, symmetry):
    """In shares of the table: a strip, a slanting strip, a corner square or a corner triangle."""
    deep = rng.choice([1 / 6, 0.25, 0.3])
    outlines = [
        [[0, 0], [0.4, 0], [0.4, deep], [0, deep]],
        [[0, 0], [0.45, 0], [0, 0.45]],
        [[0, 0], [1, 0], [1, deep], [0, deep]],
        [[0, 0], [1, 0], [0, 0.45]],
    ]
    outline = np.array(outlines[rng.integers(2 if "diagonal" in symmetry else 4)])
    return outline[:, ::-1] if "east" in symmetry else outline
