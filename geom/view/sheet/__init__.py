"""The sheet: a page to print, from which a table is laid out with a tape."""
