"""Bases as shapely polygons, fine enough to be within ERROR of the true curves."""

import shapely
from hypothesis import strategies as st
from shapely import affinity

from tests.rays.tables import angles

ERROR = 1e-5
_sizes = st.sampled_from([1, 2]) | st.floats(0.3, 6)
_sides = st.lists(_sizes, min_size=2, max_size=2)
_places = st.integers(16, 24) | st.floats(16, 24)
models = st.fixed_dictionaries(
    {
        "at": st.lists(_places, min_size=2, max_size=2),
        "base": _sizes
        | st.dictionaries(st.sampled_from(["oval", "rect"]), _sides, min_size=1, max_size=1),
        "facing": angles,
    }
)


def outline(model):
    base = model["base"]
    ((shape, (length, width)),) = (base if isinstance(base, dict) else {"oval": [base] * 2}).items()
    unit = shapely.Point(0, 0).buffer(0.5, 512, cap_style="square" if shape == "rect" else "round")
    turned = affinity.rotate(affinity.scale(unit, length, width), model["facing"], (0, 0))
    return affinity.translate(turned, *model["at"])
