"""Reads the picture that a scene names as its `mat`."""

import functools
import io

from PIL import Image, ImageOps

from geom.core.errors import BadFile, BadMesh, GeomError, TooLarge, quote
from geom.core.held_files import AnyFile, version_of
from geom.meshes.reading import contents

_FORMATS = "PNG", "JPEG", "WEBP"


def read_mat(path: AnyFile, least_pixels: int) -> Image.Image:
    """In RGBA, with north at the top. A JPEG may be scaled down towards `least_pixels` a side."""
    name = quote(path.name, 300)
    try:
        with Image.open(io.BytesIO(contents(path)), formats=_FORMATS) as opened:
            opened.draft(None, (least_pixels, least_pixels))
            return _eight_bit(ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLarge(f"{name} has too many pixels. Scale it down.", "mat") from None
    except (BadMesh, OSError, SyntaxError, ValueError):
        problem = f"{name} cannot be read as a picture. Give a whole PNG, JPEG or WebP file."
        raise BadFile(problem, "mat") from None


def mat_fault(path: AnyFile | None) -> str | None:
    """Why a mat cannot be drawn, if there is one and it cannot."""
    return _fault(path, version_of(path)) if path else None


@functools.lru_cache(maxsize=4)
def _fault(path: AnyFile, version: object) -> str | None:
    """`version` is only part of the cache's key, so that a changed file is read again."""
    try:
        read_mat(path, 1)
    except GeomError as error:
        return error.problem
    return None


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow would turn nearly all of a 16-bit grey picture white."""
    return picture.point(lambda grey: grey / 257) if picture.mode.startswith("I") else picture
