import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import geom
from geom.view.mat_picture import mat_jpeg
from geom.view.vtk.mat import mat


@pytest.fixture(params=["png", "jpg", "webp"])
def matted(request, tmp_path):
    """Its north-west quarter is red, and the rest is blue."""
    picture = Image.new("RGB", (2000, 100), "blue")
    picture.paste("red", (0, 0, 1000, 50))
    picture.save(path := tmp_path / f"mat.{request.param}")
    return geom.load({"table": [10, 30], "mat": str(path)})


def reds(picture):
    return (np.asarray(picture.resize((2, 2), Image.Resampling.BOX))[..., 0] > 128).tolist()


def test_the_mat_covers_the_table_with_north_up_in_3d(matted):
    assert reds(mat(matted, [])) == [[True, False], [False, False]]


def test_a_diagram_holds_a_smaller_copy_stretched_over_the_table(matted):
    image = ElementTree.fromstring(matted._repr_svg_()).find(".//{*}image")
    picture = Image.open(io.BytesIO(base64.b64decode(image.get("href").partition(",")[2])))
    assert (picture.width, reds(picture)) == (1600, [[True, False], [False, False]])
    assert float(image.get("height")) / float(image.get("width")) == pytest.approx(3, abs=0.01)
    assert image.get("preserveAspectRatio") == "none"


@pytest.mark.parametrize("kept", [0, 10, 200])
def test_a_file_that_is_no_picture_is_refused_by_name(kept, tmp_path):
    Image.effect_noise((64, 64), 50).save(path := tmp_path / "grass.png")
    scene = geom.load({"mat": str(path)})
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(geom.GeomError, match=r'mat: "grass.png" .* PNG, JPEG or WebP'):
        geom.draw(scene, tmp_path / "table.svg")


def test_sixteen_bit_grey_keeps_its_shade(tmp_path):
    Image.fromarray(np.full((8, 8), 0x4040, np.uint16)).save(path := tmp_path / "grey.png")
    assert Image.open(io.BytesIO(mat_jpeg(path))).getpixel((4, 4)) == pytest.approx([64] * 3, abs=2)
