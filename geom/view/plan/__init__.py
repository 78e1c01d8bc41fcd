"""The table from above, as the browser table and the SVG diagram both draw it."""
