"""Generated terrain, and lines aimed where a kernel is most likely to be wrong."""

import numpy as np
from hypothesis import strategies as st

from tests import reference

seeds = st.integers(0, 2**32 - 1)
angles = st.sampled_from([0, 45, 90]) | st.floats(-180, 180)
_sizes = st.sampled_from([1, 2]) | st.floats(0.01, 8)
_places = st.integers(16, 32) | st.floats(16, 32)
ELL = [[0, 0], [4, 0], [4, 1], [1, 1], [1, 3], [0, 3]]
_solids = st.one_of(
    st.lists(_sizes, min_size=3, max_size=3).map(lambda size: {"box": size}),
    _sizes.map(lambda height: {"prism": {"outline": ELL, "height": height}}),
)
_pieces = st.builds(
    lambda solid, at, rotation: solid | {"at": list(at), "rotation": list(rotation)},
    _solids,
    st.tuples(_places, _places, st.sampled_from([0, 1.5])),
    st.tuples(st.just(0), st.just(0), angles) | st.tuples(angles, angles, angles),
)
terrains = st.lists(_pieces, min_size=1, max_size=10).map(
    lambda pieces: [piece | {"id": f"p{i}"} for i, piece in enumerate(pieces)]
)


def carried(item, angle, shift):
    """A piece or a model, after the whole table is turned about the origin and shifted."""
    moved = item | {"at": reference.placed({"rotation": angle, "at": shift}, item["at"]).tolist()}
    if "rotation" in item:
        moved["rotation"] = np.add(item["rotation"], [0, 0, angle]).tolist()
    return moved


def mesh_piece(path, scale=1, **more):
    mesh = {"file": str(path), "units": "in", "up": "z", "origin": "file", "scale": scale}
    return {"id": "mesh", "mesh": mesh} | more


def soup(folder, faces, **more):
    """A piece made of exactly these triangles."""
    rows = ["v {!r} {!r} {!r}".format(*p) for p in np.reshape(faces, (-1, 3)).tolist()]
    rows += [f"f {i + 1} {i + 2} {i + 3}" for i in range(0, len(rows), 3)]
    (path := folder / "soup.obj").write_text("\n".join(rows))
    return mesh_piece(path, **more)


def directions(rng, count):
    ways = rng.normal(size=(count, 3))
    return ways / np.linalg.norm(ways, axis=1, keepdims=True)


def on_rims(rng, faces):
    """A point of each triangle: by turns a vertex, and somewhere on an edge."""
    rows, corner = np.arange(len(faces)), rng.integers(3, size=len(faces))
    a, b = faces[rows, corner], faces[rows, corner - 1]
    return a + (b - a) * (rng.random(len(faces)) * (rows % 2))[:, None]


def through(rng, points):
    """Lines through the points. Many are so short that no other surface can hide a leak."""
    ways = directions(rng, len(points))
    back, on = 10 ** rng.uniform(-2.5, 1.5, (2, len(points), 1))
    return points - ways * back, points + ways * on


def near_misses(rng, faces, count):
    """Lines that pass edges and vertices at anything from a hair to an inch."""
    points = on_rims(rng, faces[rng.integers(len(faces), size=count)])
    return through(rng, points + directions(rng, count) * 10 ** rng.uniform(-7, 0, (count, 1)))
