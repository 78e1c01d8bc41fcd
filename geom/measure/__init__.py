"""Distance, contact and containment, free of any game."""
