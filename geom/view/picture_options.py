"""The choices that a caller has in how a picture looks."""

from collections.abc import Callable
from typing import Any, NamedTuple

from geom.core import parsing, units
from geom.core.errors import BadValue, inside, quote
from geom.view.palette import DARK, THEMES, Theme

NAMINGS = "auto", "units", "models", "ruling", "none"
_CAMERAS = {"south": (90, 48), "north": (270, 48), "west": (0, 48), "east": (180, 48)}
_CAMERAS["above"] = 90, 90
_FEWEST_PIXELS, _MOST_PIXELS, _LONGEST = 200, 4000, 4


class CameraAngle(NamedTuple):
    facing: float
    """In degrees, as a model's."""
    pitch: float
    """Degrees below the level."""


class PictureOptions(NamedTuple):
    size: tuple[int, ...] | None = None
    """The width and the height, in pixels."""
    labels: str = "auto"
    theme: Theme = DARK
    camera: CameraAngle | None = None

    @classmethod
    def read(cls, **given: object) -> "PictureOptions":
        """From what a user gave for each field. None is its default."""
        fields = {}
        for key, value in given.items():
            if value is not None:
                with inside(key):
                    fields[key] = _READERS[key](value)
        return cls(**fields)


def _read_size(value: object) -> tuple[int, ...]:
    size = parsing.each(parsing.listed(value, "[1600, 1000]", 2), parsing.count, parsing.IN_PYTHON)
    if min(size) < _FEWEST_PIXELS or max(size) > min(_MOST_PIXELS, _LONGEST * min(size)):
        raise BadValue(
            f"{quote(value)} will not do. Give {_FEWEST_PIXELS} to {_MOST_PIXELS:,} pixels each "
            f"way, with neither over {_LONGEST} times the other."
        )
    return size


def _read_camera(value: object) -> CameraAngle:
    if parsing.is_single(value):
        return CameraAngle(*_CAMERAS[parsing.one_of("camera", _CAMERAS)(value)])
    facing, pitch = map(units.degrees, parsing.listed(value, "[facing, pitch], in degrees", 2))
    if not 0 < pitch <= 90:
        raise BadValue(f"a pitch of {pitch:g} is not down on the table. Give over 0, up to 90.")
    return CameraAngle(facing, pitch)


_READERS: dict[str, Callable[[object], Any]] = {
    "size": _read_size,
    "labels": parsing.one_of("choice of labels", NAMINGS),
    "theme": lambda value: THEMES[parsing.one_of("theme", THEMES)(value)],
    "camera": _read_camera,
}
