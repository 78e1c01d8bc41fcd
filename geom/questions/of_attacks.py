"""Questions about shots, templates and blows."""

from typing import TYPE_CHECKING, Annotated

from geom.questions.arguments import (
    Arc,
    Cluster,
    Count,
    D20s,
    Facings,
    Flag,
    HitChance,
    Length,
    MaybeCount,
    MaybeNumber,
    MinRange,
    ModelId,
    ModelOrSpot,
    ModelOrUnit,
    Name,
    Names,
    Others,
    Outline,
    Point,
    Positions,
    Ranges,
    Stray,
    TargetSpeed,
    Traits,
    UnitOrSpot,
    about,
    few_sightings,
)
from geom.questions.question import question

if TYPE_CHECKING:
    from geom.referee.game import Game
    from geom.rulings.aim import Aim
    from geom.rulings.indirect import Indirect
    from geom.rulings.melee import Melee
    from geom.rulings.odds import Odds
    from geom.rulings.scatter import Scatter
    from geom.rulings.shot import Shot
    from geom.rulings.shot_at import ShotAt
    from geom.rulings.targets import Targets
    from geom.rulings.template import Template
    from geom.scene.scene import Scene


@question(
    "geom.rulings.shot",
    example={"source": "marine", "target": "legionnaire", "game": "eternal-war"},
    is_quick=True,
)
def ask_shot(
    rules: "Game",
    scene: "Scene",
    source: ModelOrUnit,
    target: UnitOrSpot,
    *,
    ranges: Ranges = None,
    min_range: MinRange = 0,
    weapon: Traits = (),
    arc: Arc = None,
    target_speed: TargetSpeed = None,
) -> "Shot":
    """Whether the source may shoot the target, and at what modifier."""


@question(
    "geom.rulings.shot_at",
    example={"source": "marine", "positions": [[12, 12], [14, 12]], "game": "eternal-war"},
    limit=few_sightings,
)
def ask_shot_at(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    positions: Positions,
    *,
    others: Others = None,
    facings: Facings = None,
    ranges: Ranges = None,
    incoming_ranges: Annotated[Ranges, about("The others' bands: by default, the same.")] = None,
    min_range: MinRange = 0,
    weapon: Traits = (),
    arc: Arc = None,
    target_speed: TargetSpeed = None,
    threads: int | None = None,
) -> "ShotAt":
    """Whom a model could shoot, and who could shoot it, at each of some positions."""


@question("geom.rulings.indirect", example={"source": "marine", "target": "legionnaire"})
def ask_indirect(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: ModelOrSpot,
    *,
    thrown: Annotated[Flag, about("The weapon is thrown, not fired.")] = False,
    ranges: Ranges = None,
    min_range: MinRange = 0,
    observers: Annotated[
        Names, about("The Forward Observers; by default, those tagged so.")
    ] = None,
    earlier_shots: Annotated[Count, about("Speculative shots so far in this activation.")] = 0,
    weapon: Traits = (),
    target_speed: TargetSpeed = None,
) -> "Indirect":
    """Whether the source may lob a shot at the target, and at what modifier."""


@question("geom.rulings.targets", example={"source": "marine"})
def ask_targets(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    *,
    ranges: Ranges = None,
    min_range: MinRange = 0,
    weapon: Traits = (),
) -> "Targets":
    """The enemies that the source could shoot, and those that it may pick."""


@question(
    "geom.rulings.template",
    example={"source": "marine", "target": "legionnaire", "shape": {"blast": 2}},
)
def ask_template(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: ModelOrSpot,
    shape: Outline,
    *,
    weapon: Traits = (),
    cluster: Cluster = None,
) -> "Template":
    """Who is hit by a template that is centred on the target, or pointed at it."""


@question(
    "geom.rulings.scatter",
    example={"source": "marine", "target": "legionnaire", "seed": 1, "game": "warzone"},
)
def ask_scatter(
    rules: "Game",
    scene: "Scene",
    source: ModelOrSpot,
    target: ModelOrSpot,
    *,
    rolls: D20s = None,
    bearing: Annotated[MaybeNumber, about("Degrees anticlockwise from east.")] = None,
    distance: Stray = None,
    seed: Annotated[MaybeCount, about("Draws the dice that are not given.")] = None,
    weapon: Traits = (),
) -> "Scatter":
    """Where a shot that misses comes down."""


@question(
    "geom.rulings.odds",
    example={
        "source": "marine",
        "target": "legionnaire",
        "shape": {"blast": 2},
        "hit_chance": 0.5,
        "game": "warzone",
    },
)
def ask_odds(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: ModelOrSpot,
    shape: Outline,
    *,
    hit_chance: HitChance = None,
    distance: Stray = None,
    weapon: Traits = (),
    cluster: Cluster = None,
) -> "Odds":
    """Each model's chance of being hit by a template, over every roll of the dice."""


@question("geom.rulings.aim", example={"source": "marine", "shape": {"beam": 8}})
def ask_aim(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    shape: Outline,
    *,
    ranges: Ranges = None,
    hit_chance: HitChance = 1,
    distance: Stray = None,
    weapon: Traits = (),
    cluster: Cluster = None,
) -> "Aim":
    """The legal placement of a template with most hits on enemies, less friends."""


@question(
    "geom.rulings.melee", example={"source": "marine", "target": "legionnaire", "game": "warzone"}
)
def ask_melee(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: Annotated[Name, about("A model's id; or if its game says, a closed opening's.")],
    *,
    reach: Annotated[Length, about("How far it strikes without contact, if its game says.")] = 0,
    weapon: Traits = (),
    charged_from: Annotated[Point, about("Where it began the charge that this blow ends.")] = None,
) -> "Melee":
    """Whether the source may strike the target, and at what modifier."""
