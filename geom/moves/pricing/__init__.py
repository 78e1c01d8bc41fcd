"""Prices what the sweep reports, for one move and for a search alike."""
