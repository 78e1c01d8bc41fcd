"""Two turns through the page in each game, with every ruling shown compared with `geom.ask`."""

import math

import pytest
from playwright.sync_api import expect

from tests.table.playing import inches, signed
from tests.table.pointing import drag

PROFILE = {"Move": 4, "Actions": 1, "Charge": 7, "Weapon range": 20}
ORDER = {"allowance": 4, "actions": 1}
STARTS = {"blue": (12, 8), "red": (12, 18)}
ZONES = {"blue": (12, 4), "red": (12, 22)}


def field(game):
    return {
        "game": game,
        "table": [24, 26],
        "terrain": [{"id": "wall", "box": [3, 0.4, 0.8], "at": [8, 13]}],
        "models": [
            {
                "id": f"{side}-{i}",
                "side": side,
                "unit": f"{side}s",
                "at": [x + across, y],
                "facing": 90 if side == "blue" else 270,
                "tags": ["leader"] * (i == 0),
            }
            for side, (x, y) in STARTS.items()
            for i, across in enumerate([0, -1.6, 1.6])
        ],
        "regions": [
            *(
                {
                    "id": f"{side}-zone",
                    "kind": "deployment",
                    "side": side,
                    "outline": [[0, y - 4], [24, y - 4], [24, y + 2], [0, y + 2]],
                }
                for side, (_, y) in {"blue": (0, 4), "red": (0, 24)}.items()
            ),
            {"id": "flag", "kind": "objective", "circle": {"diameter": 1}, "at": [15, 13]},
        ],
    }


def weapon(player, name):
    return {"ranges": player.item(name)["extra"]["geom_profile"]["ranges"]}


def deploy(player):
    player.press("Deploy")
    misplaced = [n for s in STARTS for n in player.ask("deploy", source=f"{s}s")["misplaced"]]
    player.says("main", f"Misplaced: {', '.join(misplaced)}")
    player.press("Drag whole units")
    for side, start in STARTS.items():
        drag(player.page, start, ZONES[side])
        player.settle()
    assert all(player.ask("deploy", source=f"{side}s")["legal"] for side in STARTS)
    player.says("main", "All are legally placed")
    player.press("Play")


def see_prospects(player, name):
    """Gives those whom it may shoot, and those whom it may charge."""
    player.play(name)
    gun, scene = weapon(player, name), player.scene()
    picks = player.ask("targets", source=name, **gun)["priority"]
    shots = {each: player.ask("shot", source=name, target=each, arc=360, **gun) for each in picks}
    shots = {each: shot for each, shot in shots.items() if shot["allowed"]}
    player.wait()
    shown = player.finding().locator("td").all_inner_texts()
    assert sorted(zip(shown[::3], shown[1::3], shown[2::3], strict=True)) == sorted(
        (each, inches(shot["distance"]), signed(shot["modifier"])) for each, shot in shots.items()
    )
    enemies = [m.id for m in scene.models.values() if m.side != scene.models[name].side]
    charges = {
        each: player.ask("charge", source=name, target=each, allowance=7) for each in enemies
    }
    charges = {each: inches(charge["cost"]) for each, charge in charges.items() if charge["legal"]}
    player.rows("odds", charges.items())
    return [*shots], [*charges]


def advance(player, name, to):
    player.tap(to)
    unit = player.scene().models[name].unit
    advance = player.ask("move_unit", source=name, target=player.tried(), **ORDER)
    for reason in advance["reasons"]:
        player.says("route", reason["text"])
    player.press(f"Move {unit}")
    scene = player.scene()
    assert len(advance["moves"]) == 3
    for move in advance["moves"]:
        assert math.dist(scene.position(move["id"]), move["at"]) < 0.002


def shoot(player, name, target):
    player.tap(target)
    shot = player.ask("shot", source=name, target=target, **weapon(player, name))
    figures = [shot["level"], signed(shot["modifier"]), inches(shot["distance"])]
    expect(player.finding().locator(".figures b")).to_have_text(figures)
    for text in "May shoot", *(reason["text"] for reason in shot["reasons"]):
        player.says("main", text)


def charge_and_fight(player, name, target):
    charge = player.ask("charge", source=name, target=target, allowance=7)
    player.finding("odds").get_by_role("button", name=target).click()
    player.says("main", f"May charge: costs {inches(charge['cost'])}")
    player.finding().get_by_role("button", name="Make the charge").click()
    player.says("main", f"{name} fights {target}")
    assert math.dist(player.scene().position(name), charge["path"][-1]) < 0.002
    blow = player.ask("melee", source=name, target=target, charged_from=charge["start"])
    assert blow["allowed"]
    later = player.ask("melee", source=name, target=target)["modifier"]
    figures = [*map(signed, dict.fromkeys([blow["modifier"], later])), str(len(blow["attackers"]))]
    expect(player.finding().locator(".figures b")).to_have_text(figures)
    player.press(f"Remove {target} as a casualty")
    assert target not in player.scene().models


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war", "warsurge"])
def test_two_turns_by_squads_from_deployment_to_scoring(player, game):
    player.sit_down(field(game))
    deploy(player)
    for name, to in ("blue-0", (12, 8.5)), ("red-0", (12, 17.5)):
        player.play(name)
        for label, value in PROFILE.items():
            player.type(label, value)
        see_prospects(player, name)
        advance(player, name, to)
        shoot(player, name, see_prospects(player, name)[0][0])

    player.play("blue-0")
    advance(player, "blue-0", (13, 12))
    charge_and_fight(player, "blue-0", see_prospects(player, "blue-0")[1][0])
    survivor = next(name for name in player.scene().models if name.startswith("red"))
    player.play(survivor)
    player.tap(target := "blue-0")
    allowed = {
        "Charge": player.ask("charge", source=survivor, target=target, allowance=7)["legal"],
        "Fight": player.ask("melee", source=survivor, target=target)["allowed"],
    }
    for name, may in allowed.items():
        player.says("choices", f"{name} {'allowed' if may else 'not allowed'}")

    player.press("Objectives")
    player.type("Reach", 4)
    counts = [
        len(player.ask("within", source="flag", distance=4, side=s)["partly"]) for s in STARTS
    ]
    assert any(counts)
    player.rows("main", [["flag", *counts]])


def test_two_turns_of_warfighter_from_placing_hostiles_to_the_objective(player):
    def card_of(name):
        return player.ask("range", source=name, target=name)["locations"][0]

    player.sit_down("patrol")
    for card, keyword in ((25.5, 6.5), "Beyond"), ((30.5, 3), "Front most"):
        player.press("Play")
        player.play("scout")
        player.type("Move", 1)
        player.tap(card)
        route = player.ask("route", source="scout", target=card, allowance=1)
        player.says("route", f"costs {route['cost']}, with {route['discards']} to discard")
        player.press("Move scout there")
        assert card_of("scout") == route["location"]
        player.tap("sniper")
        shot = player.ask("shot", source="scout", target="sniper", ranges={"weapon": 1})
        player.says("main", "May shoot" if shot["allowed"] else "May not shoot")
        for reason in shot["reasons"]:
            player.says("main", reason["text"])

        player.press("Place")
        player.choose("Hostile", "guard")
        player.choose("Its card's place text", keyword)
        placed = player.ask("placement", source="guard", keyword=keyword)["location"]
        player.says("main", f"on card {placed}")
        if card_of("guard") != placed:
            player.finding().get_by_role("button", name="Put guard on").click()
        assert card_of("guard") == placed

        player.press("Close")
        player.choose("Hostile", "rifleman")
        player.choose("Its target", "medic")
        closing = player.ask("closing", source="rifleman", target="medic", ranges={"weapon": 1})
        player.says("main", f"rifleman goes on card {closing['location']}")
        player.finding().get_by_role("button", name="Put rifleman on").click()
        assert card_of("rifleman") == closing["location"]

    player.press("Play")
    player.play("scout")
    player.press("Activate objective")
    player.tap((38, 12))
    player.press("Move scout there")
    assert card_of("scout") == 6
