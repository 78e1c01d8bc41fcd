"""One adapter a game. Each reads like its rulebook, and holds no geometry."""
