"""Warzone Eternal. Importing each file gives the game the rulings in it."""

from geom.games.warzone_eternal import deploy, indirect, melee, moves, reactions, rules, templates

__all__ = ["deploy", "indirect", "melee", "moves", "reactions", "rules", "templates"]
