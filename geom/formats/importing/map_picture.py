"""The picture in a Universal VTT map, kept as a file beside the scene."""

import base64
import io
import itertools
import math
import os
from pathlib import Path
from typing import NamedTuple, Self

from geom.core.errors import BadFile
from geom.scene.positions import XY

_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp"}
_MOST_STRETCH = 0.01


class MatFile(NamedTuple):
    content: bytes
    suffix: str

    @classmethod
    def decode(cls, text: object, cells: XY) -> Self:
        """From base64. It is refused unless it has the shape of a map of so many cells."""
        from PIL import Image

        try:
            content = base64.b64decode(str(text).rpartition(",")[2])
            with Image.open(io.BytesIO(content), formats=[*_SUFFIXES]) as picture:
                (width, height), suffix = picture.size, _SUFFIXES.get(picture.format or "", ".jpg")
                picture.load()
        except Image.DecompressionBombError:
            raise BadFile("too many pixels. Export the map with fewer to a cell.") from None
        except (OSError, SyntaxError, ValueError):
            raise BadFile("not a whole PNG, JPEG or WebP picture. Export the map again.") from None
        if not math.isclose(width / height, cells[0] / cells[1], rel_tol=_MOST_STRETCH):
            raise BadFile(
                f"{width} x {height} pixels would not line up with {cells[0]:g} x {cells[1]:g} "
                "cells. Export the map again."
            )
        return cls(content, suffix)

    def path_beside(self, scene: Path) -> Path:
        """The first name that is free, or that holds this very picture."""
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        paths = (scene.with_name(f"{scene.stem}-mat{end}{self.suffix}") for end in endings)
        return next(path for path in paths if not os.path.lexists(path) or self._is_in(path))

    def _is_in(self, path: Path) -> bool:
        try:
            return path.stat().st_size == len(self.content) and path.read_bytes() == self.content
        except OSError:
            return False
