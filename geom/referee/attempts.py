"""Rulings on something that one model tries on another with a roll: a shot, a blow, a look."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from geom.core.lazy import lazy
from geom.referee.answers import Reason, fact
from geom.referee.ruling import PairRuling

OUT_OF_ARC = Reason("out-of-arc", "{target} is outside the {arc:g} degree arc of {source}.", "")


class Term(NamedTuple):
    """What one rule does to an attempt. With a name it is a modifier; without, it is a bar."""

    reason: Reason
    name: str | None = None
    modifier: int = 0


class Attempt(PairRuling):
    """A subclass yields the `_terms`."""

    @fact
    def allowed(self) -> bool:
        return all(term.name for term in self._all_terms)

    @fact
    def modifier(self) -> int:
        return sum(self.modifiers.values())

    @fact
    def modifiers(self) -> dict[str, int]:
        """All that position and size add to the roll, by name. Those of 0 are left out."""
        return {term.name: term.modifier for term in self._all_terms if term.name and term.modifier}

    @fact
    def reasons(self) -> list[Reason]:
        """Those that bar it come first."""
        terms = sorted(self._all_terms, key=lambda term: term.name is not None)
        return [term.reason for term in terms]

    def _terms(self) -> Iterator[Term]:
        raise NotImplementedError

    @property
    def _section(self) -> str:
        """For the reasons that name none."""
        return ""

    @lazy
    def _all_terms(self) -> list[Term]:
        return list(self._terms())

    def _bar(self, reason: Reason, **values: object) -> Term:
        section = reason.section or self._section
        return Term(self._say(reason._replace(section=section), **values))

    def _note(self, reason: Reason, **values: object) -> Term:
        """A reason that neither bars it nor changes the roll."""
        return self._bar(reason, **values)._replace(name=reason.code)

    def _add(self, name: str, modifier: int, reason: Reason, **values: object) -> Iterable[Term]:
        term = Term(self._say(reason, modifier=modifier, **values), name, modifier)
        return [term] if modifier else []

    def _within_arc(self, arc: float) -> Iterable[Term]:
        return [] if self._is_in_arc(arc) else [self._bar(OUT_OF_ARC, arc=arc)]
