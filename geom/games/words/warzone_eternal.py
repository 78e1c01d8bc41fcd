"""Warzone Eternal's words."""

from geom.core.vocabulary import Words

WORDS = Words(
    tags={
        "airborne": "It has Flight, and flies this move or charge.",
        "pinned": "It has a Pinned Counter.",
        "casualty": "It is out of the game, but still on the table.",
    },
    traits={
        "cover": "It gives +2 armour to a model that it heavily obstructs.",
        "dense": "Two inches of its area block a line.",
        "rough": "To touch it halves a move.",
        "dangerous": "A model that touches it must test.",
        "impassable": "No model may cross it or stand on it.",
        "climbable": "It is climbed at full speed.",
        "enclosed": "It has walls and a roof, so nothing flies or is lobbed in or out.",
    },
)
