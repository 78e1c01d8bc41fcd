"""A player lays out terrain with a mouse, and each edit means what they meant."""

import base64
import io
import json

import numpy as np
import pytest
import trimesh
from PIL import Image
from playwright.sync_api import expect

import geom
from tests.table.pointing import click, drag

HOUSE = {"id": "house", "at": [18, 18], "building": {"size": [10, 8], "floors": 2}}


def test_the_palette_adds_every_typed_solid_however_quickly(table):
    tiles = table.page.locator(".tiles button:not([aria-label$=squad])")
    tiles.evaluate_all("(buttons) => buttons.forEach((button) => button.click())")
    scene = table.stored()
    assert sum(len(scene[key]) for key in ("terrain", "models", "regions")) == 4 + tiles.count()
    schema = table.http.get("schema").json()["scene"]["$defs"]["TerrainForm"]
    unused = schema["properties"].keys() - {key for piece in scene["terrain"] for key in piece}
    assert unused <= {"mesh", "heightmap", "extra", "traits", "rotation", "rests_on"}
    assert {region["kind"] for region in scene["regions"]} == {"deployment", "objective"}


def test_the_palettes_house_sits_on_its_hill_and_stays_when_that_is_resized(table):
    table.start({})
    table.pull(table.page.get_by_label("Add hill"), (12, 18))
    table.press("Add building")
    drag(table.page, table.item("building-1")["at"][:2], (12, 18))
    assert (table.item("building-1")["rests_on"], table.warnings()) == ("hill-1", [])
    before = table.scene().terrain["building-1"].at
    table.pick("hill-1")
    table.pull(table.page.locator(".handle.resize").nth(2), (24, 28))
    scene = table.scene()
    assert scene.footprint("hill-1").bounds[2] > 23
    assert scene.terrain["building-1"].at == pytest.approx(before)


def test_a_house_that_is_dug_in_stays_so_when_it_is_nudged(table):
    hill = {"id": "hill", "at": [18, 18], "hill": {"size": [30, 28], "height": 1.5}}
    table.start({"terrain": [hill, HOUSE | {"rests_on": "hill"}]})
    table.pick("house")
    table.fill("z", "0.5")
    table.page.locator("#plan").press("ArrowRight")
    table.shows(x="18.25", z="0.5")


def test_the_palettes_stairs_snap_to_a_floor_and_can_be_walked_up(table):
    deck = {"id": "deck", "box": [6, 6, 5], "at": [20, 18]}
    table.start({"terrain": [deck], "models": [{"id": "scout", "at": [6, 18]}]})
    table.pull(table.page.get_by_label("Add stairs"), (14.6, 18))
    table.shows(Height="5")
    route = {"ask": "route", "source": "scout", "target": [20, 18], "allowance": 30}
    assert geom.ask(table.scene(), route | {"avoid": []})["legal"]
    assert table.scene().footprint("stairs-1").bounds[2] == pytest.approx(17, abs=0.02)


def test_handles_turn_resize_and_reshape_and_undo_takes_it_back(table):
    page, before = table.page, table.stored()
    click(page, (10, 10))
    table.pull(page.locator(".handle.resize").nth(2), (14.25, 12.25))
    table.shows(Length="6", Width="3", x="11", y="10.5")
    table.pull(page.locator(".handle.turn"), (4, 10.5))
    table.shows(**{"Rotation, °": "90"})
    click(page, (21, 5))
    table.pull(page.locator(".handle.corner").nth(1), (28, 5))
    table.shows(**{"Outline: x y, x y, …": "0 0, 8 1, 0 6"})
    for _ in range(3):
        table.press("Undo")
    assert table.stored() == before


def test_a_door_is_added_slid_along_its_wall_and_opened(table):
    table.press("Add building")
    doors = table.page.locator("#plan .door").count()
    table.press("Add door")
    expect(table.page.locator("#plan .door")).to_have_count(doors + 1)
    x, y = table.item("building-1")["at"][:2]
    drag(table.page, (x, y - 2.5), (x + 1, y - 3.5))
    table.settle()
    click(table.page, (x + 1, y - 2.5))
    assert table.item("building-1")["building"]["doors"][0] == {"at": [1, -2.5], "open": True}


@pytest.mark.parametrize("name", ["building", "ruin"])
def test_openings_follow_a_typed_length_and_fewer_floors(table, name):
    table.press(f"Add {name}")
    table.fill("Length", "9")
    table.fill("Floors", "1")
    solid = table.item(f"{name}-1")[name]
    assert (solid["size"], solid.get("floors", 1)) == ([9, 5], 1)
    assert solid["windows"][0]["at"][0] == pytest.approx(-4.5, abs=0.26)


def test_a_door_follows_the_end_of_its_wall(table):
    wall = {"path": [[4, 20], [16, 20]], "height": 3, "doors": [[10, 20]]}
    table.start({"terrain": [{"id": "wall", "wall": wall}]})
    table.pick("wall")
    table.pull(table.page.locator(".handle.corner").nth(1), (16, 30))
    assert table.scene().openings["wall.door1"].centre[:2] == pytest.approx((10, 25), abs=0.05)


def test_a_dragged_model_climbs_a_piece_rides_on_it_and_snaps_to_a_base(table):
    drag(table.page, (5, 20), (11, 10))
    table.shows(x="11", z="1")
    drag(table.page, (9, 10), (9, 14))
    assert table.scene().position("<b>scout") == pytest.approx((11, 14, 1))
    drag(table.page, (11, 14), (18.65, 20))
    assert table.item("<b>scout")["at"][0] == pytest.approx(20 - 30 / 25.4, abs=0.005)
    expect(table.page.locator("#details b, #plan b")).to_have_count(0)


def test_the_chosen_floor_decides_what_is_picked_and_where_things_land(table):
    upstairs = {"id": "upper", "at": {"xy": [16, 18], "near": 3}}
    crate = {"id": "crate", "box": [1, 1, 1], "at": [21, 16], "rests_on": "house"}
    table.start({"terrain": [HOUSE, crate], "models": [upstairs, {"id": "lower", "at": [16, 18]}]})
    table.choose_floor(3)
    drag(table.page, (16, 18), (15, 16))
    scene = table.scene()
    assert [scene.position(name) for name in scene.models] == [(15, 16, 3), (16, 18, 0)]
    click(table.page, (21, 16))
    table.shows(Name="house")
    table.press("Add door")
    table.press("Add window")
    assert [opening.floor for opening in table.scene().openings.values()] == [3, 3]
    for name in "crate", "blue model":
        table.press(f"Add {name}")
        table.shows(z="3")


def test_things_land_on_the_floor_that_each_building_shows(table):
    hill = {"id": "hill", "box": [12, 10, 1], "at": [18, 18]}
    tower = HOUSE | {"id": "tower", "at": [18, 30]}
    guard = {"id": "guard", "at": [3, 3]}
    table.start({"terrain": [hill, HOUSE | {"rests_on": "hill"}, tower], "models": [guard]})
    table.choose_floor(3)
    table.press("Add crate")
    table.shows(z="3")
    drag(table.page, (3, 3), (18, 18))
    table.shows(Name="guard", z="1")


def test_an_objective_shows_its_floor_and_goes_with_its_building(table):
    sniper = {"id": "sniper", "at": {"xy": [21, 20], "near": 6}}
    table.start({"terrain": [HOUSE], "models": [sniper]})
    table.choose_floor(3)
    table.pull(table.page.get_by_label("Add objective"), (16, 17))
    table.shows(z="3")
    table.fill("z", "6")
    expect(table.page.locator("#plan .names")).to_contain_text("objective-1, 6 in up")
    drag(table.page, (16, 17), (16, 7))  # It is on another floor, so the house is taken.
    scene = table.scene()
    assert scene.regions["objective-1"].middle == pytest.approx((16, 7, None, 6), abs=0.1)
    assert scene.position("sniper") == pytest.approx((21, 10, 6), abs=0.1)


def test_a_piece_that_has_no_room_on_the_chosen_floor_is_told_of(table):
    table.start({"terrain": [HOUSE]})
    table.choose_floor(3)
    table.pull(table.page.get_by_label("Add crate"), (15, 16))
    expect(table.page.locator("#notices")).not_to_contain_text("crate-1")
    table.pull(table.page.get_by_label("Add cylinder"), (19, 19))
    expect(table.page.locator("#notices")).to_contain_text("this floor of house, so it is 6 in up")


def test_an_added_floor_has_the_windows_of_the_one_below(table):
    table.start({})
    table.press("Add building")
    table.fill("Floors", "4")
    floors = [window.get("floor", 1) for window in table.item("building-1")["building"]["windows"]]
    assert floors == [1, 1, 1, 2, 2, 3, 3, 4, 4]


def test_anothers_table_is_told_of_and_their_slip_only_gets_a_badge(table):
    crate = {"terrain": {"crate": {"at": [10, 10, 5]}}}
    table.http.patch("scenes/table", json=crate).raise_for_status()
    expect(table.page.locator("[data-warns=crate]")).to_be_visible()
    expect(table.page.locator("#warning-note")).to_be_hidden()
    table.http.put("scenes/table", json={}, headers={"Geom-Editor": "bob"}).raise_for_status()
    expect(table.page.locator("#notices")).to_contain_text("The table has been replaced")
    table.press("Dismiss")


def test_an_edit_is_not_made_on_a_table_that_has_just_replaced_its_own(table):
    table.start({"models": [{"id": "scout", "at": [5, 5]}]})
    table.pick("scout")

    others = [{"models": [{"id": "scout", "at": [30, 30]}]}]

    def replace_first(route):
        if route.request.method == "PATCH" and others:
            table.http.put("scenes/table", json=others.pop(), headers={"Geom-Editor": "bob"})
        route.continue_()

    table.page.route("**/scenes/table", replace_first)
    table.page.locator("#plan").press("ArrowRight")
    expect(table.page.locator("#notices")).to_contain_text("The table has been replaced")
    table.page.unroute("**/scenes/table")
    assert table.item("scout")["at"] == [30, 30]
    table.press("Dismiss")


def test_quick_copies_are_all_made_and_gather_on_their_own_floor(table):
    crate = {"id": "crate", "box": [1, 1, 1], "at": {"xy": [18, 18], "near": 3}}
    guard = {"id": "guard", "at": {"xy": [18, 18], "near": 6}}
    table.start({"terrain": [HOUSE, crate | {"rests_on": "house"}], "models": [guard]})
    for name, floor in ("crate", 3), ("guard", 6):
        table.pick(name)
        for _ in range(5):
            table.page.keyboard.press("Control+d")
        scene, copies = table.scene(), [f"{name}-{number}" for number in range(1, 6)]
        places = [scene.position(n) if n in scene.models else scene.terrain[n].at for n in copies]
        assert np.linalg.norm(np.subtract(places, (18, 18, floor)), axis=1).max() < 2.5
    assert table.warnings() == []


def test_a_model_just_ahead_of_the_selected_one_is_dragged_and_turns_nothing(table):
    table.start({"models": [{"id": "first", "at": [10, 10]}, {"id": "second", "at": [12, 10]}]})
    click(table.page, (10, 10))
    drag(table.page, (12, 10), (12, 15))
    assert table.stored()["models"] == [
        {"id": "first", "at": [10, 10]},
        {"id": "second", "at": [12, 15]},
    ]


def test_a_model_that_another_player_has_removed_is_not_dropped_back(table):
    drag(table.page, (20, 20), (25, 25), drop=False)
    table.http.patch("scenes/table", json={"remove": ["guard"]})
    table.page.mouse.up()
    expect(table.page.locator("#stage .error")).to_contain_text("guard is no longer on the table")
    assert list(table.scene().models) == ["<b>scout"]


def test_a_change_never_undoes_one_that_the_page_has_not_yet_seen(table):
    def get_in_first(route):
        table.http.patch("scenes/table", json={"terrain": {"crate": {"box": [4, 3, 1]}}})
        route.continue_()

    table.pick("crate")
    table.page.route("**/scenes/table", get_in_first, times=1)
    table.fill("Length", "6")
    assert table.item("crate")["box"] == [6, 3, 1]


def test_a_field_never_shows_a_refused_value_and_can_be_tried_again(table):
    table.press("Add stairs")
    height, error = table.field("Height").input_value(), table.panel.locator(".error")
    table.fill("Height", "7.5")
    expect(error).to_contain_text("Height cannot be 7.5. stairs-1:")
    table.shows(Height=height)
    table.fill("Length", "9")
    table.page.route("**/scenes/table", lambda route: route.abort(), times=1)
    table.fill("Height", "7.5")
    expect(error).to_contain_text("did not answer")
    table.shows(Height=height)
    table.fill("Height", "7.5")
    expect(error).to_have_count(0)
    assert table.item("stairs-1")["stairs"] == {"path": [[-7, 0], [2, 0]], "height": 7.5}
    expect(table.page.locator("#items button", has_text="stairs-1")).to_have_text("stairs-1stairs")


def test_a_refusal_names_an_opening_as_the_panel_does(table):
    table.press("Add building")
    table.panel.get_by_text("Openings").click()
    table.panel.locator("summary", has_text="Window 2").click()
    window = table.panel.locator("details.opening[open]")
    window.get_by_label("Floor").fill("7")
    window.get_by_label("Floor").press("Enter")
    expect(window.locator(".error")).to_contain_text("building-1, window 2:")
    expect(window.locator(".error")).not_to_contain_text("[")


def test_a_field_keeps_the_focus_and_what_is_typed_through_a_renaming(table):
    table.pick("crate")
    table.field("Name").fill("bunker")
    table.field("x").click()
    table.page.keyboard.press("End")
    table.page.keyboard.press("Backspace")
    table.settle()
    table.page.keyboard.type("2")
    table.page.keyboard.press("Enter")
    assert table.item("bunker")["at"] == [12, 10]


def test_what_is_typed_follows_anothers_renaming_and_strays_onto_nothing_else(table):
    table.pick("crate")
    table.field("x").fill("12")
    table.http.patch("scenes/table", json={"rename": {"crate": "bunker"}})
    table.shows(Name="bunker")
    table.page.keyboard.press("Enter")
    assert table.item("bunker")["at"] == [12, 10]
    table.http.patch("scenes/table", json={"remove": ["bunker"]})
    expect(table.panel.locator("h2")).to_have_text("Table")
    before = table.stored()
    table.page.keyboard.press("Enter")
    assert table.stored() == before


def test_the_header_says_that_a_change_is_still_on_its_way(table):
    held = []
    table.page.route("**/scenes/table", lambda route: held.append(route), times=1)
    drag(table.page, (20, 20), (25, 25))
    expect(table.page.locator("#saved")).to_have_text("sending…")
    held[0].continue_()
    expect(table.page.locator("#saved")).to_have_text("not downloaded")


def test_the_panel_offers_only_the_games_tags_and_traits_with_their_help(table):
    table.start({"game": "warsurge", "terrain": [HOUSE], "models": [{"id": "a", "at": [3, 3]}]})
    words = geom.rules("warsurge").words
    for name, title, known in ("a", "Tags", words.tags), ("house", "Traits", words.traits):
        table.pick(name)
        table.panel.get_by_text(title).click()
        offered = table.panel.locator(".ticks .explained").all_inner_texts()
        helps = dict(text.split("\n") for text in offered)
        assert {key: helps.pop(key) for key in known} == known
        assert helps.keys() <= {"transparent", "passable"}
    table.field("cover").uncheck()
    assert table.item("house")["traits"] == {"cover": False}


def test_trees_are_mirrored_and_an_empty_half_is_refused(table):
    table.start({"terrain": [{"id": "wood", "trees": {"size": [8, 6]}, "at": [9, 27]}]})
    table.press("Mirror")
    expect(table.panel.locator(".error")).to_contain_text("south half")
    table.field("The half to copy").select_option("north")
    table.press("Mirror")
    assert [piece["at"] for piece in table.stored()["terrain"]] == [[9, 27], [9, 9]]


def test_zones_follow_the_tables_size_and_a_renamed_side_keeps_its_edge(table):
    table.start({})
    for name in "Add blue model", "Add red model", "Add red zone", "Deselect":
        table.press(name)
    table.fill("Side 1", "zealots")
    table.fill("Width, in", "4ft")
    table.fill("Depth, in", "48")
    table.press("Add zealots zone")
    scene = table.scene()
    assert {each.side: each.footprint.bounds for each in scene.regions.values()} == {
        "red": (0, 42, 48, 48),
        "zealots": (0, 0, 48, 6),
    }


def test_a_mesh_shows_its_size_in_inches_however_it_is_resized(table, tmp_path):
    trimesh.creation.box([50.8, 25.4, 76.2]).export(tmp_path / "tower.stl")
    table.start({})
    table.upload("Mesh…", tmp_path / "tower.stl")
    table.shows(Name="tower-1", Length="2", Width="1", Height="3")
    table.pull(table.page.locator(".handle.resize").nth(2), (21.25, 18.75))
    table.shows(Length="4", Width="2", Height="6")
    table.field("Keep its proportions").uncheck()
    table.fill("Height", "3")
    table.field("Keep its proportions").check()
    table.fill("Width", "4")
    table.shows(Length="8", Width="4", Height="6")


def test_a_heightmap_keeps_its_proportions_and_is_scaled_as_a_whole(table, tmp_path):
    rows = "\n".join(" ".join(str(x + y) for x in range(9)) for y in range(5))
    header = "ncols 9\nnrows 5\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
    (tmp_path / "site.asc").write_text(header + rows)
    table.upload("Heightmap…", tmp_path / "site.asc")
    table.shows(Name="site-1", Length="36", Width="18", Height="3")
    table.fill("Length", "24")
    table.shows(Width="12", Height="2")


def test_a_map_is_scaled_with_its_walls_and_its_door_opens_and_shuts(table, tmp_path):
    Image.new("RGB", (20, 20), "green").save(picture := io.BytesIO(), "png")
    ends = [{"x": 9, "y": 10}, {"x": 10, "y": 10}]
    dungeon = {
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 20, "y": 20}},
        "line_of_sight": [[{"x": 2, "y": 10}, ends[0]], [ends[1], {"x": 18, "y": 10}]],
        "portals": [{"position": {"x": 9.5, "y": 10}, "bounds": ends, "closed": True}],
        "image": base64.b64encode(picture.getvalue()).decode(),
    }
    (tmp_path / "dungeon.dd2vtt").write_text(json.dumps(dungeon))
    table.press("File")
    table.upload("A map…", tmp_path / "dungeon.dd2vtt")
    table.press("Replace it")
    table.press("Scale the map")
    assert table.stored()["table"][0] > 20 * 30 / 25.4
    table.fill("Width, in", "40")
    table.shows(**{"Depth, in": "40"})

    def door():
        table.settle()
        return table.http.post("plan", json={"scene": "table"}).json()["openings"][0]

    assert np.mean(door()["rings"][0], axis=0) == pytest.approx((19, 20), abs=0.1)
    for is_open in True, False:
        click(table.page, (19, 20))
        assert door()["open"] == is_open
    table.pick(door()["piece"])
    table.page.keyboard.press("ArrowUp")
    table.shows(z="0")
    assert door()["z"] == 0


def test_a_copy_of_a_house_on_a_hill_stands_beside_it(table):
    hill = {"id": "hill", "hill": {"size": [26, 20], "height": 1, "top": [20, 14]}, "at": [18, 18]}
    hut = {"id": "hut", "building": {"size": [4, 4]}, "at": [15, 18], "rests_on": "hill"}
    table.start({"terrain": [hill, hut]})
    table.pick("hut")
    table.press("Duplicate")
    assert (table.scene().terrain["hut-1"].at[2], table.warnings()) == (1, [])


@pytest.mark.parametrize(("rotation", "floor"), [(0, 2), (45, 5)])
def test_copies_of_a_crate_keep_its_storey_in_a_raised_or_turned_house(table, rotation, floor):
    on = {"at": [18, 18], "rests_on": "plinth", "rotation": rotation}
    crate = {"box": [1, 1, 1], "at": {"xy": [18, 18], "near": floor}, "rests_on": "house"}
    pieces = [
        {"id": "plinth", "box": [12, 12, 2], "at": [18, 18]},
        {"id": "house", "building": {"size": [8, 6], "floors": 2}, **on},
        {"id": "crate", **crate},
    ]
    table.start({"terrain": pieces})
    table.pick("crate")
    for _ in range(3):
        table.press("Duplicate")
    copies = [table.scene().terrain[f"crate-{number}"] for number in (1, 2, 3)]
    assert [(each.at[2], each.rests_on) for each in copies] == [(floor, "house")] * 3


def test_an_objective_on_the_chosen_floor_is_picked_before_a_hatch_or_a_model_below(table):
    house = {"size": [8, 6], "floors": 2, "hatches": [{"at": [1, 0], "floor": 2}]}
    flag = {"kind": "objective", "circle": {"diameter": 1}, "at": {"xy": [18.2, 18], "near": 3}}
    table.start(
        {
            "terrain": [{"id": "house", "building": house | {"parapet": 0.5}, "at": [18, 18]}],
            "models": [{"id": "porter", "at": [17.8, 18]}],
            "regions": [{"id": "flag", **flag}],
        }
    )
    table.choose_floor(3)
    for x in 18, 18.55:
        table.page.locator("#plan").press("Escape")
        click(table.page, (x, 18))
        table.shows(Name="flag")
    table.pick("house")
    table.field("Roof").uncheck()
    assert table.item("house")["building"]["roof"] is False


def test_copies_that_fill_a_raised_ground_floor_do_not_go_on_the_roof(table):
    pieces = [
        {"id": "plinth", "box": [16, 16, 2], "at": [18, 18]},
        {"id": "house", "building": {"size": [6, 5], "floors": 2}, "rests_on": "plinth"},
        {"id": "crate", "box": [1.5, 1.5, 1], "rests_on": "house"},
    ]
    table.start({"terrain": [piece | {"at": [18, 18]} for piece in pieces]})
    table.pick("crate")
    for _ in range(4):
        table.press("Duplicate")
    assert max(piece.at[2] for piece in table.scene().terrain.values()) == 2


def test_the_plan_shows_nothing_that_the_page_cannot_pick(table):
    table.start({})
    others = [{"terrain": {"hut": {"box": [2, 2, 2], "at": [9, 9]}}}]

    def add_first(route):
        if others:
            table.http.patch("scenes/table", json=others.pop())
        route.continue_()

    table.page.route("**/plan", add_first)
    is_known = table.page.evaluate("""async () => {
      const { refresh, find, state } = await import("/static/table/shell/state.js");
      await refresh();
      return state.plan.pieces.map(({ id }) => Boolean(find(id)));
    }""")
    table.page.unroute("**/plan")
    assert is_known == [True]


@pytest.mark.parametrize(
    ("house", "at", "support"),
    [
        ({"building": {"size": [8, 6], "floors": 2}, "rotation": 45}, [22, 22], "plinth"),
        ({"ruin": {"size": [9, 7]}}, [17, 17], "house"),
    ],
)
def test_a_copy_stays_in_or_out_of_a_raised_house_as_its_original(table, house, at, support):
    pieces = [
        {"id": "plinth", "box": [16, 16, 2], "at": [18, 18]},
        {"id": "house", "at": [18, 18], "rests_on": "plinth", **house},
        {"id": "crate", "box": [1, 1, 1], "at": at, "rests_on": support},
    ]
    table.start({"terrain": pieces})
    table.pick("crate")
    table.press("Duplicate")
    copy = table.scene().terrain["crate-1"]
    assert (copy.at[2], copy.rests_on) == (2, support)
