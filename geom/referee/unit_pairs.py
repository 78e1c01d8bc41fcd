"""Lets a question about two models be asked of units, by their best pair of models."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, TypeVar

from geom.core import parsing
from geom.referee.referee import Referee, living

T = TypeVar("T")


def best_pair(
    referee: Referee,
    source: object,
    target: object,
    rule: Callable[[object, object], T],
    rank: Callable[[T], Any],
) -> T:
    """The ruling on the two ends; or if either is a unit, that of its models which ranks first."""
    sources, targets = members(referee, source, "source"), members(referee, target, "target")
    if not (sources or targets):
        return rule(source, target)
    ends: tuple[Sequence[object], ...] = sources or (source,), targets or (target,)
    pairs = [*product(*ends)]
    return min(
        (rule(*pair) for pair in [p for p in pairs if str(p[0]) != str(p[1])] or pairs),
        key=rank,
    )


def members(referee: Referee, name: object, key: str) -> list[str]:
    """The ids of a unit's living models on the table; or failing any, of its passengers or its
    casualties. There are none if no unit has the name, or it is an id that the end could take."""
    packed = referee.packed
    if not parsing.is_single(name) or (text := parsing.text(name)) in packed.by_id:
        return []
    is_a_unit = any(model.unit == text for model in packed.listed)
    if not is_a_unit or (key == "target" and referee.landmark(text)):
        return []
    unit = referee.whole_unit(text, key)
    on_the_table = [model for model in living(unit) if not model.aboard]
    return [model.id for model in on_the_table or living(unit) or unit]
