"""Eternal War's words."""

from typing import TYPE_CHECKING, Any

from geom.core.vocabulary import Marker, Trait, Words
from geom.questions.arguments import ModelId
from geom.questions.question import question

if TYPE_CHECKING:
    from geom.referee.game import Game
    from geom.scene.scene import Scene


@question(
    "geom.games.eternal_war.spotting",
    example={"source": "marine", "target": "legionnaire", "game": "eternal-war"},
    on_request={"may_hide": "Also say whether the target may go into hiding."},
)
def ask_spotting(rules: "Game", scene: "Scene", source: ModelId, target: ModelId) -> Any:
    """Whether the source may try to spot the target, and at what modifier (Eternal War)."""


WORDS = Words(
    tags={
        "leader": "It leads its squad.",
        "individual": "It is an Individual, even if it has joined a squad.",
        "elite": "It is of an Elite Squad.",
        "support": "It is of a Support Squad.",
        "forward-observer": "It can direct speculative fire, and call a fire mission.",
        "vehicle": "It is a vehicle.",
        "mounted": "It rides, and shoots all round.",
        "airborne": "It is flying or hovering.",
        "diving": "It is making a dive attack.",
        "jump-jets": "It flies as a VTOL does, and not as a creature.",
        "necroorganic": "It may not run, jump, crouch, dive for cover, spot or wait.",
        "climber": "It climbs at its full MV.",
        "hidden": "It must be spotted before it can be attacked.",
        "camouflage": "It is -2 to be hit or spotted.",
        "chameleon": "It is -6 to be hit, and -8 to be spotted.",
        "sniper": "It fires through enemy squads, and may pick targets once it has aimed.",
        "silenced": "It has fired a silenced shot from hiding.",
        "muzzle-flash": "It has fired tracer rounds, and is +2 to be hit.",
        "sense-presence": "It senses models that are hidden or out of sight.",
        "blind-fighting": "Darkness does not hinder it.",
        "aura-of-darkness": "The veil round it is its own, and does not hinder it.",
        "dazzled": "A Nova Flare has cut its sight to 6 inches.",
        "panicked": "It does not hinder an enemy's Tactical Sense.",
        "casualty": "It is out of the game. A dead vehicle is a wreck.",
    },
    traits={
        "cover": "It is hard cover.",
        "dense": "Its area is growth, which gives cover by its depth.",
        "rough": "It halves MV.",
        "path": Trait("No ground is rough within its area.", needs="area"),
        "stairs": "It is a flight in a building, which takes one action.",
        "deep": "It is water that takes actions to wade.",
        "impassable": "No model may cross it or stand on it.",
        "climbable": "It may be climbed, even if it is impassable.",
        "smooth": "It is a slope, which has no dead ground.",
        "trench": Trait("Hard cover for those inside. Wheels cannot cross it.", is_walled=True),
        "sandbags": Trait("Hard cover for those inside.", is_walled=True),
        "foxhole": Trait("Cover from any side for a model inside.", needs="area", is_walled=True),
        "wire": Trait(
            "Troops spend an action on each 2 inches.",
            has_area=True,
            usual_kind="soft",
            colour="#6f675f",
        ),
        "dragons-teeth": Trait("No vehicle crosses it.", needs="solid"),
    },
    markers={
        "light": Marker("A model in it is not in the dark.", "#f3dd7a"),
        "darkness": Marker("A model in it is in the dark.", "#23284a"),
        "veil": Marker("An Aura of Darkness: Camouflage for those wholly in it.", "#45295c"),
        "mist": Marker("The Mist of Semai: Camouflage for those in it.", "#b5cbc6"),
        "phosphorus": Marker("Indirect fire is +2 against a model under it.", "#f5b98a"),
        "mine": Marker("A move into it sets it off.", "#c4502e", ("dangerous",)),
    },
    options={
        "darkness": "The table is dark.",
        "own_growth_counts": "Growth that the shooter stands in counts.",
        "true_height": "Range with no flyer adds the true difference in height, and not bands.",
        "coherency_link": "The longest gap in a squad's chain.",
        "gunslinger_range": "The shooter is a Gunslinger with this LD.",
        "wading": "The inches of deep water that an action crosses.",
    },
    questions=[ask_spotting],
)
