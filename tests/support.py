"""A standard table to vary."""

import geom

STANDARD_MODEL = {"base": 1, "height": 2, "base_height": 0.2}
STANDARD_PAIR = (
    {"id": "a", "side": "red", "at": [10, 10]},
    {"id": "b", "side": "blue", "at": [20, 10]},
)


def layout(terrain=(), models=None, **more):
    """The mapping for a 48 x 48 table. Unless `models` is given, it holds the standard pair."""
    return {
        "format": 1,
        "table": [48, 48],
        "terrain": list(terrain),
        "models": [STANDARD_MODEL | m for m in (STANDARD_PAIR if models is None else models)],
    } | more


def table(terrain=(), models=None, **more):
    """The scene of that `layout`."""
    return geom.load(layout(terrain, models, **more))
