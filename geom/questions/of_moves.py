"""Questions about where a model may stand, and where it can go."""

from typing import TYPE_CHECKING, Annotated

from geom.questions.arguments import (
    Actions,
    Allowance,
    Avoid,
    Cell,
    Facings,
    Flag,
    Length,
    Locked,
    Manner,
    MaybeCount,
    MaybeLength,
    MaybeName,
    MaybeNumber,
    MaybeWaypoints,
    ModelId,
    ModelOrSpot,
    ModelOrUnit,
    Name,
    OpenDoors,
    Others,
    Positions,
    UnitId,
    Waypoints,
    about,
    few_sightings,
)
from geom.questions.question import question

if TYPE_CHECKING:
    from geom.referee.game import Game
    from geom.rulings.charge import Charge
    from geom.rulings.coherency import Coherency
    from geom.rulings.countercharge import Countercharge
    from geom.rulings.deploy import Deploy
    from geom.rulings.move import Move
    from geom.rulings.move_unit import MoveUnit
    from geom.rulings.places import Places
    from geom.rulings.reach import Reach
    from geom.rulings.route import Route
    from geom.rulings.stand import Stand
    from geom.rulings.threat_at import ThreatAt
    from geom.scene.scene import Scene


@question("geom.rulings.stand", example={"source": "marine"}, is_quick=True)
def ask_stand(rules: "Game", scene: "Scene", source: ModelId) -> "Stand":
    """Whether a model may stand where it is, and on what."""


@question("geom.rulings.places", example={"source": "marine", "cell": 6}, has_outline=True)
def ask_places(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    *,
    region: Annotated[MaybeName, about("A region that the whole base must be in.")] = None,
    manner: Annotated[MaybeName, about("Only where it may deploy in this manner.")] = None,
    cell: Cell = 0.5,
) -> "Places":
    """Everywhere that a model may stand, on every floor."""


@question("geom.rulings.deploy", example={"source": "marine"})
def ask_deploy(
    rules: "Game",
    scene: "Scene",
    source: Annotated[Name, about("A model, or a unit.")],
    *,
    manner: Annotated[MaybeName, about("A special way of arriving, such as infiltrate.")] = None,
    transport: Annotated[MaybeName, about("The model that they get out of, or into.")] = None,
    allowance: Annotated[MaybeLength, about("How far they may move from it.")] = None,
    exits: Annotated[Positions, about('The exit points of the transport: "14,10;18,10".')] = None,
    capacity: Annotated[MaybeCount, about("To embark: how many models it holds.")] = None,
) -> "Deploy":
    """Whether a model or a unit may be set up where it is, or where `place` puts it."""


@question("geom.rulings.coherency", example={"unit": "marine", "game": "warzone"})
def ask_coherency(rules: "Game", scene: "Scene", unit: UnitId) -> "Coherency":
    """Whether a unit is keeping together, and who is stranded."""


@question("geom.rulings.move", example={"source": "marine", "path": [[12, 12]], "allowance": 6})
def ask_move(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    path: Waypoints,
    *,
    allowance: Allowance,
    actions: Actions = 1,
    manner: Manner = None,
    facing: Annotated[MaybeNumber, about("The facing that it ends with, in degrees.")] = None,
    open_doors: OpenDoors = False,
    locked: Locked = None,
    own_move: Annotated[
        MaybeLength, about("Its usual allowance, if it is pushed or pulled.")
    ] = None,
) -> "Move":
    """Whether the source may move along a path, and what it costs."""


@question(
    "geom.rulings.route",
    example={"source": "marine", "target": [20, 20], "allowance": 6, "actions": 2},
)
def ask_route(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: Annotated[
        ModelOrSpot, about("A spot, or the id of a piece, region or model to end against.")
    ],
    *,
    allowance: Allowance,
    actions: Actions = 1,
    manner: Manner = None,
    open_doors: OpenDoors = False,
    locked: Locked = None,
    avoid: Avoid = None,
) -> "Route":
    """The cheapest way to a spot, or into contact with a piece."""


@question(
    "geom.rulings.move_unit", example={"source": "marine", "target": [20, 20], "allowance": 3}
)
def ask_move_unit(
    rules: "Game",
    scene: "Scene",
    source: UnitId,
    target: Annotated[ModelOrSpot, about("A spot, a region to get into, or a piece or model.")],
    *,
    allowance: Allowance,
    actions: Actions = 1,
    manner: Manner = None,
    open_doors: OpenDoors = False,
    locked: Locked = None,
    avoid: Avoid = None,
) -> "MoveUnit":
    """The moves that bring a unit as near to a place as it can get together."""


@question("geom.rulings.reach", example={"source": "marine", "allowance": 3}, has_outline=True)
def ask_reach(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    *,
    allowance: Allowance,
    actions: Actions = 1,
    manner: Manner = None,
    cell: Cell = 0.5,
    avoid: Avoid = None,
) -> "Reach":
    """Everywhere that a legal move by the source can end, and the cost of each."""


@question(
    "geom.rulings.charge",
    example={"source": "marine", "target": "legionnaire", "allowance": 6, "game": "warsurge"},
)
def ask_charge(
    rules: "Game",
    scene: "Scene",
    source: ModelOrUnit,
    target: ModelOrUnit,
    *,
    allowance: Allowance,
    passed_test: Annotated[Flag, about("It has passed a test to pick a further target.")] = False,
    avoid: Avoid = None,
) -> "Charge":
    """The cheapest legal way into contact, and whether the allowance covers it."""


@question(
    "geom.rulings.threat_at",
    example={"source": "marine", "positions": [[20, 20]], "allowance": 12, "game": "warsurge"},
    limit=few_sightings,
)
def ask_threat_at(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    positions: Positions,
    *,
    allowance: Annotated[Length, about("How far each of the others may charge.")],
    others: Others = None,
    facings: Facings = None,
    threads: int | None = None,
) -> "ThreatAt":
    """Who could charge a model, at each of some positions."""


@question(
    "geom.rulings.countercharge",
    example={
        "source": "marine",
        "target": "legionnaire",
        "allowance": 12,
        "target_allowance": 12,
        "game": "warzone",
    },
)
def ask_countercharge(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: ModelId,
    *,
    allowance: Annotated[Length, about("How far the source may charge.")],
    target_allowance: Annotated[Length, about("How far the target may.")],
    path: MaybeWaypoints = None,
    manner: Annotated[MaybeName, about("The target's special move, such as leap.")] = None,
) -> "Countercharge":
    """Whether the source, which waits, may meet the target's charge, and where the two end."""
