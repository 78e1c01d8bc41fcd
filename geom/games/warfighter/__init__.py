"""Warfighter. Importing each file gives the game the rulings in it."""

from geom.games.warfighter import attacks, hostiles, moves, rules, targets

__all__ = ["attacks", "hostiles", "moves", "rules", "targets"]
