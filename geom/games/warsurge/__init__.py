"""Warsurge. Importing each file gives the game the rulings in it."""

from geom.games.warsurge import deploy, melee, moves, rules, shooting, templates

__all__ = ["deploy", "melee", "moves", "rules", "shooting", "templates"]
