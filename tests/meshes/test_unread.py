import pickle
import re

import pytest

import geom
from geom.games.check import cautions
from geom.games.cures import with_cures
from geom.games.words import QUESTIONS
from geom.view.evidence import Evidence
from geom.view.page.page import contents
from tests.meshes.support import CUBE

MODELS = [{"id": "a", "at": [5, 5], "side": "red"}, {"id": "b", "at": [5, 15], "side": "blue"}]
RULES = geom.rules("warzone-eternal")
SIGHT = {"ask": "sight", "source": "a", "target": "b"}
REFUSAL = r'piece "arch-20".*"arch.obj" has free-form surfaces.*Export it as a polygon mesh'


@pytest.fixture
def mesh(tmp_path):
    (path := tmp_path / "arch.obj").write_text(CUBE.export(file_type="obj") + "\nsurf 0 1 0 1 1\n")
    return {"file": path, "units": "in"}


@pytest.fixture
def scene(mesh):
    terrain = [{"id": f"arch-{x}", "mesh": mesh, "at": [x, 20]} for x in (20, 25)]
    return geom.load({"terrain": terrain, "models": MODELS})


@pytest.mark.parametrize("name", sorted(QUESTIONS.keys() - RULES._has_no_rule_for))
def test_every_question_is_refused(scene, name):
    with pytest.raises(geom.GeomError, match=REFUSAL) as caught:
        getattr(RULES, name)(scene)
    assert caught.value.code == "bad-mesh"


def test_a_ruling_is_refused_however_it_is_asked(scene, tmp_path):
    for ask in (
        lambda: RULES.sight(scene=scene, source="a", target="b"),
        lambda: geom.rules("eternal-war").spotting(scene, "a", "b"),
        lambda: geom.ask(scene, SIGHT),
        lambda: scene.blocked([[1, 1, 1]], [[2, 2, 1]]),
        lambda: geom.ask(pickle.loads(pickle.dumps(scene)), SIGHT),
        lambda: geom.draw(scene, tmp_path / "ruling.svg", SIGHT),
    ):
        with pytest.raises(geom.GeomError, match=REFUSAL):
            ask()


def test_a_survey_is_refused(scene):
    (row,) = geom.survey(scene)
    assert re.search(REFUSAL, row["error"]["message"])


def test_the_refusal_follows_the_mesh(scene, mesh):
    with pytest.raises(geom.GeomError, match=REFUSAL):
        geom.ask(scene.move("arch-20", [20, 22]).move("a", [6, 6]), SIGHT)
    bare = scene.remove("arch-20", "arch-25")
    assert geom.ask(bare, SIGHT)["visible"]
    with pytest.raises(geom.GeomError, match=r'model "c".*arch.obj'):
        geom.ask(bare.add(models=[{"id": "c", "at": [20, 5], "figure": mesh}]), SIGHT)
    with pytest.raises(geom.GeomError, match=r'piece "fog".*arch.obj'):
        geom.ask(bare.add(terrain=[{"id": "fog", "kind": "smoke", "mesh": mesh}]), SIGHT)


def test_the_scene_is_still_saved_checked_and_drawn(scene, tmp_path):
    geom.save(scene, tmp_path / "table.yaml")
    assert geom.load(tmp_path / "table.yaml") == scene
    (warning,) = cautions(scene, RULES)
    assert warning.code == "partly-read"
    assert re.search(REFUSAL, warning.text)
    ((_, cure),) = with_cures(scene, RULES)
    assert warning.id in cure.patch["remove"]
    assert cautions(scene.remove(*cure.patch["remove"]), RULES) == []
    geom.draw(scene, tmp_path / "table.svg")
    assert "arch-20" in (tmp_path / "table.svg").read_text("utf-8")


def test_a_page_shows_the_table_and_refuses_each_pair(scene):
    page = contents(scene, Evidence.of_scene(scene), RULES)
    assert len(page["table"]["models"]) == 2
    assert re.search(REFUSAL, page["pairs"][0][1]["heading"])
