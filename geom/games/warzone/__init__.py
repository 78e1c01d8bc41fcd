"""Warzone, 2nd edition. Importing each file gives the game the rulings in it."""

from geom.games.warzone import indirect, moves, rules, templates

__all__ = ["indirect", "moves", "rules", "templates"]
