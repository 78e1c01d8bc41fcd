"""The table in 3D as data for a browser, and the one-file page that holds it."""
