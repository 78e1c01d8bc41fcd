"""What a picture says of a ruling, as plain data. Nothing is ruled on again to draw it."""

from typing import NamedTuple

from geom.asking import Asked
from geom.errors import BadValue
from geom.games.rulings.sight import Sight
from geom.scene.places import XYZ
from geom.sight.lines import Line


class End(NamedTuple):
    """The source or the target."""

    name: str
    foot: XYZ
    height: float
    """0 for a spot."""

    def up(self, share: float) -> XYZ:
        """The point at this share of its height."""
        x, y, z = self.foot
        return x, y, z + share * self.height


class Evidence(NamedTuple):
    source: End
    target: End
    lines: list[Line]
    blockers: list[str]
    heading: str
    notes: list[str]
    game: str

    @classmethod
    def of(cls, asked: Asked) -> "Evidence":
        answer = asked.answer
        if not isinstance(answer, Sight):
            raise BadValue('only a ruling on sight can be drawn. Ask "sight".')
        source, target = (
            End(who.name, who.position, who.model.posed_height if who.model else 0.0)
            for who in (answer._pair.source, answer._pair.target)
        )
        notes = [note.text for note in answer.reasons] + [note.text for note in answer.warnings]
        return cls(
            source, target, answer.lines, answer.blockers, str(answer), notes, asked.rules.title
        )
