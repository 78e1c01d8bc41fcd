"""A base swept along a path, and the shortest way round obstacles. Free of any game."""
