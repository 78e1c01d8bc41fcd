"""Warsurge. Importing each file gives the game the rulings in it."""

from geom.games.warsurge import closing_up, deploy, melee, moves, rules, shooting, templates

__all__ = ["closing_up", "deploy", "melee", "moves", "rules", "shooting", "templates"]
