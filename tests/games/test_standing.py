"""Where a base may stand: one definition, behind `stand`, `places`, `fits` and viewsheds."""

import math
from pathlib import Path

import numpy as np
import pytest

import geom
from geom.core.errors import TooLarge
from geom.games.check import cautions
from tests import reference
from tests.rays.tables import soup
from tests.support import table

GAMES = ["warzone-eternal", "warzone", "eternal-war", "warsurge"]
TABLES = sorted((Path(__file__).parents[2] / "terrain_maps").glob("*.yaml"))
BASES = [1, 2, {"oval": [3, 1.5]}, {"rect": [4, 2]}]


def box(size, at=(20, 20), **more):
    return {"id": "piece", "box": list(size), "at": list(at)} | more


def square(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north]]


def lava(height=0.1):
    area = {"outline": square(18, 0, 22, 48), "height": height}
    return {"id": "lava", "kind": "water", "traits": ["impassable"], "area": area}


def hill(slope):
    """It rises for 8 inches from x = 8."""
    height = 8 * math.tan(math.radians(slope))
    form = {"outline": square(8, 8, 32, 32), "height": height, "slope": slope}
    return {"id": "hill", "hill": form}


def stairs(riser, tread):
    """They rise to the east from x = 10."""
    return [
        box([tread, 8, riser * (i + 1)], [10 + tread * (i + 0.5), 20], id=f"step{i}")
        for i in range(round(12 / tread))
    ]


def stand(terrain, at, game="warsurge", others=(), **model):
    """The ruling for a model at a place, once `fits` is seen to agree with it."""
    scene, rules = table(terrain, [{"id": "a", "at": at} | model, *others]), geom.rules(game)
    ruling = rules.stand(scene, "a")
    assert rules.sight_at(scene, "a", [at]).fits.tolist() == [ruling.legal]
    return ruling


def verdict(*question, **more):
    ruling = stand(*question, **more)
    return ruling.legal, ruling.stopped_by


@pytest.mark.parametrize(
    ("at", "legal"),
    [([0.49, 9], True), ([0.47, 9], False), ([9, 47.51], True), ([9, 47.53], False)],
)
def test_a_base_is_wholly_on_the_table(at, legal):
    assert stand([], at).legal == legal


@pytest.mark.parametrize(("facing", "legal"), [(90, True), (45, False), (0, False)])
def test_a_long_base_is_on_the_table_as_it_faces(facing, legal):
    assert stand([], [1, 9], base={"rect": [4, 2]}, facing=facing).legal == legal


@pytest.mark.parametrize(("x", "wanted"), [(19.01, (True, None)), (19.03, (False, "b"))])
def test_a_base_may_touch_another_but_not_overlap_it(x, wanted):
    assert verdict([], [x, 20], others=[{"id": "b", "at": [20, 20]}]) == wanted


def test_a_casualty_neither_takes_room_nor_needs_it():
    other = {"id": "b", "at": [20, 20]}
    assert stand([], [20, 20], others=[other | {"tags": ["casualty"]}]).legal
    assert stand([], [20, 20], others=[other], tags=["casualty"]).legal


@pytest.mark.parametrize(("x", "wanted"), [(18.51, (True, None)), (18.53, (False, "piece"))])
def test_a_base_may_touch_a_solid_but_not_cut_it(x, wanted):
    assert verdict([box([2, 2, 3])], [x, 20]) == wanted


@pytest.mark.parametrize(("ceiling", "legal"), [(1.99, True), (1.97, False)])
def test_a_model_needs_headroom(ceiling, legal):
    assert stand([box([4, 4, 1], [20, 20, ceiling])], [20, 20, 0]).legal == legal


def test_a_model_may_not_stand_inside_a_solid():
    assert verdict([box([6, 6, 6])], [20, 20, 0]) == (False, "piece")


@pytest.mark.parametrize("game", GAMES)
def test_a_walker_may_not_stand_in_mid_air(game):
    assert not stand([], [20, 20, 3], game).legal
    assert stand([], [20, 20, 0.03], game).legal
    assert not stand([], [20, 20, 0.05], game).legal


@pytest.mark.parametrize("game", GAMES)
def test_a_flyer_may_stay_in_the_air_except_in_warzone_eternal(game):
    ruling = stand([], [20, 20, 6], game, tags=["airborne"])
    assert (ruling.legal, ruling.rests_on) == (game != "warzone-eternal", None)


@pytest.mark.parametrize("game", GAMES)
def test_a_model_may_not_stand_on_an_impassable_crag(game):
    crag = box([6, 6, 3], traits=["impassable"])
    assert verdict([crag], [20, 20], game) == (False, "piece")
    assert stand([crag], [16.5, 20], game).legal


@pytest.mark.parametrize("game", GAMES)
def test_only_eternal_war_allows_the_top_of_a_climbable_crag(game):
    crag = box([6, 6, 3], traits=["impassable", "climbable"])
    assert stand([crag], [20, 20], game).legal == (game == "eternal-war")


@pytest.mark.parametrize(("x", "wanted"), [(17.51, (True, None)), (17.53, (False, "lava"))])
def test_a_base_may_touch_an_impassable_area_but_not_enter_it(x, wanted):
    assert verdict([lava()], [x, 20]) == wanted


@pytest.mark.parametrize(("deck", "legal"), [(0.6, True), (0.5, True), (0.4, False)])
def test_a_floor_over_an_area_is_not_in_it_even_if_flush(deck, legal):
    assert stand([lava(0.5), box([8, 3, deck])], [20, 20]).legal == legal


@pytest.mark.parametrize(("width", "legal"), [(0.1, False), (0.3, False), (0.45, True)])
def test_a_rail_must_lie_under_half_of_a_base(width, legal):
    assert stand([box([width, 8, 0.9])], [20, 20]).legal == legal


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize(("x", "legal"), [(23.95, True), (24.05, False)])
def test_a_base_may_overhang_a_roof_as_far_as_its_centre(base, x, legal):
    assert stand([box([8, 8, 3])], [x, 20, 3], base=base).legal == legal


def test_the_corner_of_a_roof_lies_under_too_little_of_a_base():
    assert verdict([box([8, 8, 3])], [23.95, 23.95, 3]) == (False, "piece")


@pytest.mark.parametrize(("height", "legal"), [(0.24, True), (0.26, False), (0.8, False)])
def test_a_base_may_hang_by_its_rim_only_from_a_kerb(height, legal):
    assert stand([box([4, 4, height])], [22.3, 20]).legal == legal
    assert stand([box([4, 4, height])], [22.3, 20, height]).legal == legal


def test_a_wall_on_a_hillside_is_no_stair():
    wall = box([0.25, 8, 0.6], [12.4, 20, 1.5])
    assert not stand([hill(20), wall], [12, 20]).legal
    assert not stand([hill(20), wall], [12, 20, 2.1]).legal


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize("slope", [5, 20, 35, 45, 52, 60])
def test_slopes_are_ground_from_foot_to_top(slope, base):
    scene = table([hill(slope)], [{"id": "a", "at": [3, 3], "base": base, "facing": 20}])
    rules, xs = geom.rules("warsurge"), np.arange(4.5, 20)
    assert rules.sight_at(scene, "a", [[x, 20.5] for x in xs]).fits.all()
    assert {*xs} <= {x for x, y, _ in rules.places(scene, "a", cell=1).places if y == 20.5}


def test_a_cliff_is_not_ground():
    assert verdict([hill(70)], [12, 20]) == (False, "hill")


def test_a_base_may_not_be_sunk_in_a_slope_at_will():
    assert stand([hill(55)], [12, 20]).rests_on == "hill"
    assert not stand([hill(55)], [12, 20, stand([hill(55)], [12, 20]).at[2] - 0.2]).legal


@pytest.mark.parametrize("base", BASES)
@pytest.mark.parametrize(("riser", "tread"), [(0.2, 0.3), (0.3, 0.5), (0.5, 0.5), (0.5, 0.75)])
def test_stairs_are_ground(riser, tread, base):
    scene = table(stairs(riser, tread), [{"id": "a", "at": [3, 3], "base": base}])
    places = [[x, 20] for x in np.arange(14.03, 18, 0.1)]
    assert geom.rules("warsurge").sight_at(scene, "a", places).fits.all()


@pytest.mark.parametrize("game", GAMES)
def test_a_climb_may_end_on_a_wall_except_in_warsurge(game):
    assert stand([box([4, 4, 6])], [17.5, 20, 3], game).legal == (game != "warsurge")


@pytest.mark.parametrize(("x", "legal"), [(17.01, True), (16.99, False)])
def test_a_climber_keeps_within_half_an_inch_of_the_wall(x, legal):
    assert stand([box([4, 4, 6])], [x, 20, 3], "warzone").legal == legal


@pytest.mark.parametrize("more", [{"kind": "soft"}, {"kind": "woods"}, {"traits": ["impassable"]}])
def test_nobody_hangs_from_what_cannot_be_climbed(more):
    assert not stand([box([4, 4, 6], **more)], [17.5, 20, 3], "warzone").legal


def test_a_vehicle_does_not_hang_and_nobody_floats_over_a_slope():
    assert not stand([box([4, 4, 6])], [17.5, 20, 3], "warzone", propulsion="tracked").legal
    assert not stand([hill(45)], [12, 20, 4.7], "warzone").legal


@pytest.mark.parametrize(
    "more", [{"kind": "smoke", "level": 1}, {"kind": "woods"}, {"traits": ["passable"]}]
)
def test_smoke_trees_and_curtains_neither_hinder_nor_hold(more):
    piece = box([4, 4, 1], **more)
    for x in 18, 20:
        ruling = stand([piece], [x, 20])
        assert (ruling.legal, ruling.at[2], ruling.rests_on) == (True, 0, None)
    assert not stand([piece], [20, 20, 1]).legal


@pytest.mark.parametrize("at", [[20, 20], [20, 20, 1]])
def test_a_soft_piece_is_stood_neither_in_nor_on(at):
    assert verdict([box([4, 4, 1], kind="soft")], at) == (False, "piece")


def test_a_model_stands_on_top_of_shells_that_overlap(tmp_path):
    blocks = [box([6, 6, 3], [19, 19]), box([6, 6, 4], [21, 21])]
    rocks = soup(tmp_path, reference.triangles(blocks), id="rocks")
    ruling = stand([rocks], [20, 20])
    assert (ruling.legal, ruling.at[2], ruling.rests_on) == (True, pytest.approx(4), "rocks")
    assert verdict([rocks], [20, 20, 0]) == (False, "rocks")


def test_places_keep_the_whole_base_in_a_region_on_every_floor():
    zone = {"id": "zone", "outline": square(18, 18, 22, 20)}
    scene = table([box([8, 8, 0.25], [20, 20, 3])], [{"id": "a", "at": [3, 3], "base": 1.5}])
    found = geom.rules("warzone").places(scene.add(regions=[zone]), "a", region="zone", cell=2)
    assert found.places.tolist() == [[x, 19, z] for x in (19, 21) for z in (0, 3.25)]


@pytest.mark.parametrize("cell", [0.04, 0.001])
def test_too_fine_a_cell_is_refused_when_asked(cell):
    with pytest.raises(TooLarge, match=r"Give a cell of 0\.05 or more"):
        geom.rules("warzone").places(table(), "a", cell=cell)


def test_check_gives_every_warning_about_a_model():
    models = [{"id": "a", "at": [0.2, 20, 0]}, {"id": "b", "at": [1, 20, 0], "tags": ["casualty"]}]
    scene = table([box([6, 6, 6], [1, 20])], models)
    found = cautions(scene, geom.rules("warsurge"))
    codes = {code for code, text in found if text.startswith("a ")}
    assert codes == {"off-table", "buried", "models-overlap"}


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)
def test_every_model_on_a_bundled_table_may_stand_where_it_is(path):
    scene = geom.load(path)
    rules = geom.rules(scene.game)
    assert [name for name in scene.models if not rules.stand(scene, name).legal] == []


@pytest.mark.parametrize("name", ["ruins", "city"])
def test_a_model_fits_in_every_place_of_a_viewshed_among_real_meshes(name, shared):
    scene, rules = geom.load(shared / f"samples/tables/{name}.yaml"), geom.rules("warsurge")
    scene = scene.remove(*scene.models).add(models=[{"id": "a", "at": [1, 1]}])
    assert rules.sight_at(scene, "a", rules.viewshed(scene, "a").places).fits.all()


def random_table(rng):
    def anywhere(**piece):
        return piece | {"at": rng.uniform(2, 22, 2).tolist(), "rotation": rng.uniform(0, 360)}

    def size(*most):
        return rng.uniform(0.1, most).tolist()

    pond = {"outline": square(0, 0, 4, 3), "height": 0.2}
    pieces = [
        *(anywhere(box=size(6, 3, rng.choice([0.6, 4]))) for _ in range(6)),
        *(anywhere(box=size(4, 4, 2), kind=kind) for kind in ("soft", "woods")),
        anywhere(box=size(4, 4, 2), traits=["passable"]),
        anywhere(box=[3, 3, 2], traits=["impassable", "climbable"]),
        anywhere(hill={"size": [9, 7], "height": rng.uniform(0.5, 3)}),
        anywhere(ruin={"size": [7, 6]}),
        anywhere(building={"size": [6, 5], "floors": 2}),
        anywhere(kind="water", traits=["impassable"], area=pond),
    ]
    base = BASES[rng.integers(len(BASES))]
    terrain = [piece | {"id": f"piece{i}"} for i, piece in enumerate(pieces)]
    models = [
        {"id": "a", "at": [12, 12], "base": base, "base_height": "3mm"},
        {"id": "b", "at": rng.uniform(2, 22, 2).tolist()},
    ]
    return table(terrain, models, table=[24, 24]), base


@pytest.mark.parametrize("seed", range(12))
def test_stand_places_fits_and_viewsheds_agree(seed):
    rng, rules = np.random.default_rng(seed), geom.rules(GAMES[seed % 4])
    scene, base = random_table(rng)
    places = rules.places(scene, "a").places
    assert rules.sight_at(scene, "a", places).fits.all()

    centres = (np.indices((48, 48)).reshape(2, -1).T + 0.5) / 2
    lowest = rules.sight_at(scene, "a", centres)
    assert {*map(tuple, centres[lowest.fits])} <= {*map(tuple, places[:, :2])}
    for i in rng.choice(len(centres), 40):
        assert rules.stand(scene.move("a", centres[i].tolist()), "a").legal == lowest.fits[i]
    for at in rng.choice(places, 20).tolist():
        assert rules.stand(scene.move("a", at), "a").legal

    seen = rules.viewshed(scene, "b", base=base, height=2).places
    assert np.array_equal(seen, rules.places(scene.remove("b"), "a").places)
    assert np.array_equal(seen[rules.sight_at(scene, "a", seen).fits], places)
