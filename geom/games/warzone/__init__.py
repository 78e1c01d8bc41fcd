"""Warzone, 2nd edition. Importing each file gives the game the rulings in it."""

from geom.games.warzone import command, deploy, indirect, melee, moves, rules, shooting, templates

__all__ = ["command", "deploy", "indirect", "melee", "moves", "rules", "shooting", "templates"]
