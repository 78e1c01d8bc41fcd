"""The solids that a piece of terrain can have, one to a file."""
