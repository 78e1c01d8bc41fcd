"""Warzone's words."""

from geom.core.vocabulary import Words

WORDS = Words(
    tags={
        "leader": "It leads its squad.",
        "vehicle": "It is a vehicle.",
        "mounted": "It rides, and so cannot use a hatch.",
        "airborne": "It is flying.",
        "glider": "It glides, and cannot gain height.",
        "hidden": "It is stalking, and cannot be attacked.",
        "camouflage": "It is a further -1 to be hit in cover.",
        "sniper": "It may pick other targets once it has aimed.",
        "fearsome": "It causes Fear, as many inches round as its Size.",
        "afraid": "It has a Fear Counter, and may not move nearer to the cause.",
        "panicked": "It may not aim, charge or wait.",
        "casualty": "It is out of the game, but still on the table.",
    },
    traits={
        "cover": "It is hard cover, which takes 2 off damage.",
        "rough": "It halves what is left of a move.",
        "impassable": "No model may cross it or stand on it.",
    },
    options={
        "least_seen": "The share of a target that must be seen, from 0 to 1.",
        "flyer_full_dead_ground": "A flyer's dead ground is its full height, and not half.",
        "buildings": "The rules for buildings apply. Without them, true sight alone decides.",
        "range_between_levels": "The range through a hatch.",
    },
)
