"""Warzone Eternal. Importing each file gives the game the rulings in it."""

from geom.games.warzone_eternal import indirect, moves, rules, templates

__all__ = ["indirect", "moves", "rules", "templates"]
