"""Whether a table is fair and makes a good game: its zones, objectives, lanes and gaps."""
