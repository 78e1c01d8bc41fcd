"""Models: their bases, figures, sides and poses."""
