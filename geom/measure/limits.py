"""Comparisons with a limit. All are inclusive, and work on one value or on an array."""

from typing import Any

import numpy as np

from geom.tolerances import LIMIT


def within(length: Any, limit: Any) -> Any:
    """
    >>> within(12.000000000000002, 12)
    True
    """
    return length <= limit + LIMIT


def rounded_up(length: Any) -> Any:
    """To a whole number, but not for the sake of rounding noise."""
    return np.ceil(length - LIMIT) + 0.0  # Adding zero turns -0.0 into 0.0.
