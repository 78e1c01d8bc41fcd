"""Templates and scatter, free of any game. Everything works on many placements at once."""
