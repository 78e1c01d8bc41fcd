"""Finds the cheapest ways, out of legs that are swept and priced as those of any move are."""
