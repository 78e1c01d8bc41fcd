"""A scene's `mat`, as it is drawn."""

import io

from PIL import Image

from geom.core.held_files import AnyFile
from geom.meshes.mat_files import read_mat
from geom.view.palette import MAT


def mat_jpeg(path: AnyFile, most_pixels: int = 2048) -> bytes:
    """The picture as a JPEG whose longer side has at most `most_pixels`. Its top is north, and
    the plain mat shows where it is transparent."""
    picture = read_mat(path, most_pixels)
    picture.thumbnail((most_pixels, most_pixels))
    mat = Image.new("RGB", picture.size, MAT)
    mat.paste(picture, mask=picture)
    mat.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()
