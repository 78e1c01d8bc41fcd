"""Warfighter. Importing each file gives the game the rulings in it."""

from geom.games.warfighter import attacks, moves, rules

__all__ = ["attacks", "moves", "rules"]
