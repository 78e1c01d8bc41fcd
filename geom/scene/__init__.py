"""The table and what is on it: terrain, models and regions, and where each base stands."""
