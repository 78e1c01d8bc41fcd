"""Files that geom reads and writes."""
