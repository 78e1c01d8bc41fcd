"""Warzone, 2nd edition."""
