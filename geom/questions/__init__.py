"""What may be asked of any game. Nothing here loads Numba, so the command starts quickly."""
