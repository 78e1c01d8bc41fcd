"""Eternal War. Importing each file gives the game the rulings in it."""

from geom.games.eternal_war import charges, indirect, moves, rules, shooting, templates

__all__ = ["charges", "indirect", "moves", "rules", "shooting", "templates"]
