"""Reads the picture that a scene names as its `mat`."""

import io

from PIL import Image, ImageOps

from geom.core.errors import BadFile, BadMesh, TooLarge, quote
from geom.core.held_files import AnyFile
from geom.meshes.reading import contents

_FORMATS = "PNG", "JPEG", "WEBP"
_UNDER = "#76825a"  # What shows where the picture is transparent: the plain mat.


def mat_jpeg(path: AnyFile, most_pixels: int = 2048) -> bytes:
    """The picture as a JPEG whose longer side has at most `most_pixels`. Its top is north."""
    name = quote(path.name, 300)
    try:
        with Image.open(io.BytesIO(contents(path)), formats=_FORMATS) as opened:
            opened.draft(None, (most_pixels, most_pixels))
            picture = _eight_bit(ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLarge(f"{name} has too many pixels. Scale it down.", "mat") from None
    except (BadMesh, OSError, SyntaxError, ValueError):
        problem = f"{name} cannot be read as a picture. Give a whole PNG, JPEG or WebP file."
        raise BadFile(problem, "mat") from None
    picture.thumbnail((most_pixels, most_pixels))
    mat = Image.new("RGB", picture.size, _UNDER)
    mat.paste(picture, mask=picture)
    mat.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow would turn nearly all of a 16-bit grey picture white."""
    return picture.point(lambda grey: grey / 257) if picture.mode.startswith("I") else picture
