import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import geom
from geom.cli import main
from tests.support import layout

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
    assert (red["hidden"], blue["hidden"], row["balance"]) == pytest.approx((1, 1, 0.5))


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
        str(folder / f) for f in ("open.json", "lopsided.json", "broken.yaml")
    ]
    assert (rows[2]["error"]["code"], steps) == ("bad-file", [(1, 3), (2, 3), (3, 3)])
    with ThreadPoolExecutor(2) as pool:
        assert geom.survey([folder], executor=pool) == rows


def test_the_command_ends_with_a_row_a_table_and_saves_heat_maps(folder, capsys):
    code, out, err = run(capsys, folder, "--out", folder / "maps")
    assert (code, "broken.yaml:1" in err) == (2, True)
    assert [line.split()[:2] for line in out.splitlines()[-2:]] == [
        ["1", str(folder / "open.json")],
        ["2", str(folder / "lopsided.json")],
    ]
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
