"""Warfighter. Importing each file gives the game the rulings in it."""

from geom.games.warfighter import attacks, moves, reach, rules, targets

__all__ = ["attacks", "moves", "reach", "rules", "targets"]
