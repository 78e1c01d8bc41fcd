import base64
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import geom
from tests.formats.importing.test_uvtt import vtt

WALL = [(22, 31), (27, 31)]


def pictured(size=(100, 80), kind="PNG", walls=(WALL,)):
    """A white map of 10 pixels to a cell, with its one wall drawn in black."""
    picture = Image.new("RGB", size, "white")
    picture.paste("black", (20, 8, 70, 12))
    picture.save(file := io.BytesIO(), kind)
    return vtt(walls, origin=(20, 30)) | {"image": base64.b64encode(file.getvalue()).decode()}


@pytest.mark.parametrize(("kind", "suffix"), [("PNG", "png"), ("JPEG", "jpg"), ("WEBP", "webp")])
def test_the_picture_is_the_mat_and_lies_under_the_walls(imported, kind, suffix):
    scene, report = imported(pictured(kind=kind), "--cell", "2")
    assert scene.mat.name == report["mat"] == f"out-mat.{suffix}"
    rows, columns = np.nonzero(np.asarray(Image.open(scene.mat).convert("L")) < 128)
    middle = np.array([columns.mean() + 0.5, 80 - rows.mean() - 0.5]) / (100, 80) * scene.table
    assert middle == pytest.approx(scene.terrain["wall-1"].bounds.mean(axis=0)[:2], abs=0.02)


def test_another_file_is_never_replaced_and_the_same_one_is_not_doubled(imported):
    Path("out-mat.png").write_text("mine")
    assert [imported(pictured())[1]["mat"] for _ in range(2)] == ["out-mat-2.png"] * 2
    assert Path("out-mat.png").read_text() == "mine"


def test_a_scene_moves_with_its_mat(run):
    Path("a.uvtt").write_text(json.dumps(pictured()))
    Path("maps").mkdir()
    assert "crypt-mat.png" in run("a.uvtt", "maps/crypt.json").out
    Path("maps").rename("moved")
    assert geom.load("moved/crypt.json").mat == Path("moved/crypt-mat.png").resolve()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (pictured(size=(100, 100)), "would not line up"),
        (pictured(kind="GIF"), "not a whole"),
        (pictured() | {"image": pictured()["image"][:120]}, "not a whole"),
        (pictured() | {"image": ["é"]}, "not a whole"),
    ],
)
def test_a_bad_picture_is_left_out_and_the_walls_are_kept(imported, source, words):
    scene, report = imported(source)
    assert (scene.mat, report["mat"], list(scene.terrain)) == (None, None, ["wall-1"])
    assert words in report["skipped"]["the picture"]


def test_a_picture_alone_is_imported_with_a_warning(imported):
    scene, report = imported(pictured(walls=()))
    assert scene.mat
    assert [warning["code"] for warning in report["warnings"]] == ["no-terrain"]
