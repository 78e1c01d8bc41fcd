"""The Play tool: what a tap means, what is said of a move or an attack, and the buttons."""

import io
import re

import numpy as np
import pytest
import shapely
from PIL import Image
from playwright.sync_api import expect

from tests.table.playing import inches, signed
from tests.table.pointing import drag, pixel


def duel(game="warzone", *more, **keys):
    models = [
        {"id": "scout", "side": "blue", "unit": "team", "at": [10, 10], "base": 1, "facing": 0},
        {"id": "mate", "side": "blue", "unit": "team", "at": [10, 8], "base": 1, "facing": 0},
        {"id": "guard", "side": "red", "at": [13, 10], "base": 1, "facing": 180},
        *more,
    ]
    return {"game": game, "table": [36, 36], "models": models, **keys}


def boxes(page, selector):
    found = (each.bounding_box() for each in page.locator(f"{selector}:visible").all())
    return [shapely.box(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in found]


@pytest.mark.parametrize(
    ("name", "to", "z"), [("sniper", (23, 17), 6), ("ambassador", (17, 12), 3)]
)
def test_a_tap_means_the_place_on_the_picked_models_own_floor(player, name, to, z):
    player.sit_down("embassy")
    player.tap(name)
    player.tap(to)
    player.press(f"Move {name} there")
    assert player.scene().position(name) == pytest.approx((*to, z), abs=0.06)


def test_two_enemies_in_contact_are_offered_a_fight(player):
    player.sit_down(duel("warzone", {"id": "brute", "side": "red", "at": [9, 10], "base": 1}))
    player.tap("scout")
    player.press("Fight brute")
    blow = player.ask("melee", source="scout", target="brute")
    expect(player.finding().locator(".figures b").first).to_have_text(signed(blow["modifier"]))
    player.says("main", "May fight")


def test_priority_and_coherency_are_said(player):
    player.sit_down(duel("eternal-war", {"id": "far", "side": "red", "at": [22, 15]}))
    assert player.ask("shot", source="scout", target="far")["allowed"]
    player.tap("scout")
    player.says("main", "Priority forbids far.")
    player.tap("far")
    player.says("main", "May not shoot: priority goes to guard")
    player.tap((9, 15))
    player.says("route", "May move there")
    player.says("route", "Out of coherency")


def test_a_shut_door_is_named_with_what_opening_it_would_give(player):
    scene = player.http.get("scenes/embassy").json()
    next(each for each in scene["models"] if each["id"] == "sentry")["at"] = [17, 21.5]
    player.sit_down(scene)
    player.play("sentry")
    player.tap((14.8, 21.5))
    order = {"source": "sentry", "target": player.tried(), "allowance": 3, "actions": 2}
    opened = player.ask("route", **order, open_doors=True)
    player.says("door", "archive-door is shut. If sentry opens it, it may")
    player.says("door", inches(opened["cost"]))
    player.press("Open archive-door")
    player.press("Move sentry there")
    assert player.scene().position("sentry") == pytest.approx((14.8, 21.5, 0), abs=0.06)


def test_no_tap_drag_or_key_changes_the_table(player):
    player.sit_down("embassy")
    before = player.stored()
    for tool in "Play", "Tape", "Template":
        player.press(tool)
        for what in "sentry", (16, 16.5), (18, 22.5):  # An open door, and a hatch.
            player.tap(what)
        drag(player.page, (15, 5.3), (12, 7))
        for key in "ArrowDown", "Delete", "Escape":
            player.page.locator("#plan").press(key)
    assert player.stored() == before
    player.press("Play")
    player.press("Clear")
    player.tap((16, 16.5))
    player.press("Shut office-door")
    assert not player.scene().openings["office-door"].open


def test_a_vehicle_ends_facing_as_its_route_does_and_is_warned_of_mines(player):
    player.sit_down("trenches")
    player.play("tank")
    player.type("Actions", 3)
    player.tap((34, 18))
    player.says("route", "Dangerous: it goes onto minefield.")
    player.type("Move", 6)
    player.tap((18, 20))
    route = player.ask("route", source="tank", target=player.tried(), allowance=6, actions=3)
    player.press("Move tank there")
    assert player.scene().models["tank"].facing == pytest.approx(route["facing"], abs=0.01)
    assert player.ask("stand", source="tank")["legal"]
    player.press("Turn left")
    assert player.item("tank")["facing"] == pytest.approx(route["facing"] + 15, abs=0.01)


def test_a_model_dragged_into_contact_is_offered_the_charge(player):
    player.sit_down(duel("warzone-eternal"))
    drag(player.page, (10, 10), (11.9, 10), drop=False)
    expect(player.page.locator("#plan .tape")).to_have_text("1.9 in")
    player.page.mouse.up()
    for name in "Charge guard", "Make the charge":
        player.press(name)
    player.says("main", "May fight: charge +2")
    player.page.reload()
    figures = ["+2 as it charges", "0 in later rounds", "1 can strike it"]
    expect(player.finding().locator(".figures div")).to_have_text(figures)
    player.http.patch(
        "scenes/table", json={"models": {"late": {"side": "red", "at": [12, 11], "base": 1}}}
    )
    player.choose("Target", "late")
    expect(player.finding().locator(".figures div")).to_have_text(["0 to hit", "1 can strike it"])
    creep = player.ask("move", source="mate", path=[[10.00008, 8]], allowance=4)
    assert creep["reasons"][0]["text"] == "It costs 0 in of an allowance of 4."


def test_objectives_are_named_and_measured_from_with_totals_by_side(player):
    flag = {"id": "flag", "kind": "objective", "circle": {"diameter": 2}, "at": [11.5, 13]}
    player.sit_down(duel(regions=[flag]))
    expect(player.page.locator("#labels")).to_have_text("flag: blue 1, red 1")
    player.press("Radius")
    player.type("Distance", 4)
    player.tap((11.5, 13.8))
    assert len(player.ask("within", source="flag", distance=4)["partly"]) == 3
    expect(player.finding().locator(".figures div")).to_have_text(["3 within", "2 blue", "1 red"])


def test_a_casualty_is_crossed_out_and_can_be_removed(player):
    player.sit_down(duel("warsurge", {"id": "slain", "at": [20, 20], "tags": ["casualty"]}))
    expect(player.page.locator('#plan [data-id="slain"] title')).to_have_text("slain, a casualty")
    player.tap("slain")
    player.press("Remove slain as a casualty")
    assert "slain" not in player.scene().models


def test_a_unit_goes_prone_embarks_and_gets_out(player):
    truck = {"id": "truck", "side": "blue", "at": [8, 9], "base": {"rect": [3, 4]}, "facing": 0}
    behind = {"id": "shed", "box": [3, 8, 5], "at": [4.9, 9]}
    player.sit_down(duel("warsurge", truck | {"tags": ["vehicle"]}, terrain=[behind]))
    player.tap("scout")
    player.press("All of team")
    player.choose("Pose", "Prone")
    assert [player.item(name)["pose"] for name in ("scout", "mate")] == ["prone"] * 2
    player.press("Embark team in truck")
    assert player.scene().models["mate"].aboard == "truck"
    player.press("Play scout")
    player.tap("guard")
    player.says("main", player.ask("shot", source="scout", target="guard")["reasons"][0]["text"])
    player.tap("truck")
    player.press("Disembark team")
    player.says("main", "Getting out of truckAll are legally placed")
    assert player.ask("deploy", source="team", transport="truck", allowance=6)["legal"]


def test_a_card_game_has_only_cards(player):
    player.sit_down("patrol")
    page = player.page
    tools = page.locator("#ask-panel .tools button:visible")
    expect(tools).to_have_text(["Play", "Place", "Close", "Tape", "Radius"])
    expect(page.locator(".of-card").nth(2)).to_have_text("entrance 3engage 1obstructedcard 3grove")
    player.tap("scout")
    player.wait()
    cards = [shapely.box(*pixel(page, (x, 13)), *pixel(page, (x + 6.6, 1))) for x in (8.2, 22.2)]
    labels = sorted(boxes(page, ".mark-label:has-text('discard')"), key=lambda box: box.centroid.x)
    assert [card.contains(label) for card, label in zip(cards, labels, strict=True)] == [True] * 2
    for what in "rifleman", "rifleman", (31, 3):
        player.tap(what)
        player.wait()
        text = page.locator("main").inner_text()
        assert not re.search(r"\d in\b|inch|[Ff]loor|[Aa]ctivate|\d\.\d", text), text
    expect(player.finding("route").locator(".verdict")).to_have_text("May not move there")


def test_a_house_rule_keeps_a_whole_list_and_is_explained(player):
    player.sit_down("patrol")
    player.page.get_by_text("House rules", exact=True).click()
    expect(player.page.locator(".options")).to_contain_text("Each screened model's screens")
    player.type("Screened by", "sniper=guard, rifleman")
    player.play("scout")
    player.tap("sniper")
    player.says("main", "In the way: rifleman.")
    player.type("Screened by", "guard")
    expect(player.page.locator(".options .error")).to_contain_text("name=value")
    player.type("Screened by", "")
    player.page.get_by_text("House rules", exact=True).click()


def test_only_this_games_choices_are_offered_and_bad_numbers_get_plain_words(player):
    def choices(label):
        return player.page.get_by_role("combobox", name=label).locator("option")

    for game, arrival, shapes in ("warzone", "Infiltrate", 3), ("eternal-war", "Recon", 11):
        player.sit_down(duel(game))
        player.press("Deploy")
        expect(choices("Arrival").nth(1)).to_have_text(arrival)
        expect(choices("Arrival")).to_have_count(4)
        player.press("Template")
        assert (choices("Shape").count() > 3) == (shapes > 3)
    for what in "scout", "guard":
        player.tap(what)
    player.page.get_by_role("combobox", name="Shape").select_option("FT")
    hits = player.ask("template", source="scout", target="guard", shape="FT")["hits"]
    expect(player.finding().locator("td:first-child")).to_have_text(hits)
    player.type("Chance to hit", 150)
    player.says("main", "Chance to hit cannot be 150. Give a number from 0 to 100.")
    player.type("Chance to hit", "")
    player.press("Play")
    for text in "5", "":
        player.type("Move", text)
    player.tap((10, 14))
    player.says("route", "May move there")


def test_a_profile_is_kept_in_the_scene_and_the_choices_outlast_a_reload(player):
    scene = duel("warzone-eternal")
    scene["models"][1]["extra"] = {"painted": True}
    player.sit_down(scene)
    player.tap("scout")
    player.type("Weapon range", "1, 2.5")
    kept = {"geom_profile": {"ranges": {"short": 1, "long": 2.5}}}
    assert player.item("mate")["extra"] == {"painted": True, **kept}
    player.press("Radius")
    player.type("Distance", 1.5)
    player.page.reload()
    player.says("main", "Within 1.5 in of scout")


def test_a_drag_shades_where_there_is_a_shot_or_a_threat(player):
    wall = {"id": "wall", "box": [0.5, 8, 4], "at": [12, 15.5]}
    scene = duel("warzone-eternal", terrain=[wall])
    scene["models"][2]["extra"] = {"geom_profile": {"ranges": {"pistol": 5}, "charge": 2}}
    player.sit_down(scene)
    drag(player.page, (10, 10), (9, 12), drop=False)
    player.says("shading", "it could be charged")
    areas = player.page.locator("#plan .areas path")
    expect(areas).to_have_count(3)
    holds = """(points) => [...document.querySelectorAll("#plan .areas path")].map(
        (path) => points.filter((at) => path.isPointInFill(new DOMPoint(...at))).length)"""
    points = [[10.75, 10.25], [7.25, 10.25], [5.25, 11.25], [10.25, 15.75]]
    assert player.page.evaluate(holds, points) == [3, 2, 1]
    player.page.keyboard.press("Escape")
    player.page.mouse.up()


def test_labels_keep_off_the_lines_and_the_cover_and_the_side_view_fills_its_room(player):
    player.sit_down("crossroads")
    page = player.page
    for name in "marine", "legionnaire":
        player.tap(name)
    expect(page.locator(".mark-label:visible")).to_have_count(3)
    lines = player.ask("sight", source="marine", target="legionnaire")["lines"]
    shapes = [[each["start"], each["stop"] or each["end"]] for each in lines]
    shapes.append(player.scene().footprint("barricade").convex_hull.exterior.coords)
    marks = shapely.MultiLineString([[pixel(page, at[:2]) for at in each] for each in shapes])
    assert not any(box.intersects(marks) for box in boxes(page, ".mark-label"))
    assert not any(box.buffer(-2).intersects(marks) for box in boxes(page, ".names text"))
    assert player.finding("side").locator("img").bounding_box()["height"] > 180


def test_choosing_a_floor_opens_the_building_in_3d(player):
    player.sit_down("embassy")
    player.press("3D")
    canvas = player.page.locator("#view-3d canvas")
    expect(player.page.locator("#view-3d .label").first).to_be_attached()

    def picture():
        return np.asarray(Image.open(io.BytesIO(canvas.screenshot())), int)

    whole = picture()
    for floor, is_opened in (3, True), ("", False):
        player.choose_floor(floor)
        changes = ((abs(picture() - whole).max(axis=2) > 8).mean() for _ in range(30))
        assert any((share > 0.02) == is_opened for share in changes)


@pytest.mark.parametrize("actors", ["scout", "All of team"])
def test_a_shot_in_a_trial_is_the_one_that_the_move_would_give(player, actors):
    player.sit_down(duel("warzone"))
    player.tap("scout")
    player.press(actors)
    player.tap((5, 10) if actors == "scout" else (1, 22))
    player.tap("guard")
    player.says("main", "with scout at")
    ruling = player.finding().locator(".verdict, .figures")
    tried = ruling.all_inner_texts()
    assert tried[0] == "May not shoot: it must turn first"
    player.press("Move scout there" if actors == "scout" else "Move team")
    player.says("choices", "Shoot not allowed")
    player.wait()
    assert ruling.all_inner_texts() == tried


def test_a_tap_on_a_wall_is_not_ruled_to_the_floor_above(player):
    player.sit_down("embassy")
    player.tap("sentry")
    player.tap((16.1, 18.3))
    assert player.tried()[2] == 0
    player.says("route", "There is no way there")
    expect(player.finding("route").get_by_role("button")).to_have_text(["Put back"])


def test_a_mates_own_value_is_kept_and_undo_shows_in_the_profile(player):
    scene = duel("eternal-war")
    scene["models"][1]["extra"] = {"geom_profile": {"move": 9}}
    scene["models"][2]["unit"] = "team"  # Another side's.
    player.sit_down(scene)
    player.tap("scout")
    player.type("Move", 5)
    kept = [player.item(name).get("extra") for name in ("scout", "mate", "guard")]
    assert kept == [{"geom_profile": {"move": 5}}, {"geom_profile": {"move": 9}}, None]
    player.press("Undo")
    expect(player.page.get_by_role("textbox", name="Move")).to_have_value("")
    player.type("Weapon range", "24, 12")
    expect(player.page.locator(".profile .error")).to_contain_text("from the shortest up")
    player.choose("Manner of moving", "Run")
    player.says("reach", "can reach (run)")
    player.tap("mate")
    expect(player.finding("reach").locator("h3")).to_have_text("Where mate can reach")
    player.press("Deploy")
    player.says("main", "All are legally placed")


def test_a_charge_off_a_roof_tells_of_the_fall(player):
    scene = duel(terrain=[{"id": "block", "box": [3, 3, 6], "at": [9.3, 10]}])
    scene["models"][0]["extra"] = {"geom_profile": {"move": 12, "ranges": None}}
    scene["models"][1]["at"], scene["models"][2]["at"] = [3, 3], [18, 10]
    player.sit_down(scene)
    player.tap("scout")
    player.finding("odds").get_by_role("button", name="guard").click()
    way = player.ask("charge", source="scout", target="guard", allowance=12)["waypoints"]
    move = player.ask("move", source="scout", path=way, allowance=12, manner="charge")
    player.says("main", f"It falls, for {move['fall_damage']} damage.")


def test_a_template_says_when_its_shot_is_barred(player):
    player.sit_down(duel(terrain=[{"id": "wall", "box": [0.5, 8, 4], "at": [11.5, 10]}]))
    player.press("Template")
    for name in "scout", "guard":
        player.tap(name)
    why = player.ask("shot", source="scout", target="guard")["reasons"][0]["text"]
    player.says("main", f"A direct shot at guard is not allowed. {why}")
    player.tap((10, 15))
    player.says("main", "aims at (10.0, 15.0)")
    expect(player.finding().locator("p.caution")).to_have_count(0)


@pytest.mark.parametrize("shape", ["rect", "oval"])
def test_passengers_get_out_in_contact_with_the_hull(player, shape):
    base = {shape: [3, 4]}
    truck = {"id": "truck", "side": "blue", "at": [20, 20], "base": base, "tags": ["vehicle"]}
    riders = [
        {"id": f"r{i}", "side": "blue", "unit": "riders", "aboard": "truck"} for i in range(5)
    ]
    riders[3]["base"] = riders[4]["base"] = {shape: [2, 1]}
    player.sit_down(duel("eternal-war", truck | {"facing": 30}, *riders))
    player.tap("truck")
    player.press("Disembark riders")
    player.says("main", "Getting out of truckAll are legally placed")


def test_an_indirect_weapons_template_goes_by_the_rules_for_a_lob(player):
    scene = duel("eternal-war", terrain=[{"id": "roof", "box": [3, 5, 0.3], "at": [10, 9, 3]}])
    scene["models"][0]["extra"] = {"geom_profile": {"weapon": ["indirect"]}}
    player.sit_down(scene)
    player.press("Template")
    player.choose("Shooter", "scout")
    player.choose("Aim at", "guard")
    assert player.ask("shot", source="scout", target="guard")["allowed"]
    why = player.ask("indirect", source="scout", target="guard")["reasons"][0]["text"]
    player.says("main", f"Indirect fire at guard is not allowed. {why}")
