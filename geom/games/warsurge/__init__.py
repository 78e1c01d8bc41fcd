"""Warsurge. Importing each file gives the game the rulings in it."""

from geom.games.warsurge import moves, rules, templates

__all__ = ["moves", "rules", "templates"]
