import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import geom
from geom.cli import main
from geom.core.reporting import watched_by
from geom.surveys.batch import ranked
from tests.support import layout
from tests.surveys.even_tables import SYMMETRIES, even_table, walled_table

GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge"
ZONES = [
    {
        "id": side,
        "kind": "deployment",
        "side": side,
        "outline": [[0, y], [24, y], [24, y + 6], [0, y + 6]],
    }
    for side, y in (("red", 0), ("blue", 18))
]


def plan(name, *terrain, regions=ZONES):
    return layout(terrain, table=[24, 24], name=name, regions=regions)


def screen(y, name="screen"):
    return {"id": name, "box": [30, 0.1, 1.7], "at": [12, y]}


@pytest.fixture
def folder(tmp_path):
    for scene in plan("lopsided", screen(7)), plan("open"):
        (tmp_path / f"{scene['name']}.json").write_text(json.dumps(scene))
    (tmp_path / "broken.yaml").write_text("table: [24")
    return tmp_path


def run(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        main(["survey", *map(str, words)])
    return stop.value.code, *capsys.readouterr()


def test_an_open_table_is_all_seen_and_its_lanes_are_its_diagonals():
    (row,) = geom.survey(plan("open"))
    assert (row["coverage"], row["balance"], row["follows_advice"]) == (0, 1, False)
    assert [(zone["sees"], zone["hidden"]) for zone in row["zones"]] == [(1, 0), (1, 0)]
    assert [lane["length"] for lane in row["lanes"][:2]] == pytest.approx([21 * 2**0.5] * 2)


def test_a_wall_near_one_side_unbalances_it():
    (row,) = geom.survey(geom.load(plan("lopsided", screen(7) | {"kind": "soft"})))
    red, blue = row["zones"]
    assert (red["sees"], blue["sees"]) == pytest.approx((5 / 20, 15 / 20))
    assert red["sees_on_average"] == pytest.approx(5 / 20)
    assert (red["hidden"], blue["hidden"], row["balance"]) == pytest.approx((1, 1, 0.51))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_table_that_mirrors_or_turns_onto_itself_is_balanced(symmetry, game):
    seed = 5 * GAMES.index(game) + 21 * [*SYMMETRIES].index(symmetry)
    (row,) = geom.survey(even_table(seed, symmetry), game=game)
    assert (row["balance"] >= 0.99, row["favours"]) == (True, None)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(2))
def test_a_chest_high_wall_for_one_side_alone_tilts_the_table(seed, game):
    (row,) = geom.survey(walled_table(seed + 2 * GAMES.index(game)), game=game)
    assert (row["balance"] < 0.8, row["favours"]) == (True, "red")
    assert row["tilt"].startswith("The table favours red: its zone has more cover")


@pytest.mark.parametrize(("seed", "symmetry"), [(4165, "turned"), (2200, "mirrored east to west")])
def test_one_perch_that_only_one_side_may_stand_on_does_not_tilt_a_table(seed, symmetry):
    assert geom.survey(even_table(seed, symmetry), game="eternal-war")[0]["balance"] >= 0.99


def test_in_the_open_only_what_is_beyond_a_move_and_a_shot_is_safe():
    """The quarters are 12 in deep and 24 apart, so a move of 6 and a shot of 24 reach 6 in."""
    (row,) = geom.survey({"table": [24, 48]}, game="warzone")
    assert row["first_turn"] == {"move": 6, "range": 24}
    base = 30 / 25.4
    beyond = (12 - 6 - base) / (12 - base)
    assert [zone["safe"] for zone in row["zones"]] == pytest.approx([beyond] * 2, abs=0.06)
    assert [zone["exposure"] for zone in row["zones"]] == [1, 1]


def test_a_zone_that_is_hidden_is_not_safe_from_those_who_step_round_their_screen():
    zones = [
        {"id": side, "kind": "deployment", "outline": [[10, y], [14, y], [14, y + 2], [10, y + 2]]}
        for side, y in (("red", 0), ("blue", 22))
    ]
    block = {"id": "block", "box": [5, 0.2, 3], "at": [12, 3]}
    red, blue = geom.survey(plan("peek", block, regions=zones))[0]["zones"]
    assert (blue["hidden"], blue["safe"], red["hidden"]) == (1, 0, 1)
    assert red["safe"] > 0.8


def with_objective(y, *terrain):
    outline = [[11, y - 1], [13, y - 1], [13, y + 1], [11, y + 1]]
    flag = {"id": "flag", "kind": "objective", "outline": outline}
    return plan("race", *terrain, regions=[*ZONES, flag])


def costs(row):
    return [approach["cost"] for approach in row["objectives"][0]["approaches"]]


@pytest.mark.parametrize(("y", "gaps"), [(9, [2, 8]), (3, [0, 14])])
def test_in_the_open_a_route_costs_the_gap_and_the_nearer_side_is_favoured(y, gaps):
    (row,) = geom.survey(with_objective(y))
    assert costs(row) == pytest.approx(gaps, abs=0.03)
    assert row["tilt"].startswith("The table favours red: its routes to the objectives")


def test_a_route_pays_for_terrain_and_a_wall_shelters_an_objective_from_one_side():
    marsh = {"outline": [[0, 6], [24, 6], [24, 11], [0, 11]], "height": 0}
    marsh = {"id": "marsh", "kind": "water", "traits": ["rough"], "area": marsh}
    (row,) = geom.survey(with_objective(12, marsh))
    assert costs(row)[0] > 9
    assert costs(row)[1] == pytest.approx(5, abs=0.03)
    (row,) = geom.survey(with_objective(12, screen(14.5) | {"box": [30, 0.1, 9]}), game="warsurge")
    red, blue = row["objectives"][0]["approaches"]
    assert (red["exposure"], blue["exposure"], blue["cost"]) == (0, 1, None)
    assert row["favours"] == "red"


def test_progress_moves_within_each_table():
    shares = []
    ranked([with_objective(9)] * 2, None, None, watcher=lambda _, share: shares.append(share))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len({share for share in shares if 0.5 < share < 1}) > 4


def test_a_long_viewshed_reports_progress_and_a_terminal_shows_it(monkeypatch, capsys):
    shares, rules = [], geom.rules("warzone-eternal")
    with watched_by(lambda _, share: shares.append(share)):
        assert rules.viewshed(geom.load(plan("open")), "red", cell=0.25).share_seen == 1
    assert shares == sorted(set(shares))
    assert len(shares) > 2
    monkeypatch.setattr("geom.cli.progress_bar._SECONDS_BEFORE_SHOWING", 0)
    for is_terminal in False, True:
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=is_terminal: answer)
        with pytest.raises(SystemExit):
            main(["viewshed", "crossroads", "sniper", "--cell", "3", "--json"])
        out, err = capsys.readouterr()
        assert (json.loads(out)["cell"], bool(err)) == (3, is_terminal)


def test_coverage_is_the_union_on_the_table_and_flat_pieces_do_not_obstruct():
    blocks = [{"id": f"b{x}", "box": [12, 30, 1], "at": [x, 12]} for x in (6, 9)]
    pond = {
        "id": "pond",
        "kind": "water",
        "area": {"outline": [[18, 0], [24, 0], [24, 24], [18, 24]], "height": 0},
    }
    (row,) = geom.survey(plan("blocks", *blocks, pond))
    assert (row["coverage"], row["obstructing"]) == pytest.approx((21 / 24, 15 / 24))
    assert row["follows_advice"] is True


def test_a_table_without_zones_is_given_its_ends():
    (row,) = geom.survey(plan("bare", regions=[]), game="warsurge")
    assert ([w["code"] for w in row["warnings"]], len(row["zones"]), row["advice"]) == (
        ["no-zones"],
        2,
        None,
    )


def test_a_folder_is_ranked_past_a_bad_file_on_any_executor(folder):
    steps = []
    rows = geom.survey(folder, progress=lambda *step: steps.append(step))
    assert [row["name"] for row in rows] == [
        str(folder / f) for f in ("lopsided.json", "open.json", "broken.yaml")
    ]
    assert (rows[2]["error"]["code"], steps) == ("bad-file", [(1, 3), (2, 3), (3, 3)])
    with ThreadPoolExecutor(2) as pool:
        assert geom.survey([folder], executor=pool) == rows


def test_the_command_ends_with_a_row_a_table_and_saves_heat_maps(folder, capsys):
    code, out, err = run(capsys, folder, "--out", folder / "maps")
    assert (code, "broken.yaml:1" in err) == (2, True)
    ranking = [line.split() for line in out.splitlines()[-2:]]
    assert [(rank, Path(name).name, *rest[2:]) for rank, name, *rest in ranking] == [
        ("1", "lopsided.json", "0.51", "blue"),
        ("2", "open.json", "1.00", "nobody"),
    ]
    assert max(map(len, out.splitlines())) <= 80
    assert (
        len([file for file in (folder / "maps").glob("*.svg") if "<svg" in file.read_text("utf-8")])
        == 4
    )


def test_a_dask_cluster_of_two_processes_gives_the_same_rows(folder, capsys):
    distributed = pytest.importorskip("distributed", reason="Dask is not installed")
    here = geom.survey(folder)
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(processes=True, **settings) as cluster:
        _, out, _ = run(capsys, folder, "--scheduler", cluster.scheduler_address, "--json")
        assert cluster.scheduler.n_tasks == 2
    assert json.loads(out)["tables"] == here
