"""Turns a diagram, which is drawn light on dark, to dark on light."""

import colorsys
from collections.abc import Collection
from xml.etree.ElementTree import Element

from PIL import ImageColor

from geom.view.palette import DARK, LIGHT

_OPPOSITES = dict(zip(DARK, LIGHT, strict=True))


def lighten(root: Element, kept: Collection[str]) -> None:
    """Each colour keeps its hue, and has its lightness reversed. `kept` are those that a key shares
    with an image, which does not change."""
    for element in root.iter():
        for key in "fill", "stroke":
            if (colour := element.get(key, "")).startswith("#") and colour not in kept:
                element.set(key, _OPPOSITES.get(colour) or _reversed(colour))


def _reversed(colour: str) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(
        *(c / 255 for c in ImageColor.getrgb(colour)[:3])
    )
    channels = colorsys.hls_to_rgb(hue, 1 - lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex() + colour[7:]
