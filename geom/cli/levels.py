"""Sums up the places of a `places` or a `reach`, which are too many to list."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any


def summary(answer: dict[str, Any]) -> list[tuple[str, ...]]:
    """A heading, and a row for each inch of height that has places, or for each card."""
    if "locations" in answer:
        cards = zip(answer["locations"], answer["cost"], answer["discards"], strict=True)
        return [("card", "cost", "discards"), *(tuple(map(str, card)) for card in cards)]
    levels = defaultdict(list)
    for i, (x, y, z) in enumerate(answer["places"]):
        levels[round(z)].append((z, x, y, *answer.get("cost", [])[i : i + 1]))
    rows = [
        (f"{len(level):,}", *map(_span, zip(*level, strict=True)))
        for _, level in sorted(levels.items())
    ]
    return [("places", "height", "x", "y", "cost")[: len(rows[0])], *rows] if rows else []


def _span(values: Sequence[float]) -> str:
    return " to ".join(
        dict.fromkeys(f"{round(end, 2) + 0:g}" for end in (min(values), max(values)))
    )
