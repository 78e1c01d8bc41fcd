"""Comparisons with a limit. All are inclusive, and work on one value or on an array."""

from typing import Any

import numpy as np

from geom.core.tolerances import LIMIT, SHARE, SLIVER


def within(length: Any, limit: Any) -> Any:
    """
    >>> bool(within(12.000000000000002, 12))
    True
    """
    return np.less_equal(length, limit + LIMIT)


def rounded_up(length: Any) -> Any:
    """Round up to a whole number, ignoring floating-point noise."""
    return np.ceil(length - LIMIT) + 0.0  # Adding zero turns -0.0 into 0.0.


def rounded_down(length: Any) -> Any:
    """Round down to a whole number, ignoring floating-point noise."""
    return np.floor(length + LIMIT)


def band(height: Any, step: float, ground: float = 0.0) -> Any:
    """The height band, whose upper edge is inclusive. Up to `ground` is band 0.

    >>> [int(band(z, 3)) for z in (0, 3, 4)]
    [0, 1, 2]
    """
    return rounded_up(height / step) * (height > ground + LIMIT)


def reaches(share: Any, threshold: Any) -> Any:
    """Whether a hidden share counts as at least a threshold: exactly half must count as half."""
    return share >= threshold - SHARE


def is_any(share: Any) -> Any:
    """Whether a hidden share is large enough to count at all."""
    return share >= SLIVER


def either(condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for one value or for arrays."""
    return np.where(condition, then, otherwise)[()]


def least(one: Any, other: Any) -> Any:
    """`min(one, other)`, for one value or for arrays."""
    return np.minimum(one, other)
