"""Eternal War. Importing each file gives the game the rulings in it."""

from geom.games.eternal_war import (
    charges,
    coherency,
    deploy,
    indirect,
    melee,
    moves,
    priority,
    rules,
    shooting,
    spotting,
    templates,
)

__all__ = [
    "charges",
    "coherency",
    "deploy",
    "indirect",
    "melee",
    "moves",
    "priority",
    "rules",
    "shooting",
    "spotting",
    "templates",
]
