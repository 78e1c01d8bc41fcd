"""A page that turns in a browser."""
