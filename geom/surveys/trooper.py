"""The model that a survey stands all over the table, as far as a run chooses it."""

from typing import NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.scene.models.bases import model_size

_LONGEST_MOVE = 60


class Trooper(NamedTuple):
    """In inches. None is the game's usual trooper's."""

    base: float | None = None
    move: float | None = None
    range: float | None = None

    @classmethod
    def read(cls, base: object = None, move: object = None, range: object = None) -> "Trooper":
        readers = {"base": _read_base, "move": _read_move, "range": parsing.distance}
        lengths = []
        for (key, read), value in zip(readers.items(), (base, move, range), strict=True):
            with inside(key):
                lengths.append(None if value is None else read(value))
        return cls(*lengths)


def _read_base(value: object) -> float:
    if not parsing.is_single(value):
        raise BadValue(f"{quote(value)} is not a round base. Give its width, such as 60mm.")
    return model_size(value, parsing.IN_PYTHON, "base", "wide")


def _read_move(value: object) -> float:
    if (inches := parsing.distance(value)) > _LONGEST_MOVE:
        raise BadValue(f"{quote(value)} is too far for a turn. Give up to {_LONGEST_MOVE} inches.")
    return inches
