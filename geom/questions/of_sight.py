"""Questions about sight and distance."""

from typing import TYPE_CHECKING, Annotated

from geom.questions.arguments import (
    Anywhere,
    BaseSize,
    Facings,
    Flag,
    Group,
    Length,
    Lookers,
    MaybeLength,
    MaybeName,
    ModelId,
    ModelOrSpot,
    Others,
    Point,
    Positions,
    Ranges,
    Traits,
    UnitOrSpot,
    Waypoints,
    about,
    few_sightings,
)
from geom.questions.question import question

if TYPE_CHECKING:
    from geom.referee.game import Game
    from geom.rulings.line import Line
    from geom.rulings.range import Range
    from geom.rulings.sight import Sight
    from geom.rulings.sight_at import SightAt
    from geom.rulings.sight_matrix import SightMatrix
    from geom.rulings.viewshed import Viewshed
    from geom.rulings.watch import Watch
    from geom.rulings.within import Within
    from geom.scene.scene import Scene


@question(
    "geom.rulings.sight",
    example={"source": "marine", "target": "legionnaire"},
    is_quick=True,
    on_request={"close_call": "Also say whether a move of 1 mm changes the level."},
)
def ask_sight(rules: "Game", scene: "Scene", source: UnitOrSpot, target: UnitOrSpot) -> "Sight":
    """Whether the source sees the target, and in what cover."""


@question(
    "geom.rulings.range", example={"source": "marine", "target": "legionnaire"}, is_quick=True
)
def ask_range(
    rules: "Game",
    scene: "Scene",
    source: UnitOrSpot,
    target: Annotated[
        ModelOrSpot, about("A model, unit, piece, opening or region; or a spot x,y.")
    ],
    *,
    ranges: Ranges = None,
) -> "Range":
    """How far it is from the source to the target, and in which band."""


@question("geom.rulings.within", example={"source": "marine", "distance": 6, "sight": True})
def ask_within(
    rules: "Game",
    scene: "Scene",
    source: Anywhere,
    distance: Annotated[Length, about("The radius. 0 from a region says who is inside it.")],
    *,
    side: Annotated[MaybeName, about("Keep only the models of this side.")] = None,
    sight: Annotated[Flag, about("Keep only those that the source sees.")] = False,
) -> "Within":
    """Who is partly and wholly within a distance of something."""


@question("geom.rulings.viewshed", example={"source": "marine", "cell": 6}, has_outline=True)
def ask_viewshed(
    rules: "Game",
    scene: "Scene",
    source: Lookers,
    *,
    cell: Annotated[Length, about("The grid's spacing: 0.5 in.")] = 0.5,
    base: Annotated[BaseSize, about("The target's base: 30mm.")] = None,
    height: Annotated[MaybeLength, about("The target's height: 1.4 in.")] = None,
    range: Annotated[
        MaybeLength, about("How far each source sees: by default, without limit.")
    ] = None,
    threads: int | None = None,
) -> "Viewshed":
    """What some models, a region or a spot see of the whole table."""


@question("geom.rulings.line", example={"source": [0, 0, 1], "target": [30, 30, 1]}, is_quick=True)
def ask_line(rules: "Game", scene: "Scene", source: Point, target: Point) -> "Line":
    """What terrain lies between two points. It is the same in every game."""


@question("geom.rulings.sight_matrix", example={}, alias="matrix")
def ask_sight_matrix(
    rules: "Game",
    scene: "Scene",
    *,
    sources: Annotated[Group, about("The rows: a list of ids, a unit or a side.")] = None,
    targets: Annotated[Group, about("The columns: a list of ids, a unit or a side.")] = None,
    threads: int | None = None,
) -> "SightMatrix":
    """Sight between all pairs of models, or just some. Rows are sources, in the scene's order."""


@question(
    "geom.rulings.sight_at",
    example={"source": "marine", "positions": [[12, 12], [14, 12]]},
    limit=few_sightings,
)
def ask_sight_at(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    positions: Positions,
    *,
    others: Others = None,
    facings: Facings = None,
    threads: int | None = None,
) -> "SightAt":
    """What a model would see, and what would see it, at each of some positions."""


@question(
    "geom.rulings.watch", example={"source": "marine", "target": "legionnaire", "path": [[30, 30]]}
)
def ask_watch(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: ModelId,
    path: Waypoints,
    *,
    ranges: Ranges = None,
    weapon: Traits = (),
) -> "Watch":
    """Where along its path the target is seen by the source, within any ranges."""
