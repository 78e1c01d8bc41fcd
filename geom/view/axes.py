"""Where the numbers go along the edges of a table or a plan."""

import math

_STEPS = 1, 2, 3, 6  # Inches. Each falls on the grid's bolder lines.


def ticks(low: float, high: float, least_gap: float) -> range:
    """Whole inches from `low` to `high`, in round steps of `least_gap` or more."""
    step = next((step for step in _STEPS if step >= least_gap), 12 * math.ceil(least_gap / 12))
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)
