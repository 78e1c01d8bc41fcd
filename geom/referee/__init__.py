"""What every ruling is built from: the game, the referee that applies it, and answers."""
