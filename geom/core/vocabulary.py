"""The words that a game adds to scenes and questions, each with a line of help."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


class Marker(NamedTuple):
    """A kind of piece that only marks out a space, as smoke does."""

    help: str
    colour: str
    traits: tuple[str, ...] = ()


class Trait(NamedTuple):
    """A trait that has a bearing on the shape of its piece, or its look."""

    help: str
    needs: Literal["area", "solid"] | None = None
    is_walled: bool = False
    """Whether its area is an inside, whose walls are the walled solids that touch it."""
    has_area: bool = False
    """Whether the outline of its solid is an area, if it gives none."""
    usual_kind: str | None = None
    colour: str | None = None


@dataclass(frozen=True, kw_only=True)
class Words:
    """All that one game reads, by name."""

    tags: Mapping[str, str] = field(default_factory=dict)
    traits: Mapping[str, str | Trait] = field(default_factory=dict)
    markers: Mapping[str, Marker] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    questions: Sequence[Callable[..., Any]] = ()
    """Those that only this game has."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each of those that takes one of some names, the names, for a page to offer."""
