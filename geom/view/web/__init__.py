"""A 3D view of the table as one HTML page."""
