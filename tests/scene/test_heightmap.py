import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import geom
from geom.meshes.assets import fenced
from geom.meshes.height_grids import read_heights
from tests.support import table

VALUES = np.array([[4, 2, 0, 0], [1, 1, 0, 0], [0, 3, 0, 0]])
GRID = "NCOLS 4\nNROWS 3\nxllcenter 0\nyllcenter 0\nCellSize 0,5\nNODATA_value -1\n"
ROWS = "14 12 -1 -1\n11 11,0 10 nan\n10 13 10 10\n"


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ground(file, models=()):
    solid = {"file": file, "size": [30, 20], "height": 4}
    return table([{"id": "g", "heightmap": solid, "at": [15, 10]}], models)


def picture(pixels):
    return lambda path: Image.fromarray(pixels).save(path, "PNG")


def text(words, encoding="utf-8"):
    return lambda path: path.write_text(words, encoding, newline="\r\n")


EIGHT = np.uint8(VALUES * 50 + 20)
CLEAR = np.dstack([np.where(VALUES, EIGHT, 255), np.where(VALUES, 255, 0)]).astype(np.uint8)
CLEAR[2, 0] = 20, 255


@pytest.mark.parametrize(
    "write",
    [
        picture(EIGHT),
        picture(np.dstack([EIGHT] * 3)),
        picture(CLEAR),
        picture(np.uint16(VALUES + 40_000)),
        text(GRID + ROWS),
        text(GRID + ROWS.replace("\n", " "), "utf-16"),
    ],
    ids=["grey", "rgb", "alpha", "16-bit", "grid", "utf-16"],
)
def test_the_first_row_is_north_and_gaps_are_bare_table(write):
    write(Path("h"))
    scene = ground("h")
    spots = [[0.001, 19.999], [10, 10], [10, 0.001], [15, 10], [25, 15]]
    heights = [scene.position(spot)[2] for spot in spots]
    assert heights == pytest.approx([4, 1, 3, 0.5, 0], abs=0.01)
    assert scene.terrain["g"].footprint.area == pytest.approx(400)


def test_it_is_a_smooth_hill_that_blocks_and_is_stood_on():
    picture(EIGHT)(Path("h.png"))
    scene = ground("h.png", [{"id": "a", "at": [10, 10]}])
    assert (scene.terrain["g"].kind, scene.terrain["g"].is_a("smooth")) == ("hill", True)
    assert 1 < scene.position("a")[2] < 1.2
    starts, ends = [[-5, 10, 0.9], [-5, 10, 1.1], [-5, 10, 0.5]], [[35, 10, 0.9], [35, 10, 1.1]]
    assert scene.blocked(starts, [*ends, [5, 10, 0.5]]).tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (picture(np.dstack([EIGHT, EIGHT * 0, EIGHT])), "in colour"),
        (picture(EIGHT * 0), "is level"),
        (picture(EIGHT[:1]), "at least 2 x 2"),
        (text(GRID + ROWS[:-6]), "holds only 10"),
        (text(GRID + ROWS + "1"), "holds more"),
        (text(GRID + ROWS.replace("13", "l3")), '"l3" on line 9'),
        (text(GRID + "-1 " * 12), "all gaps"),
        (text("ncols 90000\nnrows 90000\n"), "over the limit"),
        (text(""), "not a heightmap"),
    ],
)
def test_a_bad_file_is_refused(write, words):
    write(Path("h"))
    with pytest.raises(geom.GeomError, match=words):
        ground("h")


def test_a_picture_that_is_cut_off_is_refused():
    picture(np.random.default_rng(0).integers(0, 255, (20, 20), np.uint8))(Path("h.png"))
    whole = Path("h.png").read_bytes()
    for length in range(8, len(whole) - 30, 7):
        Path("h.png").write_bytes(whole[:length])
        with pytest.raises(geom.GeomError, match="cut off"):
            ground("h.png")


def test_it_is_saved_with_a_relative_path_and_kept_within_the_fence():
    picture(EIGHT)(Path("h.png"))
    Path("scenes").mkdir()
    geom.save(ground("h.png"), "scenes/s.yaml")
    assert "../h.png" in Path("scenes/s.yaml").read_text()
    assert geom.load("scenes/s.yaml").terrain["g"].bounds[1, 2] == 4
    for folder in Path("scenes"), None:
        with fenced(folder), pytest.raises(geom.GeomError) as refusal:
            ground("../h.png")
        assert refusal.value.code == "forbidden"


@pytest.mark.parametrize("word", ["null", "NULL", "*"])
def test_a_grid_may_mark_its_gaps_with_a_word(word):
    Path("h.asc").write_text((GRID + ROWS).replace("-1", word))
    assert np.isnan(read_heights(Path("h.asc")).values[0]).tolist() == [False, False, True, True]


@pytest.mark.parametrize(("bits", "row"), [(2, b"\x1b"), (4, b"\x01\x23"), (8, b"\0\1\2\3")])
@pytest.mark.parametrize("clear", range(4))
def test_the_transparent_grey_is_a_gap_at_any_depth(bits, row, clear):
    chunks = (
        b"IHDR" + struct.pack(">2I5B", 4, 2, bits, 0, 0, 0, 0),
        b"tRNS" + struct.pack(">H", clear),
        b"IDAT" + zlib.compress((b"\0" + row) * 2),
        b"IEND",
    )
    body = b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)
    Path("h.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    assert np.flatnonzero(np.isnan(read_heights(Path("h.png")).values[0])).tolist() == [clear]
