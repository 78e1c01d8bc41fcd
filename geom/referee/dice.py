"""Dice: read from a question, drawn from a seed, or run through every outcome."""

import itertools
import random
from collections.abc import Iterator

from geom.core import parsing, units
from geom.core.errors import BadValue, quote

SIDES = 20
Rolls = tuple[int, ...]


def drawn(seed: int, count: int) -> tuple[Rolls, float]:
    """Some d20s and a bearing. Of all Python's draws, `random()` alone is promised to give the
    same numbers from a seed in every version.

    >>> drawn(1, 2)
    ((17, 16), 48.371)
    """
    draw = random.Random(seed).random
    bearing = int(draw() * 360_000) / 1000
    return tuple(int(draw() * SIDES) + 1 for _ in range(count)), bearing


def every_roll(count: int) -> Iterator[Rolls]:
    return itertools.product(range(1, SIDES + 1), repeat=count)


def read_rolls(value: object, names: tuple[str, ...]) -> Rolls:
    """One d20 for each name."""
    rolls = parsing.one_or_more(value, f"[{', '.join(names)}]", len(names))
    return parsing.each(rolls, _read_roll, parsing.IN_PYTHON)


def _read_roll(value: object, origin: parsing.Origin) -> int:
    if (roll := units.number(value)) not in range(1, SIDES + 1):
        raise BadValue(f"{quote(value)} is not on a d20. Give a whole number from 1 to {SIDES}.")
    return int(roll)
