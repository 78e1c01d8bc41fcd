"""The tests mirror the package. `reference` is their oracle, and `support` sets their tables."""
