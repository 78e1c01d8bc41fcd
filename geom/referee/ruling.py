"""The base classes of answers that a game has a say in."""

from collections.abc import Iterable, Iterator
from typing import Self

from geom.measure.thresholds import within
from geom.referee.answers import Answer, Caution, Reason, fact
from geom.referee.nudges import Nudge, into_arc
from geom.referee.referee import Referee
from geom.scene.scene import Scene
from geom.sight.pair import Pair, Who


class Ruling(Answer):
    """A game's subclass declares `_rules: ItsOwnGame`, to read that game's options."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._rules = referee.rules

    def _nudges(self) -> Iterable[Nudge]:
        """The small moves that might change it."""
        return ()

    def _changes(self, again: Self) -> Iterable[str]:
        """How the ruling after a nudge differs from this one, in words that follow "would"."""
        return ()

    @property
    def _near_misses(self) -> list[Caution]:
        """For its `warnings`. A ruling that is only a part of another has none."""
        if self._call is None or self._rules.measured_in != "in":
            return []
        found = []
        for model, inches, goal, scene in self._nudges():
            if changes := " and ".join(self._changes(self._asked_of(scene))):
                text = f"{model.id} is {inches:g} in short of {goal}, which would {changes}."
                found.append(Caution("near-miss", text))
        return found

    def _asked_of(self, scene: Scene) -> Self:
        """The same question, on another scene."""
        assert self._call
        method, (rules, *arguments), options = self._call
        options = {key: value for key, value in options.items() if key != "scene"}
        again: Self = vars(method)["question"].answer(rules, scene, *arguments[1:], **options)
        return again


class PairRuling(Ruling):
    """A ruling on a source and a target."""

    _missed_arc: float | None = None

    def __init__(self, referee: Referee, pair: Pair) -> None:
        super().__init__(referee)
        self._pair = pair

    @fact
    def warnings(self) -> list[Caution]:
        return self._cut_off()

    @property
    def _ids(self) -> list[str | None]:
        """Of the two models, with None for a spot."""
        return [
            end.model.id if end.model else None for end in (self._pair.source, self._pair.target)
        ]

    def _is_in_arc(self, arc: float) -> bool:
        """Whether any of the target's base is in the source's arc. A miss is remembered."""
        if not (is_in := bool(within(self._pair.off_facing, arc / 2))):
            self._missed_arc = arc
        return is_in

    def _into_arc(self) -> Iterable[Nudge]:
        """Call it only once the ruling has been made."""
        return into_arc(self._referee, self._pair, self._missed_arc) if self._missed_arc else ()

    def _cut_off(self) -> list[Caution]:
        ends = self._pair.source, self._pair.target
        return list(dict.fromkeys(caution for end in ends for caution in self._cautions(end)))

    def _cautions(self, end: Who) -> Iterator[Caution]:
        for piece in end.cut_into:
            if piece.kind not in self._pair.optics.blockers.ignored_kinds:
                yield cut_off(end.name, piece.id)

    def _say(self, reason: Reason, **values: object) -> Reason:
        return reason.saying(source=self._pair.source.name, target=self._pair.target.name, **values)

    def _heading(self) -> str:
        return f"{self._pair.source.name} to {self._pair.target.name}"


def cut_off(model: str, piece: str) -> Caution:
    return Caution("cut-off", f"{model} overlaps {piece}. The part cut off does not count.")
