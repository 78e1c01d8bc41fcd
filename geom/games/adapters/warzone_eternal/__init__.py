"""Warzone Eternal."""
