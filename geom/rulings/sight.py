"""Rulings on sight."""

from itertools import chain
from typing import NamedTuple

from geom.core.lazy import lazy
from geom.referee.answers import Reason, fact
from geom.referee.pair_ruling import Ruling
from geom.sight.lines import SightLine, line_of, once


class Verdict(NamedTuple):
    """A level of sight, and the reason for it. `{source}` and `{target}` in the text are filled."""

    level: str
    code: str
    text: str
    section: str
    modifier: int | None = None
    """To hit, if it is not the level's usual one."""


class Sight(Ruling):
    @fact
    def visible(self) -> bool:
        return self.level != self._rules.levels[-1]

    @fact
    def level(self) -> str:
        return self._verdict.level

    @fact
    def modifier(self) -> int:
        """To hit, from cover alone. It is 0 if the target is not visible."""
        return self._rules._modifier(self._verdict)

    @fact
    def blockers(self) -> list[str]:
        """The ids of the pieces and models that are in the way."""
        return once(chain.from_iterable([line.blockers for line in self.lines]))

    @fact
    def lines(self) -> list[SightLine]:
        return []

    @fact
    def reasons(self) -> list[Reason]:
        return [self._why]

    @lazy
    def close_call(self) -> bool:
        """Whether moving either end 1 mm north, south, east or west changes the level."""
        levels = self._rules._judged(self._pair.nudged())[0][:, 0]
        return bool((levels != self._rules.levels.index(self.level)).any())

    def __str__(self) -> str:
        to_hit = f", {self.modifier:+} to hit" if self.modifier else ""
        return f"{self._heading()}: {self.level}{to_hit}"

    @property
    def _why(self) -> Reason:
        _, code, text, section, _ = self._verdict
        return self._say(Reason(code, text, section), sight=self)

    @lazy
    def _verdict(self) -> Verdict:
        return self._rules._verdict(self._pair)


class TrueSight(Sight):
    """For the games in which a player stoops to the model's eye."""

    @fact
    def hidden(self) -> float:
        """The share of the target's outline that is hidden from the source's eye."""
        return float(self._pair.hidden)

    @fact
    def hidden_by(self) -> dict[str, float]:
        """The share that each blocker would hide by itself, greatest first. They may overlap."""
        if (shares := self._pair.from_the_eye.hidden_by) or self.hidden < 1:
            return shares
        return {name: 1.0 for line in self._lines_from_the_eye for name in line.blockers}

    @fact
    def blockers(self) -> list[str]:
        return list(self.hidden_by)

    @fact
    def lines(self) -> list[SightLine]:
        return self._lines_from_the_eye

    @property
    def _lines_from_the_eye(self) -> list[SightLine]:
        """To a point that is seen, if any is; and to the target's middle, if that is hidden."""
        pair = self._pair
        eye, seen, blockers = pair.from_the_eye
        met = [
            hit
            for hit in pair.hits(eye, pair.target.middle)
            if hit.id in blockers or not (blockers or seen)
        ]
        to_middle = [line_of(eye, pair.target.middle, met)] if met else []
        return [line_of(eye, point, []) for point in seen[1:2]] + to_middle
