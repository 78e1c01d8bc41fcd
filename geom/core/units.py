"""Lengths, angles and plain numbers as people type them. Inside geom, all is inches and degrees."""

import math
import re
from numbers import Real

from geom.core.errors import BadValue, UnknownName, as_word, quote, suggest
from geom.core.tolerances import FARTHEST

MILLIMETRES = {"in": 25.4, "ft": 304.8, "mm": 1.0, "cm": 10.0, "m": 1000.0, "um": 0.001}

_SPELLINGS = {
    "in": ("inch", "inches", '"', "''", "\u201d", "\u201c", "\u2033", "\u2019\u2019"),
    "ft": ("foot", "feet", "'", "\u2019", "\u2032"),
    "mm": ("millimetre", "millimetres", "millimeter", "millimeters"),
    "cm": ("centimetre", "centimetres", "centimeter", "centimeters"),
    "m": ("metre", "metres", "meter", "meters"),
    "um": ("micron", "microns"),
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words)}
_DEGREES = ("", "\u00b0", "deg", "degree", "degrees")
_TYPOGRAPHY = str.maketrans({"\u2212": "-", "\u00bd": " 1/2", "\u00bc": " 1/4", "\u00be": " 3/4"})
_QUANTITY = re.compile(
    r"""(?P<sign>[-+]?)\s*
        (?: (?:(?P<whole>\d+)[\s-]+)? (?P<over>\d+) / (?P<under>0*[1-9]\d*)
          | (?P<decimal> (?:\d+(?:[.,]\d*)? | [.,]\d+) (?:e[-+]?\d+)? ) )
        \s* (?P<suffix>\D*)""",
    re.VERBOSE,
)
_LONGEST = 100  # The pattern takes quadratic time over a run of spaces.
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def unit(name: object) -> str:
    """The short name of a unit of length, however it is spelt."""
    if (short := _UNITS.get(as_word(name).strip().lower())) is None:
        raise UnknownName(f"{quote(name)} is not a unit of length. {suggest(name, MILLIMETRES)}")
    return short


def inches(value: object, units: str = "in") -> float:
    """A length in inches. A bare number is in `units`.

    >>> inches("25.4 mm"), inches('1 1/2"'), inches("1,5in"), inches(2, "ft")
    (1.0, 1.5, 1.5, 24.0)
    """
    amount, suffix = _quantity(value, "a length", 'a number, or text such as 30mm or 1.5"')
    units = unit(suffix) if suffix else units
    length = amount if units == "in" else amount * MILLIMETRES[units] / MILLIMETRES["in"]
    if abs(length) > FARTHEST:
        raise BadValue(f"{quote(value)} is too large. Keep lengths under {FARTHEST:,.0f} inches.")
    return round(length, 12) if units == "ft" else length


def degrees(value: object) -> float:
    """An angle in degrees."""
    amount, suffix = _quantity(value, "an angle", "a number of degrees")
    if suffix not in _DEGREES:
        raise BadValue(f"{quote(value)} is not an angle. Give a number of degrees.")
    return amount


def number(value: object) -> float:
    """A number that has no unit."""
    amount, suffix = _quantity(value, "a number", "one such as 2 or 0.5")
    if suffix:
        raise BadValue(f"{quote(value)} is not a plain number. Leave out {quote(suffix)}.")
    return amount


def is_bare(value: object) -> bool:
    """Whether a valid length was given without a unit."""
    return not isinstance(value, str) or value.strip()[-1] in "0123456789.,"


def written(length: float) -> float | str:
    """The shortest form that reads back as exactly this length.

    >>> written(inches("30mm")), written(1.5), written(4.0)
    ('30mm', 1.5, 4)
    """
    metric = f"{length * MILLIMETRES['in']:g}mm"
    if len(metric) < len(repr(length)) and inches(metric) == length:
        return metric
    return int(length) if length == int(length) else length


def _quantity(value: object, what: str, remedy: str) -> tuple[float, str]:
    """Split a value into a finite amount and whatever follows it."""
    amount, suffix = math.nan, ""
    if isinstance(value, str):
        typed = value.translate(_TYPOGRAPHY).strip().lower()
        if len(typed) <= _LONGEST and (found := _QUANTITY.fullmatch(typed)):
            amount, suffix = _amount(found), found["suffix"]
    elif isinstance(value, float | int | Real) and not isinstance(value, bool):
        try:
            amount = float(value)
        except OverflowError:
            amount = math.inf
    if not math.isfinite(amount):
        raise BadValue(f"{quote(value)} is not {what}. Give {remedy}.")
    return amount, suffix


def _amount(found: re.Match[str]) -> float:
    sign = -1 if found["sign"] == "-" else 1
    if (text := found["decimal"]) is None:
        return sign * (float(found["whole"] or 0) + float(found["over"]) / float(found["under"]))
    if _THOUSANDS.fullmatch(text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise BadValue(f"{quote(found.string)} could mean {either}. Write the one you mean.")
    return sign * float(text.replace(",", "."))
