import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import geom

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "examples" / "skirmish.py"
RUINS = ROOT.parent / "shared" / "samples" / "tables" / "ruins.yaml"
GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge"
TABLES = [
    path.stem
    for path in sorted((ROOT / "terrain_maps").glob("*.yaml"))
    if geom.load(path).game in GAMES
]

BOT = runpy.run_path(str(SCRIPT))
Skirmish = BOT["Skirmish"]


def played(scene, game=None):
    skirmish = Skirmish(geom.load(scene), game, seed=1)
    skirmish.play(1)
    assert [line for line in skirmish.log if line.startswith(("  refused", "  stuck"))] == []
    return skirmish


def facing_off(*models):
    """Its models, against one enemy to the east."""
    ours = [{"id": f"m{i}", "side": "west", **model} for i, model in enumerate(models)]
    return {"table": [48, 36], "models": [*ours, {"id": "foe", "side": "east", "at": [46, 10]}]}


@pytest.mark.parametrize("table", [*TABLES, RUINS], ids=lambda table: Path(table).stem)
def test_it_moves_and_shoots_on_every_table_with_no_refusal(table):
    if table == RUINS and not RUINS.exists():
        pytest.skip("the sample tables are not in ../shared")
    skirmish, start = played(table), geom.load(table)
    assert skirmish.tally["shoots"]
    assert any(skirmish.scene.position(m) != start.position(m) for m in skirmish.scene.models)


@pytest.mark.parametrize("table", TABLES)
def test_it_deploys_every_unit_in_its_zone(table):
    skirmish = Skirmish(geom.load(table))
    skirmish.deploy()
    assert set(skirmish.tally) == {"deploys"}
    assert all(skirmish.rules.deploy(skirmish.scene, m).legal for m in skirmish.scene.models)


@pytest.mark.parametrize("game", GAMES)
def test_it_walks_to_an_objective_and_scores_it(game):
    marker = {"id": "marker", "kind": "objective", "outline": [[20, 30], [22, 30], [22, 32]]}
    skirmish = Skirmish(geom.load(facing_off({"at": [4, 30]}) | {"regions": [marker]}), game)
    skirmish.play(2)
    assert (skirmish.score, skirmish.tally["refused"]) == ({"west": 1}, 0)


@pytest.mark.parametrize("game", GAMES)
def test_it_charges_into_contact(game):
    assert played(facing_off({"at": [41, 10]}), game).tally["charges"]


@pytest.mark.parametrize("game", GAMES)
def test_it_copes_with_vehicles_flyers_and_prone_models(game):
    tank = {"at": [4, 20], "propulsion": "tracked", "base": {"rect": [3, 2]}, "facing": 120}
    flyer = {"at": [4, 28, 3], "tags": ["airborne"]}
    skirmish = Skirmish(geom.load(facing_off(tank, flyer, {"at": [2, 2], "pose": "prone"})), game)
    for name in "m0", "m1", "m2":
        skirmish.activate([name])
    assert skirmish.tally == {"decides": 2, "moves": 2, "stands": 1}
    assert skirmish.scene.models["m0"].facing != 120


@pytest.mark.parametrize("game", GAMES)
def test_engaged_models_fight(game):
    scene = geom.load(facing_off({"at": [20, 10]}))
    touching = scene.move("m0", [46 - scene.models["foe"].base.width, 10])
    skirmish = Skirmish(touching, game)
    skirmish.play(1)
    assert skirmish.tally["fights"]
    assert not skirmish.tally["moves"]


def test_it_decides_on_a_place_with_a_shot_from_which_it_is_not_charged():
    scene, rules = geom.load(facing_off({"at": [36, 10]})), geom.rules("warsurge")
    at, has_a_shot = BOT["decide"](rules, scene.move("m0", at=[39, 10]), "m0")
    assert has_a_shot
    assert not rules.charge(scene.move("m0", at=at), "foe", "m0", allowance=BOT["CHARGE"]).legal


def test_it_runs_as_a_script():
    command = [sys.executable, SCRIPT, "crossroads", "--game", "warsurge", "--turns", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "refused: 0" in done.stdout
