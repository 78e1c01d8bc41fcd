"""The base classes of answers that a game has a say in."""

from collections.abc import Iterator

from geom.referee.answers import Answer, Caution, Reason, fact
from geom.referee.referee import Referee
from geom.sight.pair import Pair, Who


class Ruling(Answer):
    """A game's subclass declares `_rules: ItsOwnGame`, to read that game's options."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._rules = referee.rules


class PairRuling(Ruling):
    """A ruling on a source and a target."""

    def __init__(self, referee: Referee, pair: Pair) -> None:
        super().__init__(referee)
        self._pair = pair

    @fact
    def warnings(self) -> list[Caution]:
        return self._cut_off()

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
