"""A solid takes one class and one field on `TerrainForm`. Here the field is on a subclass."""

import numpy as np
import pytest

import geom
from geom.core.parsing import Size
from geom.meshes import primitives
from geom.scene.scene import Scene, SceneForm
from geom.scene.solids.solid_form import SolidForm
from geom.scene.terrain import TerrainForm


class Gallows(SolidForm):
    usual_kind = "soft"
    usual_traits = ("climbable",)

    height: Size

    def triangles(self):
        post, beam = primitives.box(1, 1, self.height), primitives.box(1, 6, 1)
        return np.concatenate([post, np.add(beam, (0, 0, self.height))])


class TerrainWithGallows(TerrainForm):
    gallows: Gallows | None = None


class SceneWithGallows(SceneForm):
    terrain: tuple[TerrainWithGallows, ...] = ()


def table(**piece):
    return Scene(SceneWithGallows.read({"terrain": [{"id": "p", "at": [10, 10]} | piece]}))


def test_a_new_solid_blocks_the_lines_that_meet_it():
    post, under_the_beam, beam = (10, 1), (12, 1), (12, 3.5)
    starts, ends = ([(x, *line) for line in (post, under_the_beam, beam)] for x in (5, 15))
    assert table(gallows={"height": 3}).blocked(starts, ends).tolist() == [True, False, True]


def test_a_new_solid_gives_its_piece_a_kind_traits_and_an_outline():
    piece = table(gallows={"height": 3}).terrain["p"]
    assert (piece.kind, piece.traits) == ("soft", {"climbable"})
    assert piece.footprint.area == pytest.approx(6)
    assert piece.openings == piece.rooms == ()


def test_a_new_solid_counts_as_the_one_solid_of_a_piece():
    with pytest.raises(geom.GeomError, match="both box and gallows"):
        table(gallows={"height": 3}, box=[1, 1, 1])
    with pytest.raises(geom.GeomError, match="mesh, gallows, or an area"):
        table()
