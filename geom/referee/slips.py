"""A warning of `geom check`, with all that an editor shows of it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from geom.referee.answers import Caution


class Cure(NamedTuple):
    label: str
    patch: dict[str, Any]

    @classmethod
    def setting(cls, label: str, group: str, id: str, **fields: object) -> Self:
        """One that changes one item of `models`, `terrain` or `regions`."""
        return cls(label, {group: {id: fields}})


class Slip(Caution):
    """As a tuple, it is only a `Caution`, whose `text` is for the author of a scene file."""

    id: str | None
    says: str
    """In a player's words, as shown beside the thing."""
    cures: Iterable[Cure]
    """The best first. They are tried before one is offered, so any may fail. Read them once."""

    def __new__(
        cls, code: str, text: str, id: str | None = None, says: str = "", cures: Iterable[Cure] = ()
    ) -> Self:
        slip = super().__new__(cls, code, text)
        slip.id, slip.says, slip.cures = id, says or text, cures
        return slip
